//! The question that the search asks, its answer, and the answer as the table keeps it.

use super::zones::Zones;
use crate::bits::Bits;
use crate::search::frame::Frame;
use crate::search::table::Value;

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
    /// A slot in [`Entry::failed`], and the bound.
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

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry<const N: usize> {
    /// A win's zones, or a hold's zone as the nearest.
    zones: Zones<N>,
    cell: u16,
    /// 0 if no win is known.
    moves: u8,
    holds: bool,
    /// For each bounded scope, the largest bound within which no win was found.
    failed: [u8; 3],
}

impl<const N: usize> From<Value<N, 3>> for Entry<N> {
    #[inline(always)]
    fn from(Value { sets, notes }: Value<N, 3>) -> Self {
        let [low, high, moves, holds, failed @ ..] = notes;
        Self {
            zones: Zones(sets),
            cell: u16::from_le_bytes([low, high]),
            moves,
            holds: holds == 1,
            failed,
        }
    }
}

impl<const N: usize> From<Entry<N>> for Value<N, 3> {
    #[inline(always)]
    fn from(entry: Entry<N>) -> Self {
        let ([low, high], [a, b, c]) = (entry.cell.to_le_bytes(), entry.failed);
        Self {
            sets: entry.zones.0,
            notes: [low, high, entry.moves, entry.holds.into(), a, b, c],
        }
    }
}

impl<const N: usize> Entry<N> {
    #[inline]
    pub(super) fn answer(&self, scope: Scope, frame: Frame<'_>) -> Option<Choice<N>> {
        if self.holds {
            return Some((Verdict::Hold(frame.load(self.zones.nearest())), None));
        }
        if self.moves != 0 && !matches!(scope, Scope::Within(moves) if moves < self.moves) {
            let zones = self.zones.map(|zone| frame.load(zone));
            return Some((
                Verdict::Win {
                    moves: self.moves,
                    zones,
                },
                Some(frame.load_cell(self.cell.into())),
            ));
        }
        let (slot, bound) = scope.bound()?;
        (bound <= self.failed[slot]).then_some((Verdict::NotFound, None))
    }

    #[inline]
    pub(super) fn learn(&mut self, &(verdict, cell): &Choice<N>, scope: Scope, frame: Frame<'_>) {
        match (verdict, cell, scope.bound()) {
            (Verdict::Win { moves, zones }, Some(cell), _)
                if self.moves == 0 || moves < self.moves =>
            {
                self.zones = zones.map(|zone| frame.store(zone));
                (self.moves, self.cell) = (moves, frame.store_cell(cell) as u16);
            }
            (Verdict::Hold(zone), ..) => {
                (self.holds, self.zones) = (true, Zones::everywhere(frame.store(zone)))
            }
            (Verdict::NotFound, _, Some((slot, bound))) => {
                self.failed[slot] = self.failed[slot].max(bound)
            }
            _ => {}
        }
    }
}
