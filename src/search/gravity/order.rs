//! Which move to try first. Nothing here can change an answer.

use super::layout::Layout;
use super::word::Word;

#[inline(always)]
pub(super) fn merit<W: Word>(layout: &Layout<W>, col: usize, threats: W) -> i32 {
    32 * threats.count() - (2 * col as i32 + 1 - layout.cols as i32).abs()
}
