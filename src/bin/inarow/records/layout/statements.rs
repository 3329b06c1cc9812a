//! The columns in which a record states its own rules, or who is to move.
//!
//! Such a column is a *statement*. Stated rules are obeyed. A stated turn is only checked: a record is
//! bad if its position has the other player to move.

use std::borrow::Cow;
use std::sync::{Arc, PoisonError, RwLock};

use inarow::{Parser, Player, Position, Reader, StatedRules};
use rustc_hash::FxHashMap;

use super::{Field, Unread};
use crate::records::cut::{Record, json};
use crate::records::label::unprefixed;
use crate::show::words::{excerpt, ignore_flag, with_flags};

/// A file may state this many sets of rules before their readers are no longer kept.
const MAX_KEPT: usize = 256;
/// A column of one of these names may be about something else, such as whether a score is exact.
/// So where it would change the game by itself, the record is bad until a flag settles the matter.
const VAGUE: [&str; 3] = ["exact", "k", "size"];

#[derive(Default)]
pub(in crate::records) struct Statements {
    rules: Vec<Statement>,
    turns: Vec<Statement>,
    /// The numbers that the sample shows to stand for A and for B, where turns are numbers.
    numbering: Option<[i32; 2]>,
    /// A reader for each set of rules met so far, keyed by its `name=value` texts.
    readers: RwLock<FxHashMap<Vec<String>, Arc<Reader>>>,
}

struct Statement {
    field: Field,
    name: String,
}

/// One statement of one record.
struct Said<'a> {
    name: Cow<'a, str>,
    value: Cow<'a, str>,
}

impl Statements {
    /// Those among `fields` that speak of the rules, by their names and their values in `rows`.
    pub(in crate::records) fn find(
        fields: &[Field],
        names: &[String],
        rows: &[Record<'_>],
        parser: &Parser,
    ) -> Self {
        let mut found = Self::default();
        for field in fields {
            let name = own_name(field.name(names).as_bytes()).into_owned();
            let is_inside_one = found
                .rules
                .iter()
                .any(|it| it.field == Field::column(field.column));
            let is_wanted = StatedRules::is_about_rules(&name) || is_about_turn(&name);
            if !is_wanted || is_inside_one || parser.ignores(&name) {
                continue;
            }
            let texts = rows.iter().filter_map(|row| field.text(row));
            let values: Vec<_> = texts.filter(|text| !text.trim().is_empty()).collect();
            let field = field.clone();
            if !is_about_turn(&name) {
                if values.is_empty() || values.iter().any(|value| states_rule(&name, value)) {
                    found.rules.push(Statement { field, name });
                }
                continue;
            }
            // `turn` may also count the moves.
            let numbering = numbering(&values).filter(|_| !name.eq_ignore_ascii_case("turn"));
            let names_player = |value: &Cow<'_, str>| parser.player(value.trim()).is_some();
            if values.is_empty() || numbering.is_some() || values.iter().any(names_player) {
                found.numbering = found.numbering.or(numbering);
                found.turns.push(Statement { field, name });
            }
        }
        found
    }

    /// Whether the record surely states nothing.
    #[inline]
    pub(in crate::records) fn are_absent(&self, record: &Record<'_>) -> bool {
        self.is_empty() && record.strays.is_empty()
    }

    pub(in crate::records) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.turns.is_empty()
    }

    /// The statements' names for a message, such as `'first' and 'to_move'`.
    pub(super) fn names(&self) -> Option<String> {
        let all = self.rules.iter().chain(&self.turns);
        let names: Vec<_> = all.map(|it| format!("'{}'", excerpt(&it.name))).collect();
        (!names.is_empty()).then(|| names.join(" and "))
    }

    /// The user's `parser`, under the rules that the record states.
    pub(in crate::records) fn parser(
        &self,
        record: &Record<'_>,
        parser: &Parser,
    ) -> Result<Parser, String> {
        let said = said(&self.rules, StatedRules::is_about_rules, record, parser);
        let obeyed = obey(said.iter(), parser)?;
        // Beside `rows`, even a vague name is about the rules.
        let is_vague = |it: &&Said<'_>| VAGUE.iter().any(|name| it.name.eq_ignore_ascii_case(name));
        if let Some(Said { name, value }) = said.iter().find(is_vague)
            && !said.iter().any(|it| it.name.eq_ignore_ascii_case("rows"))
            && obey(said.iter().filter(|it| !is_vague(it)), parser)?.game() != obeyed.game()
        {
            let doubt = format!(
                "{name} is '{}', which may or may not be a rule of the game",
                excerpt(value)
            );
            return Err(format!(
                "{doubt}: give that rule as a flag too, or use {}",
                ignore_flag(name)
            ));
        }
        Ok(obeyed)
    }

    /// The file's `usual` reader, under the rules that the record states.
    pub(super) fn reader(
        &self,
        record: &Record<'_>,
        parser: &Parser,
        usual: &Reader,
    ) -> Result<Arc<Reader>, String> {
        let said = said(&self.rules, StatedRules::is_about_rules, record, parser);
        let key: Vec<_> = said
            .iter()
            .map(|it| format!("{}={}", it.name, it.value))
            .collect();
        let kept = self.readers.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(reader) = kept.get(&key) {
            return Ok(reader.clone());
        }
        drop(kept);
        let reader = Arc::new(usual.with_rules_of(&self.parser(record, parser)?));
        let mut kept = self.readers.write().unwrap_or_else(PoisonError::into_inner);
        if kept.len() < MAX_KEPT {
            kept.insert(key, reader.clone());
        }
        Ok(reader)
    }

    /// Fails if the record names the wrong player to move. Once the game is over, programs name either
    /// player or none, so nothing is checked.
    pub(super) fn check_turn(
        &self,
        record: &Record<'_>,
        parser: &Parser,
        position: &Position,
    ) -> Result<(), Unread> {
        let Some(to_move) = position.to_move() else {
            return Ok(());
        };
        let game = position.game();
        for Said { name, value } in said(&self.turns, is_surely_about_turn, record, parser) {
            let word = value.trim();
            let numbered = || {
                let number = word.parse::<f64>().ok()?;
                let at = self
                    .numbering?
                    .iter()
                    .position(|&it| f64::from(it) == number)?;
                Some(Player::BOTH[at])
            };
            let complaint = match parser.for_game(game).player(word).or_else(numbered) {
                Some(player) if player == to_move => continue,
                Some(_) => format!("but the position has {} to move", game.player_name(to_move)),
                None => "which names no player".to_owned(),
            };
            let name = excerpt(&name);
            let advice = format!("check who starts, or use {}", ignore_flag(&name));
            return Err(format!("{name} is '{}', {complaint}: {advice}", excerpt(word)).into());
        }
        Ok(())
    }
}

fn obey<'a>(said: impl Iterator<Item = &'a Said<'a>>, parser: &Parser) -> Result<Parser, String> {
    let mut stated = StatedRules::default();
    let mut names = Vec::new();
    for Said { name, value } in said {
        stated
            .add(name, value)
            .map_err(|error| with_flags(error).to_string())?;
        names.push(excerpt(name));
    }
    let advice = format!(
        "to disregard what the record says, use {}",
        ignore_flag(&names.join(","))
    );
    parser
        .obeying(&stated)
        .map_err(|error| format!("{}; {advice}", with_flags(error)))
}

/// What the record says in these statements. A JSON record may also have keys that the first records
/// lacked, and those count too if their names are of the same kind.
fn said<'a>(
    statements: &'a [Statement],
    is_of_kind: fn(&str) -> bool,
    record: &'a Record<'_>,
    parser: &Parser,
) -> Vec<Said<'a>> {
    let mut said = Vec::new();
    for Statement { field, name } in statements {
        let name = name.as_str().into();
        said.extend(field.text(record).map(|value| Said { name, value }));
    }
    for (key, cell) in &record.strays {
        let name = own_name(key);
        if is_of_kind(&name) && !parser.ignores(&name) {
            let value = record.charset.text(&cell.text);
            said.push(Said { name, value });
            continue;
        }
        for member in json::members(&cell.text).unwrap_or_default() {
            let name = member.name();
            if is_of_kind(&name) && !parser.ignores(&name) {
                let value = record
                    .charset
                    .text(&json::cell(member.value).text)
                    .into_owned();
                said.push(Said {
                    name: name.into(),
                    value: value.into(),
                });
            }
        }
    }
    said.retain(|it| !it.value.trim().is_empty());
    said
}

/// A name without our prefix. Our own output says `inarow_first` where a record already had a `first`.
fn own_name(name: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(unprefixed(name).name.trim_ascii())
}

fn is_about_turn(name: &str) -> bool {
    name.eq_ignore_ascii_case("turn") || is_surely_about_turn(name)
}

fn is_surely_about_turn(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        "currentplayer",
        "nextplayer",
        "nexttomove",
        "nextturn",
        "playertomove",
        "sidetomove",
        "tomove",
        "toplay",
        "whoseturn",
    ];
    NAMES.contains(&name.to_lowercase().replace(['_', '-', ' '], "").as_str())
}

/// Whether this value shows its column to be about the rules. A column `first` may hold people's names,
/// and `game` their games' numbers. But a rule that we do not know counts, so that it is refused.
fn states_rule(name: &str, value: &str) -> bool {
    let is_named = |words: &[&str]| words.iter().any(|word| name.to_lowercase().contains(word));
    let mut stated = StatedRules::default();
    match stated.add(name, value) {
        Ok(()) => stated != StatedRules::default(),
        Err(_) if is_named(&["rule", "variant", "game", "mode"]) => true,
        // The player who starts, by number.
        Err(_) => is_named(&["start", "player"]) && matches!(value.trim(), "2" | "-1"),
    }
}

/// The numbers of A and B, if the values show them. Where all are 1, that could be either player.
fn numbering(values: &[Cow<'_, str>]) -> Option<[i32; 2]> {
    let has = |number: i32| {
        values
            .iter()
            .any(|it| it.trim().parse() == Ok(f64::from(number)))
    };
    match [has(0), has(2), has(-1)] {
        [true, false, false] => Some([0, 1]),
        [false, true, _] => Some([1, 2]),
        [false, false, true] => Some([1, -1]),
        _ => None,
    }
}
