//! Puts the shards of a proof together, from one round or several.
//!
//! A *run* is the shards of one command line. The first round is one run from the root. Each later
//! round has a run for each position that was left open, and its answers enter the same tree.

use std::collections::BTreeMap;

use super::plan::Leads;
use super::tree::{Contradiction, Id, ProofTree, ROOT};
use super::{AdvisedMove, Answer, MOST_SHARDS, Part, Question, questions, share_of};
use crate::analysis::Solution;
use crate::analysis::shards::set::in_order;
use crate::analysis::shards::{Flaw, Merged, ShardFile};
use crate::game::{Cell, Mark, Outcome, Player, Position};
use crate::runtime::{ColdSort, Limits};
use crate::search::Proved;

/// A question that a round of shards left open, to be split into one shard for each move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NextRun {
    /// The position to solve.
    pub from: Position,
    /// Whose wins to look for.
    pub ask: Player,
    /// How many shards to use.
    pub shards: usize,
    /// In seconds, as the last round had.
    pub time_limit: Option<f64>,
    /// As the last round had, if they were set.
    pub threads: Option<usize>,
    /// In bytes, as the last round had, if it was set.
    pub memory: Option<u64>,
    /// Whether the shards so far hold proofs.
    pub with_proofs: bool,
}

/// The shards of one command line, in order.
struct Run<'a> {
    top: Position,
    files: Vec<&'a ShardFile>,
}

/// All that the shards' answers show.
pub(super) struct Gathered {
    /// Its root is that of the run with the fewest stones.
    pub(super) tree: ProofTree,
    /// The questions for the next round.
    next: Vec<Question>,
    /// The deepest run's come last.
    parts: Vec<Part>,
}

/// Enters the answers of `files`, of which there is at least one, in a tree.
pub(super) fn gather(files: &[ShardFile]) -> Result<Gathered, Flaw> {
    let runs = runs(files)?;
    let mut tree = ProofTree::new(runs[0].top);
    let mut leads = Leads::default();
    let mut parts = Vec::new();
    for run in &runs {
        parts.extend(add(&mut tree, &mut leads, run, &runs[0])?);
    }
    tree.conclude()?;
    // The plan goes deeper into the tree, and may itself settle the value.
    let next = leads.next_round(&mut tree)?;
    Ok(Gathered { tree, next, parts })
}

/// Merges `files`, of which there is at least one.
pub(in crate::analysis::shards) fn merge(files: &[ShardFile]) -> Result<Merged, Flaw> {
    let Gathered { tree, next, parts } = gather(files)?;
    let latest = &parts[parts.len() - 1];
    let with_proofs = files.iter().all(|file| file.proofs.is_some());
    let run_for = |Question { id, player }| {
        let from = tree.position(id);
        NextRun {
            from,
            ask: player,
            shards: ProofTree::new(from).frontier(ROOT, 1).len().max(1),
            time_limit: latest.time_limit,
            threads: latest.threads,
            memory: latest.memory,
            with_proofs,
        }
    };
    let next = next.into_iter().map(run_for).collect();
    let nodes = parts
        .iter()
        .map(|part| part.nodes)
        .fold(0, u64::saturating_add);
    let seconds = parts.iter().map(|part| part.seconds).sum();
    let solution = Solution::new(tree.position(ROOT), &proved(&tree), nodes, seconds);
    Ok(Merged::Solve(Box::new(solution), next))
}

/// Sorts the files into whole runs, the earliest ply first.
fn runs(files: &[ShardFile]) -> Result<Vec<Run<'_>>, Flaw> {
    let mut by_question = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        let part: Part = file.part()?;
        by_question
            .entry((part.board, part.ask))
            .or_default()
            .push(file);
    }
    // A stray file leaves a gap in a run too. Blaming the smallest run names the stray.
    let mut by_size: Vec<_> = by_question.into_iter().collect();
    by_size.cold_sort_by_key(|(_, files)| files.len());
    let mut runs = Vec::new();
    for ((board, _), files) in by_size {
        let files = in_order(files.iter().copied())?;
        let top = read_board(&board, files[0])?;
        runs.push(Run { top, files });
    }
    runs.cold_sort_by_key(|run| run.top.ply());
    Ok(runs)
}

/// Reads a board as a shard writes it. A fault is blamed on `file`.
pub(super) fn read_board(board: &str, file: &ShardFile) -> Result<Position, Flaw> {
    let stone = |mark| match mark {
        'X' => Some(file.game.player(Mark::X)),
        'O' => Some(file.game.player(Mark::O)),
        _ => None,
    };
    let cells: Vec<_> = board
        .chars()
        .filter(|&mark| mark != '/')
        .map(stone)
        .collect();
    Position::from_cells(file.game, &cells, &Limits::default())
        .map_err(|error| Flaw::damaged(&file.name, error))
}

/// Enters a run's answers into `tree` and its advice into `leads`, after checking that each shard holds its
/// own positions.
fn add(
    tree: &mut ProofTree,
    leads: &mut Leads,
    run: &Run<'_>,
    first: &Run<'_>,
) -> Result<Vec<Part>, Flaw> {
    let name = &run.files[0].name;
    let count = run.files[0].shard.count();
    let top = tree.reach(&run.top).ok_or_else(|| Flaw::Foreign {
        name: name.clone(),
        is: format!("a solve from {}", run.top),
        other: first.files[0].name.clone(),
        other_is: format!("a solve from {}, whose rounds do not lead there", first.top),
    })?;
    if count > MOST_SHARDS {
        return Err(Flaw::damaged(name, "solve has no run of so many shards"));
    }
    // This grows the tree as far as the run's frontier.
    tree.frontier(top, count as usize);
    // The order of a frontier depends on which way round its top lies, so it is built afresh.
    let mut own = ProofTree::new(run.top);
    let frontier = own.frontier(ROOT, count as usize);
    let mut parts = Vec::new();
    for file in &run.files {
        let part: Part = file.part()?;
        let positions = share_of(&frontier, file.shard)
            .iter()
            .map(|&id| own.position(id));
        let boards = positions.clone().map(|position| position.to_string());
        if !boards.eq(part.frontier.iter().map(|answer| &*answer.board)) {
            let cause = format_args!("it does not hold the positions of shard {}", file.shard);
            return Err(Flaw::damaged(&file.name, cause));
        }
        for (position, answer) in positions.zip(&part.frontier) {
            let id = tree
                .reach(&position)
                .expect("both trees hold this frontier");
            record_answer(tree, id, answer)?;
            for advised in &answer.advice {
                let child = reach_advised(tree, &position, advised, file)?;
                leads.note_advice(id, child, position.mover(), advised.chance);
            }
        }
        parts.push(part);
    }
    for &inner in own.inner() {
        let id = tree.find(own.position(inner).board());
        for question in questions(id.as_slice(), parts[0].ask) {
            leads.note_split(question);
        }
    }
    Ok(parts)
}

fn record_answer(tree: &mut ProofTree, id: Id, answer: &Answer) -> Result<(), Contradiction> {
    for (player, wins) in Player::BOTH.into_iter().zip([answer.a_wins, answer.b_wins]) {
        if let Some(wins) = wins {
            tree.record(id, player, wins)?;
        }
    }
    Ok(())
}

/// The node after a move that `file` advises at `position`, which is in the tree.
fn reach_advised(
    tree: &mut ProofTree,
    position: &Position,
    advised: &AdvisedMove,
    file: &ShardFile,
) -> Result<Id, Flaw> {
    if !(0.0..=1.0).contains(&advised.chance) {
        let cause = "a chance in it is not from 0 to 1";
        return Err(Flaw::damaged(&file.name, cause));
    }
    let after = position.play(advised.cell);
    let after = after.map_err(|error| Flaw::damaged(&file.name, error))?;
    Ok(tree.reach(&after).expect("its parent is in the tree"))
}

/// What `tree` shows about its root.
pub(super) fn proved(tree: &ProofTree) -> Proved {
    let value = match Player::BOTH.map(|player| tree.wins(ROOT, player)) {
        [Some(true), _] => Outcome::A,
        [_, Some(true)] => Outcome::B,
        [Some(false), Some(false)] => Outcome::Draw,
        _ => {
            let cannot_win = |&player: &Player| tree.wins(ROOT, player) == Some(false);
            return Proved::ruling_out(Player::BOTH.into_iter().filter(cannot_win));
        }
    };
    let mover = Player::at_ply(tree.position(ROOT).ply());
    let keeps = |&&(_, child): &&(Cell, Id)| match value.winner() {
        Some(winner) => tree.wins(child, winner) == Some(true),
        None => tree.wins(child, mover.opponent()) == Some(false),
    };
    // Only strategy stealing proves a draw without naming a move. Then every first move keeps it:
    // a win for B after one of them would be a win for the first player on the empty board.
    let moves = tree.children(ROOT);
    let cell = moves
        .iter()
        .find(keeps)
        .or(moves.first())
        .map(|&(cell, _)| cell);
    Proved::solved(value, cell)
}

impl From<Contradiction> for Flaw {
    fn from(_: Contradiction) -> Self {
        Self::Contradiction
    }
}
