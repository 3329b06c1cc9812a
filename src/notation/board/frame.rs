//! The lines drawn around and between a board's cells.

pub(super) fn is_bar(c: char) -> bool {
    "|│┃║¦┆┊╎".contains(c)
}

pub(super) fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257F}').contains(&c) && c != '╳'
}

fn is_frame(c: char) -> bool {
    c.is_whitespace() || is_bar(c) || is_box_drawing(c) || "-+=_:~*#.'`‾¯\\/".contains(c)
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || is_bar(c))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Row,
    Rule,
    /// Such as `- - -`, which may be a row of empty cells.
    Either,
}

/// The lines of a drawing that hold cells.
pub(super) struct Rows<'a> {
    pub(super) lines: Vec<&'a str>,
    /// Whether the rules reach past the first bar, so that it is no border. Unknown without rules.
    pub(super) open: Option<bool>,
}

/// Each way of telling a drawing's rows from its rules.
pub(super) fn rows<'a>(lines: &[&'a str]) -> Vec<Rows<'a>> {
    let marked: Vec<_> = lines
        .iter()
        .copied()
        .filter(|line| !line.chars().all(is_frame))
        .collect();
    let model = lines
        .iter()
        .copied()
        .find(|line| line.contains(is_bar) && !line.contains("--") && !line.contains('+'));
    let kinds: Vec<_> = lines
        .iter()
        .map(|line| kind(line, &marked, model))
        .collect();
    let bands = |is_rule: fn(Kind) -> bool| -> Vec<Vec<&'a str>> {
        let tagged: Vec<_> = lines.iter().copied().zip(kinds.iter().copied()).collect();
        let bands = tagged
            .split(|&(_, kind)| is_rule(kind))
            .map(|band| band.iter().map(|line| line.0).collect::<Vec<_>>());
        bands
            .filter(|band| {
                band.iter().any(|line| !line.trim().is_empty())
                    || !kinds.iter().copied().any(is_rule)
            })
            .collect()
    };
    let column = |line: &str, wanted: fn(char) -> bool| line.chars().position(wanted);
    let rule = kinds
        .iter()
        .position(|&kind| kind == Kind::Rule)
        .map(|index| lines[index]);
    let open = rule
        .zip(model)
        .map(|(rule, row)| column(rule, |c| !c.is_whitespace()) < column(row, is_bar));

    let sure = bands(|kind| kind == Kind::Rule);
    let mut choices = vec![one_row_each(&sure).unwrap_or_else(|| sure.concat())];
    if kinds.contains(&Kind::Either) && !kinds.windows(2).any(|pair| pair == [Kind::Either; 2]) {
        choices.extend(one_row_each(&bands(|kind| kind != Kind::Row)));
    }
    // Markdown demands a rule under the first row, and so a table may have a blank row above it.
    let start = lines
        .iter()
        .take_while(|line| line.trim().is_empty())
        .count();
    if let [header, rule, body @ ..] = &lines[start..]
        && kinds[start + 1] != Kind::Row
        && kinds[start + 2..].iter().all(|&kind| kind == Kind::Row)
        && rule.contains('|')
    {
        choices.push([&[*header], body].concat());
        choices.extend(is_blank(header).then(|| body.to_vec()));
    }
    choices.dedup();
    choices
        .into_iter()
        .map(|lines| Rows { lines, open })
        .collect()
}

/// Where rules part every row from the next, a row may be several lines tall.
fn one_row_each<'a>(bands: &[Vec<&'a str>]) -> Option<Vec<&'a str>> {
    let row = |band: &Vec<&'a str>| {
        let mut filled = band.iter().copied().filter(|line| !is_blank(line));
        let blank = band.iter().copied().find(|line| !line.trim().is_empty());
        filled.next().or(blank).filter(|_| filled.next().is_none())
    };
    bands
        .iter()
        .map(row)
        .collect::<Option<Vec<_>>>()
        .filter(|rows| rows.len() > 2)
}

/// `marked` are the lines that hold more than frame, and `model` is a row with bars, if any is.
fn kind(line: &str, marked: &[&str], model: Option<&str>) -> Kind {
    let ink = |line: &str| line.chars().filter(|c| !c.is_whitespace()).count();
    if is_blank(line) || !line.chars().all(is_frame) {
        return Kind::Row;
    }
    if line.contains(|c| (is_box_drawing(c) && !is_bar(c)) || "=‾¯".contains(c))
        || (line.contains('+') && line.contains('-'))
    {
        return Kind::Rule;
    }
    let Some(stroke) = line.chars().find(|&c| "-_~*#".contains(c)) else {
        return Kind::Row;
    };
    let is_used = marked.iter().any(|row| row.contains(stroke));
    let is_spaced = |line: &str| line.trim().contains(' ');
    let is_like =
        |row: &&str| is_spaced(row) == is_spaced(line) && (is_used || ink(row) == ink(line));
    let has_only_borders = line.matches(is_bar).count() == 2 && line.trim().starts_with(is_bar);
    let looks_like_row = match model {
        Some(_) if !line.contains(is_bar) => false,
        Some(_) if has_only_borders => is_used,
        // Underscores may both pad a row and underline it.
        Some(_) => stroke == '_' || line.split(is_bar).all(|field| ink(field) <= 1),
        None => marked.is_empty() || marked.iter().any(is_like),
    };
    match (looks_like_row, is_used) {
        (false, _) => Kind::Rule,
        (true, true) => Kind::Row,
        (true, false) => Kind::Either,
    }
}

/// Redraws a frame of `#` or `*`, which elsewhere may be empty cells, in bars and rules.
pub(in crate::notation) fn redrawn(text: &str) -> Option<String> {
    let stroke = text
        .trim_start()
        .chars()
        .next()
        .filter(|c| matches!(c, '#' | '*'))?;
    let lines: Vec<_> = text.trim().lines().map(str::trim).collect();
    let is_solid = |line: &str| line.len() > 2 && line.chars().all(|c| c == stroke);
    let is_framed = is_solid(lines[0])
        && is_solid(lines[lines.len() - 1])
        && lines
            .iter()
            .all(|line| line.starts_with(stroke) && line.ends_with(stroke))
        && lines.iter().any(|line| line.contains([' ', '.', '-', '_']));
    let redraw = |line: &str| line.replace(stroke, if is_solid(line.trim()) { "=" } else { "|" });
    is_framed.then(|| text.split_inclusive('\n').map(redraw).collect())
}
