//! Games against itself, from random openings, whose trees are the lessons.

use fastrand::Rng;

use super::Lesson;
use crate::game::{Bits, Game, Geometry, Symmetry};
use crate::search::threats::Pruning;
use crate::search::threats::expand::HOPELESS;
use crate::search::threats::field::{ATTACKER, DEFENDER, Layout, Stones};
use crate::search::threats::network::Network;
use crate::search::threats::node::{Edge, Node};
use crate::search::threats::scout::Scout;
use crate::search::threats::steer::Reach;
use crate::search::threats::tree::{ROOT, Tree};
use crate::search::threats::view::{Kind, View};

/// The nodes worked on before each move: in most games, and in the rest while the end is far off.
const WORK: [usize; 2] = [80, 500];

pub(super) fn game(rng: &mut Rng) -> Game {
    let (rows, cols, k) = match rng.u8(..16) {
        0 => (rng.usize(9..15), rng.usize(11..17), 5),
        1 | 2 => (4, rng.usize(9..27), 4),
        3 => (rng.usize(4..16), rng.usize(6..17), 4),
        4 if rng.bool() => (rng.usize(10..17), 16, 6),
        _ => (15, 15, 5),
    };
    Game::new(rows, cols, k)
        .expect("a board")
        .with_exact(k > 4 && rng.bool())
}

fn draw<T: Copy>(weighted: &[(f32, T)], rng: &mut Rng) -> Option<T> {
    let mut left = rng.f32() * weighted.iter().map(|own| own.0).sum::<f32>();
    let found = weighted.iter().find(|own| {
        left -= own.0;
        left <= 0.0
    });
    found.or(weighted.last()).map(|own| own.1)
}

/// A few stones near each other, or a middle game by players who like crossing shapes. Nobody has a four.
fn opening(scout: &mut Scout<'_, 4>, rng: &mut Rng) -> (Stones<4>, bool) {
    let (game, is_long) = (scout.field.layout.game, rng.u8(..3) == 0);
    let (geometry, central) = (Geometry::<4>::new(game), &scout.field.layout.central);
    let plies = if is_long {
        6 + rng.usize(..game.cells() / 5)
    } else {
        rng.usize(1..6) - usize::from(game.k() < 5)
    };
    let (mut stones, mut side) = (
        [Bits::EMPTY; 2],
        if is_long && rng.bool() {
            DEFENDER
        } else {
            ATTACKER
        },
    );
    let spread = if rng.u8(..4) == 0 { 0.05 } else { 1.0 };
    let mut anchor = game.cell(
        draw(
            &Vec::from_iter(
                central
                    .iter()
                    .map(|&central| (spread * central as f32).exp())
                    .zip(0..),
            ),
            rng,
        )
        .unwrap_or(0),
    );
    for ply in 0..plies {
        scout.field.load(stones);
        let (field, is_wild) = (&scout.field, side == DEFENDER && rng.u8(..4) == 0);
        let weight = |cell: usize| {
            let own = game.cell(cell);
            let distance = (own.row().abs_diff(anchor.row()).pow(2)
                + own.col().abs_diff(anchor.col()).pow(2)) as f32;
            let worth = |side| field.shapes(side, cell).iter().sum::<i32>() as f32;
            match is_long && ply > 2 {
                true => (0.15 * worth(side).min(24.0) + 0.2 * worth(1 - side)).exp(),
                false if ply == 0 => f32::from(own == anchor),
                false => (-distance / if is_wild { 20.0 } else { 3.0 }).exp(),
            }
        };
        let is_calm = |&cell: &usize| {
            !geometry
                .completions(stones[side].with(cell))
                .intersects(field.empty)
        };
        let cells: Vec<_> = field
            .empty
            .into_iter()
            .filter(is_calm)
            .map(|cell| (weight(cell), cell))
            .collect();
        let Some(cell) = draw(&cells, rng) else { break };
        if side == ATTACKER && rng.bool() {
            anchor = game.cell(cell);
        }
        (stones[side], side) = (stones[side].with(cell), 1 - side);
    }
    (stones, side == ATTACKER)
}

/// Searches, makes a likely move, and searches again, to the end. Gives the lessons of each side.
pub(super) fn play(game: Game, networks: &[Network], rng: &mut Rng) -> (Vec<Lesson>, Vec<Lesson>) {
    let (layout, group) = (Layout::<4>::new(game), Symmetry::group(game));
    let mut scout = Scout::new(&layout, Pruning::default());
    scout.networks = Some(networks);
    let (stones, is_attack) = opening(&mut scout, rng);
    let (mut tree, mut line, mut path) = (
        Tree::new(stones, is_attack, Reach::Quiet, Pruning::default()),
        vec![ROOT],
        Vec::new(),
    );
    let (mut hopeless, is_deep) = (0, rng.u8(..6) == 0);
    for _ in 0..30 {
        let Some(&id) = line.last() else { break };
        for _ in 0..WORK[usize::from(is_deep && tree.nodes[id as usize].size < 1e8)] {
            let Some(task) = tree.take(id, &mut path) else {
                break;
            };
            tree.give(&path, scout.work(&task, &group));
        }
        line.iter().rev().for_each(|&id| tree.refresh(id));
        let node = &tree.nodes[id as usize];
        hopeless += u32::from(node.size.ln() > HOPELESS - 4.0);
        let Some(turn) = node.turn.as_ref().filter(|_| !node.is_settled()) else {
            // Going back a little shows the other replies, and second choices.
            line.truncate(line.len().saturating_sub(rng.usize(1..4)));
            continue;
        };
        let weight = |edge: &Edge| match node.is_attack {
            true => edge.guess.recip(),
            false => tree.child(edge).map_or(edge.guess, |child| child.left),
        };
        let edges: Vec<_> = turn
            .edges
            .iter()
            .filter(|edge| turn.is_open(edge))
            .map(|edge| (weight(edge), edge))
            .collect();
        let edge = if node.is_attack && rng.u8(..6) > 0 {
            tree.best_attack(turn)
        } else {
            draw(&edges, rng)
        };
        let Some(&edge) = edge.filter(|_| hopeless < 4) else {
            break;
        };
        line.push(tree.bear(id, edge));
    }
    let mut lessons = [Vec::new(), Vec::new()];
    for node in &tree.nodes {
        if rng.u32(..16) < node.work && node.work > 2 {
            lessons[usize::from(!node.is_attack)].extend(lesson(&tree, node, &mut scout));
        }
    }
    lessons.into()
}

/// The nodes that one tree takes at gomoku after h8 and i9, against two stones near them, up to `most`.
pub(super) fn work(networks: &[Network], most: u32, rng: &mut Rng) -> f32 {
    let (layout, group) = (
        Layout::<4>::new(Game::GOMOKU),
        Symmetry::group(Game::GOMOKU),
    );
    let (mut scout, mut path) = (Scout::new(&layout, Pruning::default()), Vec::new());
    scout.networks = Some(networks);
    let own = Bits::single(112).with(98);
    let near = (0..225).filter(|&cell| layout.central[cell] >= -8 && !own.contains(cell));
    let stones = [own, rng.choose_multiple(near, 2).into_iter().collect()];
    let mut tree = Tree::new(stones, true, Reach::Quiet, Pruning::default());
    while tree.root().work < most
        && let Some(task) = tree.take(ROOT, &mut path)
    {
        tree.give(&path, scout.work(&task, &group));
    }
    tree.root().win.as_ref().map_or(most, |_| tree.root().work) as f32
}

/// The node's size, and among its moves: the win, or where work went for least; or each defence's size.
fn lesson(tree: &Tree<4>, node: &Node<4>, scout: &mut Scout<'_, 4>) -> Option<Lesson> {
    let turn = node
        .turn
        .as_ref()
        .filter(|turn| turn.kind != Kind::Forced)?;
    let view = &mut scout.view;
    scout.field.load(node.stones);
    view.look(&scout.field, turn.kind, turn.moves);
    let capped = |size: f32| size.min(HOPELESS.exp());
    let share = |edge: &Edge| match (node.is_attack, tree.child(edge)) {
        (true, Some(child)) if node.win.is_some() => f32::from(child.win.is_some()),
        (true, child) => child.map_or(0.0, |child| child.work as f32 / capped(child.size)),
        (false, Some(child)) => capped(child.size),
        (false, None) => f32::from(turn.is_open(edge)) * edge.guess,
    };
    let total: f32 = turn.edges.iter().map(share).sum();
    let shares = turn
        .edges
        .iter()
        .map(|edge| (view.rows[usize::from(edge.cell)], share(edge) / total));
    let shares: Vec<_> = shares.filter(|own| own.1 > 0.0).collect();
    let unseen = turn
        .moves
        .into_iter()
        .filter(|&cell| view.rows[cell] == 0)
        .count() as f32;
    let view = View {
        kind: view.kind,
        cells: view.cells.clone(),
        lines: view.lines.clone(),
        ..View::default()
    };
    // The best of several guesses is too hopeful.
    let value = capped(node.size * if node.is_settled() { 1.0 } else { 1.1 }).ln();
    (!shares.is_empty()).then_some(Lesson {
        view,
        unseen,
        shares,
        value,
    })
}
