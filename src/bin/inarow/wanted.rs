//! The filters of `list` and `worksheet` that need a solver: `--value`, `--plies` and `--keeps`.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use inarow::{Game, Outcome, Player, Position, Solver};

use crate::exit::Failure;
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

impl Value {
    /// Whether it describes a position that has this `value`, with `mover` to move.
    fn describes(self, value: Outcome, mover: Option<Player>) -> bool {
        match self {
            Self::A => value == Outcome::A,
            Self::B => value == Outcome::B,
            Self::Draw => value == Outcome::Draw,
            Self::Win => mover.is_some_and(|mover| value == mover.into()),
            Self::Loss => mover.is_some_and(|mover| value == mover.opponent().into()),
        }
    }
}

impl Wanted {
    pub(crate) fn is_everything(&self) -> bool {
        self.value.is_empty() && self.plies.is_none() && self.keeps.is_none()
    }

    pub(crate) fn asks_only_for(&self, value: Value) -> bool {
        !self.value.is_empty() && self.value.iter().all(|&wanted| wanted == value)
    }

    /// Refuses a length that no win or loss can have, since a search for one might go on for hours.
    pub(crate) fn check(&self, game: Game) -> Result<(), Failure> {
        let Some(plies) = self.plies.as_ref().filter(|it| it.start() == it.end()) else {
            return Ok(());
        };
        // The last move of a game that is not drawn makes the line.
        let is_odd = plies.start() % 2 == 1;
        let (impossible, name) = if is_odd == game.misere() {
            (Value::Win, "win")
        } else {
            (Value::Loss, "loss")
        };
        // Under renju a foul may end the game too.
        if !self.asks_only_for(impossible) || game.renju() {
            return Ok(());
        }
        let parity = if is_odd { "an even" } else { "an odd" };
        Err(Failure::usage(format_args!(
            "--plies counts both players' moves, so a {name} for the player to move takes {parity} number of them"
        )))
    }

    /// The flags that ask for these filters.
    pub(crate) fn flags(&self) -> Vec<String> {
        let values = self.value.iter().filter_map(Value::to_possible_value);
        let values: Vec<_> = values.map(|it| it.get_name().to_owned()).collect();
        let value = (!values.is_empty()).then(|| format!("--value {}", values.join(",")));
        let plies = self.plies.as_ref().map(|it| range_flag("plies", it));
        let keeps = self.keeps.as_ref().map(|it| range_flag("keeps", it));
        [value, plies, keeps].into_iter().flatten().collect()
    }

    /// Whether `position` passes every filter, or `None` if a limit left that unknown. The cheapest
    /// question is asked first.
    pub(crate) fn includes(&self, position: &Position, solver: &Solver) -> Option<bool> {
        let value = solver.value(position)?;
        let describes = |wanted: &Value| wanted.describes(value, position.to_move());
        if !self.value.is_empty() && !self.value.iter().any(describes) {
            return Some(false);
        }
        if let Some(plies) = &self.plies
            && !plies.contains(&solver.evaluate(position).plies?)
        {
            return Some(false);
        }
        match &self.keeps {
            Some(keeps) => Some(keeps.contains(&solver.keeping_moves(position)?.len())),
            None => Some(true),
        }
    }
}

/// `--plies 5`, or `--plies 5-7`.
pub(crate) fn range_flag(name: &str, range: &RangeInclusive<usize>) -> String {
    match (range.start(), range.end()) {
        (least, most) if least == most => format!("--{name} {least}"),
        (least, most) => format!("--{name} {least}-{most}"),
    }
}
