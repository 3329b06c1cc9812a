//! Runs searches within the limits, and reads the advice off their graph.

use std::cmp::Reverse;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use serde::Serialize;

use super::Chance;
use super::assess::{Assessor, Decided, assessor};
use super::graph::{Edge, Graph, Node};
use super::playout::{Search, Tuning};
use super::turn::Turn;
use crate::game::{Board, Cell, Game, MAX_WORDS, Outcome, Position, Symmetry};
use crate::runtime::{Budget, ColdSort, Locked};

/// These did best in games between searches that differed in one of them.
pub(super) const TUNING: Tuning = Tuning {
    temperature: 1.8,
    exploration: 0.45,
    growth: 0.15,
    doubt: 0.1,
    first_vct: 4,
    vct_nodes: 8,
};
/// No count of visits may overflow.
const MOST_PLAYOUTS: u32 = 1 << 30;
/// Even with no time left, a search has so many playouts for each of up to five candidates. That takes
/// a millisecond or two.
const LEAST_PLAYOUTS: usize = 8;
/// A line stops here, unless it is forced.
const LONGEST_LINE: usize = 12;
/// What a thread's boards, tables and buffers take.
const THREAD_BYTES: u64 = 2 << 20;

/// A move worth playing, by the engine's estimate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The move.
    pub cell: Cell,
    /// The estimated score of the player who makes it.
    pub chance: Chance,
    /// How play is expected to go, starting with the move.
    pub line: Vec<Cell>,
}

/// How far a search goes, if its time allows.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The moves that should each get a fair look.
    pub(crate) candidates: usize,
    /// Counting those of earlier searches from the same position.
    pub(crate) playouts: u32,
    /// Whether only the choice of a move matters, so that a forced move needs no search.
    pub(crate) is_for_a_move: bool,
}

impl Effort {
    /// For a single move, with as many playouts as there is time for.
    pub(crate) const MOVE: Self = Self {
        is_for_a_move: true,
        ..Self::on(1)
    };

    /// For so many `candidates`, with as many playouts as there is time for.
    pub(crate) const fn on(candidates: usize) -> Self {
        Self {
            candidates,
            playouts: MOST_PLAYOUTS,
            is_for_a_move: false,
        }
    }
}

/// What a prover has shown about a move.
#[derive(Clone, Copy)]
pub(crate) struct ProvedMove {
    pub(crate) cell: Cell,
    pub(crate) value: Outcome,
    pub(crate) plies: Option<usize>,
}

/// The playing engine for one game. It keeps its graph from call to call, and threads may share it.
pub(crate) struct Adviser {
    game: Game,
    /// The graphs and assessors that no call is using.
    idle: Locked<Vec<Workspace>>,
}

#[derive(Default)]
struct Workspace {
    graph: Locked<Graph>,
    /// One for each thread.
    assessors: Vec<Box<dyn Assessor>>,
}

impl Adviser {
    pub(crate) fn new(game: Game) -> Self {
        Self {
            game,
            idle: Locked::default(),
        }
    }

    /// Frees its graphs.
    pub(crate) fn forget(&self) {
        self.idle.lock().clear();
    }

    /// The best moves of an unfinished position, the best first. `proved` has the results of any moves
    /// that are known. It takes about so many `bytes`.
    pub(crate) fn advise(
        &self,
        position: &Position,
        proved: &[ProvedMove],
        effort: Effort,
        bytes: u64,
        budget: &Budget<'_>,
    ) -> Vec<Advice> {
        let mut workspace = self.idle.lock().pop().unwrap_or_default();
        let Workspace { graph, assessors } = &mut workspace;
        let affordable = (bytes / 2 / THREAD_BYTES).max(1) as usize;
        let threads = budget.limits.threads().min(affordable);
        assessors.resize_with(threads, || assessor(self.game));

        let turn = Turn::of(position);
        let search = Search::new(graph, turn, &assessors[0].assess(&turn), TUNING);
        merge_images(search.graph().node(search.root), position);
        for &proved in proved {
            note_proved(&search, position, proved);
        }
        let run = Run {
            search: &search,
            effort,
            graph_bytes: bytes
                .saturating_sub(threads as u64 * THREAD_BYTES)
                .max(bytes / 2),
            budget,
            playouts: AtomicU64::new(0),
        };
        while run.on_threads(assessors) == Pause::GraphIsFull {
            search.graph().shrink(run.graph_bytes / 2, search.root);
        }
        let advice = self.read_advice(&search, turn, effort.candidates);
        self.idle.lock().push(workspace);
        advice
    }

    fn read_advice(&self, search: &Search<'_>, turn: Turn, candidates: usize) -> Vec<Advice> {
        let mut graph = search.graph();
        let mut edges = graph.node(search.root).edges.to_vec();
        edges.cold_sort_by_key(|edge| Reverse(edge.merit()));
        // A move that was proved to draw only just now may have had few visits.
        if let Some(drawn) = edges
            .iter()
            .position(|edge| edge.decided == Some(Decided::Drawn))
            && edges[0].value < Decided::Drawn.value()
        {
            edges[..=drawn].rotate_right(1);
        }
        let best = edges[0];
        edges.retain(|edge| {
            let has_value = edge.visits > 0 || edge.decided.is_some();
            edge.cell == best.cell || has_value && (best.is_lost() || !edge.is_lost())
        });
        let advice_for = |edge: &Edge| Advice {
            cell: self.game.cell(edge.cell.into()),
            chance: Chance::estimated(edge.value),
            line: self.line(&graph, turn, *edge),
        };
        let mut advice: Vec<_> = edges.iter().take(candidates).map(advice_for).collect();
        advice.cold_sort_by_key(|advice| Reverse(advice.chance));
        advice
    }

    /// The best moves from `edge` on, for as long as the graph has an opinion.
    fn line(&self, graph: &Graph, mut turn: Turn, mut edge: Edge) -> Vec<Cell> {
        let mut line = Vec::new();
        loop {
            line.push(self.game.cell(edge.cell.into()));
            turn = turn.after(edge.cell.into());
            match graph.get(turn.key).and_then(|node| node.best()) {
                Some(next) if next.decided.is_some() => edge = *next,
                Some(next) if next.visits > 0 && line.len() < LONGEST_LINE => edge = *next,
                _ => return line,
            }
        }
    }
}

/// Of moves that are images of each other, a new root keeps one, with the priors of them all.
fn merge_images(root: &mut Node, position: &Position) {
    if root.visits > 1 || root.decided.is_some() {
        return;
    }
    let board = position.board::<MAX_WORDS>();
    let mut symmetries = Symmetry::group(position.game());
    symmetries.retain(|symmetry| board.map(symmetry) == board);
    if symmetries.len() <= 1 {
        return;
    }
    let after = |edge: &Edge| {
        board
            .with(position.mover(), edge.cell.into())
            .canonical(&symmetries)
    };
    let mut kept: Vec<(Board<MAX_WORDS>, Edge)> = Vec::new();
    for edge in &root.edges {
        let child = after(edge);
        match kept.iter_mut().find(|(known, _)| *known == child) {
            Some((_, image)) => image.prior += edge.prior,
            None => kept.push((child, *edge)),
        }
    }
    root.edges = kept.into_iter().map(|(_, edge)| edge).collect();
}

/// Tells the root a move's value. Its length ranks it among wins or losses, so where the provers do not
/// know that, any length that the search has found is kept.
fn note_proved(search: &Search<'_>, position: &Position, proved: ProvedMove) {
    let index = position.game().index(proved.cell);
    let plies_or = |usual| proved.plies.unwrap_or(usual) as u16;
    let result = match proved.value.winner() {
        Some(winner) if winner == position.mover() => {
            Decided::Won(plies_or(position.empty_cells()))
        }
        Some(_) => Decided::Lost(plies_or(0)),
        None => Decided::Drawn,
    };
    let mut graph = search.graph();
    let root = graph.node(search.root);
    let edge = root
        .edges
        .iter()
        .find(|edge| usize::from(edge.cell) == index);
    let found = edge.and_then(|edge| edge.decided);
    if proved.plies.is_some() || found.map(Decided::value) != Some(result.value()) {
        root.decide(index, result);
    }
}

/// Why the playouts have stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    Done,
    GraphIsFull,
}

/// The playouts of one call.
struct Run<'a> {
    search: &'a Search<'a>,
    effort: Effort,
    graph_bytes: u64,
    budget: &'a Budget<'a>,
    playouts: AtomicU64,
}

impl Run<'_> {
    fn on_threads(&self, assessors: &mut [Box<dyn Assessor>]) -> Pause {
        let (own, others) = assessors.split_first_mut().expect("there is a thread");
        thread::scope(|scope| {
            for assessor in others {
                // If the system refuses a thread, the others do its work.
                _ = thread::Builder::new().spawn_scoped(scope, || self.work(&mut **assessor));
            }
            self.work(&mut **own)
        })
    }

    fn work(&self, assessor: &mut dyn Assessor) -> Pause {
        loop {
            // Every other playout passes over some of the best moves, so that the rest are searched too.
            let number = self.playouts.fetch_add(1, Relaxed) as usize;
            let passed_over = match self.effort.candidates - 1 {
                others if others > 0 && number % 2 == 1 => 1 + number / 2 % others,
                _ => 0,
            };
            self.search.playout(assessor, passed_over);
            if let Some(pause) = self.pause() {
                return pause;
            }
        }
    }

    fn pause(&self) -> Option<Pause> {
        let is_late = self.budget.check().is_err();
        let mut graph = self.search.graph();
        let is_full = graph.bytes() > self.graph_bytes;
        let root = graph.node(self.search.root);
        if root.decided.is_some() {
            return Some(Pause::Done);
        }
        let has_a_move = root.best().is_some_and(|best| best.visits > 0);
        if !has_a_move || root.visits as usize <= LEAST_PLAYOUTS * self.effort.candidates.min(5) {
            return None;
        }
        let mut alive = root.edges.iter().filter(|edge| !edge.is_lost());
        let is_forced = self.effort.is_for_a_move && alive.nth(1).is_none();
        if is_late || is_forced || root.visits > self.effort.playouts {
            Some(Pause::Done)
        } else {
            is_full.then_some(Pause::GraphIsFull)
        }
    }
}
