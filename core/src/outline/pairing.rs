//! Finds each line of an outline among the lines that it had before.

use std::cmp::Ordering;

pub struct Pairs<'a, T> {
    before: &'a [T],
    after: &'a [T],
    /// For each old line, whether it has been paired with a new one.
    pub taken: Vec<bool>,
    /// For each new line, the index of the old line that it is paired with.
    pub partners: Vec<Option<usize>>,
}

impl<'a, T> Pairs<'a, T> {
    pub fn new(before: &'a [T], after: &'a [T]) -> Self {
        Self { before, after, taken: vec![false; before.len()], partners: vec![None; after.len()] }
    }

    /// Pairs, in their order, the lines that are still single and that `order` finds equal.
    pub fn pair(&mut self, order: &dyn Fn(&T, &T) -> Ordering) {
        let sorted = |entries: &[T], is_single: &dyn Fn(usize) -> bool| {
            let mut indices: Vec<_> = (0..entries.len()).filter(|&index| is_single(index)).collect();
            indices.sort_unstable_by(|&a, &b| order(&entries[a], &entries[b]).then(a.cmp(&b)));
            indices
        };
        let mut olds = sorted(self.before, &|index| !self.taken[index]).into_iter().peekable();
        for new in sorted(self.after, &|index| self.partners[index].is_none()) {
            let against = |&old: &usize| order(&self.before[old], &self.after[new]);
            while olds.next_if(|old| against(old).is_lt()).is_some() {}
            if let Some(old) = olds.next_if(|old| against(old).is_eq()) {
                (self.taken[old], self.partners[new]) = (true, Some(old));
            }
        }
    }

    /// Marks the fewest paired lines whose removal leaves the rest in their old order: those outside a
    /// longest increasing subsequence.
    pub fn out_of_order(&self) -> Vec<bool> {
        let partners = &self.partners;
        let mut ends: Vec<usize> = Vec::new();
        let mut previous = vec![None; partners.len()];
        for (index, partner) in partners.iter().enumerate().filter(|(_, partner)| partner.is_some()) {
            let length = ends.partition_point(|&end| partners[end] < *partner);
            previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
            match ends.get_mut(length) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
        let mut moved: Vec<_> = partners.iter().map(Option::is_some).collect();
        std::iter::successors(ends.last().copied(), |&index| previous[index])
            .for_each(|index| moved[index] = false);
        moved
    }
}
