//! Results as numbers.

/// A result for the player to move: 0 is a draw, a positive score a win and a negative one a loss.
///
/// A win scores 1 with the winner's last possible stone, and 1 more for each stone spared. So a
/// game has the same score, but for its sign, at every position on the way.
pub(super) type Score = i32;

/// The score of winning with a move made when `empty` cells are left.
#[inline(always)]
pub(super) fn win(empty: i32) -> Score {
    (empty + 1).max(0) / 2
}

/// The moves until the game ends with `score`, when `empty` cells are left.
pub(super) fn plies(score: Score, empty: i32) -> i32 {
    match score {
        0 => empty,
        1.. => 2 * (win(empty) - score) + 1,
        _ => 2 * (win(empty - 1) + score) + 2,
    }
}

/// What is proved about a score. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) least: Score,
    pub(super) most: Score,
}

impl Bounds {
    pub(super) fn exactly(score: Score) -> Self {
        Self {
            least: score,
            most: score,
        }
    }

    /// A bound that answers whether the score reaches `target`, if these do.
    #[inline(always)]
    pub(super) fn decide(self, target: Score) -> Option<Score> {
        if self.least >= target {
            Some(self.least)
        } else {
            (self.most < target).then_some(self.most)
        }
    }

    /// Adds the answer of a search for `target`.
    #[inline(always)]
    pub(super) fn learn(&mut self, target: Score, bound: Score) {
        if bound >= target {
            self.least = self.least.max(bound);
        } else {
            self.most = self.most.min(bound);
        }
    }

    /// The bounds on the score after it is clamped to `range`.
    pub(super) fn within(self, range: Self) -> Self {
        Self {
            least: self.least.clamp(range.least, range.most),
            most: self.most.clamp(range.least, range.most),
        }
    }

    pub(super) fn exact(self) -> Option<Score> {
        (self.least == self.most).then_some(self.least)
    }
}
