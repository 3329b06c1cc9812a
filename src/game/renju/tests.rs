//! Rulings stand on their grounds. `tests/renju` compares the rulings themselves with a plain twin.

use fastrand::Rng;

use super::*;

/// Stones strewn over a part of the board, mostly Black's.
fn crowded(rng: &mut Rng) -> RenjuBoard {
    let (top, left) = (rng.usize(..=6), rng.usize(..=6));
    let black_share = rng.u32(20..40);
    let mut board = RenjuBoard::new(Cells::EMPTY, Cells::EMPTY);
    for cell in (0..81).map(|at| (top + at / 9) * SIDE + left + at % 9) {
        match rng.u32(..100) {
            0..8 => board.white = board.white.with(cell),
            roll if roll < 8 + black_share => board.black = board.black.with(cell),
            _ => {}
        }
    }
    board
}

/// `stones`, with some added and some taken away among the `free` cells.
fn varied(stones: Cells, free: Cells, rng: &mut Rng) -> Cells {
    let one_in = rng.u32(2..12);
    let changed: Cells = free
        .into_iter()
        .filter(|_| rng.u32(..one_in) == 0)
        .collect();
    if rng.bool() {
        stones ^ changed
    } else {
        stones & !free | changed
    }
}

#[test]
fn a_ruling_stands_however_the_stones_change_off_its_grounds() {
    let mut rng = Rng::with_seed(1);
    let all = Cells::below(SIDE * SIDE);
    let mut false_threes = 0;
    let mut double_threes = 0;
    for _ in 0..1500 {
        let board = crowded(&mut rng);
        for cell in all & !(board.black | board.white) {
            if let Some(grounds) = board.grounds_of_foul(cell) {
                double_threes += usize::from(board.ruling(cell) == Ruling::Foul(Foul::DoubleThree));
                let free = (all & !grounds & !board.white).without(cell);
                let black = varied(board.black, free, &mut rng);
                let ruling = RenjuBoard { black, ..board }.ruling(cell);
                assert_ne!(ruling, Ruling::PlayGoesOn);
            } else if board.without_white().shapes(cell) != [Shape::Nothing; 4] {
                let grounds = board.grounds_of_legality(cell).unwrap();
                let is_hard = ruling_at_a_glance(board.shapes(cell)).is_none();
                false_threes += usize::from(is_hard);
                let free = (all & !grounds & !board.black).without(cell);
                for _ in 0..if is_hard { 20 } else { 1 } {
                    let white = varied(board.white, free, &mut rng);
                    assert_eq!(RenjuBoard { white, ..board }.ruling(cell).foul(), None);
                }
            }
        }
    }
    assert!(
        false_threes > 100 && double_threes > 100,
        "{false_threes} {double_threes}"
    );
}
