//! One JSON object that holds many records, such as `{"games": […]}` or a table from pandas.
//!
//! Such a document is read whole, and its records are written out again as JSON Lines.

use std::cmp::Reverse;

use inarow::StatedRules;

use super::names::{Role, declares_position};
use super::{Inferred, Request, infer_once};
use crate::records::cut::json::{self, Member};
use crate::records::cut::json_ends;
use crate::records::cut::{Source, Stream, is_comment};
use crate::records::{DataError, MAX_BYTES, Result, refuse};
use crate::show::words::excerpt;

const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// Records are looked for inside at most this many nested objects.
const MAX_DEPTH: usize = 3;
/// At most this many lists are tried. If there are more, none is chosen without `--records`.
const MAX_LISTS: usize = 16;
/// What `--records` calls the outermost object.
const ROOT: &str = ".";

/// A value that may hold the records.
struct List<'a> {
    path: String,
    value: &'a [u8],
    /// What the objects around it say about the rules, which holds for each record.
    rules: Vec<Member<'a>>,
}

/// Whether what has been read may be the start of one object. A file of many is no document,
/// however long it is.
pub(super) fn may_be(stream: &Stream) -> bool {
    let text = without_comments(stream.text());
    let has_more = json_ends::first_value(text, false).is_some_and(|first| first.end < text.len());
    text.starts_with(b"{") && !has_more
}

/// The text without the comments or the Markdown fence around it.
fn without_comments(text: &[u8]) -> &[u8] {
    let mut text = text.trim_ascii();
    loop {
        let mut lines = text.split(|byte| b"\n\r".contains(byte));
        text = match (lines.next(), lines.next_back()) {
            (Some(first), _) if is_comment(first) => text[first.len()..].trim_ascii(),
            (_, Some(last)) if is_comment(last) => text[..text.len() - last.len()].trim_ascii(),
            _ => return text,
        };
    }
}

/// The whole document. `None` if the file is not one object after all.
fn read(stream: &mut Stream) -> Result<Option<Vec<u8>>> {
    if !stream.read_all(MAX_DOCUMENT_BYTES)? {
        let limit = format!(
            "the limit is 1 MiB for a record, and {} MiB for many in one",
            MAX_DOCUMENT_BYTES >> 20
        );
        return refuse(format!(
            "the JSON object is too long: {limit}. Save one record to a line"
        ));
    }
    let text = stream.charset().text(stream.text());
    let root = without_comments(text.as_bytes());
    Ok(json::members(root).map(|_| root.to_vec()))
}

/// Opens the list that `--records` names.
pub(super) fn open_at(
    stream: &mut Stream,
    path: &str,
    request: &Request<'_>,
) -> Result<(Stream, Inferred)> {
    match read(stream)? {
        Some(root) => open(&at_path(&root, path)?, request),
        None => refuse("--records needs a file that is one JSON object"),
    }
}

/// Opens the only list in the document that holds positions. `as_one` is what came of reading the
/// document as one record. A result of `None` lets that reading stand.
pub(super) fn find_records(
    stream: &mut Stream,
    as_one: &Result<Inferred>,
    request: &Request<'_>,
) -> Result<Option<(Stream, Inferred)>> {
    let Some(root) = read(stream)? else {
        // As one record it was too long for its fault to be looked for.
        let text = without_comments(stream.text());
        let is_too_long = as_one.is_err() && text.len() > MAX_BYTES;
        return is_too_long
            .then(|| json::flaw(text))
            .flatten()
            .map_or(Ok(None), refuse);
    };
    let mut lists = Vec::new();
    collect(List::root(&root), 0, &mut lists);
    // Beside a `board`, a list of lists is that record's own: its best moves, or its rows. So is the
    // advice in our own JSON.
    let named = as_one.as_ref().ok().filter(|one| one.role >= Role::Moves);
    lists.retain(|list| named.is_none() || (list.holds_objects() && list.path != "advice"));
    // Of those that cannot be read, the longest is the likeliest to have been meant.
    lists.sort_by_key(|list| Reverse(list.value.len()));
    let mut flags = Vec::from_iter(named.map(|one| format!("--column '{}'", one.selector)));
    let mut opened = None;
    let mut unreadable = None;
    for list in lists.iter().take(MAX_LISTS) {
        match open(list, request) {
            // A list of at most one record adds nothing to reading the document as one.
            Ok((_, inferred)) if as_one.is_ok() && inferred.records < 2 => {}
            Ok(found) => {
                flags.push(list.flag());
                opened = Some(found);
            }
            Err(error) => unreadable = unreadable.or(Some((list, error))),
        }
    }
    match (opened, as_one, unreadable) {
        (Some(found), ..) if flags.len() == 1 && lists.len() <= MAX_LISTS => Ok(Some(found)),
        (Some(_), ..) => refuse(format!(
            "the file has positions in several places: choose with {}",
            flags.join(" or ")
        )),
        // As one record it was too long to be looked at.
        (None, _, Some((_, error))) if root.len() > MAX_BYTES => Err(error),
        (None, Err(DataError::Refused(outer)), Some((list, DataError::Refused(inner)))) => {
            let tip = format!(
                "that is as one record. As a list of them ({}), {inner}",
                list.flag()
            );
            Err(DataError::Refused(outer.clone()).with_tip(tip))
        }
        (None, ..) => Ok(None),
    }
}

fn open(list: &List<'_>, request: &Request<'_>) -> Result<(Stream, Inferred)> {
    let path = excerpt(&list.path);
    let Some(lines) = list.lines() else {
        return refuse(format!("'{path}' is not a list of records"));
    };
    let mut stream = Stream::new(Source::of_lines(lines), false);
    let mut inferred = infer_once(&mut stream, request)?;
    inferred.notes.push(match list.path.as_str() {
        ROOT => "the file is one JSON object, and was read as a table".to_owned(),
        _ => format!("the records are those in '{path}', and the rest of the file was left out"),
    });
    stream.pass(inferred.start);
    Ok((stream, inferred))
}

fn at_path<'a>(root: &'a [u8], path: &str) -> Result<List<'a>> {
    let mut list = List::root(root);
    for step in path.split('.').filter(|step| !step.is_empty()) {
        let missing = || DataError::NoSuchColumn(format!("the file has no '{}'", excerpt(path)));
        let value = json::descend(list.value, &[step.to_owned()]).ok_or_else(missing)?;
        list = list.inner(step, value);
    }
    Ok(list)
}

/// Adds `list` if it is shaped like a list of records, and those inside it that are.
fn collect<'a>(list: List<'a>, depth: usize, lists: &mut Vec<List<'a>>) {
    if let Some(items) = json::items(list.value) {
        // A list of bare numbers is one game, or no positions at all.
        if items.iter().any(|item| b"{[\"".contains(&item[0])) {
            lists.push(list);
        }
        return;
    }
    let members = json::members(list.value).unwrap_or_default();
    let all_start_with = |byte| members.len() > 1 && members.iter().all(|it| it.value[0] == byte);
    // `{"p0": {…}, "p1": {…}}`. What is inside one of those records is its own.
    let is_keyed_objects = all_start_with(b'{') && !members.iter().any(is_about_rules_alone);
    if is_keyed_objects || columns(&members).is_some() || split_table(&members).is_some() {
        lists.push(list);
        return;
    }
    if depth < MAX_DEPTH {
        let nested = members.iter().filter(|it| b"{[".contains(&it.value[0]));
        for member in nested.take(MAX_LISTS) {
            collect(list.inner(&member.name(), member.value), depth + 1, lists);
        }
    }
    // `{"g1": ["a1", "b2"], "g2": […]}`, or the same with strings. In the outermost object,
    // strings are the fields of one record.
    if all_start_with(b'[') || (all_start_with(b'"') && depth > 0) {
        lists.push(list);
    }
}

/// Whether a member is an object of settings, such as `config`, and not a record with a position.
fn is_about_rules_alone(member: &Member<'_>) -> bool {
    let inner = json::members(member.value).unwrap_or_default();
    is_about_rules(member) && !inner.iter().any(|it| declares_position(&it.name()))
}

impl<'a> List<'a> {
    fn root(value: &'a [u8]) -> Self {
        Self {
            path: ROOT.to_owned(),
            value,
            rules: Vec::new(),
        }
    }

    fn flag(&self) -> String {
        format!("--records '{}'", excerpt(&self.path))
    }

    /// Whether its records are objects with keys of their own.
    fn holds_objects(&self) -> bool {
        match json::items(self.value) {
            Some(items) => items.iter().any(|item| item[0] == b'{'),
            None => json::members(self.value)
                .is_some_and(|members| members.iter().all(|it| it.value[0] == b'{')),
        }
    }

    /// The member of this object that has this name and value.
    fn inner(&self, name: &str, value: &'a [u8]) -> Self {
        let is_rule = |it: &Member<'_>| it.name() != name && is_about_rules(it);
        let members = json::members(self.value).unwrap_or_default();
        Self {
            path: if self.path == ROOT {
                name.to_owned()
            } else {
                format!("{}.{name}", self.path)
            },
            value,
            rules: members
                .into_iter()
                .filter(is_rule)
                .chain(self.rules.clone())
                .collect(),
        }
    }

    /// Its records as JSON Lines.
    fn lines(&self) -> Option<Vec<u8>> {
        let records = match json::items(self.value) {
            Some(items) => items.into_iter().map(members_of_record).collect(),
            None => {
                let members = json::members(self.value)?;
                let keyed = || members.iter().map(keyed_record).collect();
                split_table(&members)
                    .or_else(|| columns(&members))
                    .unwrap_or_else(keyed)
            }
        };
        let mut lines = Vec::new();
        for mut record in records {
            for rule in &self.rules {
                if !record.iter().any(|own| own.key == rule.key) {
                    record.push(*rule);
                }
            }
            let member = |it: &Member<'_>| [it.key, b":", &json::on_one_line(it.value)].concat();
            lines.push(b'{');
            lines.extend(record.iter().map(member).collect::<Vec<_>>().join(&b','));
            lines.extend(b"}\n");
        }
        Some(lines)
    }
}

/// Whether a member states a rule, or is an object such as `config` with members that do.
fn is_about_rules(member: &Member<'_>) -> bool {
    // pandas' `columns` is a list of names, and no number of columns.
    let is_itself = StatedRules::is_about_rules(&member.name()) && member.value[0] != b'[';
    let inner = || json::members(member.value).unwrap_or_default();
    is_itself
        || inner()
            .iter()
            .any(|it| StatedRules::is_about_rules(&it.name()))
}

/// The members of each record.
type Records<'a> = Vec<Vec<Member<'a>>>;

/// A record that is no object is a bare position.
fn members_of_record(value: &[u8]) -> Vec<Member<'_>> {
    let key = b"\"position\"";
    json::members(value).unwrap_or_else(|| vec![Member { key, value }])
}

/// `"p0": {…}`, with its key kept as a field.
fn keyed_record<'a>(member: &Member<'a>) -> Vec<Member<'a>> {
    let key = Member {
        key: b"\"key\"",
        value: member.key,
    };
    [vec![key], members_of_record(member.value)].concat()
}

/// pandas' `orient="split"`: `{"columns": ["board"], "data": [["X........"], …]}`.
fn split_table<'a>(members: &[Member<'a>]) -> Option<Records<'a>> {
    let items = |name| json::items(members.iter().find(|it| it.name() == name)?.value);
    let keys = items("columns").filter(|keys| keys.iter().all(|key| key[0] == b'"'))?;
    let record = |row| {
        let values = json::items(row).filter(|values| values.len() == keys.len())?;
        Some(
            keys.iter()
                .zip(values)
                .map(|(key, value)| Member { key, value })
                .collect(),
        )
    };
    items("data")?.into_iter().map(record).collect()
}

/// Whether these are a record's fields, such as `board` and `turn`, and not a column's rows.
fn is_one_record(members: &[Member<'_>]) -> bool {
    let positions = members.iter().filter(|it| declares_position(&it.name()));
    (1..members.len()).contains(&positions.count())
}

/// A table stored by columns, as pandas does by default: `{"board": {"0": …, "1": …}, "id": {…}}`,
/// or `{"board": […], "id": […]}`. The columns must have the same rows.
fn columns<'a>(members: &[Member<'a>]) -> Option<Records<'a>> {
    let is_numbered =
        |members: &[Member<'_>]| members.iter().all(|it| it.name().parse::<i64>().is_ok());
    let names_position = members.iter().any(|it| declares_position(&it.name()));
    let mut records = Records::new();
    let mut first_keys = None;
    for &Member { key, value } in members {
        let rows = match json::members(value) {
            Some(fields) if is_one_record(&fields) => return None,
            // Without a name to go by, the rows are whichever keys are numbers.
            Some(rows) if names_position || (is_numbered(&rows) && !is_numbered(members)) => rows,
            None if names_position && members.len() > 1 => {
                let items = json::items(value)?.into_iter();
                items.map(|value| Member { key: b"", value }).collect()
            }
            _ => return None,
        };
        let keys: Vec<_> = rows.iter().map(|row| row.key).collect();
        if *first_keys.get_or_insert_with(|| keys.clone()) != keys {
            return None;
        }
        records.resize_with(rows.len(), Vec::new);
        for (record, row) in records.iter_mut().zip(rows) {
            record.push(Member {
                key,
                value: row.value,
            });
        }
    }
    // One object inside another, such as `{"positions": {"p0": {…}}}`, is no table of one column.
    let holds_objects = || records.iter().all(|record| record[0].value[0] == b'{');
    let is_wrapper = members.len() == 1 && holds_objects();
    (!records.is_empty() && !is_wrapper).then_some(records)
}
