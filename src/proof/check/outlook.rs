//! How near each side is to a line.

use super::{CellSet, Obligation, Rulebook};

/// The prover's threats, and the gaps in the opponent's lines. `docs/proofs.md` calls them T, G1, G2
/// and G3. With X to prove and k = 4:
///
/// ```text
/// X X t X      t is a threat
/// O O 1 O      1 is a gap of a line that lacks one
/// O 2 2 O      2 and 2 are the gaps of one that lacks two
/// O . X O      no gaps: X has closed this line
/// ```
pub(super) struct Outlook<const W: usize> {
    /// The empty cells where the prover would make a line.
    pub(super) threats: CellSet<W>,
    /// Whether the opponent has filled a line. Here and below, runs longer than k count even under
    /// exact k.
    pub(super) opponent_has_filled: bool,
    pub(super) gaps_of_one: CellSet<W>,
    pub(super) gaps_of_two: CellSet<W>,
    pub(super) gaps_of_three: CellSet<W>,
}

/// How many stones each side has in each line. One step's position mostly differs from the last by a
/// stone or two, so the counts are kept and corrected.
pub(super) struct LineCounts<'a, const W: usize> {
    rules: &'a Rulebook<W>,
    prover: SideCounts<W>,
    opponent: SideCounts<W>,
}

impl<'a, const W: usize> LineCounts<'a, W> {
    pub(super) fn new(rules: &'a Rulebook<W>) -> Self {
        Self {
            rules,
            prover: SideCounts::new(rules),
            opponent: SideCounts::new(rules),
        }
    }

    pub(super) fn outlook(&mut self, here: &Obligation<W>) -> Outlook<W> {
        let rules = self.rules;
        self.prover.recount(rules, here.prover_stones);
        self.opponent.recount(rules, here.opponent_stones);
        let mut outlook = Outlook {
            threats: CellSet::EMPTY,
            opponent_has_filled: false,
            gaps_of_one: CellSet::EMPTY,
            gaps_of_two: CellSet::EMPTY,
            gaps_of_three: CellSet::EMPTY,
        };
        let k = rules.game.k();
        let prover_has_lines = rules.has_lines(here.prover);
        let opponent_has_lines = rules.has_lines(here.opponent());
        let counts = self.prover.by_line.iter().zip(&self.opponent.by_line);
        for (line, (&provers, &opponents)) in rules.lines.iter().zip(counts) {
            let prover_lacks = k - usize::from(provers);
            let opponent_lacks = k - usize::from(opponents);
            if prover_lacks == 1
                && opponents == 0
                && prover_has_lines
                && !rules.is_spoilt(line, here.prover, here.prover_stones)
            {
                outlook.threats |= line.cells - here.prover_stones;
            }
            if opponent_lacks <= 3 && provers == 0 && opponent_has_lines {
                let gaps = line.cells - here.opponent_stones;
                match opponent_lacks {
                    0 => outlook.opponent_has_filled = true,
                    1 => outlook.gaps_of_one |= gaps,
                    2 => outlook.gaps_of_two |= gaps,
                    _ => outlook.gaps_of_three |= gaps,
                }
            }
        }
        outlook
    }
}

struct SideCounts<const W: usize> {
    /// The stones that were last counted.
    stones: CellSet<W>,
    /// A line is no longer than a side of the board, so a byte is enough.
    by_line: Vec<u8>,
}

impl<const W: usize> SideCounts<W> {
    fn new(rules: &Rulebook<W>) -> Self {
        Self {
            stones: CellSet::EMPTY,
            by_line: vec![0; rules.lines.len()],
        }
    }

    fn recount(&mut self, rules: &Rulebook<W>, stones: CellSet<W>) {
        for cell in (self.stones - stones).iter() {
            for &index in &rules.through[cell] {
                self.by_line[index] -= 1;
            }
        }
        for cell in (stones - self.stones).iter() {
            for &index in &rules.through[cell] {
                self.by_line[index] += 1;
            }
        }
        self.stones = stones;
    }
}
