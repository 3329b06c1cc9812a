//! A sort for code where speed does not matter.
//!
//! The standard library's sorts are large, and are compiled afresh wherever they are called, which
//! takes about a tenth of a second each time. This one sorts indices, so that all callers share a copy.

use std::cmp::Ordering;

pub(crate) trait ColdSort<T> {
    /// As `sort_by_cached_key`: equal items keep their order, and each key is asked for once, in order.
    fn cold_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> ColdSort<T> for [T] {
    fn cold_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let keys: Vec<K> = self.iter().map(key).collect();
        let mut places = sorted_places(self.len(), &|one, other| keys[one].cmp(&keys[other]));
        for at in 0..self.len() {
            // Each swap puts one item where it belongs.
            while places[at] != at {
                let place = places[at];
                self.swap(at, place);
                places.swap(at, place);
            }
        }
    }
}

/// For each of `count` items, its index once they are sorted.
#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&one, &other| compare(one, other));
    let mut places = vec![0; count];
    for (place, item) in order.into_iter().enumerate() {
        places[item] = place;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::ColdSort;

    #[test]
    fn agrees_with_the_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            let mut items: Vec<_> = (0..count).map(|at| (rng.u8(..10), at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.cold_sort_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
