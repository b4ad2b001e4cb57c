//! Whether a decision list equals a DNF, decided exactly by asking which cubes cover which.

use crate::decision_list::DecisionList;
use crate::{Examples, Formula, Term};

/// Accepts a list that equals `target` at every point.
pub fn check_list(target: &Formula, list: &DecisionList) -> Result<(), String> {
    let words = target.vars.div_ceil(64);
    let fits = list.rules.iter().all(|(term, _)| term.care.len() == words && term.values.len() == words);
    if list.vars != target.vars || !fits {
        return Err(format!("the list is not over {} variables", target.vars));
    }
    if list.rules.last().is_none_or(|(term, _)| term.care.iter().any(|&word| word != 0)) {
        return Err("the list does not end in a default rule".into());
    }
    for (index, (cube, label)) in list.rules.iter().enumerate() {
        // The list errs where a rule applies against the target, and no earlier rule of the other label does.
        let earlier = list.rules[..index].iter().filter(|(term, other)| other != label && meet(term, cube));
        let mut excuses: Vec<&Term> = earlier.map(|(term, _)| term).collect();
        let mut true_parts = target.terms.iter().filter(|term| meet(term, cube));
        let right = if *label {
            excuses.extend(true_parts);
            is_covered(cube.clone(), &excuses)
        } else {
            true_parts.all(|term| is_covered(intersection(term, cube), &excuses))
        };
        if !right {
            return Err(format!("the list differs from the target within rule {}", index + 1));
        }
    }
    Ok(())
}

/// Accepts a list that gives every example its label.
pub fn check_list_on_rows(examples: &Examples, list: &DecisionList) -> Result<(), String> {
    let label = |example: &[u64]| {
        let applies = |term: &Term| (0..example.len()).all(|at| (example[at] ^ term.values[at]) & term.care[at] == 0);
        list.rules.iter().find(|(term, _)| applies(term)).map(|&(_, label)| label)
    };
    for (rows, wanted, class) in [(&examples.positives, true, "positive"), (&examples.negatives, false, "negative")] {
        if let Some(wrong) = rows.iter().position(|example| label(example) != Some(wanted)) {
            return Err(format!("the list is wrong on {class} example {}", wrong + 1));
        }
    }
    Ok(())
}

fn meet(a: &Term, b: &Term) -> bool {
    (0..a.care.len()).all(|word| (a.values[word] ^ b.values[word]) & a.care[word] & b.care[word] == 0)
}

fn intersection(a: &Term, b: &Term) -> Term {
    let joined = |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(a, b)| a | b).collect();
    Term { care: joined(&a.care, &b.care), values: joined(&a.values, &b.values) }
}

/// Whether every point of `cube` lies in one of `terms`.
fn is_covered(mut cube: Term, terms: &[&Term]) -> bool {
    let words = 0..cube.care.len();
    let mut terms = terms.to_vec();
    loop {
        terms.retain(|term| meet(term, &cube));
        let open = |term: &Term, word: usize| term.care[word] & !cube.care[word];
        let open_count = |term: &Term| words.clone().map(|word| open(term, word).count_ones()).sum::<u32>();
        let Some(&shortest) = terms.iter().min_by_key(|term| open_count(term)) else { return false };
        let Some(word) = words.clone().find(|&word| open(shortest, word) != 0) else { return true };
        let bit = 1 << open(shortest, word).trailing_zeros();
        let wanted = shortest.values[word] & bit;
        cube.care[word] |= bit;
        // If no term wants the opposite value, the half that has it is the harder one, and decides alone.
        if terms.iter().any(|term| (term.values[word] ^ wanted) & term.care[word] & bit != 0) {
            let mut half = cube.clone();
            half.values[word] |= wanted;
            if !is_covered(half, &terms) {
                return false;
            }
        }
        cube.values[word] |= wanted ^ bit;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn it_agrees_with_trying_every_point() {
        const PLACES: [usize; 4] = [0, 63, 64, 69];
        let point = |number: usize| Term::of_literals(70, (0..4).map(|at| (PLACES[at], number >> at & 1 == 1))).values;
        let mut seen = [0; 2];
        for seed in 0..20_000 {
            let mut rng = Rng::new(seed);
            let mut rule = |_| {
                let term = Term::of_literals(70, (0..=rng.below(3)).map(|_| (PLACES[rng.below(4)], rng.coin())));
                (term, rng.coin())
            };
            let target = Formula { vars: 70, terms: (0..seed % 7).map(|index| rule(index).0).collect() };
            let list = DecisionList::new(70, (0..seed % 5).map(rule), seed % 2 == 0);
            let equal = (0..16).map(point).all(|point| list.value(&point) == target.covers(&point));
            assert_eq!(check_list(&target, &list).is_ok(), equal, "seed {seed}");
            seen[usize::from(equal)] += 1;
        }
        assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
    }

    #[test]
    fn a_wrong_row_is_named() {
        let mut examples = Examples::new(1);
        [(1, true), (0, false)].iter().for_each(|&(point, class)| examples.push(&[point], class));
        let verdict =
            |cube| check_list_on_rows(&examples, &DecisionList::new(1, [(Term::of_cube(cube).unwrap(), true)], false));
        assert_eq!(verdict("1"), Ok(()));
        assert!(verdict("0").unwrap_err().contains("positive example 1"));
        assert!(verdict("-").unwrap_err().contains("negative example 1"));
    }

    #[test]
    fn a_list_needs_a_default_and_the_variables_of_the_target() {
        let target = Formula { vars: 2, terms: vec![Term::of_cube("1-").unwrap()] };
        let open_ended = DecisionList { vars: 2, rules: vec![(target.terms[0].clone(), true)] };
        assert!(check_list(&target, &open_ended).unwrap_err().contains("default"));
        assert!(check_list(&target, &DecisionList::new(3, [], true)).unwrap_err().contains("2 variables"));
    }
}
