//! The traits that programs rely on the core types to have. The compiler derives several of them
//! unasked, so a change of a private field could take one away unnoticed.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use inarow::{
    Analysis, BoardError, Cell, Evaluation, Game, GameError, Limits, Mark, MoveError, MoveValue,
    Outcome, ParseError, Player, Position, Puzzle, Solver, Status, ThreatSearch,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! implement {
    ($($kind:ty),+ : $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$kind>();)+
        };
    };
}

implement!(Game, Cell, Player, Mark, Outcome, Status: DeserializeOwned);
implement!(Game, Cell, Player, Mark, Outcome, Status, Position: Copy + Hash + Display);
implement!(Game, Cell, Player, Mark, Outcome, Status, Position, Analysis, MoveValue, Evaluation, Puzzle:
    Serialize + Clone + Eq + Debug + Send + Sync + UnwindSafe + RefUnwindSafe);
implement!(BoardError, GameError, MoveError, ParseError: Error + Clone + Eq + Send + Sync);
implement!(Game, Limits, Solver: Default + Debug + Send + Sync);
implement!(ThreatSearch: Debug + Send);
