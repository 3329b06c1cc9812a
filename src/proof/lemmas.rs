//! The steps that say how to stop lines. They are about no position: each is a *zone* and some lines,
//! and says that if the zone is empty, a player can put a stone in each of those lines, even with the
//! opponent to move.

use super::read::{Item, Kind, Link};
use super::rules::{Rules, Set};
use super::{Flawed, require};

/// For each of the game's lines in order, a bit.
type Lines = Vec<u64>;

pub(super) struct Lemmas<'a, const W: usize> {
    rules: &'a Rules<W>,
    /// For each cell, the lines through it.
    through: Vec<Lines>,
    /// For each turn, the number of each line's image.
    images: Vec<Vec<usize>>,
    /// By step.
    zones: Vec<Set<W>>,
    stopped: Vec<u64>,
}

impl<'a, const W: usize> Lemmas<'a, W> {
    pub(super) fn new(rules: &'a Rules<W>) -> Self {
        let lines = &rules.lines;
        let image = |turn, line| {
            let turned = rules.turn(turn, line);
            lines
                .iter()
                .position(|&other| other == turned)
                .expect("a symmetry maps lines to lines")
        };
        Self {
            rules,
            through: rules
                .all
                .cells()
                .map(|cell| lines_where(rules, |line| lines[line].has(cell)))
                .collect(),
            images: (0..8)
                .filter(|&turn| rules.allows(turn))
                .map(|turn| lines.iter().map(|&line| image(turn, line)).collect())
                .collect(),
            zones: Vec::new(),
            stopped: Vec::new(),
        }
    }

    fn get(&self, Link { step, turn }: Link) -> (Set<W>, Lines) {
        let words = self.through[0].len();
        let stopped = &self.stopped[step as usize * words..][..words];
        let lines = match turn {
            0 => stopped.to_vec(),
            _ => lines_where(self.rules, |line| {
                has(stopped, self.images[usize::from(turn)][line])
            }),
        };
        (self.rules.turn_back(turn, self.zones[step as usize]), lines)
    }

    /// Adds the lines that hold all of `cells`.
    fn stop(&self, lines: &mut Lines, cells: Set<W>) {
        for (word, bits) in lines.iter_mut().enumerate() {
            *bits |= cells
                .cells()
                .fold(!0, |all, cell| all & self.through[cell][word]);
        }
    }

    /// Checks step number `step`, from 0, whose links all lead to lemmas.
    pub(super) fn add(&mut self, step: usize, kind: Kind, items: &[Item<W>]) -> Flawed<()> {
        let game = self.rules.game;
        require(
            !game.gravity() && !game.misere(),
            "this step is unsound under gravity or misère",
        )?;
        require(
            items.iter().all(|item| !item.is_wide),
            "only a reply can have a star",
        )?;
        let nothing = || (Set::NONE, vec![0; self.through[0].len()]);
        let (mut zone, mut lines) = nothing();
        match kind {
            Kind::Pairs => {
                for (at, item) in items.iter().enumerate() {
                    if let Some(link) = item.link {
                        require(
                            at == 0 && item.cells.is_none(),
                            "a link to build on must come first, alone",
                        )?;
                        (zone, lines) = self.get(link);
                    } else {
                        require(item.cells.count() == 2, "a pair has two cells")?;
                        require(
                            (zone & item.cells).is_none(),
                            "a pair overlaps another, or the zone that it builds on",
                        )?;
                        zone = zone | item.cells;
                        self.stop(&mut lines, item.cells);
                    }
                }
            }
            Kind::Potential => {
                require(
                    items.iter().all(|item| item.link.is_none()),
                    "a potential has no links",
                )?;
                // In units of 2⁻³². Calling a larger set heavier than it is does no harm.
                let total: u64 = items
                    .iter()
                    .map(|item| 1 << (32 - item.cells.count().min(32)))
                    .sum();
                require(total < 1 << 31, "the potential is not below one half")?;
                for item in items {
                    zone = zone | item.cells;
                    self.stop(&mut lines, item.cells);
                }
            }
            _ => {
                let mut common = self.rules.all;
                lines.fill(!0);
                for item in items {
                    let (then, mut stopped) = item.link.map_or_else(nothing, |link| self.get(link));
                    require(
                        item.cells.count() == 1 && (then & item.cells).is_none(),
                        "each option takes one cell, outside the zone that follows",
                    )?;
                    self.stop(&mut stopped, item.cells);
                    lines
                        .iter_mut()
                        .zip(stopped)
                        .for_each(|(bits, also)| *bits &= also);
                    (zone, common) = (zone | then | item.cells, common & (then | item.cells));
                }
                if let Some(cell) = common.cells().next() {
                    return Err(format!(
                        "a move to {} spoils every option",
                        self.rules.name(cell)
                    ));
                }
            }
        }
        self.zones.resize(step, Set::NONE);
        self.stopped.resize(step * lines.len(), 0);
        self.zones.push(zone);
        self.stopped.extend(lines);
        Ok(())
    }

    /// Checks that a lemma lets the holder of `own` stop every line of the opponent's.
    pub(super) fn apply(&self, link: Link, own: Set<W>, other: Set<W>) -> Flawed<()> {
        let (zone, stopped) = self.get(link);
        require(
            (zone & (own | other)).is_none(),
            "a cell of the linked step's zone is taken",
        )?;
        let mut lines = self.rules.lines.iter().enumerate();
        require(
            lines.all(|(number, &line)| has(&stopped, number) || !(line & own).is_none()),
            "the linked step leaves a line open",
        )
    }
}

fn has(lines: &[u64], line: usize) -> bool {
    lines[line / 64] >> (line % 64) & 1 == 1
}

fn lines_where<const W: usize>(rules: &Rules<W>, test: impl Fn(usize) -> bool) -> Lines {
    let mut lines = vec![0; rules.lines.len().div_ceil(64)];
    (0..rules.lines.len())
        .for_each(|line| lines[line / 64] |= u64::from(test(line)) << (line % 64));
    lines
}
