//! The subsets of `0..n` in the order of section 3.3.2 of Rückert's thesis: by size, then by their largest difference.

/// Turns the rising `members` into the next subset, and says how many of the first members changed.
/// The whole set has no next one.
#[inline]
pub fn advance(members: &mut Vec<usize>, n: usize) -> Option<usize> {
    for place in 0..members.len() {
        if members[place] + 1 < members.get(place + 1).copied().unwrap_or(n) {
            members[place] += 1;
            return Some(place + 1);
        }
        members[place] = place;
    }
    (members.len() < n).then(|| {
        members.push(members.len());
        members.len()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn subsets_come_by_size_and_then_by_their_largest_difference() {
        let (mut members, mut seen) = (Vec::new(), vec![0u32]);
        while let Some(changed) = super::advance(&mut members, 5) {
            let set = members.iter().map(|member| 1 << member).sum();
            assert!(members[changed..].iter().all(|member| seen[seen.len() - 1] >> member & 1 == 1));
            seen.push(set);
        }
        let mut expected: Vec<u32> = (0..32).collect();
        expected.sort_by_key(|set| (set.count_ones(), *set));
        assert_eq!(seen, expected);
    }
}
