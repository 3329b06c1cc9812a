//! `inarow engine`: plays gomoku or renju for a match manager, or analyses for a board program.
//!
//! The [`manager`] sends lines, which [`protocol`] turns into requests. The [`Brain`] holds the [`board`]
//! and answers each request. It asks the [`clock`] how long it may think, and the [`player`] for a move.

mod board;
mod clock;
mod manager;
mod player;
mod protocol;
mod swap2;

use std::time::Instant;

use board::Board;
use clock::Clock;
use inarow::{Advice, Cell, Game, Position};
use manager::Manager;
use player::EnginePlayer;
use protocol::{Axes, Info, Point, Reply, Request, Stone};

use crate::exit::{Exit, Failure};
use crate::options::LimitArgs;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  printf 'START 15\\nINFO timeout_turn 1000\\nBEGIN\\n' | inarow engine

A copy of the program named pbrain-inarow or engine does this when it is given no arguments.
The manager can lower --time-limit, which is for each move, --memory and --threads, but never
raise them.")]
pub(crate) struct Args {
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let manager = Manager::listen();
        let limits = self
            .limits
            .limits(None)
            .with_progress(manager.stop_signal());
        let mut brain = Brain {
            board: None,
            rule: 0,
            shows_thinking: false,
            clock: Clock::new(limits.time()),
            player: EnginePlayer::new(limits),
        };
        while let Some(received) = manager.receive() {
            let reply = received
                .request
                .and_then(|request| brain.obey(request, received.at))
                .unwrap_or_else(|cause| Some(Reply::Error(cause)));
            if let Some(reply) = reply {
                manager::send(&reply)?;
            }
        }
        Ok(Exit::Answered)
    }
}

const NO_BOARD: &str = "there is no board yet: send START";

/// Our side of a match: "brain" is the protocol's word for an engine.
struct Brain {
    /// `None` until `START`.
    board: Option<Board>,
    /// The number that `INFO rule` gave.
    rule: i64,
    /// Whether to send messages while thinking. A match manager has no use for them.
    shows_thinking: bool,
    clock: Clock,
    player: EnginePlayer,
}

impl Brain {
    /// The reply to a request that came at `asked`, if it has one, or the cause for `ERROR`.
    fn obey(&mut self, request: Request, asked: Instant) -> Result<Option<Reply>, String> {
        let reply = match request {
            Request::Info(info) => {
                self.note(info);
                return Ok(None);
            }
            Request::About => Reply::About,
            Request::Unknown(command) => Reply::Unknown(command),
            Request::Start { rows, cols, axes } => {
                self.board = Some(Board::new(rows, cols, axes)?);
                self.shows_thinking |= axes == Axes::RowFirst;
                Reply::Ok
            }
            Request::Restart => {
                self.board()?.replace(&[])?;
                Reply::Ok
            }
            Request::TakeBack(point) => {
                self.board()?.take_back(point)?;
                Reply::Ok
            }
            Request::Begin => self.make_move(None, asked)?,
            Request::Turn(point) => {
                // A rule that we cannot play under must leave the board as it was.
                self.game()?;
                let is_ours = false;
                self.board()?.place(Stone { point, is_ours })?;
                self.make_move(None, asked)?
            }
            Request::Board(stones) => {
                self.board()?.replace(&stones)?;
                self.make_move(None, asked)?
            }
            Request::Swap2(points) => self.swap2(&points, asked)?,
            Request::SetBoard(stones) => {
                self.board()?.replace(&stones)?;
                return Ok(None);
            }
            Request::BestMoves(count) => self.make_move(Some(count), asked)?,
            Request::Forget => {
                self.player.forget();
                return Ok(None);
            }
            Request::ShowLimits => Reply::Limits(self.player.own_limits().clone()),
            Request::ShowForbidden => Reply::Forbidden(self.forbidden()),
            Request::YixinOpening => Reply::YixinOpening(self.open(asked)?),
            Request::YixinChoice(number) => {
                let swaps = self.move_unless_worse(asked)?.is_none();
                Reply::YixinChoice { number, swaps }
            }
        };
        Ok(Some(reply))
    }

    /// `INFO` has no reply, so a value that we cannot play under is refused at the next move.
    fn note(&mut self, info: Info) {
        match info {
            Info::TurnTime(time) => self.clock.set_turn(time),
            Info::MatchTimeLeft(time) => self.clock.set_match_left(time),
            Info::MaxNodes(nodes) => self.clock.set_max_nodes(nodes),
            Info::MaxMemory(bytes) => self.player.set_max_memory(bytes),
            Info::Threads(threads) => self.player.set_threads(threads),
            Info::Rule(rule) => self.rule = rule,
            Info::ShowThinking(is_on) => self.shows_thinking = is_on,
        }
    }

    fn board(&mut self) -> Result<&mut Board, &'static str> {
        self.board.as_mut().ok_or(NO_BOARD)
    }

    fn game(&mut self) -> Result<Game, String> {
        protocol::game_under_rule(self.board.as_ref().ok_or(NO_BOARD)?, self.rule)
    }

    /// Yixin-Board waits for this list, so it gets one even where there is no game.
    fn forbidden(&mut self) -> Vec<Point> {
        match (self.game(), &self.board) {
            (Ok(game), Some(board)) => board.forbidden(game),
            _ => Vec::new(),
        }
    }

    fn position(&mut self) -> Result<Position, String> {
        let game = self.game()?;
        Ok(self.board()?.position(game)?)
    }

    /// Thinks and plays. With a number of `candidates`, it compares so many moves and shows them.
    fn make_move(&mut self, candidates: Option<usize>, asked: Instant) -> Result<Reply, String> {
        let position = self.position()?;
        let time = self.clock.time_to_think(asked);
        let board = self.board.as_ref().ok_or(NO_BOARD)?;
        let show = |advice: &[Advice]| {
            // A manager that has gone is noticed when the move is sent.
            _ = manager::send(&Reply::thinking(advice, board));
        };
        let cell = match candidates {
            Some(count) => self.player.compare(&position, count, time, &show)?,
            None if self.shows_thinking => self.player.choose_aloud(&position, time, &show)?,
            None => self.player.choose(&position, time)?,
        };
        self.clock.spend(asked.elapsed());
        Ok(Reply::Moves(vec![self.play(cell)?]))
    }

    fn play(&mut self, cell: Cell) -> Result<Point, String> {
        let point = self.board()?.point(cell);
        let is_ours = true;
        self.board()?.place(Stone { point, is_ours })?;
        Ok(point)
    }

    /// Our step of swap2, once `points` have been played in turn.
    fn swap2(&mut self, points: &[Point], asked: Instant) -> Result<Reply, String> {
        if points.is_empty() {
            return Ok(Reply::Moves(self.open(asked)?));
        } else if ![3, 5].contains(&points.len()) {
            return Err(format!(
                "swap2 has 0, 3 or 5 stones, and this is {}",
                points.len()
            ));
        }
        self.set_up_for_white(points)?;
        Ok(match self.move_unless_worse(asked)? {
            Some(cell) => Reply::Moves(vec![self.play(cell)?]),
            None => {
                self.board()?.swap_sides();
                Reply::Swap
            }
        })
    }

    /// Puts down the first three stones of swap2.
    fn open(&mut self, asked: Instant) -> Result<Vec<Point>, String> {
        let game = self.game()?;
        let cells = swap2::even_opening(&self.player, game, self.clock.time_to_think(asked))?;
        self.clock.spend(asked.elapsed());
        let board = self.board()?;
        let points: Vec<_> = cells.into_iter().map(|cell| board.point(cell)).collect();
        self.set_up_for_white(&points)?;
        Ok(points)
    }

    fn set_up_for_white(&mut self, points: &[Point]) -> Result<(), String> {
        let stone = |(ply, &point)| Stone {
            point,
            is_ours: ply % 2 == 1,
        };
        let stones: Vec<_> = points.iter().enumerate().map(stone).collect();
        self.board()?.replace(&stones)
    }

    /// The move to play, or `None` if the other side is the better one to have.
    fn move_unless_worse(&mut self, asked: Instant) -> Result<Option<Cell>, String> {
        let position = self.position()?;
        let best = self
            .player
            .best(&position, self.clock.time_to_think(asked))?;
        self.clock.spend(asked.elapsed());
        Ok((best.chance >= best.chance.complement()).then_some(best.cell))
    }
}
