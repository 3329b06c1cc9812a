//! The filters that need a solver.

use std::ops::RangeInclusive;

use inarow::{Outcome, Position, Solver};

use crate::options::parse_range;

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Wanted {
    /// Only positions with these values, of a, b and draw; or win and loss, for the player to move
    #[arg(
        long,
        value_name = "VALUE,…",
        value_enum,
        value_delimiter = ',',
        ignore_case = true,
        hide_possible_values = true
    )]
    pub(crate) value: Vec<Value>,
    /// Only where perfect play lasts this many more moves: 5, or a range such as 5-7
    #[arg(long, value_name = "N", value_parser = parse_range)]
    pub(crate) plies: Option<RangeInclusive<usize>>,
    /// Only where this many moves keep the value: 1, or a range such as 1-2
    #[arg(long, value_name = "N", value_parser = parse_range)]
    pub(crate) keeps: Option<RangeInclusive<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Value {
    A,
    B,
    Draw,
    Win,
    Loss,
}

impl Wanted {
    pub(crate) fn is_everything(&self) -> bool {
        self.value.is_empty() && self.plies.is_none() && self.keeps.is_none()
    }

    /// `None` if a limit left it unknown.
    pub(crate) fn includes(&self, position: &Position, solver: &Solver) -> Option<bool> {
        let (value, mover) = (solver.value(position)?, position.to_move());
        let is_value = |wanted: &Value| match wanted {
            Value::A => value == Outcome::A,
            Value::B => value == Outcome::B,
            Value::Draw => value == Outcome::Draw,
            Value::Win => mover.is_some_and(|mover| value == mover.into()),
            Value::Loss => mover.is_some_and(|mover| value == mover.opponent().into()),
        };
        let is_within = |range: &Option<RangeInclusive<usize>>,
                         count: &dyn Fn() -> Option<usize>| {
            range
                .as_ref()
                .map_or(Some(true), |range| Some(range.contains(&count()?)))
        };
        Some(
            (self.value.is_empty() || self.value.iter().any(is_value))
                && is_within(&self.plies, &|| solver.evaluate(position).plies)?
                && is_within(&self.keeps, &|| Some(solver.keeping_moves(position)?.len()))?,
        )
    }
}
