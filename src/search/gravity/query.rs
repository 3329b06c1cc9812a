//! Narrows the bounds on one position's score, by a series of yes-or-no searches.

use super::Solver;
use super::node::Node;
use super::prover::Prover;
use super::score::{Bounds, Score, win};
use super::shape::Shape;
use super::word::Word;
use crate::kernel::{Cpu, CpuPath, Kernel};
use crate::limits::{Budget, Stopped};
use crate::position::Position;
use crate::rules::{Cell, Player};

/// What a query proved.
pub(super) struct Answer {
    pub(super) bounds: Bounds,
    /// A move that scores at least `bounds.least`.
    pub(super) best: Cell,
}

struct Search<'p, 'a, S: Shape, const LANES: usize>(
    &'p mut Prover<'a, S, LANES>,
    &'p Node<S::Word>,
    Score,
);

impl<S: Shape, const LANES: usize> Kernel for Search<'_, '_, S, LANES> {
    type Output = Result<Score, Stopped>;

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        self.0.search(cpu, self.1, self.2)
    }
}

impl<S: Shape, const LANES: usize> Solver<S, LANES> {
    /// Searches until the score, clamped to `range`, is exact, or the budget ends.
    pub(super) fn narrow(&self, position: &Position, range: Bounds, budget: &Budget<'_>) -> Answer {
        let layout = self.shape.layout();
        let mover = Player::at_ply(position.ply());
        let [mover, waiter] =
            [mover, mover.opponent()].map(|player| layout.stones(position, player));
        let root = Node::new(&layout, mover, waiter, self.rules);
        let winning = root.winning_moves(&layout);
        let (mut bounds, mut best) = if winning.any() {
            (Bounds::exactly(win(root.empty)), winning)
        } else if root.moves.any() {
            (root.horizon(self.rules), root.moves)
        } else {
            (
                Bounds::exactly(-win(root.empty - 1)),
                layout.playable(mover | waiter),
            )
        };
        let mut prover = Prover::<S, LANES>::new(self.shape, self.rules, &self.memory, budget);
        while let open = bounds.within(range)
            && open.exact().is_none()
        {
            let target = 1.clamp(open.least + 1, open.most);
            let Ok(bound) = CpuPath::best().dispatch(Search(&mut prover, &root, target)) else {
                break;
            };
            bounds.learn(target, bound);
            if bound >= target {
                best = prover.cut;
            }
        }
        prover.report();
        Answer {
            bounds,
            best: layout.cell(best),
        }
    }
}
