//! The graded opponent, samples from its games, and move values without plies.

use std::collections::HashSet;

use inarow::{Cell, Game, Level, Limits, List, Opponent, Player, Position, Solver, Strength};

use crate::support::all_rule_sets;
use crate::support::plain::all_positions;

fn opponent(strength: f64, seed: u64) -> Opponent {
    Opponent::new(Strength::new(strength).unwrap(), seed)
}

/// The first so many moves of a game against itself.
fn self_play(game: Game, opponent: &mut Opponent, plies: usize) -> Vec<Cell> {
    let mut position = Position::new(game);
    let next = || {
        let cell = opponent.choose(&position)?.cell;
        position = position.play(cell).unwrap();
        Some(cell)
    };
    std::iter::from_fn(next).take(plies).collect()
}

#[test]
fn a_strength_is_from_0_to_1() {
    for number in [-0.1, 1.1, f64::NAN] {
        assert!(Strength::new(number).is_err());
    }
}

#[test]
fn seeds_give_different_games_and_so_does_one_opponent() {
    let play = |opponent: &mut Opponent| self_play(Game::CONNECT4, opponent, 42);
    let by_seed: HashSet<_> = (0..100)
        .map(|seed| play(&mut opponent(0.5, seed)))
        .collect();
    assert!(by_seed.len() >= 95);
    let mut one = opponent(0.5, 0);
    assert_ne!(play(&mut one), play(&mut one));
}

#[test]
fn a_seed_always_gives_this_game() {
    let moves = self_play(Game::CONNECT4, &mut opponent(0.5, 1), 42);
    let columns: String = moves.iter().map(|it| format!("{}", it.col() + 1)).collect();
    assert_eq!(columns, "35431254321342251123255537744114777766");
}

#[test]
fn a_move_does_not_depend_on_earlier_searches() {
    let misere = Game::new(6, 6, 4).unwrap().with_misere(true);
    for (game, strength) in [(Game::CONNECT4, 0.75), (Game::GOMOKU, 0.7), (misere, 0.7)] {
        let moves = self_play(game, &mut opponent(strength, 3), 12);
        for (ply, &cell) in moves.iter().enumerate() {
            let position = Position::from_moves(game, moves[..ply].iter().copied()).unwrap();
            let mut restored = opponent(strength, 3).with_moves_chosen(ply as u64);
            assert_eq!(
                restored.choose(&position).unwrap().cell,
                cell,
                "{position:?}"
            );
        }
    }
}

#[test]
fn more_is_stronger_at_connect_four() {
    for pair in [0.0, 0.2, 0.4, 0.6, 0.8].windows(2) {
        let mut players = [opponent(pair[0], 1), opponent(pair[1], 2)];
        let mut lead = 0;
        for stronger in Player::BOTH.repeat(20) {
            let mut position = Position::new(Game::CONNECT4);
            while let Some(mover) = position.to_move() {
                let choice = players[usize::from(mover == stronger)].choose(&position);
                position = position.play(choice.unwrap().cell).unwrap();
            }
            if let Some(winner) = position.outcome().unwrap().winner() {
                lead += if winner == stronger { 1 } else { -1 };
            }
        }
        assert!(lead >= 4, "{pair:?}: {lead}");
    }
}

#[test]
fn the_top_strength_is_perfect_and_outcomes_are_exact_under_every_rule() {
    for game in all_rule_sets(2, 4, 3) {
        let solver = Solver::new(Limits::default().with_threads(1).with_memory(16 << 20));
        let mut top = Opponent::new(Level::Perfect, 0);
        let truths = all_positions(game);
        for (plain, truth) in &truths {
            let position = plain.position();
            if let Some(choice) = top.choose(&position) {
                let after = &truths[&plain.play(choice.cell)];
                assert_eq!((after.value, after.plies + 1), (truth.value, truth.plies));
            }
            let outcomes = solver.move_outcomes(&position);
            assert_eq!(outcomes.len(), plain.moves().len());
            for it in outcomes {
                assert_eq!(
                    (it.value, it.plies),
                    (Some(truths[&plain.play(it.cell)].value), None)
                );
            }
        }
    }
}

#[test]
fn a_sample_from_play_has_only_games_of_that_strength() {
    let games = List::games(Position::new(Game::TICTACTOE)).sample(30, 1);
    let sample = |list: List| -> Vec<_> {
        let entries = list.entries(&Limits::default()).unwrap();
        entries.map(Result::unwrap).collect()
    };
    let played = sample(games.clone().from_play(Level::Perfect));
    assert!(played.iter().all(|game| game.moves.len() == 9));
    assert_eq!(played, sample(games.from_play(Level::Perfect)));

    // Perfect players reach few positions, and a sample without repeats is not filled up with others.
    let positions = List::positions(Position::new(Game::TICTACTOE)).with_plies(2..=2);
    let distinct = sample(positions.sample(72, 1).distinct().from_play(Level::Perfect));
    assert_eq!(distinct.len(), 4);
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_take_a_name_or_a_number() {
    use crate::support::command::{run, run_with_input};

    let play = |level| {
        run_with_input(
            &["play", "--game", "connect4", "--level", level],
            "4\n4\n4\n",
        )
    };
    assert_eq!(play("0.4").answer(), play("Medium").answer());
    assert_eq!(play("1.5").code, 2);
    let list = [
        "list",
        "positions",
        "--game",
        "connect4",
        "--sample",
        "20",
        "--strength",
        "0.5",
    ];
    let on = |threads| run(&[&list[..], &["--threads", threads]].concat()).answer();
    assert_eq!(on("1"), on("2"));
}
