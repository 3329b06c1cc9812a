//! What the solvers write is a proof. The tests of the format and of its checker are in [`format`].

mod damage;
mod format;
mod page;
mod renju;
mod truth;

use crate::support;
use inarow::{Claim, Game, Outcome, Player, Position, Solution, Solver, VerifyError, verify};

fn written(solver: &Solver, solution: &Solution) -> String {
    let mut proof = Vec::new();
    solver.write_proof(solution, &mut proof).unwrap();
    String::from_utf8(proof).unwrap()
}

fn proof(game: Game) -> String {
    let solver = Solver::default();
    written(&solver, &solver.solve(&Position::new(game)))
}

#[track_caller]
fn checked(proof: &str) -> Claim {
    verify(proof.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{proof:.3000}"))
}

#[test]
fn every_expected_position_has_a_proof_of_its_value() {
    let solver = Solver::default();
    for record in ["positions.jsonl", "exact-positions.jsonl"]
        .into_iter()
        .flat_map(support::records)
    {
        let position =
            Position::parse(support::game_of(&record), record["board"].as_str().unwrap()).unwrap();
        let claim = checked(&written(&solver, &solver.solve(&position)));
        assert_eq!(
            (claim.game, &*claim.board, claim.value.as_str()),
            (
                position.game(),
                record["board"].as_str().unwrap(),
                record["value"].as_str().unwrap()
            )
        );
    }
}

#[test]
fn each_engine_s_arguments_are_written_out() {
    for (name, value, word) in [
        ("5,5,4", Outcome::Draw, "choice"),
        ("6,5,4", Outcome::A, "fours"),
        ("8,8,7", Outcome::Draw, "potential"),
        ("20,20,9", Outcome::Draw, "pairs"),
        ("26,3,4", Outcome::Draw, "pairs"),
        ("20,20,4", Outcome::A, "*"),
    ] {
        let proof = proof(name.parse().unwrap());
        assert!(
            checked(&proof).value == value && proof.contains(word),
            "{name}"
        );
    }
    let dropped = proof(Game::new(4, 6, 4).unwrap().with_gravity(true));
    assert!(checked(&dropped).value == Outcome::B && dropped.contains("follow-up"));
    for (name, value) in [
        ("3,3,3", Outcome::A),
        ("5,5,4", Outcome::A),
        ("4,5,4", Outcome::B),
        ("12,12,9", Outcome::B),
    ] {
        let solver = Solver::default();
        let claim = checked(&written(
            &solver,
            &solver
                .solve_maker_breaker(&Position::new(name.parse().unwrap()))
                .unwrap(),
        ));
        assert_eq!((claim.value, claim.maker_breaker), (value, true), "{name}");
    }
}

#[test]
fn set_up_positions_have_proofs() {
    let mut rng = fastrand::Rng::with_seed(3);
    let solver = Solver::default();
    let stones = [None, Some(Player::A), Some(Player::B)];
    for game in support::all_rule_sets(3, 4, 3) {
        for _ in 0..100 {
            let mut cells = [(); 12].map(|()| rng.choice(stones).unwrap());
            if game.gravity() {
                // Only the bottom row has stones, so none floats.
                cells[..8].fill(None);
            }
            let to_move = rng.choice(Player::BOTH).unwrap();
            let Ok(position) = Position::set_up(game, &cells, to_move) else {
                continue;
            };
            let mut solutions = vec![solver.solve(&position)];
            solutions.extend(solver.solve_maker_breaker(&position));
            for solution in solutions {
                let claim = checked(&written(&solver, &solution));
                assert_eq!(Some(claim.value), solution.value);
            }
        }
    }
}

#[test]
fn a_proof_fails_without_any_one_line_or_cut_short() {
    let is_flawed = |lines: &[&str]| {
        matches!(
            verify(lines.join("\n").as_bytes()),
            Err(VerifyError::Flaw { .. })
        )
    };
    for game in support::all_rule_sets(3, 3, 3) {
        let proof = proof(game);
        let lines: Vec<_> = proof.lines().collect();
        for at in 0..lines.len() {
            assert!(is_flawed(&lines[..at]));
            assert!(is_flawed(&[&lines[..at], &lines[at + 1..]].concat()));
        }
    }
}

#[test]
fn a_win_is_like_another_only_where_it_still_holds() {
    let mut rng = fastrand::Rng::with_seed(2);
    let solver = Solver::default();
    let mut accepted = 0;
    let mut refused = 0;
    let shapes = [(4, 5, 3), (2, 9, 3), (4, 5, 4)];
    for game in shapes
        .into_iter()
        .flat_map(|(rows, cols, k)| support::all_rule_sets(rows, cols, k))
    {
        let has_zones = !game.gravity() && !game.misere();
        let tries = if has_zones { 40 } else { 1 };
        let plies = if has_zones && game.k() == 3 { 2 } else { 10 };
        for _ in 0..tries {
            let model = support::stalling_game(game, plies, &mut rng).1;
            let solution = solver.solve(&model);
            if solution.value != Some(Outcome::A) || model.outcome().is_some() {
                continue;
            }
            let draft = damage::Draft::new(&written(&solver, &solution));
            for _ in 0..30 {
                let Ok(claim) = verify(&draft.borrowed(&mut rng)[..]) else {
                    refused += 1;
                    continue;
                };
                assert!(has_zones);
                assert_eq!(truth::value(&claim, &solver), Some(Outcome::A), "{claim:?}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 300 && refused > 300, "{accepted} {refused}");
}

#[test]
fn the_proofs_of_shards_join_into_one_without_a_spare_step() {
    let mut rng = fastrand::Rng::with_seed(4);
    let solver = Solver::default();
    let games = [(3, 3, 3), (3, 4, 3), (1, 4, 2)]
        .map(|(rows, cols, k)| support::all_rule_sets(rows, cols, k));
    for game in games.into_iter().flatten() {
        for (plies, count) in [(0, 1), (0, 7), (1, 3), (2, 40), (7, 5), (12, 2)] {
            let position = support::stalling_game(game, plies, &mut rng).1;
            let shard = |number| {
                solver
                    .prove_shard(
                        &position,
                        format!("{number}/{count}").parse().unwrap(),
                        None,
                    )
                    .unwrap()
            };
            let files: Vec<_> = (1..=count).map(shard).collect();
            let mut proof = Vec::new();
            solver.join_proof(&files, &mut proof).unwrap();
            let claim = checked(str::from_utf8(&proof).unwrap());
            assert_eq!(
                (claim.board, Some(claim.value)),
                (position.to_string(), solver.value(&position))
            );
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn merge_joins_proofs_over_rounds_and_names_a_shard_without_one() {
    use support::command::{run, run_with_input};

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let part = path("part.gz");
    let whole = path("whole");
    let light = run(&[
        "solve", "--game", "4,4,4", "--shard", "1/1", "--proof", &part,
    ])
    .answer();
    let refused = run_with_input(&["merge", "-", "--proof", &whole], light);
    assert!(
        refused.code == 1 && refused.stderr.contains("holds no proofs"),
        "{refused:?}"
    );
    run(&["merge", &part, "--proof", &whole]).answer();
    assert!(run(&["verify", &whole]).answer().contains("Value: Draw"));

    let first = "solve --game 4,4,3 --shard 1/1 --time-limit 0 --proof -";
    let mut shards = run(&first.split(' ').collect::<Vec<_>>()).stdout;
    loop {
        let merged = run_with_input(
            &["merge", "-", "--format", "json", "--proof", &whole],
            shards.clone(),
        );
        if merged.code == 0 {
            break;
        }
        for command in merged.json()["next"].as_array().unwrap() {
            let command = command.as_str().unwrap().replace(" --time-limit 0", "");
            shards += &run(&command.split(' ').skip(1).collect::<Vec<_>>()).answer();
        }
    }
    assert!(run(&["verify", &whole]).answer().contains("Value: A"));
}
