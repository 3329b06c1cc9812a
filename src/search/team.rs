//! Several threads on one search, after Weill's ABDADA. Every engine shares its work this way.
//!
//! Every thread starts at the root and they share the table. Once a position's first move has
//! failed, a thread puts off the moves that another is in, and so they spread out. This only orders
//! moves: whichever thread finishes first has a whole proof.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;

use crate::runtime::Stopped;

const PLACES: usize = 1 << 12;
/// With room for a game of 400 plies.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Team {
    /// Part of the key of each position that a thread is in. A clash only changes the order.
    busy: Box<[AtomicU32]>,
    done: AtomicBool,
}

impl Team {
    /// Runs `job` for each of `members` on a thread of its own, until one of them returns. A lone
    /// member has no team.
    pub(super) fn run<M: Send, T: Send>(
        members: &mut [M],
        job: impl Fn(&mut M, Option<Arc<Self>>) -> Result<T, Stopped> + Sync,
    ) -> Result<T, Stopped> {
        let (first, others) = members.split_first_mut().ok_or(Stopped)?;
        if others.is_empty() {
            return job(first, None);
        }
        let team = Arc::new(Self {
            busy: (0..PLACES).map(|_| AtomicU32::new(0)).collect(),
            done: AtomicBool::new(false),
        });
        let join_in = |member: &mut M| {
            let answer = job(member, Some(team.clone()));
            team.done.store(true, Relaxed);
            answer
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its work.
            let builder = || thread::Builder::new().stack_size(STACK_BYTES);
            let spawn = |member| builder().spawn_scoped(scope, || join_in(member)).ok();
            let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
            threads.into_iter().fold(join_in(first), |answer, thread| {
                answer.or(thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    fn place(&self, key: u64) -> (&AtomicU32, u32) {
        let hash = key.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
        (&self.busy[(hash >> 20) as usize % PLACES], hash as u32)
    }

    pub(super) fn is_busy(&self, key: u64) -> bool {
        let (place, mark) = self.place(key);
        place.load(Relaxed) == mark
    }

    pub(super) fn enter(&self, key: u64) {
        let (place, mark) = self.place(key);
        place.store(mark, Relaxed);
    }

    pub(super) fn leave(&self, key: u64) {
        self.place(key).0.store(0, Relaxed);
    }

    pub(super) fn is_done(&self) -> bool {
        self.done.load(Relaxed)
    }
}
