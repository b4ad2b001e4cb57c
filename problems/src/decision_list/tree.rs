//! Decision trees with lists at their leaves, and the step from a tree to one list.

use super::DecisionList;
use crate::{Term, bits};

/// A tree that tests one variable at each inner node. An ordinary tree has a list of one rule at each leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionTree {
    node: Node,
    rank: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Leaf(DecisionList),
    Test(usize, Box<[DecisionTree; 2]>),
}

impl DecisionTree {
    /// The tree that leaves everything to `list`.
    pub fn leaf(list: DecisionList) -> Self {
        Self { rank: list.width(), node: Node::Leaf(list) }
    }

    /// The tree that goes to `children[0]` where `var` is false, and else to `children[1]`. Neither may use `var`.
    pub fn test(var: usize, children: [Self; 2]) -> Self {
        let [zero, one] = children;
        if zero == one {
            return zero;
        }
        let rank = zero.rank.max(one.rank) + usize::from(zero.rank == one.rank);
        Self { rank, node: Node::Test(var, Box::new([zero, one])) }
    }

    /// The label of `example`.
    pub fn value(&self, example: &[u64]) -> bool {
        match &self.node {
            Node::Leaf(list) => list.value(example),
            Node::Test(var, children) => children[usize::from(bits::get(example, *var))].value(example),
        }
    }

    /// The greater rank of its children, plus one if they are equal. A leaf has the width of its list.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The same function as a list whose width is the tree's rank or less.
    ///
    /// This is the step of Blum, "Rank-r Decision Trees are a Subclass of r-Decision Lists". The child of lower rank
    /// goes first, under its literal. It answers wherever that literal holds, so the other child needs none.
    pub fn to_list(&self, vars: usize) -> DecisionList {
        let mut rules = Vec::new();
        self.append_rules(&Term::empty(vars), &mut rules);
        DecisionList::new(vars, rules, false)
    }

    fn append_rules(&self, guard: &Term, rules: &mut Vec<(Term, bool)>) {
        match &self.node {
            Node::Leaf(list) => rules.extend(list.rules.iter().cloned().map(|(mut term, label)| {
                guard.literals().for_each(|(var, value)| term.set(var, Some(value)));
                (term, label)
            })),
            Node::Test(var, children) => {
                let first = children[1].rank <= children[0].rank;
                let mut narrower = guard.clone();
                narrower.set(*var, Some(first));
                children[usize::from(first)].append_rules(&narrower, rules);
                children[usize::from(!first)].append_rules(guard, rules);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    const VARS: usize = 9;

    /// A tree over the variables from `var` on, with its number of leaves.
    fn random_tree(var: usize, rng: &mut Rng) -> (DecisionTree, usize) {
        if var == VARS || rng.chance(0.25) {
            return (DecisionTree::leaf(DecisionList::new(VARS, [], rng.coin())), 1);
        }
        let [(zero, left), (one, right)] = [(); 2].map(|()| random_tree(var + 1, rng));
        (DecisionTree::test(var, [zero, one]), left + right)
    }

    #[test]
    fn a_tree_of_s_leaves_is_a_list_of_width_log_s() {
        for seed in 0..200 {
            let (tree, leaves) = random_tree(0, &mut Rng::new(seed));
            let list = tree.to_list(VARS);
            assert!(list.width() <= tree.rank() && tree.rank() <= leaves.ilog2() as usize, "seed {seed}");
            assert!((0..1 << VARS).all(|point| list.value(&[point]) == tree.value(&[point])), "seed {seed}");
        }
    }
}
