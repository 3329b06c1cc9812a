//! Works through a list on every thread, and hands the results over in the list's order.

use std::iter;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::query::Entry;
use super::walk::Cursor;
use crate::limits::{Budget, Stopped};

const PIECES_PER_THREAD: usize = 8;
/// Pieces grow until a round takes about this long, so slow entries still come out steadily.
const ROUND: Duration = Duration::from_millis(100);

/// Turns an entry into output. It returns false if a limit stopped it.
pub(crate) type Convert<'a, T> = &'a (dyn Fn(&Entry<'_>, &mut Vec<T>) -> bool + Sync);

/// The output of the pieces worked on together.
struct Round<T> {
    pieces: Vec<Result<Vec<T>, Vec<T>>>,
    /// How much of the whole list is now done, from 0 to 1.
    done: f64,
}

/// Converts every entry, and gives `take` the output in order with the share of the list done so
/// far. If a limit stops it, `take` has had a beginning of the list.
///
/// At most three rounds are held at once, each of a few pieces per thread, and a piece has at most
/// twice `piece_size` entries.
pub(crate) fn stream<T: Send, E>(
    cursor: Box<dyn Cursor>,
    piece_size: usize,
    budget: &Budget<'_>,
    convert: Convert<'_, T>,
    mut take: impl FnMut(&[T], f64) -> Result<(), E>,
) -> Result<Result<(), Stopped>, E> {
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(1);
        let produce = move || produce(cursor, piece_size, budget, convert, &sender);
        scope.spawn(|| budget.limits.install(produce));
        for round in receiver {
            for piece in &round.pieces {
                let (Ok(output) | Err(output)) = piece;
                take(output, round.done)?;
                if piece.is_err() {
                    return Ok(Err(Stopped));
                }
            }
        }
        Ok(Ok(()))
    })
}

fn produce<T: Send>(
    mut cursor: Box<dyn Cursor>,
    largest: usize,
    budget: &Budget<'_>,
    convert: Convert<'_, T>,
    sender: &SyncSender<Round<T>>,
) {
    let (whole, mut size) = (cursor.left().max(1.0), 1);
    let run = |mut piece: Box<dyn Cursor>| {
        let (mut output, mut converted) = (Vec::new(), true);
        let visited = budget.check().and_then(|()| {
            piece.visit(budget, &mut |entry| {
                converted = convert(entry, &mut output);
                converted
            })
        });
        if visited.is_ok() && converted {
            Ok(output)
        } else {
            Err(output)
        }
    };
    loop {
        let started = Instant::now();
        let pieces: Vec<_> = iter::from_fn(|| cursor.split(size))
            .take(PIECES_PER_THREAD * rayon::current_num_threads())
            .collect();
        if pieces.is_empty() {
            return;
        }
        let round = Round {
            pieces: pieces.into_par_iter().with_max_len(1).map(run).collect(),
            done: 1.0 - cursor.left() / whole,
        };
        size = if started.elapsed() < ROUND {
            largest.min(2 * size)
        } else {
            size.div_ceil(2)
        };
        if sender.send(round).is_err() {
            return;
        }
    }
}
