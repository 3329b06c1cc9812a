//! The labels that the kernels write. Each type of label is one byte, so a kernel only copies bytes.

use crate::detect::BoardStatus;
use crate::game::{Game, Outcome, Player, Status};

/// How much a type of label tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::detect) enum Detail {
    /// The result, or that the game is pending.
    Outcome,
    /// Also whether a pending game is winnable or a dead draw.
    Status,
    /// That, of a board which may be illegal. One that is not seen to be legal is left unknown.
    Unchecked,
}

/// What a kernel writes for each position.
///
/// # Safety
/// Every value must be exactly one initialised byte.
pub(in crate::detect) unsafe trait ByteLabel: Copy {
    const DETAIL: Detail;
    /// Written only under [`Detail::Unchecked`].
    const UNKNOWN: Self;

    fn of(status: Status) -> Self;
}

// SAFETY: `Status` is a `repr(u8)` enum without fields.
unsafe impl ByteLabel for Status {
    const DETAIL: Detail = Detail::Status;
    const UNKNOWN: Self = Self::Winnable;

    fn of(status: Status) -> Self {
        status
    }
}

const _: () = assert!(size_of::<Option<Outcome>>() == 1);

// SAFETY: it is one byte, as asserted above, and that byte tells its four values apart.
unsafe impl ByteLabel for Option<Outcome> {
    const DETAIL: Detail = Detail::Outcome;
    const UNKNOWN: Self = None;

    fn of(status: Status) -> Self {
        status.outcome()
    }
}

// SAFETY: `BoardStatus` is a `repr(u8)` enum without fields.
unsafe impl ByteLabel for BoardStatus {
    const DETAIL: Detail = Detail::Unchecked;
    const UNKNOWN: Self = Self::Unknown;

    fn of(status: Status) -> Self {
        status.into()
    }
}

/// The byte for each thing that a kernel can find.
#[derive(Clone, Copy)]
pub(super) struct LabelBytes {
    pub(super) detail: Detail,
    pub(super) line_of_a: u8,
    pub(super) line_of_b: u8,
    pub(super) draw: u8,
    pub(super) winnable: u8,
    pub(super) dead_draw: u8,
    pub(super) unknown: u8,
}

impl LabelBytes {
    pub(super) fn new<L: ByteLabel>(game: Game) -> Self {
        // SAFETY: a label is one initialised byte.
        let byte = |label: L| unsafe { std::mem::transmute_copy::<L, u8>(&label) };
        Self {
            detail: L::DETAIL,
            line_of_a: byte(L::of(game.line_outcome(Player::A).into())),
            line_of_b: byte(L::of(game.line_outcome(Player::B).into())),
            draw: byte(L::of(Status::Draw)),
            winnable: byte(L::of(Status::Winnable)),
            dead_draw: byte(L::of(Status::DeadDraw)),
            unknown: byte(L::UNKNOWN),
        }
    }
}

/// The bytes of `labels`.
///
/// # Safety
/// Nothing may be written there but the [`LabelBytes`] of `L`.
pub(super) unsafe fn as_bytes<L: ByteLabel>(labels: &mut [L]) -> &mut [u8] {
    // SAFETY: a label is one initialised byte, and the caller keeps each a valid label.
    unsafe { std::slice::from_raw_parts_mut(labels.as_mut_ptr().cast(), labels.len()) }
}
