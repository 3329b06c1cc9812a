//! The ways in which a tree saves memory lose no win, and spoil none.

use super::super::outline::{self, Condensing};
use super::super::pool::WinPool;
use super::*;
use crate::search::certify::ProofOutput;

fn start() -> Position {
    Position::parse(Game::GOMOKU, "h8 h11 g7 a1").unwrap()
}

fn new_tree(position: &Position) -> Tree<4> {
    let to_move = Side::to_move(position, Player::A);
    let stones = stones_of(position, Player::A);
    Tree::new(stones, to_move, Attacks::Likeliest, Pruning::default())
}

fn new_prover(game: Game, bytes: u64) -> Arc<Prover<4>> {
    let defence = LocalDefence::against(Player::A, game).unwrap();
    let map = Arc::new(LineMap::new(game).unwrap());
    let memory = Arc::new(TreeMemory::new(bytes));
    Arc::new(Prover::new(defence, map, memory, Pruning::default()))
}

#[test]
fn a_tree_keeps_its_work_when_its_garbage_is_collected() {
    let mut freed = 0;
    let (_, win) = grow(&start(), Attacks::Likeliest, u32::MAX, |tree, path| {
        if tree.root().visits().is_multiple_of(40) {
            tree.back_up_whole(path);
            let before = tree.nodes.len();
            tree.collect_garbage();
            freed += before - tree.nodes.len();
        }
    });
    assert!(freed > 0);
    Referee::check(win.unwrap(), &start(), Player::A, Some(Rng::with_seed(1)));
}

#[test]
fn a_tree_that_forgets_its_dearer_attacks_keeps_its_numbers_and_still_wins() {
    let position = Position::parse(Game::GOMOKU, "h8 h11 g7 k11").unwrap();
    let mut freed = 0;
    let (_, win) = grow(&position, Attacks::Likeliest, 100_000, |tree, path| {
        if tree.root().visits().is_power_of_two() && !tree.root().is_settled() {
            tree.back_up_whole(path);
            tree.collect_garbage();
            let nodes = tree.nodes.len();
            let proof_number = tree.root().proof_number();
            tree.forget_down_to(0);
            freed += nodes - tree.nodes.len();
            tree.refresh(ROOT);
            assert_eq!(tree.root().proof_number(), proof_number);
        }
    });
    assert!(freed > 0);
    Referee::check(win.unwrap(), &position, Player::A, Some(Rng::with_seed(1)));
}

#[test]
fn a_tree_with_too_little_memory_for_the_win_gives_up_in_the_end() {
    let position = Position::parse(Game::GOMOKU, "h8 i9 j10").unwrap();
    let mut search = new_prover(Game::GOMOKU, 1 << 17).tree_search(&position, Attacks::Likeliest);
    for _ in 0..200 {
        if !search.is_exhausted() {
            let finding = search.step(1 << 20, &one_thread().start());
            assert!(finding == Ok(Finding::Pending));
        }
    }
    assert!(search.is_full());
}

#[test]
fn a_win_with_pooled_parts_is_smaller_and_makes_a_proof_and_an_outline() {
    let position = start();
    let mut expander = Expander::new(searcher(Game::GOMOKU));
    let tree = new_tree(&position);
    let mut pool = WinPool::new();
    let mut path = Path::new();
    while let Some(leaf) = tree.select(ROOT, &mut path) {
        let mut expanded = expander.expand(&leaf);
        expanded.share_wins(&mut pool);
        tree.store(&path, expanded);
        tree.back_up(&mut path);
    }
    let win = tree.root().win().cloned().unwrap();
    drop((tree, pool, path));
    let stored = |win: &Win<4>| {
        let mut seen = FxHashSet::default();
        win.stored_steps(&mut |part| seen.insert(part))
    };
    let (_, plain) = grow(&position, Attacks::Likeliest, u32::MAX, |_, _| {});
    assert!(stored(&win) < stored(&plain.unwrap()) * 3 / 4);
    Referee::check(win.clone(), &position, Player::A, Some(Rng::with_seed(1)));

    let prover = new_prover(Game::GOMOKU, 1 << 26);
    prover.keep_win(&position, win);
    let limits = one_thread();
    let budget = limits.start();
    verify(&position, Player::A, |steps| {
        let mut out = ProofOutput::new(steps, &budget, 1 << 26);
        let link = prover.write_known_win(&position, &mut out);
        link.unwrap().unwrap()
    });
    // With so few nodes for a leaf, the small wins become steps too.
    let outline = prover.outline(&position, &mut Condensing::new(100), &budget);
    let outline = outline.unwrap().unwrap();
    let reader = outline::reader(Game::GOMOKU, Player::A).unwrap();
    verify(&position, Player::A, |steps| {
        let (_, link) = reader.check(&outline, Some(steps), &budget).unwrap();
        link.unwrap()
    });
}
