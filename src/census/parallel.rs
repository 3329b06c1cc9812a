//! Spreads independent pieces of work over the threads.
//!
//! A rayon iterator is compiled afresh for each closure that it is given. The counts have some
//! twenty parallel loops, so they all go through one iterator here, which takes a `dyn` closure.

use rayon::prelude::*;

use crate::runtime::Locked;

/// Calls `work` with each number below `count`, until a call fails.
pub(super) fn for_each_index<E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let outcome = Locked::new(Ok(()));
    run_while(count, &|index| {
        let result = work(index);
        let goes_on = result.is_ok();
        if !goes_on {
            *outcome.lock() = result;
        }
        goes_on
    });
    outcome.into_inner()
}

/// Hands each of `items` to `work`, until a call fails.
pub(super) fn for_each<T: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Locked::new(Some(item)));
    }
    for_each_index(slots.len(), |index| {
        let item = slots[index].lock().take();
        work(item.expect("each index comes once"))
    })
}

/// The result of `work` for each number below `count`, in order.
pub(super) fn map<T: Send, E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let mut slots = Vec::new();
    slots.resize_with(count, || Locked::new(None));
    for_each_index(count, |index| {
        let result = work(index)?;
        *slots[index].lock() = Some(result);
        Ok(())
    })?;
    let mut results = Vec::with_capacity(count);
    for slot in slots {
        results.push(slot.into_inner().expect("each index has come"));
    }
    Ok(results)
}

#[inline(never)]
fn run_while(count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
    (0..count).into_par_iter().with_max_len(1).all(work);
}

/// Working space that passes from one piece to the next. There is never more of it than the threads
/// use at once, and the allocator is spared large blocks that come and go.
pub(super) struct Pool<T>(Locked<Vec<T>>);

impl<T> Pool<T> {
    pub(super) fn new() -> Self {
        Self(Locked::new(Vec::new()))
    }

    /// Lends `work` some space that no thread is using, which `make` makes if there is none.
    pub(super) fn lend<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let spare = self.0.lock().pop();
        let mut space = spare.unwrap_or_else(make);
        let result = work(&mut space);
        self.0.lock().push(space);
        result
    }
}
