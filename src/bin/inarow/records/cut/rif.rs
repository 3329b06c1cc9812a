//! RenjuNet's database, which is XML in a file named `.rif`. It is turned into CSV as it is read.
//!
//! ```text
//! <database>
//! <rules><rule id="1" name="RIF" category="1"/> …</rules>
//! …
//! <games><game id="7" rule="1" bresult="0.5" …><move>h8 h9 …</move><info>…</info></game> …</games>
//! </database>
//! ```
//!
//! Each game becomes a row, whose column `rule` says what it is played under. The other tables, of
//! players and tournaments, are passed over.

use std::collections::VecDeque;
use std::io::{self, BufReader, Cursor, Read, Take};

use inarow::StatedRules;
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use rustc_hash::FxHashMap;

use crate::records::MAX_BYTES;
use crate::text::{Input, not_text};

/// The root element must begin within so many bytes.
const OPENING_BYTES: u64 = 1 << 12;
/// No database has more rules.
const MOST_RULES: usize = 1 << 10;
/// A game's attributes that become columns of the same names.
const ATTRIBUTES: [&str; 11] = [
    "id",
    "publisher",
    "tournament",
    "round",
    "black",
    "white",
    "bresult",
    "btime",
    "wtime",
    "alt",
    "swap",
];
/// The columns after those. Under their own names, `opening` and `rule` would be taken for moves and
/// for Gomocup's numbers.
const OTHER_COLUMNS: [&str; 6] = [
    "opening_id",
    "rule_id",
    "rule_name",
    "rule",
    "moves",
    "info",
];

/// The text as CSV if it is such a database, and whether it is.
pub(super) fn convert(mut text: Input) -> io::Result<(Input, bool)> {
    let mut opening = Vec::new();
    // A writer who waits for an answer sends no XML, so one byte is all that is asked of them.
    text.by_ref().take(1).read_to_end(&mut opening)?;
    if opening == b"<" {
        text.by_ref()
            .take(OPENING_BYTES)
            .read_to_end(&mut opening)?;
    }
    let is_database = memmem::find(&opening, b"<database").is_some();
    let whole: Input = Box::new(Cursor::new(opening).chain(text));
    Ok(if is_database {
        (Box::new(Games::new(whole)), true)
    } else {
        (whole, false)
    })
}

#[derive(Clone, Default)]
struct Rule {
    name: String,
    /// In words that a column `rule` may hold.
    game: String,
}

/// The element of a game whose text is being read.
#[derive(Clone, Copy)]
enum Part {
    Moves,
    Info,
}

struct Game {
    /// As far as `rule`.
    cells: Vec<String>,
    moves: String,
    info: String,
    part: Option<Part>,
}

struct Games {
    xml: Reader<Take<BufReader<Input>>>,
    /// By their ids.
    rules: FxHashMap<String, Rule>,
    game: Option<Game>,
    is_closed: bool,
    /// The CSV that has not been read yet.
    rows: VecDeque<u8>,
}

impl Read for Games {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut event = Vec::new();
        while self.rows.len() < buffer.len() && !self.is_closed {
            event.clear();
            self.advance(&mut event).map_err(|error| match error {
                Damage::Read(error) => error,
                Damage::Xml(cause) => {
                    let place = self.xml.buffer_position();
                    not_text(format!("the XML is damaged near byte {place}: {cause}"))
                }
            })?;
        }
        self.rows.read(buffer)
    }
}

enum Damage {
    Read(io::Error),
    Xml(String),
}

impl From<quick_xml::Error> for Damage {
    fn from(error: quick_xml::Error) -> Self {
        match error {
            quick_xml::Error::Io(error) => Self::Read(match error.raw_os_error() {
                Some(code) => io::Error::from_raw_os_error(code),
                None => io::Error::new(error.kind(), error),
            }),
            _ => Self::Xml(error.to_string()),
        }
    }
}

impl Games {
    fn new(text: Input) -> Self {
        let mut xml = Reader::from_reader(BufReader::new(text).take(0));
        xml.config_mut().expand_empty_elements = true;
        xml.config_mut().allow_dangling_amp = true;
        let header = [&ATTRIBUTES[..], &OTHER_COLUMNS].concat().join(",") + "\n";
        Self {
            xml,
            rules: FxHashMap::default(),
            game: None,
            is_closed: false,
            rows: header.into_bytes().into(),
        }
    }

    /// Takes in one piece of the XML.
    fn advance(&mut self, buffer: &mut Vec<u8>) -> Result<(), Damage> {
        // The reader holds a whole piece in memory, so the input is made to end within a long one.
        self.xml.get_mut().set_limit(MAX_BYTES as u64);
        match self.xml.read_event_into(buffer)? {
            Event::Start(element) => self.open(&element)?,
            Event::End(element) => self.close(element.name().as_ref()),
            Event::Text(text) => self.add_text(&text)?,
            Event::CData(text) => self.add_text(&text)?,
            Event::GeneralRef(name) => {
                let written = format!("&{};", &*name);
                self.add_text(&escape::unescape(&written).unwrap_or(written.as_str().into()))?;
            }
            Event::Eof => return Err(Damage::Xml("it ends before </database>".to_owned())),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, element: &BytesStart<'_>) -> Result<(), Damage> {
        let value = |name| attribute(element, name);
        match (element.name().as_ref(), &mut self.game) {
            ("move", Some(game)) => game.part = Some(Part::Moves),
            ("info", Some(game)) => game.part = Some(Part::Info),
            ("game", Some(_)) => return Err(Damage::Xml("one game is inside another".to_owned())),
            ("game", None) => {
                let mut cells = ATTRIBUTES
                    .iter()
                    .copied()
                    .map(value)
                    .collect::<Result<Vec<_>, _>>()?;
                let id = value("rule")?;
                let Rule { name, game } = match self.rules.get(&id) {
                    Some(rule) => rule.clone(),
                    // A game that names no rule is played by the user's.
                    None if id.is_empty() => Rule::default(),
                    None => Rule::new(String::new(), ""),
                };
                cells.extend([value("opening")?, id, name, game]);
                self.game = Some(Game {
                    cells,
                    moves: String::new(),
                    info: String::new(),
                    part: None,
                });
            }
            ("rule", None) if self.rules.len() < MOST_RULES => {
                let rule = Rule::new(value("name")?, &value("category")?);
                self.rules.insert(value("id")?, rule);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Result<(), Damage> {
        let Some(game) = &mut self.game else {
            return Ok(());
        };
        match game.part {
            Some(Part::Moves) => game.moves += text,
            Some(Part::Info) => game.info += text,
            None => {}
        }
        if game.moves.len() + game.info.len() > MAX_BYTES {
            return Err(Damage::Xml(
                "a game is longer than any record may be".to_owned(),
            ));
        }
        Ok(())
    }

    fn close(&mut self, name: &str) {
        self.is_closed = name == "database";
        if let Some(game) = self.game.take_if(|_| name == "game") {
            // An empty cell would be a missing position, and this game has one: the empty board.
            let moves = Some(game.moves).filter(|moves| !moves.trim().is_empty());
            let texts = [moves.unwrap_or("[]".to_owned()), game.info];
            let cells: Vec<_> = game
                .cells
                .iter()
                .chain(&texts)
                .map(|it| csv_cell(it))
                .collect();
            self.rows.extend((cells.join(",") + "\n").bytes());
        } else if let Some(game) = &mut self.game
            && matches!(name, "move" | "info")
        {
            game.part = None;
        }
    }
}

impl Rule {
    /// RenjuNet files renju's opening rules under category 1, and has gomoku's under their own names.
    /// Its gomoku is played with exactly five.
    fn new(name: String, category: &str) -> Self {
        let lower = name.to_lowercase();
        let mut stated = StatedRules::default();
        let is_known = stated.add("rule", &name).is_ok() && stated != StatedRules::default();
        let game = if lower.contains("gomoku") && !lower.contains("free") {
            "standard gomoku".to_owned()
        } else if category == "1" && !lower.contains("gomoku") {
            "renju".to_owned()
        } else if is_known && name.starts_with(char::is_alphabetic) {
            name.clone()
        } else {
            "unknown".to_owned()
        };
        Self { name, game }
    }
}

/// It is empty if the element has none.
fn attribute(element: &BytesStart<'_>, name: &str) -> Result<String, Damage> {
    let found = element.try_get_attribute(name);
    let Some(attribute) = found.map_err(quick_xml::Error::from)? else {
        return Ok(String::new());
    };
    Ok(attribute
        .normalized_value(XmlVersion::Explicit1_0)?
        .into_owned())
}

/// On one line, so that each game is a line of the CSV.
fn csv_cell(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let text = words.join(" ");
    if text.contains([',', '"']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
