//! Solves and counts that are stopped, and taken up again.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use inarow::{
    Book, Census, Checkpoint, CheckpointError, Game, Limits, Outcome, Position, Progress, Solution,
    Solver, Subject,
};

use crate::support::command::run;

/// Calls a job off after so many steps of one stage, or of any. A search's steps are its nodes.
struct StepLimit {
    most: u64,
    stage: Option<&'static str>,
    steps: AtomicU64,
    counts: AtomicU64,
}

impl Progress for StepLimit {
    fn stage(&self, name: &str, _: Option<u64>) {
        let counts = self.stage.is_none_or(|stage| stage == name);
        self.counts.store(counts.into(), Relaxed);
    }

    fn advance(&self, steps: u64) {
        self.steps
            .fetch_add(steps * self.counts.load(Relaxed), Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.steps.load(Relaxed) >= self.most
    }
}

fn step_limit(most: u64, stage: Option<&'static str>) -> Arc<StepLimit> {
    Arc::new(StepLimit {
        most,
        stage,
        steps: AtomicU64::new(0),
        counts: AtomicU64::new(stage.is_none().into()),
    })
}

fn limits(steps: &Arc<StepLimit>) -> Limits {
    let limits = Limits::default().with_threads(1).with_memory(1 << 30);
    limits.with_progress(steps.clone())
}

fn game(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap()
}

type Solve = fn(&Solver, &Position, &Checkpoint) -> Solution;

fn solve(solver: &Solver, position: &Position, checkpoint: &Checkpoint) -> Solution {
    let run = solver.solve_with_checkpoint(position, checkpoint).unwrap();
    run.saved.unwrap();
    run.answer
}

fn solve_maker_breaker(solver: &Solver, position: &Position, checkpoint: &Checkpoint) -> Solution {
    let run = solver.solve_maker_breaker_with_checkpoint(position, checkpoint);
    run.unwrap().answer
}

/// Stops each run at a quarter of the usual steps. Returns a solver that has only read the last file.
#[track_caller]
fn ends_within_eight_runs(
    position: &Position,
    stage: Option<&'static str>,
    solve: Solve,
) -> (Solver, Solution) {
    let folder = tempfile::tempdir().unwrap();
    let unlimited = step_limit(u64::MAX, stage);
    let whole = Checkpoint::new(folder.path().join("whole"));
    let usual = solve(&Solver::new(limits(&unlimited)), position, &whole);
    let quarter = unlimited.steps.load(Relaxed) / 4;

    let checkpoint = Checkpoint::new(folder.path().join("work"));
    let attempt = |most| {
        let solver = Solver::new(limits(&step_limit(most, stage)));
        let solution = solve(&solver, position, &checkpoint);
        (solver, solution)
    };
    let runs = (1..=8).find(|_| attempt(quarter).1.value.is_some());
    assert!(
        matches!(runs, Some(2..)),
        "{runs:?} runs of {quarter} steps"
    );
    let (solver, solution) = attempt(u64::MAX);
    assert_eq!(solution.value, usual.value);
    assert!(solution.nodes <= usual.nodes / 10, "{solution:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    (solver, solution)
}

#[track_caller]
fn assert_proves((solver, solution): (Solver, Solution), value: Outcome) {
    assert_eq!(solution.value, Some(value));
    let mut proof = Vec::new();
    solver.write_proof(&solution, &mut proof).unwrap();
    assert_eq!(inarow::verify(&proof[..]).unwrap().value, value);
}

#[test]
fn the_search_with_gravity_goes_on() {
    let narrow = Position::new(game(5, 6, 4).with_gravity(true));
    assert_proves(ends_within_eight_runs(&narrow, None, solve), Outcome::Draw);
    let wide = Position::parse(game(12, 5, 4).with_gravity(true), "33333333333355").unwrap();
    let (_, solution) = ends_within_eight_runs(&wide, None, solve);
    assert_eq!(solution.value, Some(Outcome::A));
}

#[test]
fn the_complete_search_goes_on() {
    let position = Position::new(game(7, 7, 5));
    assert_proves(
        ends_within_eight_runs(&position, None, solve),
        Outcome::Draw,
    );
    let (_, solution) = ends_within_eight_runs(&position, None, solve_maker_breaker);
    assert_eq!(solution.value, Some(Outcome::B));
}

#[test]
fn a_tree_goes_on_and_keeps_its_wins() {
    for game in [Game::GOMOKU, game(20, 20, 5).with_exact(true), Game::RENJU] {
        let position = Position::parse(game, "h8 a1 i9 c2").unwrap();
        assert_proves(ends_within_eight_runs(&position, None, solve), Outcome::A);
    }
}

#[test]
fn alpha_beta_goes_on() {
    let position = Position::new(game(4, 4, 4).with_misere(true).with_exact(true));
    assert_proves(
        ends_within_eight_runs(&position, None, solve),
        Outcome::Draw,
    );
}

#[test]
fn a_sweep_goes_on() {
    for game in [game(4, 5, 4), game(5, 5, 4).with_gravity(true)] {
        let position = Position::new(game.with_misere(true));
        let (_, solution) = ends_within_eight_runs(&position, Some("Solving"), solve);
        let child = position.play(solution.cell.unwrap()).unwrap();
        assert_eq!(Solver::default().value(&child), solution.value);
    }
}

#[test]
fn saves_at_intervals_leave_the_answer_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        Position::parse(Game::GOMOKU, "h8 a1 i9 c2").unwrap(),
        Position::new(game(5, 6, 4).with_gravity(true)),
        Position::new(game(4, 5, 4).with_misere(true)),
        Position::parse(Game::TICTACTOE, "XXX/OO./...").unwrap(),
    ];
    for (number, position) in cases.iter().enumerate() {
        let checkpoint = Checkpoint::new(folder.path().join(number.to_string()));
        let often = checkpoint.with_interval(Duration::from_millis(100));
        let solver = || Solver::new(Limits::default().with_threads(2));
        assert_eq!(
            solve(&solver(), position, &often).value,
            solver().value(position)
        );
    }
}

#[test]
fn a_count_goes_on() {
    for game in [game(4, 4, 3), game(4, 5, 4).with_gravity(true)] {
        let folder = tempfile::tempdir().unwrap();
        let checkpoint = Checkpoint::new(folder.path().join("work"));
        let census = Census::new(game);
        let attempt = || {
            let limits = limits(&step_limit(7, Some("Counting")));
            census
                .run_with_checkpoint(&limits, &checkpoint)
                .unwrap()
                .answer
        };
        for _ in 0..3 {
            assert_eq!(attempt().total(Subject::Positions), None);
        }
        assert_eq!(attempt(), census.run(&Limits::default()).unwrap());
    }
}

#[test]
fn work_that_needs_more_memory_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("work"));
    let position = Position::new(Game::GOMOKU);
    solve(
        &Solver::new(limits(&step_limit(200_000, None))),
        &position,
        &checkpoint,
    );
    let small = Solver::new(Limits::default().with_memory(1 << 20));
    let refusal = small.solve_with_checkpoint(&position, &checkpoint);
    assert!(matches!(refusal, Err(CheckpointError::Memory(bytes)) if bytes == 1 << 30));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work");
    let name = path.to_str().unwrap();
    let own = ["solve", "--game", "5,5,4", "--checkpoint", name];
    run(&own).answer();
    let whole = fs::read(&path).unwrap();
    let refused = |bytes: &[u8], args: &[&str], cause: &str| {
        fs::write(&path, bytes).unwrap();
        let run = run(args);
        assert!(run.code == 1 && run.stderr.contains(cause), "{run:?}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    };
    for more in [&["--from", "c3"][..], &["--misere"], &["--maker-breaker"]] {
        refused(
            &whole,
            &[&own, more].concat(),
            "another question: a solve of 5×5",
        );
    }
    let count = ["count", "--game", "5,5,4", "--checkpoint", name];
    refused(&whole, &count, "another question");
    for at in [30, whole.len() / 2, whole.len() - 1] {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        refused(&changed, &own, "damaged");
        refused(&whole[..at], &own, "damaged");
    }
    refused(b"", &own, "not a checkpoint");
    refused(b"my notes\n", &own, "not a checkpoint");
    refused(b"{\"checkpoint_version\":9}\n", &own, "version 9");

    fs::write(&path, &whole).unwrap();
    assert_eq!(run(&[&own[..], &["--proof", name]].concat()).code, 2);
    assert_eq!(run(&["count", "--values", "--checkpoint", name]).code, 2);
    assert_eq!(fs::read(&path).unwrap(), whole);
}

#[test]
fn a_strategy_for_a_book_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("work"));
    let start = Position::new(game(4, 5, 4).with_misere(true));
    let mut whole = Book::new(start.game());
    let value = Solver::new(limits(&step_limit(u64::MAX, None))).add_strategy(&mut whole, &start);

    // Each run stops after two of the positions that follow A's first move, of which there are six.
    let mut book = Book::new(start.game());
    let mut run = || {
        let solver = Solver::new(limits(&step_limit(2, Some("B's strategy at ply 1:"))));
        let run = solver.add_strategy_with_checkpoint(&mut book, &start, &checkpoint);
        run.unwrap().answer
    };
    assert_eq!(run(), None);
    assert_eq!((0..4).find_map(|_| run()), value);
    assert!(start.children().all(|(_, child)| book.holds(&child)));
    let solver = Solver::default();
    for (position, known) in book.iter() {
        assert_eq!(known.value, solver.value(&position), "{position}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_loses_no_earlier_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work");
    let args = [
        "solve",
        "--game",
        "gomoku",
        "--threads",
        "1",
        "--checkpoint",
        path.to_str().unwrap(),
    ];
    let brief = [&args[..], &["--time-limit", "0.01"]].concat();
    let size = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
    for (signal, code) in [("-KILL", None), ("-TERM", Some(143)), ("-KILL", None)] {
        let before = size(&path);
        let mut child = Command::new(env!("CARGO_BIN_EXE_inarow"))
            .args(args)
            .args(["--save-every", "0.01"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while size(&path) <= before {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(2));
        }
        // Saves follow closely on each other, so these runs meet every stage of one.
        let second_runs: Vec<_> = (0..20).map(|_| run(&brief)).collect();
        let id = child.id().to_string();
        assert!(
            Command::new("kill")
                .args([signal, &id])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().code(), code);
        for second in second_runs {
            assert!(second.stderr.contains("another run is using"), "{second:?}");
        }
    }
    let resumed = run(&brief);
    assert!(
        resumed.code == 3 && resumed.stderr.contains("goes on"),
        "{resumed:?}"
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
