//! What `--column` means: a name, a number from 1, a dotted path into JSON, or a range or a list of
//! names and numbers. A range may run to the end of each row (`2..`), or stop short of it (`1..-2`).

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use super::candidate::Candidate;
use super::names::{self, Group, Named, Role};
use super::share::Share;
use super::sheet::Sheet;
use crate::records::cut::Syntax;
use crate::records::layout::{Field, Place};
use crate::records::{DataError, MAX_COLUMNS, Result, refuse};
use crate::show::words::excerpt;

/// The place that `selector` means, in the sheet where it reads best.
pub(super) fn choose<'a>(sheets: &'a [Sheet<'a>], selector: &str) -> Result<Candidate<'a>> {
    let mut candidates: Vec<_> = match OpenRange::parse(selector) {
        Some(range) => range.candidates(sheets),
        None => sheets
            .iter()
            .flat_map(|sheet| candidates(sheet, selector))
            .collect(),
    };
    // A column is not the whole line, unless the line has no columns.
    let is_column = |it: &Candidate<'_>| it.sheet.is_table() && it.sheet.syntax() != Syntax::Spaced;
    if OpenRange::parse(selector).is_none()
        && candidates
            .iter()
            .any(|it| is_column(it) && it.in_form() > 0)
    {
        candidates.retain(is_column);
    }
    candidates.sort_by_key(|it| Reverse((it.legal(), it.in_form())));
    let mut candidates = candidates.into_iter();
    let Some(best) = candidates.next() else {
        let table = sheets
            .iter()
            .find(|sheet| sheet.is_table())
            .unwrap_or(&sheets[0]);
        let cause = format!(
            "there is no column '{}': {}",
            excerpt(selector),
            table.describe_columns()
        );
        return Err(DataError::NoSuchColumn(cause));
    };
    // No column is number 0, so a selector that starts with 0 has taken the header for names.
    if let Some(line) = best.sheet.top.header_line
        && best.sheet.top.may_be_game
        && !selector.starts_with('0')
        && !best.holds_boards()
    {
        let doubt = format!("line {line} could be a header of numbers, or a game");
        return refuse(format!("{doubt}: choose with --header or --no-header"));
    }
    let is_rival = |other: &Candidate<'_>| {
        other.holds_boards() != best.holds_boards()
            && Share::new(other.legal(), best.legal()).is_nearly_all()
            && best.differs_from(other)
    };
    if candidates.any(|other| is_rival(&other)) {
        return refuse("the columns could be cells or moves: choose with --notation");
    }
    Ok(best)
}

/// The field that `--played` names.
pub(in crate::records) fn played_field(selector: &str, names: &[String]) -> Result<Field> {
    let field = match columns(selector, names).as_deref() {
        Some(&[column]) => Some(Field::column(column)),
        _ => path(selector, names),
    };
    field.ok_or_else(|| {
        let columns = names.join(", ");
        let missing = format!("there is no column '{}' for --played", excerpt(selector));
        DataError::NoSuchColumn(format!("{missing}: the columns are {columns}"))
    })
}

/// The places in one sheet that a selector with both its ends may mean.
fn candidates<'a>(sheet: &'a Sheet<'a>, selector: &str) -> Vec<Candidate<'a>> {
    let mut names = sheet.columns.names.clone();
    // Games differ in length, so a range may reach past most of the rows.
    if sheet.is_table() && !sheet.has_header && !sheet.is_even() {
        let numbers = names::runs(selector, char::is_ascii_digit);
        let ends = numbers.iter().skip(1).filter_map(|it| it.parse().ok());
        let end = ends.filter(|&end| end <= MAX_COLUMNS).max().unwrap_or(0);
        names.resize(names.len().max(end), String::new());
    }
    match (columns(selector, &names), path(selector, &names)) {
        (Some(columns), _) => candidates_in(sheet, columns),
        (None, Some(field)) => vec![Candidate::new(sheet, Place::Field(field), Role::Board)],
        (None, None) => Vec::new(),
    }
}

/// Several columns are cells, planes or moves. Their names may say which, and put them in order.
fn candidates_in<'a>(sheet: &'a Sheet<'a>, mut columns: Vec<usize>) -> Vec<Candidate<'a>> {
    let candidate = |place| Candidate::new(sheet, place, Role::Board);
    if let [column] = columns[..] {
        return vec![candidate(Place::column(column))];
    }
    let name = |&column: &usize| {
        Some(Named {
            column,
            name: sheet.columns.names.get(column)?,
        })
    };
    let named: Vec<_> = columns.iter().filter_map(name).collect();
    let mut groups = names::groups(&named, sheet.parser());
    groups.retain(|group| group.columns().len() == columns.len());
    if let Some(group @ (Group::Grid { .. } | Group::Planes { .. })) = groups.pop() {
        return vec![Candidate::of_group(sheet, group)];
    }
    let in_order: Vec<_> = names::series(&named)
        .into_iter()
        .flat_map(|it| it.columns)
        .collect();
    if in_order.len() == columns.len() {
        columns = in_order;
    }
    let mut places = vec![Place::Cells {
        columns: columns.clone(),
        width: None,
    }];
    if columns.len().is_multiple_of(2) {
        places.push(Place::Planes {
            columns: columns.clone(),
            first: None,
        });
    }
    places.push(sheet.moves_in(columns));
    places.into_iter().map(candidate).collect()
}

/// A range that is measured from the end of each row, such as `2..` or `1..-2`.
struct OpenRange<'s> {
    first: &'s str,
    /// How many items at the end of a row are left out.
    trailing: usize,
}

impl<'s> OpenRange<'s> {
    fn parse(selector: &'s str) -> Option<Self> {
        let (first, last) = selector.split_once("..")?;
        let from_end = match last {
            "" => 1,
            _ => last.strip_prefix('-')?.parse::<NonZeroUsize>().ok()?.get(),
        };
        Some(Self {
            first,
            trailing: from_end - 1,
        })
    }

    fn candidates<'a>(&self, sheets: &'a [Sheet<'a>]) -> Vec<Candidate<'a>> {
        let lines = sheets.iter().find(|sheet| !sheet.is_table());
        let mut found = Vec::new();
        for table in sheets.iter().filter(|sheet| sheet.is_table()) {
            let Some(leading) = one_column(self.first, &table.columns.names) else {
                continue;
            };
            let has_columns = table.has_header || table.is_even();
            let widths = || table.rows.iter().map(|row| row.filled_width());
            let is_padded = !table.has_header && widths().min() != widths().max();
            if has_columns {
                found.extend(self.in_columns(table, leading, is_padded));
            }
            if let Some(lines) = lines
                && (is_padded || !has_columns)
            {
                let place = Place::Slice {
                    syntax: table.syntax(),
                    leading,
                    trailing: self.trailing,
                };
                found.push(Candidate::new(lines, place, Role::Moves));
            }
        }
        // Only the whole line keeps the separators that make `0,0 1,1` two pairs.
        if let Some(lines) = lines.filter(|_| self.first == "1" && self.trailing == 0) {
            found.insert(0, Candidate::new(lines, Place::column(0), Role::Moves));
        }
        found
    }

    /// The range as the same columns in every row. In padded rows of moves the last item is not in the
    /// last column, so dropping columns would not leave it out. There only boards are kept.
    fn in_columns<'a>(
        &self,
        table: &'a Sheet<'a>,
        leading: usize,
        is_padded: bool,
    ) -> Vec<Candidate<'a>> {
        let columns = leading..table.columns.len().saturating_sub(self.trailing);
        if columns.is_empty() {
            return Vec::new();
        }
        let mut found = candidates_in(table, columns.collect());
        if is_padded && self.trailing > 0 {
            found.retain(Candidate::holds_boards);
        }
        found
    }
}

/// The field that a dotted path means, such as `observation.board`.
fn path(selector: &str, names: &[String]) -> Option<Field> {
    selector.match_indices('.').find_map(|(dot, _)| {
        let column = by_name(&selector[..dot], names)?;
        let path: Vec<_> = selector[dot + 1..].split('.').map(str::to_owned).collect();
        (!path.contains(&String::new())).then_some(Field { column, path })
    })
}

/// The columns that a list of names, numbers and ranges means.
fn columns(selector: &str, names: &[String]) -> Option<Vec<usize>> {
    // Under pandas' header 0…8, `1..9` means the first column to the ninth, though `1` is also a name.
    // So the numbers in a selector are names only if all of them are.
    let is_count = |text: &str| text.trim().parse::<NonZeroUsize>().is_ok();
    let mut names = names.to_vec();
    if (selector.split([',', '.', ':', '-']))
        .any(|it| is_count(it) && by_name(it, &names).is_none())
    {
        names
            .iter_mut()
            .filter(|name| is_count(name))
            .for_each(String::clear);
    }
    // A name may itself have a comma in it.
    item(selector, &names).or_else(|| {
        let items: Option<Vec<_>> = selector.split(',').map(|it| item(it, &names)).collect();
        Some(items?.concat())
    })
}

/// The columns that one name, number or range means.
fn item(text: &str, names: &[String]) -> Option<Vec<usize>> {
    if let Some(column) = one_column(text, names) {
        return Some(vec![column]);
    }
    ["..", ":", "-"].into_iter().find_map(|sign| {
        let (first, last) = text.split_once(sign)?;
        range(first, last, names).filter(|columns| !columns.is_empty())
    })
}

fn range(first: &str, last: &str, names: &[String]) -> Option<Vec<usize>> {
    let numbered = |column: usize| names::numbered(&names[column]);
    // `cell1..cell16` means those numbers, wherever sorting has put them.
    if let Some(first) = by_name(first, names).and_then(numbered)
        && let Some(last) = by_name(last, names).and_then(numbered)
        && first.0 == last.0
    {
        let is_within =
            |&column: &usize| numbered(column).is_some_and(|it| first <= it && it <= last);
        return Some((0..names.len()).filter(is_within).collect());
    }
    Some((one_column(first, names)?..=one_column(last, names)?).collect())
}

fn one_column(text: &str, names: &[String]) -> Option<usize> {
    let by_number = || text.trim().parse::<usize>().ok()?.checked_sub(1);
    by_name(text, names).or_else(|| by_number().filter(|&column| column < names.len()))
}

fn by_name(wanted: &str, names: &[String]) -> Option<usize> {
    let wanted = wanted.trim();
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| {
        names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(wanted))
    })
}
