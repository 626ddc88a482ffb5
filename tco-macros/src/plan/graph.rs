//! Which members of a group lead to which. Every question takes time in proportion to the group.

use std::collections::VecDeque;
use std::mem::replace;

use super::Edge;

pub struct Graph {
    callees: Vec<Vec<usize>>,
    callers: Vec<Vec<usize>>,
    /// Members that lead to each other have the same number.
    components: Vec<usize>,
}

impl Graph {
    /// `targets` is given each call, and its number in its function.
    pub fn new<Targets: IntoIterator<Item = usize>>(
        edges: &[Vec<Edge>],
        targets: impl Fn(Edge, usize) -> Targets,
    ) -> Self {
        let of_function = |edges: &Vec<Edge>| {
            edges.iter().enumerate().flat_map(|(at, edge)| targets(*edge, at)).collect()
        };
        let callees: Vec<Vec<_>> = edges.iter().map(of_function).collect();
        let mut callers = vec![Vec::new(); callees.len()];
        for (from, targets) in callees.iter().enumerate() {
            targets.iter().for_each(|&to| callers[to].push(from));
        }
        let mut graph = Graph { components: vec![0; callees.len()], callees, callers };
        // Kosaraju's algorithm.
        let mut seen = vec![false; edges.len()];
        for root in graph.in_order_of_finishing().into_iter().rev() {
            for member in graph.visit_callers(vec![root], &mut seen) {
                graph.components[member] = root;
            }
        }
        graph
    }

    fn in_order_of_finishing(&self) -> Vec<usize> {
        let (mut finished, mut seen) = (Vec::new(), vec![false; self.callees.len()]);
        let mut work: Vec<_> = (0..seen.len()).map(|member| (member, false)).collect();
        while let Some((member, is_done)) = work.pop() {
            if is_done {
                finished.push(member);
            } else if !replace(&mut seen[member], true) {
                work.push((member, true));
                work.extend(self.callees[member].iter().map(|&callee| (callee, false)));
            }
        }
        finished
    }

    /// Marks all that lead to `work`, and returns those that were not yet `seen`.
    pub fn visit_callers(&self, mut work: Vec<usize>, seen: &mut [bool]) -> Vec<usize> {
        let mut found = Vec::new();
        while let Some(member) = work.pop() {
            if !replace(&mut seen[member], true) {
                found.push(member);
                work.extend(&self.callers[member]);
            }
        }
        found
    }

    pub fn component(&self, member: usize) -> usize {
        self.components[member]
    }

    /// Whether a call from one to the other can lead back.
    pub fn closes_cycle(&self, from: usize, to: usize) -> bool {
        self.components[from] == self.components[to]
    }

    /// A shortest way from `start` to `end`, both included.
    pub fn path(&self, start: usize, end: usize) -> Vec<usize> {
        let (mut next, mut queue) = (vec![None; self.callers.len()], VecDeque::from([end]));
        while let Some(member) = queue.pop_front() {
            for &caller in &self.callers[member] {
                if caller != end && next[caller].is_none() {
                    next[caller] = Some(member);
                    queue.push_back(caller);
                }
            }
        }
        std::iter::successors(Some(start), |&member| next[member]).collect()
    }
}
