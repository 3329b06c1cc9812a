//! The steps about positions. Going back from the end, each gets its position from the first step
//! that links to it. Going forward again, each is checked there.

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

    /// The prover's gaps, and the opponent's. With `overlines`, the opponent's longer runs count.
    fn gaps(&self, goal: Goal<W>, overlines: bool) -> [[Set<W>; 4]; 2] {
        let gaps = self.rules.gaps([goal.own, goal.other], overlines);
        let players = [goal.prover, goal.prover.opponent()];
        [0, 1].map(|side| {
            if self.counts(players[side]) {
                gaps[side]
            } else {
                [Set::NONE; 4]
            }
        })
    }

    fn has_zones(&self, goal: Goal<W>) -> bool {
        goal.must_win && !self.rules.game.gravity() && !self.rules.game.misere()
    }

    /// The second zone of a step that says nothing of two stones. Breaker's stones make no threats.
    fn wider(&self) -> Set<W> {
        if self.maker_breaker {
            Set::NONE
        } else {
            self.rules.all
        }
    }

    /// If the move to `cell` ends the game, whether that suits the prover. `makes` has the cells
    /// where the player to move would make a line.
    fn ending(&self, goal: Goal<W>, cell: usize, makes: Set<W>) -> Option<bool> {
        if makes.has(cell) {
            Some(goal.moves_now != self.rules.game.misere())
        } else {
            (self.rules.all - goal.taken() == Set::of([cell])).then_some(!goal.must_win)
        }
    }

    fn check(&self, step: &Step<W>) -> Flawed<Zones<W>> {
        let (Some(goal), items) = (step.goal, &self.items[step.items.clone()]) else {
            return Ok(None);
        };
        require(
            goal.moves_now == matches!(step.kind, Kind::Move | Kind::Fours | Kind::Like),
            "it is the other player's turn",
        )?;
        if step.kind == Kind::Replies {
            return self.replies(goal, items);
        } else if step.kind == Kind::Like {
            return self.like(goal, items);
        }
        let cell = |item: &Item<W>| {
            let is_plain = item.cells.count() == 1
                && !item.is_wide
                && (item.link.is_none() || step.kind == Kind::Move);
            item.cells
                .cells()
                .next()
                .filter(|_| is_plain)
                .ok_or("each word here should be one cell")
        };
        match (
            step.kind,
            &items.iter().map(cell).collect::<Result<Vec<_>, _>>()?[..],
        ) {
            (Kind::Move, &[cell]) => self.play(goal, cell, items[0].link),
            (Kind::Fours, cells) => self.fours(goal, cells),
            (Kind::FollowUp, cells @ ([] | [_])) => {
                self.follow_up(goal, cells.first().copied()).map(|()| None)
            }
            _ => Err("the step has the wrong number of cells".to_owned()),
        }
    }

    fn play(&self, goal: Goal<W>, cell: usize, link: Option<Link>) -> Flawed<Zones<W>> {
        require(
            self.rules.is_playable(cell, goal.taken()),
            "the move is illegal",
        )?;
        let [own, other] = self.gaps(goal, true);
        let zones = match (self.ending(goal, cell, own[1]), link) {
            (Some(true), None) => Some([Set::NONE; 2]),
            (Some(false), _) => {
                return Err("the move ends the game with the wrong result".to_owned());
            }
            (None, Some(link)) => self.follow(goal.after(Set::of([cell])), link)?,
            _ => return Err("a move has a link unless it ends the game".to_owned()),
        };
        Ok(zones
            .filter(|_| self.has_zones(goal) && other[0].is_none())
            .map(|zones| [zones[0] | Set::of([cell]), self.wider()]))
    }

    fn replies(&self, goal: Goal<W>, items: &[Item<W>]) -> Flawed<Zones<W>> {
        let (rules, taken) = (self.rules, goal.taken());
        let [own, other] = self.gaps(goal, false);
        let long = if rules.game.exact() {
            self.gaps(goal, true)[1]
        } else {
            other
        };
        let mut zone =
            (self.has_zones(goal) && (long[0] | long[1]).is_none()).then_some(own[1] | long[2]);
        let mut answered = Set::NONE;
        for &Item {
            is_wide,
            cells,
            link,
        } in items
        {
            require(
                cells.cells().all(|cell| rules.is_playable(cell, taken)),
                "a reply is illegal",
            )?;
            require(
                cells
                    .cells()
                    .all(|cell| self.ending(goal, cell, other[1]).is_none()),
                "a listed reply ends the game",
            )?;
            let zones = self.follow(goal.after(cells), link.ok_or("a reply has no link")?)?;
            require(
                zones.is_some() || (cells.count() == 1 && !is_wide),
                "a star, a pass or a gift of stones needs a win with zones, which these rules or that step lack",
            )?;
            answered = answered
                | cells
                | zones
                    .filter(|_| is_wide)
                    .map_or(Set::NONE, |zones| rules.all - zones[0]);
            zone = zone
                .zip(zones)
                .map(|(zone, [near, wider])| zone | near | if is_wide { wider } else { Set::NONE });
        }
        for cell in rules
            .all
            .cells()
            .filter(|&cell| rules.is_playable(cell, taken))
        {
            let after = taken | Set::of([cell]);
            let loses_at_once =
                || !rules.game.misere() && own[1].cells().any(|win| rules.is_playable(win, after));
            if !self
                .ending(goal, cell, other[1])
                .unwrap_or_else(|| answered.has(cell) || loses_at_once())
            {
                return Err(format!("the reply {} has no answer", rules.name(cell)));
            }
        }
        Ok(zone.map(|zone| [zone, self.wider()]))
    }

    fn like(&self, goal: Goal<W>, items: &[Item<W>]) -> Flawed<Zones<W>> {
        let ([
            Item {
                link: Some(link), ..
            },
        ]
        | [
            Item { link: None, .. },
            Item {
                link: Some(link), ..
            },
        ]) = *items
        else {
            return Err("this step has at most two words, and a link on the last".to_owned());
        };
        let model = goal.like(items);
        require(
            items.iter().all(|item| !item.is_wide),
            "only a reply can have a star",
        )?;
        require(
            (model.own & model.other).is_none(),
            "a stone is put on the prover's",
        )?;
        let [mut zone, _] = self
            .follow(model, link)?
            .ok_or("this needs a win with zones, which these rules or that step lack")?;
        for cell in (goal.other - model.other).cells() {
            require(
                !zone.has(cell),
                "an extra stone is in the zone, or in an open line with another",
            )?;
            let lines = self.rules.through[cell]
                .iter()
                .map(|&line| self.rules.lines[line]);
            zone = lines
                .filter(|&line| (line & goal.own).is_none())
                .fold(zone, |zone, line| zone | line);
        }
        Ok(Some([zone, self.wider()]))
    }

    fn fours(&self, mut goal: Goal<W>, cells: &[usize]) -> Flawed<Zones<W>> {
        require(
            self.has_zones(goal),
            "fours are only for a win, without gravity or misère",
        )?;
        let [mut own, other] = self.gaps(goal, true);
        require(other[0].is_none(), "the opponent has a run of k")?;
        let mut zones = [if cells.is_empty() { own[1] } else { Set::NONE }, Set::NONE];
        for (at, &cell) in cells.iter().enumerate() {
            goal = if at == 0 {
                goal
            } else {
                goal.after(Set::of(own[1].cells().next()))
            };
            require(!goal.taken().has(cell), "a four is played on a taken cell")?;
            goal = goal.after(Set::of([cell]));
            let other;
            [own, other] = self.gaps(goal, true);
            require(!own[1].is_none(), "a move threatens no line")?;
            require(
                other[1].is_none(),
                "the opponent can make a line in place of the block",
            )?;
            zones = [
                zones[0] | Set::of([cell]) | own[1] | other[2],
                zones[1] | other[3],
            ];
        }
        require(
            own[1].count() > usize::from(!cells.is_empty()),
            "the last threat can be stopped",
        )?;
        Ok(Some(zones))
    }

    fn follow_up(&self, goal: Goal<W>, threat: Option<usize>) -> Flawed<()> {
        let (rules, game, taken) = (self.rules, self.rules.game, goal.taken());
        require(
            game.gravity() && !game.misere() && !game.exact(),
            "follow-up play is sound only under gravity, without misère or exact k",
        )?;
        let threats = self.gaps(goal, false)[0][1];
        require(
            threat.is_none_or(|cell| threats.has(cell) && !rules.is_playable(cell, taken)),
            "the cell is no threat that has yet to become playable",
        )?;
        let (mut own, mut other, mut left_over) = (goal.own, goal.other, 0);
        for col in 0..game.cols() {
            let top = threat
                .filter(|cell| cell % game.cols() == col)
                .map_or(0, |cell| cell / game.cols());
            for row in (top..game.rows())
                .rev()
                .filter(|row| !taken.has(row * game.cols() + col))
            {
                let (cell, is_upper) = (row * game.cols() + col, (row - top).is_multiple_of(2));
                if !is_upper || rules.is_playable(cell, taken) {
                    (other, left_over) =
                        (other | Set::of([cell]), left_over + usize::from(is_upper));
                } else {
                    own = own | Set::of([cell]);
                    if threats.has(cell) {
                        break;
                    }
                }
            }
        }
        require(left_over % 2 == 0, "an odd number of cells are left over")?;
        require(!rules.has_run(other), "the opponent's cells hold a line")?;
        require(
            !goal.must_win || rules.has_run(own),
            "the prover's cells hold no line",
        )
    }
}
