//! Outlines against the checker of proofs, and against games played by the plain rules.

use fastrand::Rng;

use super::*;
use crate::game::{Cell, Outcome};
use crate::runtime::Limits;
use crate::search::threats::tests::verify;
use crate::search::{Engine, Search, with_node_limit};

/// So few that most of a small win becomes steps.
const LEAF_NODES: u64 = 600;

fn limits() -> Limits {
    Limits::default().with_threads(1).with_memory(1 << 30)
}

fn outline_of(position: &Position) -> Outline {
    let search = Search::new(position.game(), &limits());
    search.prove(position, &limits().start());
    // It is stopped again and again on the way.
    let mut work = Condensing::new(LEAF_NODES);
    loop {
        let hurried = with_node_limit(&limits(), 200);
        if let Ok(outline) = search.outline(position, &mut work, &hurried.start()) {
            return outline.expect("the win is by threats");
        }
    }
}

fn starts() -> [Position; 6] {
    let wide = Game::new(17, 17, 5).unwrap();
    [
        Position::parse(Game::GOMOKU, "h8 a1 i9 c2").unwrap(),
        // These two are their own mirror images, and the defender is to move.
        Position::parse(Game::GOMOKU_STANDARD, "h8 h1 h9 h15 h11").unwrap(),
        Position::parse(Game::new(9, 9, 4).unwrap(), "e5").unwrap(),
        Position::parse(wide, "i9 b1 j10 q2").unwrap(),
        Position::parse(Game::RENJU, "h8 a1 i9 c2").unwrap(),
        Position::parse(Game::RENJU, "h8 h1 h9 h15 h11").unwrap(),
    ]
}

#[test]
fn an_outline_is_whole_and_its_proof_holds() {
    for start in starts() {
        let game = start.game();
        let outline = outline_of(&start);
        let reader = reader(game, Player::A).unwrap();
        let threads = limits().with_threads(2);
        let claim = verify(&start, Player::A, |steps| {
            let checked = reader.check(&outline, Some(steps), &threads.start());
            let (size, link) = checked.unwrap();
            assert!(size.steps > 0 && size.leaves > 1, "{size:?}");
            link.unwrap()
        });
        assert_eq!(claim.against_passes, game.renju().then_some(true));
    }
}

/// The same stones, turned by `symmetry`.
fn image(position: &Position, symmetry: &Symmetry) -> Position {
    let mut cells = vec![None; position.game().cells()];
    for (cell, stone) in position.cells().enumerate() {
        cells[symmetry.map_cell(cell)] = stone;
    }
    Position::set_up(position.game(), &cells, position.mover()).unwrap()
}

/// The outline's own defence, or any move, or one near the last that blocks a four if there is one.
fn defence(position: &Position, stubborn: Cell, last: Cell, rng: &mut Rng) -> Cell {
    let mut moves = position.legal_moves();
    match rng.u8(..4) {
        0 => return stubborn,
        1 => {}
        _ => moves.retain(|cell| {
            cell.row()
                .abs_diff(last.row())
                .max(cell.col().abs_diff(last.col()))
                <= 4
        }),
    }
    let is_safe = |&cell: &Cell| {
        let child = position.play(cell).unwrap();
        child
            .children()
            .all(|(_, next)| next.outcome() != Some(Outcome::A))
    };
    rng.shuffle(&mut moves);
    moves.into_iter().take(3).find(is_safe).unwrap_or(stubborn)
}

#[test]
fn following_an_outline_wins_against_any_defence_and_in_any_frame() {
    let mut rng = Rng::with_seed(1);
    let limits = limits();
    for start in starts() {
        let outline = outline_of(&start);
        let symmetries = Symmetry::group(start.game());
        let reader = reader(start.game(), Player::A).unwrap();
        for _ in 0..25 {
            let mut position = image(&start, rng.choice(&symmetries).unwrap());
            let mut last = Cell::new(4, 4);
            while position.outcome().is_none() {
                let win =
                    reader.look_up(&[&outline], &position, Detail::WholeLine, &limits.start());
                let win = win.unwrap_or_else(|| panic!("{position}"));
                let mut line = win.line.iter();
                let end = line
                    .try_fold(position, |before, &cell| before.play(cell))
                    .unwrap();
                assert_eq!(end.outcome(), Some(Outcome::A));
                assert!(win.line.len() <= win.at_most);
                last = match position.mover() {
                    Player::A => win.line[0],
                    Player::B => defence(&position, win.line[0], last, &mut rng),
                };
                position = position.play(last).unwrap();
            }
            assert_eq!(position.outcome(), Some(Outcome::A));
        }
    }
}

#[test]
fn a_position_off_the_outline_is_not_found() {
    let [start, ..] = starts();
    let outline = outline_of(&start);
    let reader = reader(Game::GOMOKU, Player::A).unwrap();
    for moves in ["h8", "h8 a1 i9 c2 o15", "h8 a1 i9 g7", "h8 a1 i9 c2 a15 g7"] {
        let position = Position::parse(Game::GOMOKU, moves).unwrap();
        assert_eq!(
            reader.look_up(&[&outline], &position, Detail::Value, &limits().start()),
            None
        );
    }
}

#[test]
fn a_changed_outline_causes_no_panic_and_is_seldom_whole() {
    let [_, _, start, ..] = starts();
    let outline = outline_of(&start);
    let reader = reader(start.game(), Player::A).unwrap();
    let limits = limits();
    let mut rng = Rng::with_seed(1);
    let mut whole = 0;
    for _ in 0..100 {
        let mut changed = outline.clone();
        changed.bytes.to_mut()[rng.usize(..outline.bytes.len())] ^= 1 << rng.u8(..8);
        reader.look_up(&[&changed], &start, Detail::WholeLine, &limits.start());
        whole += usize::from(reader.check(&changed, None, &limits.start()).is_ok());
    }
    assert!(whole < 50, "{whole}");
}
