//! A second checker, which follows `docs/proofs.md` section by section. It shares nothing with `verify`,
//! and goes about the job the other way: from `end` down, with ordered sets and no tables.

mod renju;

use std::collections::{BTreeSet, HashMap};

/// The row from the top, and the column. So the least cell is the leftmost of the highest row.
type Cell = (i32, i32);
type Cells = BTreeSet<Cell>;
/// Each line is its cells.
type Lines = BTreeSet<Cells>;

/// Every function here gives `None` where the page has a condition that is not met.
fn need(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The number of steps, if `file` is a proof.
pub fn steps_if_proof(file: &[u8]) -> Option<usize> {
    let text = text_lines(file)?;
    let [version, game, board, value, steps @ .., end] = &text[..] else {
        return None;
    };
    need(version == &["inarow-proof", "1"])?;
    let game = Rules::read(game)?;
    let mut checker = Checker {
        game: &game,
        steps: Vec::new(),
        lemmas: HashMap::new(),
        settled: HashMap::new(),
    };
    for line in steps {
        checker.read_step(line)?;
    }
    need(end[0] == "end")?;
    let ends = checker.read_words(&end[1..])?;
    need(ends.iter().all(|word| word.fits(0..=0, Some(true))))?;

    let words = checker.steps.iter().flat_map(|step| &step.words);
    let named: BTreeSet<_> = words
        .chain(&ends)
        .filter_map(|word| word.link)
        .map(|link| link.step)
        .collect();
    need(named.len() == steps.len())?;

    let obligations = game.claim(board, value)?;
    need(obligations.len() == ends.len())?;
    for (obligation, word) in obligations.iter().zip(&ends) {
        checker.hand(word.link?, obligation)?;
    }
    Some(steps.len())
}

// The grammar.

fn text_lines(file: &[u8]) -> Option<Vec<Vec<&str>>> {
    let mut lines = Vec::new();
    for (index, mut line) in file.split_inclusive(|&byte| byte == b'\n').enumerate() {
        need(line.len() < 1_048_576)?;
        line = line.strip_suffix(b"\n").unwrap_or(line);
        if index == 0 {
            line = line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(line);
        }
        line = line.strip_suffix(b"\r").unwrap_or(line);
        line = line.split(|&byte| byte == b'#').next()?;
        let words = str::from_utf8(line).ok()?.split([' ', '\t']);
        lines.push(Vec::from_iter(words.filter(|word| !word.is_empty())));
    }
    lines.retain(|words| !words.is_empty());
    Some(lines)
}

fn number(text: &str) -> Option<usize> {
    need(text.bytes().all(|byte| byte.is_ascii_digit()) && !text.starts_with('0'))?;
    Some(text.parse::<u32>().ok()? as usize)
}

#[derive(Clone, Copy)]
struct Link {
    step: usize,
    symmetry: u32,
}

#[derive(Clone)]
struct Word {
    star: bool,
    cells: Cells,
    link: Option<Link>,
}

impl Word {
    /// Whether it has no star, so many cells, and a link or none if `link` says which.
    fn fits(&self, cells: std::ops::RangeInclusive<usize>, link: Option<bool>) -> bool {
        !self.star
            && cells.contains(&self.cells.len())
            && link.is_none_or(|link| link == self.link.is_some())
    }

    fn cell(&self) -> Cell {
        *self.cells.first().unwrap()
    }
}

#[derive(Clone)]
struct Step<'a> {
    kind: &'a str,
    words: Vec<Word>,
}

impl Step<'_> {
    fn is_grammatical(&self) -> bool {
        let is_cell = |word: &Word| word.fits(1..=1, Some(false));
        let is_pair = |word: &Word| word.fits(2..=2, Some(false));
        let is_cells = |word: &Word| word.fits(1..=400, Some(false));
        match (self.kind, &self.words[..]) {
            ("move", [word]) => word.fits(1..=1, None),
            ("replies", words) => words.iter().all(|word| word.link.is_some()),
            ("fours", words) => words.iter().all(is_cell),
            ("like", [more]) => more.fits(0..=400, Some(true)),
            ("like", [less, more]) => is_cells(less) && more.fits(0..=400, Some(true)),
            ("follow-up", words) => words.len() <= 1 && words.iter().all(is_cell),
            ("pairs", [link, pairs @ ..]) if link.fits(0..=0, Some(true)) => {
                pairs.iter().all(is_pair)
            }
            ("pairs", pairs) => pairs.iter().all(is_pair),
            ("potential", words) => words.iter().all(is_cells),
            ("choice", words) => words.iter().all(|word| word.fits(1..=1, None)),
            _ => false,
        }
    }
}

// Words used here, and the claim.

struct Line {
    cells: Cells,
    beyond: [Cell; 2],
}

struct Rules {
    rows: i32,
    cols: i32,
    k: i32,
    gravity: bool,
    misere: bool,
    exact: bool,
    maker_breaker: bool,
    o_starts: bool,
    renju: bool,
    board: Cells,
    lines: Vec<Line>,
}

/// 0 is A, and 1 is B.
type Player = usize;

#[derive(Clone, PartialEq)]
struct Obligation {
    stones: [Cells; 2],
    to_move: Player,
    prover: Player,
    to_win: bool,
}

impl Obligation {
    fn opponent(&self) -> Player {
        1 - self.prover
    }

    fn is_empty(&self, cell: &Cell) -> bool {
        !self.stones[0].contains(cell) && !self.stones[1].contains(cell)
    }

    fn after(&self, cells: &Cells) -> Self {
        let mut next = self.clone();
        next.stones[self.to_move].extend(cells);
        next.to_move = 1 - self.to_move;
        next
    }
}

impl Rules {
    fn read(words: &[&str]) -> Option<Self> {
        let ["game", shape, switches @ ..] = words else {
            return None;
        };
        let shape: Option<Vec<_>> = shape.split(',').map(number).collect();
        let [rows, cols, k] = shape?[..] else {
            return None;
        };
        need(rows <= 26 && cols <= 26 && rows * cols <= 400 && k <= 400)?;
        let known = [
            "gravity",
            "misere",
            "exact",
            "maker-breaker",
            "o-starts",
            "renju",
        ];
        let given = known.map(|switch| switches.contains(&switch));
        need(given.iter().filter(|&&is_given| is_given).count() == switches.len())?;
        let [gravity, misere, exact, maker_breaker, o_starts, renju] = given;
        let is_plain = !(gravity || misere || exact || maker_breaker);
        need(!renju || (is_plain && [rows, cols, k] == [15, 15, 5]))?;
        need(!(maker_breaker && (gravity || misere || exact)))?;

        let [rows, cols, k] = [rows, cols, k].map(|size| size as i32);
        let board: Cells = (0..rows)
            .flat_map(|row| (0..cols).map(move |col| (row, col)))
            .collect();
        let mut lines = Vec::new();
        for &(row, col) in &board {
            for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let at = |distance: i32| (row + distance * down, col + distance * right);
                if board.contains(&at(k - 1)) {
                    lines.push(Line {
                        cells: (0..k).map(at).collect(),
                        beyond: [at(-1), at(k)],
                    });
                }
            }
        }
        Some(Self {
            rows,
            cols,
            k,
            gravity,
            misere,
            exact,
            maker_breaker,
            o_starts,
            renju,
            board,
            lines,
        })
    }

    fn cell(&self, name: &str) -> Option<Cell> {
        let col = ('a'..='z').position(|letter| name.starts_with(letter))?;
        let row = self.rows - i32::try_from(number(&name[1..])?).ok()?;
        Some((row, col as i32)).filter(|cell| self.board.contains(cell))
    }

    fn filled(&self, player: Player, stones: &Cells) -> impl Iterator<Item = &Line> {
        let can_fill = !(self.maker_breaker && player == 1);
        self.lines
            .iter()
            .filter(move |line| can_fill && line.cells.iter().all(|cell| stones.contains(cell)))
    }

    fn has_filled(&self, player: Player, stones: &Cells) -> bool {
        self.filled(player, stones).next().is_some()
    }

    fn made(&self, player: Player, stones: &Cells) -> impl Iterator<Item = &Line> {
        let is_too_long = |line: &Line| line.beyond.iter().any(|cell| stones.contains(cell));
        let is_exact = (self.exact && self.k > 1) || self.is_black(player);
        self.filled(player, stones)
            .filter(move |line| !(is_exact && is_too_long(line)))
    }

    fn makes(&self, at: &Obligation, player: Player, cell: Cell) -> bool {
        let is_in_row = |line: &Line| {
            line.cells.contains(&cell)
                && line
                    .cells
                    .iter()
                    .all(|it| *it == cell || at.stones[player].contains(it))
        };
        if !self.lines.iter().any(is_in_row) {
            return false;
        }
        let mut stones = at.stones[player].clone();
        stones.insert(cell);
        self.made(player, &stones)
            .any(|line| line.cells.contains(&cell))
    }

    fn rests(&self, at: &Obligation, (row, col): Cell) -> bool {
        !self.gravity || row == self.rows - 1 || !at.is_empty(&(row + 1, col))
    }

    fn is_playable(&self, at: &Obligation, cell: Cell) -> bool {
        at.is_empty(&cell) && self.rests(at, cell)
    }

    /// If the move ends the game, whether it ends it well.
    fn ending(&self, at: &Obligation, cell: Cell) -> Option<bool> {
        if self.makes(at, at.to_move, cell) {
            let winner = if self.misere {
                1 - at.to_move
            } else {
                at.to_move
            };
            return Some(winner == at.prover);
        }
        if self.is_foul(at, cell) {
            return Some(at.prover == 1);
        }
        let is_last = self
            .board
            .iter()
            .all(|other| *other == cell || !at.is_empty(other));
        is_last.then_some(!at.to_win)
    }

    fn open_lines(&self, at: &Obligation) -> impl Iterator<Item = &Cells> {
        let lines = self.lines.iter().map(|line| &line.cells);
        lines.filter(|line| line.is_disjoint(&at.stones[at.prover]))
    }

    fn t(&self, at: &Obligation) -> Cells {
        let is_threat = |cell: &Cell| at.is_empty(cell) && self.makes(at, at.prover, *cell);
        self.board.iter().copied().filter(is_threat).collect()
    }

    fn g(&self, at: &Obligation, empty_cells: usize) -> Cells {
        let gaps = self
            .open_lines(at)
            .map(|line| line - &at.stones[at.opponent()]);
        gaps.filter(|gap| gap.len() == empty_cells && !self.maker_breaker)
            .flatten()
            .collect()
    }

    fn all(&self) -> Cells {
        if self.maker_breaker {
            Cells::new()
        } else {
            self.board.clone()
        }
    }

    fn uses_zones(&self, at: &Obligation) -> bool {
        at.to_win && !self.gravity && !self.misere
    }

    fn image(&self, symmetry: u32, (mut row, mut col): Cell) -> Cell {
        if symmetry & 1 != 0 {
            col = self.cols - 1 - col;
        }
        if symmetry & 2 != 0 {
            row = self.rows - 1 - row;
        }
        if symmetry & 4 != 0 {
            (col, row)
        } else {
            (row, col)
        }
    }

    fn forth(&self, symmetry: u32, cells: &Cells) -> Cells {
        cells
            .iter()
            .map(|&cell| self.image(symmetry, cell))
            .collect()
    }

    fn back(&self, symmetry: u32, cells: &Cells) -> Cells {
        let is_origin = |&cell: &Cell| cells.contains(&self.image(symmetry, cell));
        self.board.iter().copied().filter(is_origin).collect()
    }

    fn claim(&self, board: &[&str], value: &[&str]) -> Option<Vec<Obligation>> {
        let (["board", rows, mover], &["value", value]) = (board, value) else {
            return None;
        };
        let to_move = ["A", "B"].iter().position(|name| name == mover)?;
        let mut stones = [Cells::new(), Cells::new()];
        need(rows.split('/').count() == self.rows as usize)?;
        for (row, marks) in rows.split('/').enumerate() {
            need(marks.len() == self.cols as usize)?;
            for (col, mark) in marks.chars().enumerate().filter(|&(_, mark)| mark != '.') {
                let player = if self.o_starts { "OX" } else { "XO" }.find(mark)?;
                stones[player].insert((row as i32, col as i32));
            }
        }
        let show = |prover, to_win| Obligation {
            stones: stones.clone(),
            to_move,
            prover,
            to_win,
        };
        need(
            stones
                .iter()
                .flatten()
                .all(|&cell| self.rests(&show(0, true), cell)),
        )?;
        need(self.made(to_move, &stones[to_move]).next().is_none())?;

        let has_five = self.made(0, &stones[0]).next().is_some();
        need(!self.renju || has_five || !self.has_filled(0, &stones[0]))?;

        let other = 1 - to_move;
        if self.made(other, &stones[other]).next().is_some() {
            let winner = if self.misere { to_move } else { other };
            return (value == ["A", "B"][winner]).then(Vec::new);
        }
        if stones[0].len() + stones[1].len() == self.board.len() {
            return (value == if self.maker_breaker { "B" } else { "Draw" }).then(Vec::new);
        }
        match value {
            "A" => Some(vec![show(0, true)]),
            "B" => Some(vec![show(1, !self.maker_breaker)]),
            "Draw" if !self.maker_breaker => Some(vec![show(0, false), show(1, false)]),
            _ => None,
        }
    }

    fn lines_holding(&self, cells: &Cells) -> Lines {
        let lines = self.lines.iter().map(|line| &line.cells);
        lines
            .filter(|line| cells.is_subset(line))
            .cloned()
            .collect()
    }
}

// Obligations, and the steps.

#[derive(Clone)]
struct Zones {
    zone: Cells,
    wider: Cells,
}

#[derive(Clone, Default)]
struct Lemma {
    area: Cells,
    stops: Lines,
}

struct Checker<'a> {
    game: &'a Rules,
    steps: Vec<Step<'a>>,
    /// By the step's number, as is the next.
    lemmas: HashMap<usize, Lemma>,
    settled: HashMap<usize, (Obligation, Option<Zones>)>,
}

impl<'a> Checker<'a> {
    fn read_step(&mut self, line: &[&'a str]) -> Option<()> {
        let [own_number, kind, words @ ..] = line else {
            return None;
        };
        let own_number = number(own_number)?;
        let step = Step {
            kind,
            words: self.read_words(words)?,
        };
        need(own_number == self.steps.len() + 1 && step.is_grammatical())?;
        let lemma = match step.kind {
            "pairs" => Some(self.pairs(&step.words)?),
            "potential" => Some(self.potential(&step.words)?),
            "choice" => Some(self.choice(&step.words)?),
            _ => None,
        };
        if let Some(lemma) = lemma {
            need(!self.game.gravity && !self.game.misere && !self.game.renju)?;
            self.lemmas.insert(own_number, lemma);
        }
        self.steps.push(step);
        Some(())
    }

    fn read_words(&self, words: &[&str]) -> Option<Vec<Word>> {
        words.iter().map(|word| self.read_word(word)).collect()
    }

    fn read_word(&self, word: &str) -> Option<Word> {
        let (word, link) = match word.split_once('@') {
            Some((word, link)) => (word, Some(self.read_link(link)?)),
            None => (word, None),
        };
        let names = word.strip_prefix('*').unwrap_or(word);
        let mut cells = Cells::new();
        if !names.is_empty() {
            for name in names.split('-') {
                need(cells.insert(self.game.cell(name)?))?;
            }
        }
        Some(Word {
            star: word.starts_with('*'),
            cells,
            link,
        })
    }

    fn read_link(&self, link: &str) -> Option<Link> {
        let (step, digit) = link.split_once('/').unwrap_or((link, "0"));
        let symmetry = (0..8).find(|symmetry: &u32| symmetry.to_string() == digit)?;
        need(symmetry < 4 || self.game.rows == self.game.cols)?;
        need(symmetry < 2 || !self.game.gravity)?;
        let step = number(step).filter(|&step| step <= self.steps.len())?;
        Some(Link { step, symmetry })
    }

    /// The linked step's zones, if it has any.
    fn hand(&mut self, link: Link, obligation: &Obligation) -> Option<Option<Zones>> {
        let game = self.game;
        let at = Obligation {
            stones: obligation
                .stones
                .each_ref()
                .map(|stones| game.forth(link.symmetry, stones)),
            ..*obligation
        };
        if let Some(lemma) = self.lemmas.get(&link.step) {
            need(!at.to_win && lemma.area.iter().all(|cell| at.is_empty(cell)))?;
            need(game.open_lines(&at).all(|line| lemma.stops.contains(line)))?;
            return Some(None);
        }
        if !self.settled.contains_key(&link.step) {
            let Step { kind, words } = self.steps[link.step - 1].clone();
            let is_provers_turn = at.to_move == at.prover;
            let zones = match kind {
                "move" if is_provers_turn => self.one_move(&at, &words[0])?,
                "replies" if !is_provers_turn => self.replies(&at, &words)?,
                "fours" if is_provers_turn => Some(self.fours(&at, &words)?),
                "like" if is_provers_turn => Some(self.like(&at, &words)?),
                "follow-up" if !is_provers_turn => self.follow_up(&at, &words).map(|()| None)?,
                _ => return None,
            };
            self.settled.insert(link.step, (at.clone(), zones));
        }
        let (about, zones) = &self.settled[&link.step];
        need(*about == at)?;
        Some(zones.as_ref().map(|zones| Zones {
            zone: game.back(link.symmetry, &zones.zone),
            wider: game.back(link.symmetry, &zones.wider),
        }))
    }

    fn one_move(&mut self, at: &Obligation, word: &Word) -> Option<Option<Zones>> {
        let game = self.game;
        need(game.is_playable(at, word.cell()))?;
        let zone = if let Some(is_well) = game.ending(at, word.cell()) {
            need(is_well && word.link.is_none())?;
            let has_filled = game.has_filled(at.opponent(), &at.stones[at.opponent()]);
            (game.uses_zones(at) && !has_filled).then(|| word.cells.clone())
        } else {
            let linked = self.hand(word.link?, &at.after(&word.cells))?;
            linked.map(|linked| &linked.zone | &word.cells)
        };
        Some(zone.map(|zone| Zones {
            zone: &zone | &game.grounds(at, word.cell()),
            wider: game.all(),
        }))
    }

    fn replies(&mut self, at: &Obligation, words: &[Word]) -> Option<Option<Zones>> {
        let game = self.game;
        let mut linked = Vec::new();
        for word in words {
            for &cell in &word.cells {
                need(game.is_playable(at, cell) && game.ending(at, cell).is_none())?;
            }
            let zones = self.hand(word.link?, &at.after(&word.cells))?;
            need(game.is_free(word, &zones) || (!word.star && word.cells.len() == 1))?;
            linked.push((word, zones));
        }
        let threats = game.t(at);
        let mut needed_fouls = game.g(at, 1);
        for &cell in game
            .board
            .iter()
            .filter(|&&cell| game.is_playable(at, cell))
        {
            let ending = game.ending(at, cell);
            need(ending != Some(false))?;
            let is_listed = words.iter().any(|word| word.cells.contains(&cell));
            let is_outside = linked.iter().any(|(word, zones)| {
                word.star
                    && zones
                        .as_ref()
                        .is_some_and(|zones| !zones.zone.contains(&cell))
            });
            let loses_at_once = || {
                let after = at.after(&Cells::from([cell]));
                !game.misere
                    && threats
                        .iter()
                        .any(|&threat| game.is_playable(&after, threat))
            };
            if !(is_listed || is_outside || loses_at_once()) {
                ending?;
                needed_fouls.extend(game.is_foul(at, cell).then_some(cell));
            }
        }

        if !game.uses_zones(at)
            || game.has_filled(at.opponent(), &at.stones[at.opponent()])
            || !game.g(at, 1).iter().all(|&cell| game.is_foul(at, cell))
            || linked.iter().any(|(_, zones)| zones.is_none())
        {
            return Some(None);
        }
        let mut zone = &threats | &game.g(at, 2);
        zone.extend(needed_fouls.iter().flat_map(|&cell| game.grounds(at, cell)));
        let has_free_word = linked.iter().any(|(word, zones)| game.is_free(word, zones));
        if game.renju && threats.is_empty() && !has_free_word {
            zone = game.all();
        }
        for (word, zones) in linked {
            let zones = zones?;
            zone.extend(zones.zone);
            if word.star {
                zone.extend(zones.wider);
            }
        }
        Some(Some(Zones {
            zone,
            wider: game.all(),
        }))
    }

    fn fours(&self, start: &Obligation, words: &[Word]) -> Option<Zones> {
        let game = self.game;
        need(game.uses_zones(start))?;
        need(!game.has_filled(start.opponent(), &start.stones[start.opponent()]))?;
        let mut zones = Zones {
            zone: Cells::new(),
            wider: Cells::new(),
        };
        if words.is_empty() {
            zones.zone = game.t(start);
            need(!zones.zone.is_empty())?;
        }
        let mut at = start.clone();
        for (index, word) in words.iter().enumerate() {
            need(at.is_empty(&word.cell()) && !game.is_foul(&at, word.cell()))?;
            zones.zone.extend(game.grounds(&at, word.cell()));
            at = at.after(&word.cells);
            let threats = game.t(&at);
            let is_blocked_by_foul = game.is_foul(&at, *threats.first()?);
            for cell in game.g(&at, 1) {
                need(game.is_foul(&at, cell))?;
                zones.zone.extend(game.grounds(&at, cell));
            }
            zones
                .zone
                .extend(word.cells.iter().chain(&threats).chain(&game.g(&at, 2)));
            zones.wider.extend(game.g(&at, 3));
            if index + 1 < words.len() {
                need(!is_blocked_by_foul)?;
                at = at.after(&Cells::from([*threats.first()?]));
            } else if threats.len() < 2 {
                need(is_blocked_by_foul)?;
                zones.zone.extend(game.grounds(&at, *threats.first()?));
            }
        }
        Some(zones)
    }

    fn like(&mut self, at: &Obligation, words: &[Word]) -> Option<Zones> {
        let game = self.game;
        let (more, less) = words.split_last()?;
        let less = less.first().map_or(Cells::new(), |word| word.cells.clone());
        let theirs = &at.stones[at.opponent()];
        need(less.is_subset(theirs) && more.cells.iter().all(|cell| at.is_empty(cell)))?;
        let mut model = at.clone();
        model.stones[at.opponent()] = &(theirs - &less) | &more.cells;
        let mut zone = self.hand(more.link?, &model)??.zone;
        need(less.is_disjoint(&zone))?;
        need(!game.renju || more.cells.is_disjoint(&zone))?;
        need(
            game.open_lines(at)
                .all(|line| line.intersection(&less).count() < 2),
        )?;
        zone.extend(
            game.open_lines(at)
                .filter(|line| !line.is_disjoint(&less))
                .flatten()
                .filter(|cell| !(game.renju && theirs.contains(cell))),
        );
        Some(Zones {
            zone,
            wider: game.all(),
        })
    }

    fn follow_up(&self, at: &Obligation, words: &[Word]) -> Option<()> {
        let game = self.game;
        need(game.gravity && !game.misere && !game.exact)?;
        let threats = game.t(at);
        let named = words.first().map(Word::cell);
        need(named.is_none_or(|cell| threats.contains(&cell) && !game.is_playable(at, cell)))?;
        let top = |col: i32| named.filter(|cell| cell.1 == col).map_or(0, |cell| cell.0);
        let is_upper = |(row, col): Cell| row >= top(col) && (row - top(col)) % 2 == 0;
        let mut shares = at.stones.clone();
        for col in 0..game.cols {
            let cells = (top(col)..game.rows).rev().map(|row| (row, col));
            for cell in cells.filter(|cell| at.is_empty(cell)) {
                let is_claimed = is_upper(cell) && !game.is_playable(at, cell);
                shares[if is_claimed { at.prover } else { at.opponent() }].insert(cell);
                if is_claimed && threats.contains(&cell) {
                    break;
                }
            }
        }
        let playable_uppers = game
            .board
            .iter()
            .filter(|&&cell| is_upper(cell) && game.is_playable(at, cell));
        need(playable_uppers.count() % 2 == 0)?;
        need(!game.has_filled(at.opponent(), &shares[at.opponent()]))?;
        need(!at.to_win || game.has_filled(at.prover, &shares[at.prover]))
    }

    /// The lemma that a word links to, mapped back. With no link it has no area, and stops nothing.
    fn linked_lemma(&self, word: &Word) -> Option<Lemma> {
        let Some(link) = word.link else {
            return Some(Lemma::default());
        };
        let lemma = self.lemmas.get(&link.step)?;
        let back = |cells| self.game.back(link.symmetry, cells);
        Some(Lemma {
            area: back(&lemma.area),
            stops: lemma.stops.iter().map(back).collect(),
        })
    }

    fn pairs(&self, words: &[Word]) -> Option<Lemma> {
        let mut lemma = Lemma::default();
        for word in words {
            if word.link.is_some() {
                lemma = self.linked_lemma(word)?;
                continue;
            }
            need(word.cells.is_disjoint(&lemma.area))?;
            lemma.area.extend(&word.cells);
            lemma.stops.extend(self.game.lines_holding(&word.cells));
        }
        Some(lemma)
    }

    fn potential(&self, words: &[Word]) -> Option<Lemma> {
        let weight = |word: &Word| 0.5_f64.powi(word.cells.len().min(32) as i32);
        need(words.iter().map(weight).sum::<f64>() < 0.5)?;
        Some(Lemma {
            area: words.iter().flat_map(|word| word.cells.clone()).collect(),
            stops: words
                .iter()
                .flat_map(|word| self.game.lines_holding(&word.cells))
                .collect(),
        })
    }

    fn choice(&self, words: &[Word]) -> Option<Lemma> {
        let mut options = Vec::new();
        for word in words {
            let mut option = self.linked_lemma(word)?;
            need(option.area.insert(word.cell()))?;
            option.stops.extend(self.game.lines_holding(&word.cells));
            options.push(option);
        }
        let first = options.first()?;
        need(
            !first
                .area
                .iter()
                .any(|cell| options.iter().all(|option| option.area.contains(cell))),
        )?;
        let all_stop = |line: &&Cells| options.iter().all(|option| option.stops.contains(*line));
        Some(Lemma {
            area: options
                .iter()
                .flat_map(|option| option.area.clone())
                .collect(),
            stops: first.stops.iter().filter(all_stop).cloned().collect(),
        })
    }
}
