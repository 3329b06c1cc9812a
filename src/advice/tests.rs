use std::cmp::Reverse;
use std::collections::HashMap;

use super::assess::{Assessment, assessor};
use super::rollout::ByRollout;
use super::turn::Turn;
use super::{Adviser, Chance, Daring, Effort, ProvedMove, best_trap, has_room_for_traps};
use crate::game::{Cell, Game, Outcome, Player, Position};
use crate::runtime::Limits;

/// The mover's score, by plain minimax. `scores` gets every unfinished position that follows.
fn score(position: &Position, scores: &mut HashMap<Position, f32>) -> f32 {
    if let Some(outcome) = position.outcome() {
        return outcome
            .winner()
            .map_or(0.5, |winner| f32::from(winner == position.mover()));
    } else if let Some(&known) = scores.get(position) {
        return known;
    }
    let children = position.children();
    let best = children
        .map(|(_, child)| 1.0 - score(&child, scores))
        .fold(0.0, f32::max);
    scores.insert(*position, best);
    best
}

fn small_games() -> Vec<Game> {
    let mut games = vec![Game::TICTACTOE, Game::TICTACTOE.with_misere(true)];
    for game in [Game::new(2, 5, 3), Game::new(2, 4, 2)].map(Result::unwrap) {
        games.extend([
            game,
            game.with_exact(true),
            game.with_misere(true).with_exact(true),
        ]);
    }
    let dropped = Game::new(3, 4, 3).unwrap().with_gravity(true);
    games.extend([dropped, dropped.with_exact(true), dropped.with_misere(true)]);
    games
}

#[test]
fn what_the_tactics_take_for_certain_is_true_in_every_small_position() {
    for game in small_games() {
        let mut scores = HashMap::new();
        score(&Position::new(game), &mut scores);
        let mut assessor = assessor(game);
        let mut decided = 0;
        for (position, truth) in scores.clone() {
            let turn = Turn::of(&position);
            let mut after =
                |cell| 1.0 - score(&position.play(game.cell(cell)).unwrap(), &mut scores);
            match assessor.assess(&turn) {
                Assessment::Decided(result, cell) => {
                    assert_eq!(
                        [result.value(), after(cell.unwrap())],
                        [truth; 2],
                        "{game} {position}"
                    );
                    decided += 1;
                }
                Assessment::Forced(cell) => assert_eq!(after(cell), truth, "{game} {position}"),
                Assessment::Open(estimate) => {
                    assert!(
                        (estimate.policy.iter().sum::<f32>() - 1.0).abs() < 1e-3,
                        "{game} {position}"
                    );
                    assert!((0.0..=1.0).contains(&estimate.value));
                }
            }
            if let Some(win) = assessor.win_by_threats(&turn, 100) {
                assert_eq!(after(win.cell), 1.0, "{game} {position}");
            }
        }
        assert!(decided > 0, "{game}");
    }
}

#[test]
fn a_key_follows_the_moves_and_tells_positions_apart() {
    let mut scores = HashMap::new();
    score(&Position::new(Game::TICTACTOE), &mut scores);
    let mut keys = HashMap::new();
    for position in scores.keys() {
        let turn = Turn::of(position);
        assert_eq!(keys.insert(turn.key, position), None);
        for (cell, child) in position.children() {
            assert_eq!(
                turn.after(Game::TICTACTOE.index(cell)).key,
                Turn::of(&child).key
            );
        }
    }
}

fn playouts(playouts: u32, candidates: usize) -> Effort {
    Effort {
        playouts,
        ..Effort::on(candidates)
    }
}

#[test]
fn the_search_alone_plays_small_games_perfectly() {
    let limits = Limits::default().with_threads(1);
    for game in [
        Game::TICTACTOE,
        Game::new(2, 4, 2).unwrap().with_misere(true),
    ] {
        let mut scores = HashMap::new();
        score(&Position::new(game), &mut scores);
        let adviser = Adviser::new(game);
        for (position, truth) in scores.clone() {
            let advice =
                adviser.advise(&position, &[], playouts(3000, 1), 64 << 20, &limits.start());
            let child = position.play(advice[0].cell).unwrap();
            assert_eq!(1.0 - score(&child, &mut scores), truth, "{game} {position}");
        }
    }
}

#[test]
fn it_goes_on_in_a_graph_that_keeps_filling_and_on_several_threads() {
    let position = Position::parse(Game::GOMOKU, "a1 h8 b3 o15").unwrap();
    for (bytes, threads) in [(0, 1), (40_000, 1), (13 << 20, 3)] {
        let limits = Limits::default().with_threads(threads);
        let advice = Adviser::new(Game::GOMOKU).advise(
            &position,
            &[],
            playouts(400, 5),
            bytes,
            &limits.start(),
        );
        assert_eq!(advice.len(), 5);
        for advice in advice {
            assert!(
                advice
                    .line
                    .iter()
                    .try_fold(position, |at, &cell| at.play(cell))
                    .is_ok()
            );
        }
    }
}

#[test]
fn it_trusts_what_is_proved() {
    let position = Position::parse(Game::GOMOKU, "a1 h8 b3 o15").unwrap();
    let limits = Limits::default().with_threads(1);
    let adviser = Adviser::new(Game::GOMOKU);
    let advise = |proved: &[ProvedMove]| {
        adviser.advise(
            &position,
            proved,
            playouts(100, 5),
            64 << 20,
            &limits.start(),
        )
    };
    let favourite = advise(&[])[0].cell;
    let proved = |cell, value| ProvedMove {
        cell,
        value,
        plies: None,
    };
    let others = advise(&[proved(favourite, Outcome::B)]);
    assert!(others.iter().all(|advice| advice.cell != favourite));
    // The network does not even look at this corner.
    let corner = Game::GOMOKU.cell(224);
    assert_eq!(advise(&[proved(corner, Outcome::A)])[0].cell, corner);
}

#[test]
fn a_trap_wins_a_game_that_the_obvious_moves_would_draw() {
    let limits = Limits::default().with_threads(1);
    // The most obvious move that does not lose to a short win by threats.
    let obvious = |position: &Position| {
        let turn = Turn::of(position);
        let mut assessor = assessor(position.game());
        assessor.assess(&turn);
        let mut moves: Vec<_> = position.children().collect();
        moves
            .sort_by_key(|&(cell, _)| Reverse(assessor.appeal(&turn, position.game().index(cell))));
        let mut is_safe = |child: &Position| {
            child.outcome().is_some() || assessor.win_by_threats(&Turn::of(child), 200).is_none()
        };
        moves
            .iter()
            .find(|(_, child)| is_safe(child))
            .unwrap_or(&moves[0])
            .0
    };
    let trap = |position: &Position| {
        best_trap(position, Daring::default(), 400, 64 << 20, &limits.start())
    };
    let result = |first: &dyn Fn(&Position) -> Cell| {
        let mut position = Position::parse("9,9,5".parse().unwrap(), "c3 e5").unwrap();
        assert!(has_room_for_traps(&position));
        while let Some(mover) = position.to_move() {
            let cell = if mover == Player::A {
                first(&position)
            } else {
                obvious(&position)
            };
            position = position.play(cell).unwrap();
        }
        position.outcome()
    };
    assert_eq!(result(&obvious), Some(Outcome::Draw));
    assert_eq!(result(&trap), Some(Outcome::A));
    assert!(!has_room_for_traps(&Position::new(Game::GOMOKU)));
    assert!(!has_room_for_traps(&Position::new(Game::CONNECT4)));
}

#[test]
fn an_estimate_never_looks_certain() {
    let shown = |chance: Chance| (chance.to_string(), chance.get());
    assert_eq!(shown(Chance::estimated(1.0)), ("99%".to_owned(), 0.999));
    assert_eq!(shown(Chance::estimated(0.0)), ("1%".to_owned(), 0.001));
    assert_eq!(
        shown(Chance::estimated(0.6251).complement()),
        ("38%".to_owned(), 0.375)
    );
    assert_eq!(shown(Chance::WON), ("100%".to_owned(), 1.0));
}

#[test]
fn neither_the_network_nor_a_rollout_offers_a_foul() {
    let game = Game::RENJU;
    let position = Position::parse(game, "h8 a1 i8 a3 j9 o1 j10 o3").unwrap();
    let foul = position.forbidden()[0].0;
    for mut assessor in [assessor(game), Box::new(ByRollout::new(game))] {
        let Assessment::Open(estimate) = assessor.assess(&Turn::of(&position)) else {
            panic!("no tactic settles it");
        };
        let mut cells = estimate.moves.iter().map(|it| game.cell(it.cell.into()));
        assert!(cells.all(|cell| cell != foul));
    }
}
