//! Gomocup's records: `Piskvorky 20x20, …`, then `column,row,milliseconds` for each move, then
//! the players' names and the rules. Some programs leave out the times.

use super::{Record, Step};
use crate::game::Position;
use crate::notation::error::{Fault, Stage, excerpt};
use crate::notation::parser::Given;

const TITLE: &str = "Piskvorky";
const LINE_LENGTH: usize = 5;

pub(in crate::notation) fn is_record(text: &str) -> bool {
    text.trim_start().starts_with(TITLE)
}

pub(in crate::notation) fn read<'a>(text: &'a str, given: Given) -> Result<Record<'a>, Fault> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let title = lines.next().unwrap_or_default();
    let (rows, cols) = shape(title).ok_or_else(|| {
        Fault::new(Stage::OtherGame, "the title gives no size, such as 20x20").at(title)
    })?;
    let game = given
        .or_k(LINE_LENGTH)
        .game_on(rows, cols)
        .map_err(|fault| fault.at(title))?;
    let is_timed = lines
        .clone()
        .next()
        .is_some_and(|line| line.matches(',').count() > 1);
    let rules = lines.clone().next_back().filter(|line| {
        line.split_once(',')
            .is_some_and(|split| split.0.parse::<i64>().is_ok())
    });
    let steps: Vec<_> = lines
        .clone()
        .map_while(|line| step(line, is_timed))
        .collect();
    let mut trailer = lines.skip(steps.len());
    match trailer.next() {
        Some(line) if is_cut_move(line) || trailer.any(|later| step(later, is_timed).is_some()) => {
            let message = format_args!(
                "move {}, {}, is not column,row{}",
                steps.len() + 1,
                excerpt(line),
                if is_timed { ",milliseconds" } else { "" }
            );
            Err(Fault::new(Stage::OtherGame, message).at(line))
        }
        _ => Ok(Record {
            start: Position::new(game),
            steps,
            rules: rules.unwrap_or_default(),
        }),
    }
}

fn shape(title: &str) -> Option<(usize, usize)> {
    let (cols, rows) = title
        .strip_prefix(TITLE)?
        .split(',')
        .next()?
        .split_once('x')?;
    Some((rows.trim().parse().ok()?, cols.trim().parse().ok()?))
}

fn step(line: &str, is_timed: bool) -> Option<Step<'_>> {
    let (text, time) = if is_timed {
        line.rsplit_once(',')?
    } else {
        (line, "0")
    };
    let (col, row) = text.split_once(',')?;
    time.trim().parse::<i64>().ok()?;
    let number = |part: &str| part.trim().parse::<i16>().ok().map(i32::from);
    Some(Step {
        text,
        numbers: [number(col)?, number(row)?],
    })
}

fn is_cut_move(line: &str) -> bool {
    line.contains(',')
        && line
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b", ".contains(&byte))
}
