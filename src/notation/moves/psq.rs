//! Gomocup's records: `Piskvorky 20x20, …`, then `column,row,milliseconds` for each move, then
//! the players' names and the rules. Some programs leave out the times.

use super::{Step, Style, replay};
use crate::game::Position;
use crate::notation::error::{Fault, Stage::OtherGame, excerpt};
use crate::notation::{Parser, Reading};

const TITLE: &str = "Piskvorky";
const LINE_LENGTH: usize = 5;

pub(in crate::notation) fn is_record(text: &str) -> bool {
    text.trim_start().starts_with(TITLE)
}

pub(in crate::notation) fn read(text: &str, parser: &Parser) -> Result<Reading, Fault> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (title, lines): (_, Vec<_>) = (lines.next().unwrap_or_default(), lines.collect());
    let no_size = || OtherGame.at(title, "the title gives no size, such as 20x20");
    let game = parser.game_on(shape(title).ok_or_else(no_size)?, Some(LINE_LENGTH));
    let start = Position::new(game.map_err(|fault| fault.at(title))?);
    let is_timed = lines.first().is_some_and(|it| it.matches(',').count() > 1);
    let steps: Vec<_> = lines.iter().map_while(|it| step(it, is_timed)).collect();
    if let [line, later @ ..] = &lines[steps.len()..]
        && (is_cut_move(line) || later.iter().any(|line| step(line, is_timed).is_some()))
    {
        let time = if is_timed { ",milliseconds" } else { "" };
        let (number, written) = (steps.len() + 1, excerpt(line));
        let message = format!("move {number}, {written}, is not column,row{time}");
        return Err(OtherGame.at(line, message));
    }
    let last = lines.last().and_then(|line| line.split_once(','));
    let rules = last
        .filter(|last| last.0.parse::<i64>().is_ok())
        .and(lines.last());
    replay(start, Style::Psq, &steps, rules.unwrap_or(&""))
}

fn shape(title: &str) -> Option<(usize, usize)> {
    let size = title.strip_prefix(TITLE)?.split(',').next()?;
    let (cols, rows) = size.split_once('x')?;
    Some((rows.trim().parse().ok()?, cols.trim().parse().ok()?))
}

fn step(line: &str, is_timed: bool) -> Option<Step<'_>> {
    let (text, time) = match is_timed {
        true => line.rsplit_once(',')?,
        false => (line, "0"),
    };
    let (col, row) = text.split_once(',')?;
    time.trim().parse::<i64>().ok()?;
    let number = |part: &str| part.trim().parse::<i16>().ok().map(i32::from);
    Some((text, [number(col)?, number(row)?]))
}

fn is_cut_move(line: &str) -> bool {
    line.contains(',') && line.bytes().all(|byte| b"0123456789, ".contains(&byte))
}
