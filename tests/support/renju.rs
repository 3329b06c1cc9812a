//! Renju's fouls, word for word as the RIF defines them, on a set of cells for each colour.

use std::collections::BTreeSet;

use inarow::{Foul, Game, Player, Position};

/// The row and the column.
pub type Point = (i32, i32);
pub type Points = BTreeSet<Point>;

pub const STEPS: [Point; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

#[derive(Clone)]
pub struct Stones {
    pub black: Points,
    pub white: Points,
}

pub fn along(point: Point, step: Point, distance: i32) -> Point {
    (point.0 + distance * step.0, point.1 + distance * step.1)
}

pub fn is_on_board((row, col): Point) -> bool {
    (0..15).contains(&row) && (0..15).contains(&col)
}

impl Stones {
    pub fn of(position: &Position) -> Self {
        let points = |player| {
            let cells = (0..).zip(position.cells());
            let own = cells.filter(|&(_, stone)| stone == Some(player));
            own.map(|(index, _)| (index / 15, index % 15)).collect()
        };
        Self {
            black: points(Player::A),
            white: points(Player::B),
        }
    }

    pub fn set_up(&self, to_move: Player) -> Option<Position> {
        let mut cells = [None; 225];
        for (points, player) in [(&self.black, Player::A), (&self.white, Player::B)] {
            for &(row, col) in points {
                cells[(15 * row + col) as usize] = Some(player);
            }
        }
        Position::set_up(Game::RENJU, &cells, to_move).ok()
    }

    pub fn is_free(&self, point: Point) -> bool {
        is_on_board(point) && !self.black.contains(&point) && !self.white.contains(&point)
    }

    pub fn with(&self, point: Point) -> Self {
        let mut next = self.clone();
        next.black.insert(point);
        next
    }

    /// The unbroken row through the black stone on `point`, with a further stone on `added`.
    fn run(&self, point: Point, step: Point, added: &[Point]) -> Points {
        let is_black = |it: &Point| self.black.contains(it) || added.contains(it);
        let ray = |sign| (0..).map(move |n| along(point, step, sign * n));
        let back = ray(-1).take_while(is_black);
        ray(1).take_while(is_black).chain(back).collect()
    }

    fn free_near(&self, point: Point, step: Point) -> impl Iterator<Item = Point> {
        let near = (-4..=4).map(move |n| along(point, step, n));
        near.filter(|&it| self.is_free(it))
    }

    /// For each way to make five with the stone on `point`, the four stones. So a straight four comes twice.
    pub fn fours(&self, point: Point, step: Point, added: Option<Point>) -> Vec<Points> {
        let four = |last: Point| {
            let mut five = self.run(point, step, &[last, added.unwrap_or(last)]);
            (Some(last) != added && five.len() == 5 && five.remove(&last)).then_some(five)
        };
        self.free_near(point, step).filter_map(four).collect()
    }

    pub fn count_fours(&self, point: Point) -> usize {
        let fours = STEPS.iter().flat_map(|&step| self.fours(point, step, None));
        fours.collect::<BTreeSet<_>>().len()
    }

    /// The points that would make a straight four with the stone on `point`.
    pub fn straightening(&self, point: Point, step: Point) -> Vec<Point> {
        let is_straight = |&added: &Point| {
            self.run(point, step, &[added]).len() == 4
                && matches!(&self.fours(point, step, Some(added))[..], [a, b] if a == b && a.contains(&added))
        };
        self.free_near(point, step).filter(is_straight).collect()
    }

    /// For the black stone on `point`.
    pub fn run_lengths(&self, point: Point) -> [usize; 4] {
        STEPS.map(|step| self.run(point, step, &[]).len())
    }

    /// For a move of Black's to the free `point`.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        let after = self.with(point);
        let lengths = after.run_lengths(point);
        let is_allowed = |&next: &Point| {
            !after.with(next).run_lengths(next).contains(&5) && after.foul(next).is_none()
        };
        let mut threes = STEPS.map(|step| after.straightening(point, step)).to_vec();
        threes.retain(|points| !points.is_empty());
        if lengths.contains(&5) {
            None
        } else if lengths.iter().any(|&length| length > 5) {
            Some(Foul::Overline)
        } else if after.count_fours(point) > 1 {
            Some(Foul::DoubleFour)
        } else if threes.len() > 1 {
            threes.retain(|points| points.iter().any(is_allowed));
            (threes.len() > 1).then_some(Foul::DoubleThree)
        } else {
            None
        }
    }
}
