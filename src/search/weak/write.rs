//! Writes Breaker's defence out as the steps of a proof, in a second pass that the table guides.

use rustc_hash::FxHashMap;

use super::lines::{Lines, Reduced};
use super::{Verdict, WeakGame};
use crate::game::Bits;
use crate::runtime::Stopped;
use crate::search::frame::Key;
use crate::search::steps::{Item, Link, Steps};
use crate::search::worker::Worker;

/// Later positions are seldom each other's images.
const LAST_TURNED_PLY: usize = 8;

/// A step and its zone, unless no line is open.
type Written<const N: usize> = (Option<Link>, Bits<N>);

pub(in crate::search) struct HoldWriter<'a, const N: usize> {
    game: &'a WeakGame<N>,
    known: FxHashMap<Key<N>, (Link, Bits<N>)>,
}

impl<'a, const N: usize> HoldWriter<'a, N> {
    pub(in crate::search) fn new(game: &'a WeakGame<N>) -> Self {
        Self {
            game,
            known: FxHashMap::default(),
        }
    }

    pub(in crate::search) fn game(&self) -> &'a WeakGame<N> {
        self.game
    }

    /// The step that stops every line with Maker to move, if Breaker can.
    pub(in crate::search) fn write(
        &mut self,
        stones: [Bits<N>; 2],
        steps: &mut Steps<'_>,
        worker: &mut Worker<'_>,
    ) -> Result<Option<Link>, Stopped> {
        if self.game.holds(stones, worker)?.is_none() {
            return Ok(None);
        }
        let (lines, ply) = self.game.start(stones);
        let link = self.with_pairs(lines, None, ply, steps, worker)?.0;
        link.map_or_else(|| steps.add::<N>("pairs", []), Ok)
            .map(Some)
    }

    /// `trial` is a pair that has already been taken out of `lines`.
    fn with_pairs(
        &mut self,
        lines: Lines<N>,
        trial: Option<[usize; 2]>,
        ply: usize,
        steps: &mut Steps<'_>,
        worker: &mut Worker<'_>,
    ) -> Result<Written<N>, Stopped> {
        let (grid, mut pairs) = (&self.game.grid, Vec::from_iter(trial));
        let node = lines.reduce_showing(grid, self.game.pruning, |mut cells, starts| {
            while let Some(cell) = cells.first() {
                let is_twin =
                    |&other: &usize| grid.through(starts, other).0 == grid.through(starts, cell).0;
                let twin = cells
                    .without(cell)
                    .into_iter()
                    .find(is_twin)
                    .expect("cells are paired two by two");
                pairs.push([cell, twin]);
                cells = cells.without(cell).without(twin);
            }
        });
        let (link, zone) = self.reduced(&node, ply, steps, worker)?;
        if pairs.is_empty() {
            return Ok((link, zone));
        }
        let items = link
            .map(|link| Item::<N>::new([], link))
            .into_iter()
            .chain(pairs.iter().map(|&pair| Item::new(pair, None)));
        Ok((
            Some(steps.add("pairs", items)?),
            zone | pairs.into_iter().flatten().collect(),
        ))
    }

    fn reduced(
        &mut self,
        node: &Reduced<N>,
        ply: usize,
        steps: &mut Steps<'_>,
        worker: &mut Worker<'_>,
    ) -> Result<Written<N>, Stopped> {
        let lines = node.lines;
        assert!(
            !matches!(node.verdict, Some(Verdict::Win(_))),
            "the search found that Breaker holds"
        );
        if lines.empty.is_empty() {
            return Ok((None, Bits::EMPTY));
        }
        let (key, turn) = if ply <= LAST_TURNED_PLY {
            steps.least(lines.key())
        } else {
            (lines.key(), 0)
        };
        let back = steps.inverse(turn);
        if let Some(&(link, zone)) = self.known.get(&key) {
            return Ok((
                Some(steps.after_turn(turn, link)),
                steps.turns[back].map(zone),
            ));
        }
        worker.tick()?;
        let (link, zone) = match node.verdict {
            Some(_) => (self.potential(lines, steps)?, lines.empty),
            None => self.searched(node, ply, steps, worker)?,
        };
        worker.fit::<(Key<N>, Link, Bits<N>)>(self.known.len())?;
        self.known.insert(
            key,
            (steps.after_turn(back, link), steps.turns[turn].map(zone)),
        );
        Ok((Some(link), zone))
    }

    fn potential(&self, lines: Lines<N>, steps: &mut Steps<'_>) -> Result<Link, Stopped> {
        let grid = &self.game.grid;
        let starts = lines
            .short_lines(grid, self.game.pruning)
            .starts
            .0
            .into_iter()
            .zip(grid.steps);
        let gap = |start: usize, step: usize| {
            Item::<N>::new(
                (0..grid.k)
                    .map(|at| start + at * step)
                    .filter(|&cell| lines.empty.contains(cell)),
                None,
            )
        };
        steps.add(
            "potential",
            starts.flat_map(|(starts, step)| starts.into_iter().map(move |start| gap(start, step))),
        )
    }

    fn searched(
        &mut self,
        node: &Reduced<N>,
        ply: usize,
        steps: &mut Steps<'_>,
        worker: &mut Worker<'_>,
    ) -> Result<(Link, Bits<N>), Stopped> {
        let (game, lines) = (self.game, node.lines);
        let (followers, weights) = game.survey(lines);
        if let Some((_, [cell, leader])) =
            game.try_pairing(node, &followers, &weights, ply, worker)?
        {
            let child = lines.after_maker(leader).after_breaker(Bits::single(cell));
            let (link, zone) =
                self.with_pairs(child, Some([cell, leader]), ply + 2, steps, worker)?;
            return Ok((link.expect("there is a pair"), zone));
        }
        // The format has no rule of domination, so a dominated move that is still open gets its own answer.
        let (mut unanswered, mut zone, mut options) = (lines.empty, Bits::EMPTY, Vec::new());
        while let Some(attack) = weights
            .heaviest(unanswered & !followers.all())
            .or_else(|| weights.heaviest(unanswered))
        {
            let attacked = lines.after_maker(attack);
            let (Verdict::Hold(_), Some(reply)) = game.breaker(attacked, ply + 1, worker)? else {
                panic!("the search found that Breaker holds");
            };
            let (link, held) = self.with_pairs(
                attacked.after_breaker(Bits::single(reply)),
                None,
                ply + 2,
                steps,
                worker,
            )?;
            (unanswered, zone) = (unanswered & held.with(reply), zone | held.with(reply));
            options.push(Item::<N>::new([reply], link));
        }
        Ok((steps.add("choice", options)?, zone))
    }
}
