//! After every flip, each kept score must equal the one that is recomputed example by example.

use super::cached::ByTables;
use super::focus::{Focused, Repair, Repairs};
use super::gsat::Gsat;
use super::walksat::ByErrors;
use super::*;
use crate::Spec;
use crate::local::columns::Literal;
use crate::local::examples_of_each_shape;
use crate::local::lanes::BARRED;
use problems::{Formula, Term};

const K: usize = 3;

/// The formula and the examples, with nothing kept between questions.
struct Plain<'a> {
    examples: &'a Examples,
    formula: Formula,
}

impl Plain<'_> {
    fn labelled(&self) -> impl Iterator<Item = (&[u64], bool)> {
        let positives = self.examples.positives.iter().map(|row| (row, true));
        positives.chain(self.examples.negatives.iter().map(|row| (row, false)))
    }

    fn row(&self, example: usize) -> &[u64] {
        self.labelled().nth(example).unwrap().0
    }

    fn after(&self, flip: Flip) -> Formula {
        let mut formula = self.formula.clone();
        match flip {
            Flip::Add(term, literal) => formula.terms[term].set(literal.var(), Some(literal.value())),
            Flip::Remove(term, var) => formula.terms[term].set(var, None),
            Flip::Generalize(term, example) => formula.terms[term].generalize(self.row(example)),
        }
        formula
    }

    fn errors(&self, formula: &Formula) -> usize {
        self.labelled().filter(|&(row, class)| formula.covers(row) != class).count()
    }

    /// The examples that are right now and wrong after `flip`.
    fn breaks(&self, flip: Flip) -> u64 {
        let after = self.after(flip);
        self.labelled().filter(|&(row, class)| self.formula.covers(row) == class && after.covers(row) != class).count()
            as u64
    }
}

fn terms_of<const CHUNK: usize>(state: &FormulaState<CHUNK>) -> Vec<Term> {
    state.terms.iter().map(|literals| Literal::term(state.columns.vars(), literals)).collect()
}

fn check_gsat<const CHUNK: usize>(state: &FormulaState<CHUNK>, plain: &Plain) {
    let mut gsat = Gsat::new(&0.0.into());
    gsat.start(state);
    dispatch!(simd => gsat.score(simd, state, 1));
    let moves = gsat.scores.blocks.as_flattened().iter().enumerate().filter(|&(_, &score)| score != BARRED);
    assert_eq!(moves.clone().count(), 2 * K * plain.formula.vars);
    for (lane, &score) in moves {
        assert_eq!(score as usize, plain.errors(&plain.after(Gsat::flip(state, lane))));
    }
}

fn check_walksat<const CHUNK: usize>(state: &FormulaState<CHUNK>, plain: &Plain, rng: &mut Rng) {
    let example = state.random_error(rng);
    assert_ne!(plain.formula.covers(plain.row(example)), state.is_positive(example));
    if state.is_positive(example) {
        for term in 0..K {
            let expected = plain.errors(&plain.after(Flip::Generalize(term, example)));
            assert_eq!(state.errors_after_generalizing(term, example), expected);
        }
        return;
    }
    let (term, mut rule) = (state.random_term_covering(example, rng), ByErrors::default());
    assert!(plain.formula.terms[term].covers(plain.row(example)));
    rule.start(state);
    let repair = Repair { state, example, step: 1, is_random: false };
    let chosen = dispatch!(simd => rule.specialize(simd, repair, term, rng)).unwrap();
    let errors =
        |var| plain.errors(&plain.after(Flip::Add(term, Literal::new(var, !bits::get(plain.row(example), var)))));
    assert_eq!(Some(errors(chosen)), (0..plain.formula.vars).map(errors).min());
}

/// Only one term's rows are read, so that the others fall several flips behind.
fn check_tables<const CHUNK: usize>(state: &FormulaState<CHUNK>, plain: &Plain, tables: &mut ByTables, term: usize) {
    for (var, value) in (0..plain.formula.vars).flat_map(|var| [(var, false), (var, true)]) {
        let literal = Literal::new(var, value);
        let (kept, flip) = match plain.formula.terms[term].get(var) {
            None => (
                dispatch!(simd => tables.specialization(simd, state, term).violators(literal)),
                Flip::Add(term, literal),
            ),
            Some(asked) if asked == value => (
                dispatch!(simd => tables.generalization(simd, state, term).violators(literal)),
                Flip::Remove(term, var),
            ),
            Some(_) => continue,
        };
        assert_eq!(kept, plain.breaks(flip), "{flip:?}");
    }
}

fn walk<const CHUNK: usize>(examples: &Examples, rule: &mut impl FlipRule, rng: &mut Rng) -> usize {
    let (mut state, mut tables) = (FormulaState::<CHUNK>::default(), ByTables::default());
    state.load(examples, K, 0);
    state.randomize(rng);
    rule.start(&state);
    tables.start(&state);
    let mut plain = Plain { examples, formula: Formula { vars: examples.vars(), terms: terms_of(&state) } };
    for step in 1..=120 {
        assert_eq!((state.errors, &terms_of(&state)), (plain.errors(&plain.formula), &plain.formula.terms));
        if state.is_solution() {
            return step;
        }
        check_gsat(&state, &plain);
        check_walksat(&state, &plain, rng);
        check_tables(&state, &plain, &mut tables, rng.below(K));
        let flip = dispatch!(simd => rule.pick(simd, &state, step as u64, rng)).unwrap();
        plain.formula = plain.after(flip);
        state.apply(flip, step as u64);
    }
    120
}

fn walk_on_each_shape(mut rule: impl FlipRule) {
    let mut rng = Rng::new(0);
    let flips = examples_of_each_shape(&mut rng).map(|examples| {
        let is_narrow = examples.positives.rows() + examples.negatives.rows() <= 64;
        (if is_narrow { walk::<1> } else { walk::<LANES> })(&examples, &mut rule, &mut rng)
    });
    assert!(flips.iter().sum::<usize>() > 400, "{flips:?}");
}

#[test]
fn kept_scores_equal_recomputed_ones_after_every_flip() {
    let spec: Spec = "formula-walksat:noise=0.4".parse().unwrap();
    walk_on_each_shape(Gsat::new(spec.params().get("noise")));
    walk_on_each_shape(Focused::new(ByErrors::default(), spec.params()));
    walk_on_each_shape(Focused::new(ByTables::default(), spec.params()));
}

fn assert_obeys_tabu(mut rule: impl FlipRule) {
    const TENURE: u64 = 4;
    let mut rng = Rng::new(1);
    let [_, _, _, examples, _] = examples_of_each_shape(&mut rng);
    let mut state = FormulaState::<LANES>::default();
    state.load(&examples, K, TENURE);
    state.randomize(&mut rng);
    rule.start(&state);
    let (mut changed_at, mut repeats) = (std::collections::BTreeMap::new(), 0);
    for step in 1..500 {
        let before = terms_of(&state);
        let Some(flip) = dispatch!(simd => rule.pick(simd, &state, step, &mut rng)) else { continue };
        state.apply(flip, step);
        for (term, (before, after)) in before.iter().zip(terms_of(&state)).enumerate() {
            for var in (0..examples.vars()).filter(|&var| before.get(var) != after.get(var)) {
                let earlier = changed_at.insert((term, var), step);
                assert!(earlier.is_none_or(|earlier| step - earlier > TENURE), "{flip:?} at {step}");
                repeats += usize::from(earlier.is_some());
            }
        }
    }
    assert!(repeats > 100, "{repeats}");
}

#[test]
fn no_greedy_flip_undoes_a_tabu_change() {
    let spec: Spec = "formula-walksat:noise=0".parse().unwrap();
    assert_obeys_tabu(Gsat::new(spec.params().get("noise")));
    assert_obeys_tabu(Focused::new(ByErrors::default(), spec.params()));
    assert_obeys_tabu(Focused::new(ByTables::default(), spec.params()));
}
