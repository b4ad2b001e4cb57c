//! Many counters side by side: a bit set for each binary digit, the lowest first.

/// Adds one to the counters that are in `carry`, and leaves there those that overflow.
pub fn increment(digits: &mut [Vec<u64>], carry: &mut [u64]) {
    for digit in digits {
        for (word, carry) in digit.iter_mut().zip(&mut *carry) {
            (*word, *carry) = (*word ^ *carry, *word & *carry);
        }
    }
}
