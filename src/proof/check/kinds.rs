//! What each kind of step must show about its position, and the zones that it then has.

use super::{Checker, Flawed, Goal, Item, Kind, Link, Set, Step, Zones, require};

impl<const W: usize> Checker<'_, W> {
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

    pub(super) fn check(&self, step: &Step<W>) -> Flawed<Zones<W>> {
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
