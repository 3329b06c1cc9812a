//! The numbers that order the weak game's moves. They can change the speed, and never an answer.

use crate::search::pruning::Pruning;

/// Fitted to openings of 7,7,5 to 8,8,5. [`Fitted`] says what each row is.
#[rustfmt::skip]
pub(in crate::search) const WEIGHTS: [f32; 26] = [
    384., 182., 125., 92., -48., -15., 29., 65., 21., 46., 31., 18., 31.,
    43., 27., 14., 3.,
    63., 37., 33., 27.,
    77., 1500., 77., 939., 60.,
];

pub(super) struct Fitted {
    /// What each feature of [`LinesByGap::danger`](super::gaps::LinesByGap::danger) is worth.
    pub(super) danger: [i32; 13],
    /// For each side's moves, the weight of a line that lacks 1, 2, … stones.
    pub(super) maker: [u8; 5],
    pub(super) breaker: [u8; 5],
    /// Breaker shortlists a move that has this percentage of the heaviest one's weight.
    pub(super) close_enough: i32,
    /// No further pair is looked at after one that leaves less danger than this.
    pub(super) safe_enough: i32,
    /// A pair is tried only if it adds less danger than this,
    pub(super) most_added: i32,
    /// and leaves less than a base and so much more for each empty cell.
    pub(super) most_left: (i32, i32),
}

impl Fitted {
    /// Outside tests, this is a constant.
    #[inline(always)]
    pub(super) fn new(pruning: Pruning) -> Self {
        let weights = pruning.weights(&WEIGHTS);
        let at = |index: usize| weights[index] as i32;
        let line = |index: usize| at(index).clamp(1, 63) as u8;
        Self {
            danger: std::array::from_fn(at),
            maker: [0, line(13), line(14), line(15), line(16)],
            breaker: [0, line(17), line(18), line(19), line(20)],
            close_enough: at(21).min(100),
            safe_enough: at(22),
            most_added: at(23),
            most_left: (at(24), at(25)),
        }
    }
}
