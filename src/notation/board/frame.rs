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
    let marked: Vec<_> = lines.iter().copied().filter(|line| !line.chars().all(is_frame)).collect();
    let model = lines.iter().copied().find(|line| line.contains(is_bar) && !line.contains("--") && !line.contains('+'));
    let kinds: Vec<_> = lines.iter().map(|line| kind(line, &marked, model)).collect();
    let bands = |is_rule: fn(Kind) -> bool| -> Vec<Vec<&'a str>> {
        let tagged: Vec<_> = lines.iter().copied().zip(kinds.iter().copied()).collect();
        let bands = tagged.split(|&(_, kind)| is_rule(kind)).map(|band| band.iter().map(|line| line.0).collect::<Vec<_>>());
        bands.filter(|band| band.iter().any(|line| !line.trim().is_empty()) || !kinds.iter().copied().any(is_rule)).collect()
    };
    let column = |line: &str, wanted: fn(char) -> bool| line.chars().position(wanted);
    let rule = kinds.iter().position(|&kind| kind == Kind::Rule).map(|index| lines[index]);
    let open = rule.zip(model).map(|(rule, row)| column(rule, |c| !c.is_whitespace()) < column(row, is_bar));

    let sure = bands(|kind| kind == Kind::Rule);
    let mut choices = vec![one_row_each(&sure).unwrap_or_else(|| sure.concat())];
    if kinds.contains(&Kind::Either) && !kinds.windows(2).any(|pair| pair == [Kind::Either; 2]) {
        choices.extend(one_row_each(&bands(|kind| kind != Kind::Row)));
    }
    // Markdown demands a header, so a table may have a blank one above the board.
    if let [header, body] = &sure[..]
        && matches!(header[..], [line] if is_blank(line))
    {
        choices.push(body.clone());
    }
    choices.into_iter().map(|lines| Rows { lines, open }).collect()
}

/// Where rules part every row from the next, a row may be several lines tall.
fn one_row_each<'a>(bands: &[Vec<&'a str>]) -> Option<Vec<&'a str>> {
    let row = |band: &Vec<&'a str>| {
        let mut filled = band.iter().copied().filter(|line| !is_blank(line));
        let blank = band.iter().copied().find(|line| !line.trim().is_empty());
        filled.next().or(blank).filter(|_| filled.next().is_none())
    };
    bands.iter().map(row).collect::<Option<Vec<_>>>().filter(|rows| rows.len() > 2)
}

/// `marked` are the lines that hold more than frame, and `model` is a row with bars, if any is.
fn kind(line: &str, marked: &[&str], model: Option<&str>) -> Kind {
    let ink = |line: &str| line.chars().filter(|c| !c.is_whitespace()).count();
    if is_blank(line) || !line.chars().all(is_frame) {
        return Kind::Row;
    }
    if line.contains(|c| (is_box_drawing(c) && !is_bar(c)) || "=‾¯".contains(c)) || (line.contains('+') && line.contains('-')) {
        return Kind::Rule;
    }
    let Some(stroke) = line.chars().find(|&c| "-_~*#".contains(c)) else {
        return Kind::Row;
    };
    let is_spaced = |line: &str| line.trim().contains(' ');
    let looks_like_row = match model {
        Some(_) => line.contains(is_bar) && (stroke == '_' || line.split(is_bar).all(|field| ink(field) <= 1) || marked.iter().any(|row| row.contains(stroke) && row.split(is_bar).count() <= 3)),
        None => marked.is_empty() || marked.iter().any(|row| ink(row) == ink(line) && is_spaced(row) == is_spaced(line)) || (marked.iter().any(|row| row.contains(stroke)) && marked.iter().any(|row| is_spaced(row) == is_spaced(line))),
    };
    match (looks_like_row, marked.iter().any(|row| row.contains(stroke))) {
        (false, _) => Kind::Rule,
        (true, true) => Kind::Row,
        (true, false) => Kind::Either,
    }
}
