//! Ordered decision diagrams with numbers for leaves.
//!
//! With the leaves 0 and 1 a diagram is a Boolean function. With states for leaves it is all the
//! edges of one state, so nothing ever loops over the 2^n labels. Nodes are shared, which makes
//! equal functions equal [`Diagram`]s.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::limits::{Bounded, Budget};

/// A leaf, or a node of some [`Diagrams`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Diagram(u32);

/// What a [`Diagram`] is.
pub(crate) enum Root {
    Leaf(usize),
    Node(usize),
}

impl Diagram {
    const LEAF: u32 = 1 << 31;
    pub const FALSE: Self = Self::leaf(0);
    pub const TRUE: Self = Self::leaf(1);

    pub const fn leaf(value: usize) -> Self {
        Self(value as u32 | Self::LEAF)
    }

    #[inline]
    pub fn root(self) -> Root {
        let index = (self.0 & !Self::LEAF) as usize;
        if self.0 & Self::LEAF == 0 { Root::Node(index) } else { Root::Leaf(index) }
    }
}

/// A test of one variable. Its children are earlier nodes, and test higher variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub variable: u32,
    /// Where to go when the variable is false, and when it is true.
    pub children: [Diagram; 2],
}

/// The results so far of one walk over diagrams.
pub(crate) type Memo<K = Diagram> = FxHashMap<K, Diagram>;

/// Most walks are small, and growing their tables from nothing would take a good part of their time.
const USUAL_SIZE: usize = 50;

pub(crate) fn memo<K>() -> Memo<K> {
    Memo::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher)
}

/// A store of shared nodes.
pub(crate) struct Diagrams {
    nodes: Vec<Node>,
    unique: Memo<Node>,
    choices: Memo<[Diagram; 3]>,
    pub budget: Budget,
}

impl Diagrams {
    pub fn new(budget: &Budget) -> Self {
        Self {
            nodes: Vec::with_capacity(USUAL_SIZE),
            unique: memo(),
            choices: memo(),
            budget: budget.clone(),
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The children must test only higher variables.
    pub fn node(&mut self, variable: u32, children: [Diagram; 2]) -> Diagram {
        if children[0] == children[1] {
            return children[0];
        }
        let node = Node { variable, children };
        *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Diagram(self.nodes.len() as u32 - 1)
        })
    }

    /// The function that is true when `variable` has this `value`.
    pub fn literal(&mut self, variable: usize, value: bool) -> Diagram {
        self.node(variable as u32, [!value, value].map(|truth| Diagram::leaf(truth.into())))
    }

    /// The first variable that `diagram` tests, or `u32::MAX` for a leaf.
    pub fn top(&self, diagram: Diagram) -> u32 {
        match diagram.root() {
            Root::Leaf(_) => u32::MAX,
            Root::Node(index) => self.nodes[index].variable,
        }
    }

    /// `diagram` with `variable`, which is not above its top, set to false and to true.
    pub fn split(&self, diagram: Diagram, variable: u32) -> [Diagram; 2] {
        match diagram.root() {
            Root::Node(index) if self.nodes[index].variable == variable => self.nodes[index].children,
            _ => [diagram; 2],
        }
    }

    /// `then` where the Boolean `condition` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Bounded<Diagram> {
        let key = [condition, then, otherwise];
        match key {
            [Diagram::TRUE, ..] => return Ok(then),
            [Diagram::FALSE, ..] => return Ok(otherwise),
            [_, Diagram::TRUE, Diagram::FALSE] => return Ok(condition),
            _ if then == otherwise => return Ok(then),
            _ => {}
        }
        if let Some(&known) = self.choices.get(&key) {
            return Ok(known);
        }
        self.budget.spend(1)?;
        let variable = self.top(condition).min(self.top(then)).min(self.top(otherwise));
        let [condition, then, otherwise] = key.map(|part| self.split(part, variable));
        let low = self.choose(condition[0], then[0], otherwise[0])?;
        let high = self.choose(condition[1], then[1], otherwise[1])?;
        let result = self.node(variable, [low, high]);
        self.choices.insert(key, result);
        Ok(result)
    }

    pub fn and(&mut self, left: Diagram, right: Diagram) -> Bounded<Diagram> {
        self.choose(left, right, Diagram::FALSE)
    }

    pub fn or(&mut self, left: Diagram, right: Diagram) -> Bounded<Diagram> {
        self.choose(left, Diagram::TRUE, right)
    }

    pub fn and_not(&mut self, left: Diagram, right: Diagram) -> Bounded<Diagram> {
        self.choose(right, Diagram::FALSE, left)
    }

    /// A copy of a diagram over the nodes `source`, with each leaf replaced by `relabel`.
    pub fn import(
        &mut self,
        source: &[Node],
        diagram: Diagram,
        memo: &mut Memo,
        relabel: &mut impl FnMut(usize) -> Bounded<usize>,
    ) -> Bounded<Diagram> {
        let index = match diagram.root() {
            Root::Leaf(value) => return relabel(value).map(Diagram::leaf),
            Root::Node(index) => index,
        };
        if let Some(&known) = memo.get(&diagram) {
            return Ok(known);
        }
        self.budget.spend(1)?;
        let Node { variable, children: [low, high] } = source[index];
        let children = [self.import(source, low, memo, relabel)?, self.import(source, high, memo, relabel)?];
        let result = self.node(variable, children);
        memo.insert(diagram, result);
        Ok(result)
    }

    /// The diagram whose leaf, for each assignment, is `combine` of the leaves of the `pair`.
    pub fn zip(
        &mut self,
        pair: [Diagram; 2],
        memo: &mut Memo<[Diagram; 2]>,
        combine: &mut impl FnMut(usize, usize) -> Bounded<usize>,
    ) -> Bounded<Diagram> {
        if let Some(&known) = memo.get(&pair) {
            return Ok(known);
        }
        self.budget.spend(1)?;
        let result = if let [Root::Leaf(left), Root::Leaf(right)] = pair.map(Diagram::root) {
            Diagram::leaf(combine(left, right)?)
        } else {
            let variable = self.top(pair[0]).min(self.top(pair[1]));
            let [left, right] = pair.map(|part| self.split(part, variable));
            let low = self.zip([left[0], right[0]], memo, combine)?;
            let high = self.zip([left[1], right[1]], memo, combine)?;
            self.node(variable, [low, high])
        };
        memo.insert(pair, result);
        Ok(result)
    }

    /// Each distinct part of `diagram`, depth first and false before true.
    pub fn parts(&self, diagram: Diagram) -> Bounded<Vec<Diagram>> {
        let mut seen = FxHashSet::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher);
        let (mut parts, mut pending) = (Vec::with_capacity(USUAL_SIZE), vec![diagram]);
        while let Some(part) = pending.pop() {
            if seen.insert(part) {
                parts.push(part);
                if let Root::Node(index) = part.root() {
                    pending.extend(self.nodes[index].children.iter().rev());
                }
            }
        }
        self.budget.spend(parts.len())?;
        Ok(parts)
    }

    /// The distinct leaves of `diagram`, in the order of [`Self::parts`].
    pub fn leaves(&self, diagram: Diagram) -> Bounded<Vec<usize>> {
        let value = |part: Diagram| if let Root::Leaf(value) = part.root() { Some(value) } else { None };
        Ok(self.parts(diagram)?.iter().copied().filter_map(value).collect())
    }
}
