//! `fours`: a victory by continuous fours (VCF). Each move of the prover's threatens a line, so the
//! opponent must block, and the last move threatens two, or one whose block is a foul. The blocks are not written, since they are
//! forced. With k = 3, `fours a3 a1` is:
//!
//! ```text
//!     before     a3         c1, a1
//! 3   . O .      X O .      X O t
//! 2   . X .      . X .      t X .      t is a threat
//! 1   . . .      . . t      X . O
//!     a b c
//! ```

use super::zones::RelevanceZones;
use super::{CellSet, Checked, Obligation, StepChecker, require};

impl<const W: usize> StepChecker<'_, W> {
    /// The blocks are forced as long as each of the opponent's open lines lacks at least two stones at
    /// each of their turns. That must stay so when they are given extra stones, no two in one such line.
    ///
    /// The zone keeps those stones off the cells that the win uses, and out of the lines that lack just
    /// two. Any other line gains at most one, and so still lacks two or more. The wider zone keeps them
    /// out of the lines that lack three as well, which leaves room for one more stone anywhere outside
    /// the zone.
    pub(super) fn vcf(
        &mut self,
        start: &Obligation<W>,
        cells: &[u16],
    ) -> Checked<RelevanceZones<W>> {
        require(
            self.uses_zones(start),
            "fours are only for a win, without gravity or misère",
        )?;
        let before = self.counts.outlook(start);
        require(
            !before.opponent_has_filled,
            "the opponent has filled a line",
        )?;
        if cells.is_empty() {
            require(
                !before.threats.is_empty(),
                "there is no line to make at once",
            )?;
            return Ok(RelevanceZones {
                zone: before.threats,
                wider: CellSet::EMPTY,
            });
        }

        let mut here = *start;
        let mut zone = CellSet::EMPTY;
        let mut wider = CellSet::EMPTY;
        let mut has_two_threats = false;
        let mut is_blocked_by_foul = false;
        for cell in cells.iter().map(|&cell| usize::from(cell)) {
            require(
                !is_blocked_by_foul,
                "a block is a foul, so the fours must end there",
            )?;
            require(
                !here.taken().contains(cell),
                "a four is played on a taken cell",
            )?;
            zone |= self.legal_move(&here, cell)?;
            here = here.after(CellSet::single(cell));
            let outlook = self.counts.outlook(&here);
            let block = outlook.threats.first().ok_or("a move threatens no line")?;
            let overlines = self.opponents_fouls(&here, outlook.gaps_of_one);
            require(
                outlook.gaps_of_one == overlines,
                "the opponent can fill a line in place of the block",
            )?;
            zone |= outlook.threats.with(cell) | outlook.gaps_of_two;
            wider |= outlook.gaps_of_three;
            has_two_threats = outlook.threats.len() >= 2;
            let foul_block = self.opponents_fouls(&here, CellSet::single(block));
            is_blocked_by_foul = !foul_block.is_empty();
            zone |= self.grounds_of_fouls(&here, overlines);
            if !has_two_threats {
                zone |= self.grounds_of_fouls(&here, foul_block);
            }
            here = here.after(CellSet::single(block));
        }
        require(
            has_two_threats || is_blocked_by_foul,
            "the last threat can be blocked",
        )?;
        Ok(RelevanceZones { zone, wider })
    }
}
