//! The steps about positions. Going back from the end, each gets its position from the first step
//! that links to it. Going forward again, each is checked there.

mod kinds;

use super::lemmas::Lemmas;
use super::read::{self, Item, Kind, Link, Text, flaw};
use super::rules::{Rules, Set};
use super::{Claim, Flawed, VerifyError, require};
use crate::game::{Outcome, Player};

/// A position, and what the *prover* is to show there: a win, or else that they do not lose.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Goal<const W: usize> {
    own: Set<W>,
    other: Set<W>,
    prover: Player,
    moves_now: bool,
    must_win: bool,
}

/// A win with zones stands if the opponent lacks any of their stones; if they gain some outside the
/// first zone, no two in an open line; and if those are outside both, and they gain any one more
/// outside the first.
type Zones<const W: usize> = Option<[Set<W>; 2]>;

struct Step<const W: usize> {
    kind: Kind,
    is_used: bool,
    line: usize,
    items: std::ops::Range<usize>,
    goal: Option<Goal<W>>,
    zones: Zones<W>,
}

struct Checker<'a, const W: usize> {
    rules: &'a Rules<W>,
    maker_breaker: bool,
    lemmas: Lemmas<'a, W>,
    steps: Vec<Step<W>>,
    items: Vec<Item<W>>,
}

fn is_lemma(kind: Kind) -> bool {
    matches!(kind, Kind::Pairs | Kind::Potential | Kind::Choice)
}

pub(super) fn run<const W: usize>(claim: Claim, mut text: Text<'_>) -> Result<Claim, VerifyError> {
    let rules = Rules::<W>::new(claim.game);
    let mut checker = Checker {
        rules: &rules,
        maker_breaker: claim.maker_breaker,
        lemmas: Lemmas::new(&rules),
        steps: Vec::new(),
        items: Vec::new(),
    };
    let ends = loop {
        if let Some(ends) = text.next(|words| checker.read(words))? {
            break ends;
        }
        checker
            .steps
            .last_mut()
            .into_iter()
            .for_each(|step| step.line = text.line);
    };
    let last = text.line;
    text.next(|words| require(words.is_empty(), "more follows the end"))?;
    let roots = checker.roots(&claim, &ends).map_err(flaw(last))?;
    roots
        .iter()
        .for_each(|&(goal, link)| checker.assign(goal, link));
    for at in (0..checker.steps.len()).rev() {
        let step = &checker.steps[at];
        require(step.is_used, "nothing uses this step").map_err(flaw(step.line))?;
        let (kind, goal, items) = (step.kind, step.goal, step.items.clone());
        for item in items.clone() {
            let item = checker.items[item];
            if let Some((goal, link)) = goal.zip(item.link) {
                let goal = match kind {
                    Kind::Like => goal.like(&checker.items[items.clone()]),
                    _ => goal.after(item.cells),
                };
                checker.assign(goal, link);
            }
        }
    }
    for at in 0..checker.steps.len() {
        checker.steps[at].zones = checker
            .check(&checker.steps[at])
            .map_err(flaw(checker.steps[at].line))?;
    }
    roots
        .into_iter()
        .try_for_each(|(goal, link)| checker.follow(goal, link).map(drop))
        .map_err(flaw(last))?;
    Ok(Claim {
        steps: checker.steps.len(),
        ..claim
    })
}

impl<const W: usize> Goal<W> {
    /// After the player to move has taken `cells`.
    fn after(self, cells: Set<W>) -> Self {
        match self.moves_now {
            true => Self {
                own: self.own | cells,
                moves_now: false,
                ..self
            },
            false => Self {
                other: self.other | cells,
                moves_now: true,
                ..self
            },
        }
    }

    /// With the opponent's stones less the first of two `items`, and with the last.
    fn like(self, items: &[Item<W>]) -> Self {
        let other = match items {
            [less, more] => (self.other - less.cells) | more.cells,
            _ => self.other | items[0].cells,
        };
        Self { other, ..self }
    }

    fn taken(self) -> Set<W> {
        self.own | self.other
    }
}

impl<const W: usize> Checker<'_, W> {
    /// Takes in one step, or gives the items of the last line.
    fn read(&mut self, words: &[&str]) -> Flawed<Option<Vec<Item<W>>>> {
        let number = self.steps.len();
        let items = |words: &[&str]| {
            words
                .iter()
                .map(|word| read::item(word, self.rules, number))
                .collect::<Flawed<Vec<_>>>()
        };
        let (kind, items) = match words {
            ["end", rest @ ..] => return items(rest).map(Some),
            [first, kind, rest @ ..] if first.parse() == Ok(number + 1) => {
                (read::kind(kind)?, items(rest)?)
            }
            [] => return Err("the proof is cut short: it has no end".to_owned()),
            _ => return Err(format!("this should be step {}, or the end", number + 1)),
        };
        let start = self.items.len();
        if is_lemma(kind) {
            for link in items.iter().filter_map(|item| item.link) {
                require(
                    is_lemma(self.steps[link.step as usize].kind),
                    "this step can build only on pairs, potentials and choices",
                )?;
                self.steps[link.step as usize].is_used = true;
            }
            self.lemmas.add(number, kind, &items)?;
        } else {
            self.items.extend(items);
        }
        self.steps.push(Step {
            kind,
            is_used: false,
            line: 0,
            items: start..self.items.len(),
            goal: None,
            zones: None,
        });
        Ok(None)
    }

    /// What the claim needs to be shown, each with its step.
    fn roots(&self, claim: &Claim, ends: &[Item<W>]) -> Flawed<Vec<(Goal<W>, Link)>> {
        let marks: Vec<_> = claim
            .board
            .chars()
            .filter(|&mark| mark != '/')
            .map(String::from)
            .collect();
        let stones = |player| {
            Set::of(
                (0..marks.len()).filter(|&cell| marks[cell] == claim.game.mark(player).to_string()),
            )
        };
        let taken = stones(Player::A) | stones(Player::B);
        require(
            taken
                .cells()
                .all(|cell| self.rules.is_playable(cell, taken - Set::of([cell]))),
            "a stone of the board floats",
        )?;
        let has_line = |player: Player| {
            self.counts(player)
                && !self.rules.gaps([stones(player), Set::NONE], false)[0][0].is_none()
        };
        require(
            !has_line(claim.to_move),
            "the player to move already has a line",
        )?;
        let result = match has_line(claim.to_move.opponent()) {
            true => Some(
                if claim.game.misere() {
                    claim.to_move
                } else {
                    claim.to_move.opponent()
                }
                .into(),
            ),
            false => (taken == self.rules.all).then_some(if self.maker_breaker {
                Outcome::B
            } else {
                Outcome::Draw
            }),
        };
        let goals: &[_] = match claim.value {
            _ if result.is_some() => &[],
            Outcome::A => &[(Player::A, true)],
            Outcome::B => &[(Player::B, !self.maker_breaker)],
            Outcome::Draw => &[(Player::A, false), (Player::B, false)],
        };
        require(
            result.is_none_or(|result| result == claim.value),
            "the game is over, with another result",
        )?;
        let links: Vec<_> = ends
            .iter()
            .filter_map(|end| end.link.filter(|_| end.cells.is_none() && !end.is_wide))
            .collect();
        require(
            links.len() == ends.len() && links.len() == goals.len(),
            "the end needs one link for a win, two for a draw, and none for a finished game",
        )?;
        let goal = |&(prover, must_win): &(Player, bool)| Goal {
            own: stones(prover),
            other: stones(prover.opponent()),
            prover,
            moves_now: prover == claim.to_move,
            must_win,
        };
        Ok(goals.iter().map(goal).zip(links).collect())
    }

    fn counts(&self, player: Player) -> bool {
        !self.maker_breaker || player == Player::A
    }

    fn turned(&self, goal: Goal<W>, turn: u8) -> Goal<W> {
        Goal {
            own: self.rules.turn(turn, goal.own),
            other: self.rules.turn(turn, goal.other),
            ..goal
        }
    }

    fn assign(&mut self, goal: Goal<W>, link: Link) {
        let goal = self.turned(goal, link.turn);
        let step = &mut self.steps[link.step as usize];
        step.is_used = true;
        if !is_lemma(step.kind) {
            step.goal.get_or_insert(goal);
        }
    }

    /// Checks that `link` reaches `goal`, and gives its zones.
    fn follow(&self, goal: Goal<W>, link: Link) -> Flawed<Zones<W>> {
        let step = &self.steps[link.step as usize];
        if is_lemma(step.kind) {
            require(!goal.must_win, "stopping the opponent's lines is no win")?;
            return self.lemmas.apply(link, goal.own, goal.other).map(|()| None);
        }
        require(
            step.goal == Some(self.turned(goal, link.turn)),
            "a link leads to a step about another position",
        )?;
        Ok(step
            .zones
            .map(|zones| zones.map(|zone| self.rules.turn_back(link.turn, zone))))
    }
}
