//! Solves Connect Four positions for `run`, which describes the protocol and builds this file.
//!
//! Usage: `driver connect-four-ai` or `driver inarow THREADS MEMORY_BYTES`.

use std::io::stdin;
use std::time::Instant;

use cpu_time::ProcessTime;
use inarow::{Cell, Game, Limits, Position};

trait Contestant {
    type Position;

    fn read(columns: &str) -> Self::Position;

    fn forget(&mut self);

    /// As Pons defines it.
    fn score(&mut self, position: &Self::Position) -> i32;
}

impl Contestant for connect_four_ai::Solver {
    type Position = connect_four_ai::Position;

    fn read(columns: &str) -> Self::Position {
        Self::Position::from_moves(columns).expect("a legal game")
    }

    fn forget(&mut self) {
        self.reset();
    }

    fn score(&mut self, position: &Self::Position) -> i32 {
        self.solve(position).into()
    }
}

struct Inarow(inarow::Solver, Limits);

impl Contestant for Inarow {
    type Position = Position;

    fn read(columns: &str) -> Position {
        let drop = |position: Position, digit: u8| {
            (0..6).find_map(|row| position.play(Cell::new(row, digit - b'1')).ok())
        };
        (columns.bytes())
            .try_fold(Position::new(Game::CONNECT4), drop)
            .expect("a legal game")
    }

    fn forget(&mut self) {
        self.0 = inarow::Solver::new(self.1.clone()).without_book();
    }

    fn score(&mut self, position: &Position) -> i32 {
        let found = self.0.evaluate(position);
        let (value, plies) = found.value.zip(found.plies).expect("no time limit");
        let size = 22 - (position.ply() + plies).div_ceil(2) as i32;
        match value.winner() {
            None => 0,
            winner if winner == position.to_move() => size,
            Some(_) => -size,
        }
    }
}

fn serve<C: Contestant>(mut contestant: C) {
    for line in stdin().lines().map_while(Result::ok) {
        if line == "forget" {
            contestant.forget();
            continue;
        }
        let position = C::read(&line);
        let cpu = ProcessTime::now();
        let wall = Instant::now();
        let score = contestant.score(&position);
        let wall = wall.elapsed();
        let cpu = cpu.elapsed();
        println!("{score} {} {}", cpu.as_secs_f64(), wall.as_secs_f64());
    }
}

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [name] if name == "connect-four-ai" => serve(connect_four_ai::Solver::empty()),
        [name, threads, bytes] if name == "inarow" => {
            let limits = Limits::default()
                .with_threads(threads.parse().expect("a number of threads"))
                .with_memory(bytes.parse().expect("a number of bytes"));
            serve(Inarow(
                inarow::Solver::new(limits.clone()).without_book(),
                limits,
            ));
        }
        _ => panic!("usage: driver connect-four-ai | driver inarow THREADS MEMORY_BYTES"),
    }
}
