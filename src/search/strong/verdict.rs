//! The question that the search asks, its answer, and the answer as the table keeps it.

use super::zones::Zones;
use crate::game::Bits;
use crate::search::frame::Frame;
use crate::search::table::Entry;

/// Which wins to look for. The defender may always play anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Scope {
    /// Every win.
    Any,
    /// Every win in at most so many moves of the attacker's.
    Within(u8),
    /// Some wins in which each move makes a threat, or would lead to a win by threats if ignored.
    /// The number bounds the effort.
    Pressure(u8),
    /// Wins in which each move makes a threat: a line that lacks one stone. The number bounds those
    /// moves that are not forced.
    Threats(u8),
}

impl Scope {
    /// A slot in [`Notes::failed`], and the bound.
    fn bound(self) -> Option<(usize, u8)> {
        match self {
            Self::Any => None,
            Self::Within(moves) => Some((0, moves)),
            Self::Pressure(effort) => Some((1, effort)),
            Self::Threats(moves) => Some((2, moves)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict<const N: usize> {
    /// The attacker wins with at most `moves` more stones.
    Win { moves: u8, zones: Zones<N> },
    /// The attacker cannot force a win, even if given every empty cell outside the zone.
    Hold(Bits<N>),
    /// No win lies in the scope.
    NotFound,
}

/// A verdict, with a move that does no worse for the player to move, where one was searched.
pub(super) type Choice<const N: usize> = (Verdict<N>, Option<usize>);

/// What is known of a position with the attacker to move. The sets are a win's zones, or a hold's
/// zone as the nearest.
pub(super) type Known<const N: usize> = Entry<N, 3, Notes>;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, packed)]
pub(super) struct Notes {
    cell: u16,
    /// 0 if no win is known.
    moves: u8,
    /// 1 if the defender holds.
    holds: u8,
    /// For each bounded scope, the largest bound within which no win was found.
    failed: [u8; 3],
}

impl<const N: usize> Known<N> {
    #[inline]
    pub(super) fn nothing() -> Self {
        Self {
            sets: Zones::default().0,
            notes: Notes::default(),
        }
    }

    #[inline]
    pub(super) fn answer(&self, scope: Scope, frame: Frame<'_>) -> Option<Choice<N>> {
        if self.notes.holds == 1 {
            return Some((Verdict::Hold(frame.load(Zones(self.sets).nearest())), None));
        }
        if self.notes.moves != 0
            && !matches!(scope, Scope::Within(moves) if moves < self.notes.moves)
        {
            let zones = Zones(self.sets).map(|zone| frame.load(zone));
            return Some((
                Verdict::Win {
                    moves: self.notes.moves,
                    zones,
                },
                Some(frame.load_cell(self.notes.cell.into())),
            ));
        }
        let (slot, bound) = scope.bound()?;
        (bound <= self.notes.failed[slot]).then_some((Verdict::NotFound, None))
    }

    #[inline]
    pub(super) fn learn(&mut self, &(verdict, cell): &Choice<N>, scope: Scope, frame: Frame<'_>) {
        match (verdict, cell, scope.bound()) {
            (Verdict::Win { moves, zones }, Some(cell), _)
                if self.notes.moves == 0 || moves < self.notes.moves =>
            {
                self.sets = zones.map(|zone| frame.store(zone)).0;
                (self.notes.moves, self.notes.cell) = (moves, frame.store_cell(cell) as u16);
            }
            (Verdict::Hold(zone), ..) => {
                (self.notes.holds, self.sets) = (1, Zones::everywhere(frame.store(zone)).0)
            }
            (Verdict::NotFound, _, Some((slot, bound))) => {
                self.notes.failed[slot] = self.notes.failed[slot].max(bound)
            }
            _ => {}
        }
    }
}
