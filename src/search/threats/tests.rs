//! Every win is played out against every defence, with nothing but the rules.

mod memory;
mod renju;

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::cursor::WinCursor;
use super::pns::{Attacks, Expander, NodeId, Path, ROOT, Tree, TreeEdge};
use super::prover::Prover;
use super::searcher::Searcher;
use super::win::Win;
use super::*;
use crate::analysis::Reason;
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{LineMap, stones_of};
use crate::game::{Bits, Cell, Game, Geometry, LocalDefence, Player, Position, off_centre};
use crate::search::certify::{Link, Steps};
use crate::search::portfolio::Finding;
use crate::search::pruning::{Pruning, Rule};
use crate::search::tests::{check_by, one_thread, size};
use crate::search::{Engine, Search};

fn searcher(game: Game) -> Searcher<4> {
    let defence = LocalDefence::against(Player::A, game).unwrap();
    let map = Arc::new(LineMap::new(game).unwrap());
    Searcher::new(defence, map, Pruning::default())
}

/// The prover, if it has found a win for `attacker` within about `nodes`.
fn prove(
    position: &Position,
    attacker: Player,
    attacks: Attacks,
    pruning: Pruning,
    nodes: u64,
) -> Option<Arc<Prover<4>>> {
    let defence = LocalDefence::against(attacker, position.game()).unwrap();
    let map = Arc::new(LineMap::new(position.game()).unwrap());
    let memory = Arc::new(TreeMemory::new(1 << 26));
    let prover = Arc::new(Prover::new(defence, map, memory, pruning));
    if !prover.can_search(position) {
        return None;
    }
    let mut methods = vec![prover.clone().tree_search(position, attacks)];
    if attacks == Attacks::Threats && position.mover() == attacker {
        methods.insert(0, prover.clone().vcf_search(position));
    }
    let limits = one_thread();
    let mut findings = methods
        .iter_mut()
        .map(|method| method.step(nodes, &limits.start()));
    let is_won = findings.any(|finding| finding != Ok(Finding::Pending));
    is_won.then_some(prover)
}

/// Has the checker of proofs accept the win whose steps `write` gives.
pub(super) fn verify(
    position: &Position,
    winner: Player,
    write: impl FnOnce(&mut Steps<'_>) -> Link,
) -> crate::Claim {
    let game = position.game();
    let mut steps = Vec::new();
    let link = write(&mut Steps::new(game, &mut steps));
    let rule = match (game.renju(), game.exact()) {
        (true, _) => " renju",
        (_, true) => " exact",
        _ => "",
    };
    let text = format!(
        "inarow-proof 1\ngame {},{},{}{rule}\nboard {position} {}\nvalue {winner}\n{}end {link}\n",
        game.rows(),
        game.cols(),
        game.k(),
        position.mover(),
        String::from_utf8(steps).unwrap(),
    );
    crate::verify(text.as_bytes()).unwrap_or_else(|error| panic!("{position:?}: {error}"))
}

/// Plays the attacker's moves from a win, and checks that they do win.
struct Referee {
    attacker: Player,
    geometry: Geometry<4>,
    /// If this is given, only a sample of the defences is tried.
    sampler: Option<Rng>,
    seen: FxHashSet<Position>,
}

impl Referee {
    fn new(position: &Position, attacker: Player, sampler: Option<Rng>) -> Self {
        Self {
            attacker,
            geometry: Geometry::new(position.game().lines_of(attacker)),
            sampler,
            seen: FxHashSet::default(),
        }
    }

    fn check(win: Arc<Win<4>>, position: &Position, attacker: Player, sampler: Option<Rng>) {
        let mut referee = Self::new(position, attacker, sampler);
        let cursor = WinCursor::new(win, stones_of(position, attacker));
        referee.play_out(&cursor, position);
    }

    fn play_out(&mut self, cursor: &WinCursor<4>, position: &Position) {
        if position.foul().is_some() && self.attacker == Player::B {
            return;
        }
        assert!(position.outcome().is_none(), "{position:?}");
        if !self.seen.insert(*position) {
            return;
        }
        let game = position.game();
        let won = Some(self.attacker.into());
        if position.mover() != self.attacker {
            for cell in self.replies(cursor, position) {
                let next = cursor.defend(game.index(cell), &self.geometry);
                self.play_out(&next, &position.play(cell).unwrap());
            }
        } else if position.children().all(|(_, child)| child.outcome() != won) {
            let (cell, next) = cursor.attack().unwrap_or_else(|| panic!("{position:?}"));
            assert!(next.moves_left() < cursor.moves_left());
            self.play_out(&next, &position.play(game.cell(cell)).unwrap());
        }
    }

    /// A sample has one move at random, one that the win names, and early on every forcing one.
    fn replies(&mut self, cursor: &WinCursor<4>, position: &Position) -> Vec<Cell> {
        let mut moves = position.legal_moves();
        if let Some(rng) = &mut self.sampler {
            let random = moves[rng.usize(..moves.len())];
            let named = rng.choice(cursor.defences(&self.geometry));
            let is_early = self.seen.len() < 200;
            let is_forcing =
                |cell| matches!(position.reason(cell), Some(Reason::Wins | Reason::Blocks));
            moves.retain(|&cell| {
                cell == random
                    || named == Some(position.game().index(cell))
                    || (is_early && is_forcing(cell))
            });
        }
        moves
    }
}

/// Random stones near the middle, with nobody about to make a line.
fn middle_game(game: Game, plies: usize, spread: usize, rng: &mut Rng) -> Position {
    let geometry = Geometry::<4>::new(game);
    let mut position = Position::new(game);
    for _ in 0..plies {
        let is_calm = |(cell, child): &(Cell, Position)| {
            let board = child.board::<4>();
            let fives = geometry.completions(board.stones(position.mover())) & !board.occupied();
            off_centre(game, *cell) <= spread && child.outcome().is_none() && fives.is_empty()
        };
        let calm: Vec<_> = position.children().filter(is_calm).collect();
        if let Some((_, child)) = rng.choice(calm) {
            position = child;
        }
    }
    position
}

/// Checks the prover's win against the complete search, its own line, and every defence.
fn check_win(prover: &Prover<4>, position: &Position, attacker: Player, truth: &Search) {
    let found = prover.forced_win(position).unwrap();
    let is_real = truth.wins_within(position, attacker, found.at_most, &one_thread().start());
    assert_eq!(is_real, Ok(true), "{position:?}");
    let mut end = *position;
    for &cell in &found.line {
        end = end.play(cell).unwrap();
    }
    assert_eq!(end.outcome(), Some(attacker.into()));
    assert!(found.line.len() <= found.at_most);
    Referee::check(prover.win(position).unwrap(), position, attacker, None);
}

#[test]
fn wins_on_small_boards_are_real_and_beat_every_defence() {
    let mut rng = Rng::with_seed(1);
    let mut wins = 0;
    let rules_off = [
        &[][..],
        &[Rule::WinZones],
        &[Rule::AllDefencesAtOnce, Rule::ReusedWins],
        &[Rule::ForcedReplies, Rule::Symmetry],
    ];
    for (rows, cols, k, plies) in [
        (3, 4, 3, 0..5),
        (4, 4, 3, 0..6),
        (2, 8, 3, 2..6),
        (5, 5, 4, 10..15),
        (6, 6, 4, 20..26),
        (7, 7, 5, 33..39),
    ] {
        for exact in [false, true] {
            let game = Game::new(rows, cols, k).unwrap().with_exact(exact);
            let truth = Search::complete(game, 1 << 24, Pruning::default());
            for off in rules_off.iter().cycle().take(60) {
                let position = middle_game(game, rng.usize(plies.clone()), 99, &mut rng);
                for attacker in Player::BOTH {
                    for attacks in [Attacks::Threats, Attacks::Likeliest] {
                        let pruning = Pruning::without(off);
                        if let Some(prover) = prove(&position, attacker, attacks, pruning, 1000) {
                            check_win(&prover, &position, attacker, &truth);
                            wins += 1;
                        }
                    }
                }
            }
        }
    }
    assert!(wins > 400, "{wins}");
}

#[test]
fn a_win_that_is_reused_beats_every_defence_there() {
    let mut rng = Rng::with_seed(3);
    let mut by_extra_stones = [0; 3];
    for round in 0..1200 {
        let (rows, cols, k, plies) = [(4, 5, 3, 2), (2, 9, 3, 2), (5, 6, 4, 6)][round % 3];
        let game = Game::new(rows, cols, k).unwrap().with_exact(round % 2 == 1);
        let position = middle_game(game, plies, 99, &mut rng);
        let original = stones_of(&position, position.mover());
        let mut searcher = searcher(game);
        searcher.board.load(original);
        let Some(win) = searcher.vct(300) else {
            continue;
        };
        let mut win = Win::reusable(win, original);
        let mut stones = original;
        for _ in 0..12 {
            let mut changed = stones;
            changed[Defender] ^= Bits::single(rng.usize(..game.cells())) & !stones[Attacker];
            match win.reused_for(changed, searcher.board.map()) {
                Some(reused) if changed != stones => win = reused,
                _ => continue,
            }
            stones = changed;
            let owner = |cell| {
                let mut players = Player::BOTH.into_iter();
                players.find(|player| stones[player.index()].contains(cell))
            };
            let cells: Vec<_> = (0..game.cells()).map(owner).collect();
            let position = Position::set_up(game, &cells, Player::A).unwrap();
            let sampler = (k == 4).then(|| rng.fork());
            Referee::check(win.clone(), &position, Player::A, sampler);
            by_extra_stones[(stones[Defender] & !original[Defender]).len().min(2)] += 1;
        }
    }
    assert!(
        by_extra_stones.iter().all(|&count| count > 20),
        "{by_extra_stones:?}"
    );
}

/// Grows a tree for A's win until it is settled or has had `most` visits, and gives the nodes
/// searched. `between` is called after each leaf.
fn grow(
    position: &Position,
    attacks: Attacks,
    most: u32,
    mut between: impl FnMut(&mut Tree<4>, &mut Path<4>),
) -> (u64, Option<Arc<Win<4>>>) {
    let mut expander = Expander::new(searcher(position.game()));
    let to_move = Side::to_move(position, Player::A);
    let stones = stones_of(position, Player::A);
    let fouls = expander.searcher.fouls;
    let mut tree = Tree::new(stones, to_move, attacks, Pruning::default()).under(fouls);
    let mut path = Path::new();
    while tree.root().visits() < most
        && let Some(leaf) = tree.select(ROOT, &mut path)
    {
        tree.store(&path, expander.expand(&leaf));
        tree.back_up(&mut path);
        between(&mut tree, &mut path);
    }
    (expander.searcher.nodes, tree.root().win().cloned())
}

fn root_edges(tree: &Tree<4>) -> Box<[TreeEdge]> {
    tree.root().expansion().as_ref().unwrap().edges.clone()
}

fn follow_from_root(tree: &Tree<4>, edge: TreeEdge) -> NodeId {
    let root = tree.root();
    tree.follow(root, root.expansion().as_mut().unwrap(), edge.cell)
}

#[test]
fn a_node_whose_moves_were_all_given_up_elsewhere_is_given_up_too() {
    let position = Position::parse(Game::GOMOKU, "h8 h9").unwrap();
    grow(&position, Attacks::Likeliest, 1, |tree, _| {
        for edge in root_edges(tree) {
            tree.node(follow_from_root(tree, edge)).give_up();
        }
        assert!(tree.select(ROOT, &mut Path::new()).is_none() && !tree.root().is_settled());
        tree.mend();
        assert!(tree.root().is_settled());
    });
}

#[test]
fn a_node_is_not_given_up_with_its_best_attack_while_another_thread_refreshes_it() {
    let position = Position::parse(Game::GOMOKU, "h8 h9").unwrap();
    for _ in 0..100 {
        grow(&position, Attacks::Likeliest, 1, |tree, _| {
            let edges = root_edges(tree);
            let children = Vec::from_iter(edges.iter().map(|&edge| follow_from_root(tree, edge)));
            let tree = &*tree;
            std::thread::scope(|scope| {
                let giving_up = scope.spawn(|| {
                    for &child in &children[..children.len() - 1] {
                        tree.node(child).give_up();
                    }
                });
                while !giving_up.is_finished() {
                    tree.refresh(ROOT);
                }
            });
            assert!(!tree.root().is_settled());
        });
    }
}

#[test]
fn under_renju_a_node_with_many_visits_gets_more_moves_and_keeps_its_old_ones() {
    let position = Position::parse(Game::RENJU, "h8 h9 j10 i9").unwrap();
    let mut seen = Vec::new();
    grow(&position, Attacks::Likeliest, 5010, |tree, path| {
        let edges = root_edges(tree);
        let edge = |edge: &TreeEdge| (edge.cell, edge.prior_cost, tree.child(edge).is_some());
        seen.push(Vec::from_iter(edges.iter().map(edge)));
        if tree.root().visits() == 50 {
            tree.back_up_whole(path);
            tree.root().add_visits(4950);
        }
    });
    let (narrow, wide) = (&seen[49], &seen[50]);
    assert_eq!((narrow.len(), wide.len()), (13, 32));
    assert_eq!(narrow[..], wide[..13]);
    assert!(wide[13..].iter().all(|new| new.1 > narrow[0].1));
    assert_eq!(seen.last().unwrap().len(), 32);
}

#[test]
fn an_attack_that_has_long_overrun_its_cost_gives_way_to_another() {
    let position = Position::parse(Game::GOMOKU, "h8 h9 j10 i9").unwrap();
    grow(&position, Attacks::Likeliest, 2, |tree, path| {
        if tree.root().visits() == 2 {
            tree.back_up_whole(path);
            let edges = root_edges(tree);
            let attack = edges[0];
            let best = |tree: &Tree<4>| {
                let expansion = tree.root().expansion();
                tree.best_attack(expansion.as_ref().unwrap()).unwrap().cell
            };
            let id = follow_from_root(tree, attack);
            // Its replies look as cheap as can be.
            for reply in &mut tree.node(id).expansion().as_mut().unwrap().edges {
                reply.prior_cost = 1.0;
            }
            tree.refresh(id);
            assert_eq!(best(tree), attack.cell);
            tree.node(id).add_visits(u32::MAX);
            tree.refresh(id);
            assert_ne!(best(tree), attack.cell);
        }
    });
}

#[test]
fn many_threads_expand_each_leaf_once_and_find_a_sound_win() {
    let position = Position::parse(Game::GOMOKU, "h8 h11 g7 k11").unwrap();
    let stones = stones_of(&position, Player::A);
    let tree = Tree::new(
        stones,
        Side::Attacker,
        Attacks::Likeliest,
        Pruning::default(),
    );
    let leaves = std::sync::Mutex::new(FxHashSet::default());
    let work = || {
        let mut expander = Expander::new(searcher(Game::GOMOKU));
        let mut path = Path::new();
        while !tree.root().is_settled() {
            let Some(leaf) = tree.select(ROOT, &mut path) else {
                tree.mend();
                std::thread::yield_now();
                continue;
            };
            assert!(leaves.lock().unwrap().insert(leaf.stones));
            tree.store(&path, expander.expand(&leaf));
            tree.back_up(&mut path);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(work);
        }
    });
    assert_eq!(tree.root().visits() as usize, leaves.lock().unwrap().len());
    let positions: FxHashSet<_> = tree.nodes.iter().map(|node| node.stones).collect();
    assert_eq!(positions.len(), tree.nodes.len());
    let win = tree.root().win().unwrap().clone();
    Referee::check(win, &position, Player::A, Some(Rng::with_seed(1)));
}

#[test]
fn wins_at_gomoku_beat_sampled_defences() {
    let mut rng = Rng::with_seed(2);
    let mut wins = 0;
    for round in 0..size(30, 120) {
        let game = Game::GOMOKU.with_exact(round % 2 == 1);
        let position = middle_game(game, rng.usize(8..30), 10, &mut rng);
        let mover = position.mover();
        let pruning = Pruning::default();
        if let Some(prover) = prove(&position, mover, Attacks::Likeliest, pruning, 6000) {
            let win = prover.win(&position).unwrap();
            Referee::check(win, &position, mover, Some(rng.fork()));
            wins += 1;
        }
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn the_tree_of_threats_sees_the_vcfs_that_the_quick_search_misses() {
    let mut rng = Rng::with_seed(3);
    let mut missed = 0;
    for _ in 0..1000 {
        let position = middle_game(Game::GOMOKU, 2 * rng.usize(15..30), 12, &mut rng);
        let mut searcher = searcher(Game::GOMOKU);
        searcher.board.load(stones_of(&position, Player::A));
        searcher.allow(90);
        if searcher.vcf_within(20).is_some() && searcher.quick_vcf_win().is_none() {
            let (_, win) = grow(&position, Attacks::Threats, 1, |_, _| {});
            let win = win.expect("the first leaf is won");
            assert!(win.is_vcf(), "{position}");
            Referee::check(win, &position, Player::A, Some(rng.fork()));
            missed += 1;
        }
    }
    assert!(missed >= 3, "{missed}");
}

#[test]
fn a_counter_four_or_an_overline_spoils_a_win() {
    let moves_to_win = |game, moves| {
        let position = Position::parse(game, moves).unwrap();
        let pruning = Pruning::default();
        let prover = prove(&position, Player::A, Attacks::Threats, pruning, 50_000)?;
        Some(prover.win(&position).unwrap().moves)
    };
    // h8 makes a four that i8 must block, and an open three.
    let four_three = "e8 d8 f8 a1 g8 a3 h9 o1 h10 o3";
    assert_eq!(moves_to_win(Game::GOMOKU, four_three), Some(3));
    // With three more stones in its column, the block is an open four.
    let countered = "e8 d8 f8 i7 g8 i6 h9 i5 h10 o3";
    assert_ne!(moves_to_win(Game::GOMOKU, countered), Some(3));
    // d8 fills a run of six.
    let six = "a8 a1 b8 a3 c8 o1 e8 o3 f8 o5";
    let position = Position::parse(Game::GOMOKU_STANDARD, six).unwrap();
    assert_eq!(position.play(Cell::new(7, 3)).unwrap().outcome(), None);
    assert_eq!(moves_to_win(Game::GOMOKU, six), Some(1));
    assert_ne!(moves_to_win(Game::GOMOKU_STANDARD, six), Some(1));
}

/// The counts rest on the rounding of `exp` and `powf`, which differs between C libraries.
#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
fn node_counts_on_one_thread_are_pinned() {
    let nodes_and_steps = |game: Game, moves: &str, attacks: Attacks| {
        let position = Position::parse(game, moves).unwrap();
        let (nodes, win) = grow(&position, attacks, 1500, |_, _| {});
        (nodes, win.map(|win| win.steps))
    };
    let middle_game = "h8 h9 i9 g7 i7 k11";
    let found = [
        nodes_and_steps(Game::GOMOKU, "h8 h11 g7 a1", Attacks::Likeliest),
        nodes_and_steps(Game::GOMOKU, middle_game, Attacks::Threats),
        nodes_and_steps(Game::GOMOKU, "h8 a1 i9", Attacks::Likeliest),
        nodes_and_steps(Game::GOMOKU_STANDARD, middle_game, Attacks::Likeliest),
        nodes_and_steps("4,13,4".parse().unwrap(), "[]", Attacks::Likeliest),
    ];
    let pinned = [
        (11_239, Some(2676)),
        (1223, Some(86)),
        (201_886, None),
        (1085, Some(131)),
        (173_915, None),
    ];
    assert_eq!(found, pinned);
}
