//! Several threads on one search, after Weill's ABDADA. Every engine shares its work this way.
//!
//! Every thread starts at the root and they share the table. Once a position's first move has
//! failed, a thread puts off the moves that another is in, and so they spread out. This only orders
//! moves: whichever thread finishes first has a whole proof.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;

use crate::runtime::{Locked, Stopped};

const PLACES: usize = 1 << 12;
/// With room for a game of 400 plies.
const STACK_BYTES: usize = 8 << 20;

type Job<'a, M, T> = dyn Fn(&mut M, Option<Arc<Team>>) -> Result<T, Stopped> + Sync + 'a;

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
        job: &Job<'_, M, T>,
    ) -> Result<T, Stopped> {
        if let [only] = members {
            return job(only, None);
        }
        let threads = members.len();
        let waiting = Locked::new(members.iter_mut());
        let answer = Locked::new(Err(Stopped));
        Self::on_threads(threads, &|team| {
            let member = waiting.lock().next();
            if let Some(Ok(found)) = member.map(|member| job(member, Some(team))) {
                *answer.lock() = Ok(found);
            }
        });
        answer.into_inner()
    }

    /// This part is not generic, so it is compiled once.
    fn on_threads(threads: usize, work: &(dyn Fn(Arc<Self>) + Sync)) {
        let team = Arc::new(Self {
            busy: (0..PLACES).map(|_| AtomicU32::new(0)).collect(),
            done: AtomicBool::new(false),
        });
        let join_in = || {
            work(team.clone());
            team.done.store(true, Relaxed);
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // If the system refuses a thread, the others do its work.
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                _ = builder.spawn_scoped(scope, join_in);
            }
            join_in();
        });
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
