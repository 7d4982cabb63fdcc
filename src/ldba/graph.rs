//! Searches on directed graphs over the nodes `0..n`. None of them recurses.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

/// For each node, where its edges lead.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Graph(pub Vec<Vec<usize>>);

impl FromIterator<Vec<usize>> for Graph {
    fn from_iter<I: IntoIterator<Item = Vec<usize>>>(targets: I) -> Self {
        Self(targets.into_iter().collect())
    }
}

impl Graph {
    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nodes().flat_map(|from| self.0[from].iter().map(move |&to| (from, to)))
    }

    /// The graph on the same nodes with only the edges that `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(usize, usize) -> bool) -> Self {
        self.nodes().map(|from| self.0[from].iter().copied().filter(|&to| keep(from, to)).collect()).collect()
    }

    pub fn reversed(&self) -> Self {
        let mut sources = vec![Vec::new(); self.0.len()];
        self.edges().for_each(|(from, to)| sources[to].push(from));
        Self(sources)
    }

    /// The nodes that `starts` reach, in breadth-first order, each with its distance.
    pub fn breadth_first(&self, starts: impl IntoIterator<Item = usize>) -> Vec<(usize, usize)> {
        let mut seen = vec![false; self.0.len()];
        let mut is_new = |node: &usize| !std::mem::replace(&mut seen[*node], true);
        let mut found: Vec<_> = starts.into_iter().filter(&mut is_new).map(|start| (start, 0)).collect();
        let mut done = 0;
        while let Some(&(node, distance)) = found.get(done) {
            found.extend(self.0[node].iter().copied().filter(&mut is_new).map(|next| (next, distance + 1)));
            done += 1;
        }
        found
    }

    /// For each node, how many others a depth-first search from `starts` is done with before it.
    pub fn finishing_times(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut times, mut seen, mut clock) = (vec![0; self.0.len()], vec![false; self.0.len()], 0);
        let mut is_new = |node: &usize| !std::mem::replace(&mut seen[*node], true);
        for start in starts {
            let mut path = Vec::from_iter(is_new(&start).then(|| (start, self.0[start].iter().copied())));
            while let Some((node, untried)) = path.last_mut() {
                if let Some(next) = untried.find(&mut is_new) {
                    path.push((next, self.0[next].iter().copied()));
                } else {
                    times[*node] = clock;
                    clock += 1;
                    path.pop();
                }
            }
        }
        times
    }

    /// For each node, whether one of `starts` reaches it or is it.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut reached = vec![false; self.0.len()];
        self.breadth_first(starts).into_iter().for_each(|(node, _)| reached[node] = true);
        reached
    }

    /// For each node, whether it reaches or is a `goal`.
    pub fn reaches(&self, goal: impl Fn(usize) -> bool) -> Vec<bool> {
        self.reversed().reached_from(self.nodes().filter(|&node| goal(node)))
    }

    /// The strongly connected components, each before those that lead to it.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut graph =
            DiGraph::<(), (), usize>::with_capacity(self.0.len(), self.0.iter().map(Vec::len).sum());
        self.nodes().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(self.edges());
        let indices = |members: Vec<_>| members.into_iter().map(petgraph::graph::NodeIndex::index).collect();
        kosaraju_scc(&graph).into_iter().map(indices).collect()
    }

    /// The components that hold a cycle.
    pub fn cyclic_components(&self) -> Vec<Vec<usize>> {
        let mut components = self.components();
        components.retain(|members| members.len() > 1 || self.0[members[0]].contains(&members[0]));
        components
    }

    /// For each node, whether it lies on a cycle.
    pub fn on_cycle(&self) -> Vec<bool> {
        let mut on_cycle = vec![false; self.0.len()];
        self.cyclic_components().into_iter().flatten().for_each(|node| on_cycle[node] = true);
        on_cycle
    }

    /// For each node, whether some path from it passes `accepting` nodes again and again.
    pub fn live(&self, accepting: impl Fn(usize) -> bool) -> Vec<bool> {
        let on_cycle = self.on_cycle();
        self.reaches(|node| on_cycle[node] && accepting(node))
    }
}
