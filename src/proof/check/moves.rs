//! The two steps of a plain game tree: `move`, for one move of the prover's, and `replies`, for every
//! move of the opponent's.
//!
//! [`super::zones`] says exactly what their zones promise. In short, extra stones of the opponent's are
//! *scattered* if no two share a line that the opponent could still fill. The *first promise* is that
//! the win survives the loss of any of the opponent's stones, and scattered extra ones outside the zone.
//! The *second* is that if those also avoid the *wider* zone, it survives any one more outside the zone.

use super::outlook::Outlook;
use super::zones::RelevanceZones;
use super::{Aim, CellSet, Checked, Obligation, Reply, StepChecker, StepLink, require};

/// What a move does to the game, as the prover sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    PlayGoesOn,
    EndsWell,
    EndsBadly,
}

impl<const W: usize> StepChecker<'_, W> {
    /// `move`. Extra stones outside the zone leave `cell` empty, and do not change whether it makes a
    /// line. The move opens no line, so they are still scattered for the step that follows.
    pub(super) fn one_move(
        &self,
        here: &Obligation<W>,
        cell: usize,
        then: Option<StepLink>,
    ) -> Checked<Option<RelevanceZones<W>>> {
        let grounds = self.legal_move(here, cell)?;
        let effect = if self.rules.would_make(here.prover, here.prover_stones, cell) {
            self.effect_of_line(here)
        } else {
            self.effect_of_other_moves(here)
        };
        let zone_after = match (effect, then) {
            (Effect::PlayGoesOn, Some(link)) => self.linked_zones(link).map(|zones| zones.zone),
            (Effect::PlayGoesOn, None) => {
                return Err("the game goes on, so the move needs a link".to_owned());
            }
            (Effect::EndsBadly, _) => {
                return Err("the move ends the game with the wrong result".to_owned());
            }
            (Effect::EndsWell, Some(_)) => {
                return Err("the move ends the game, so it takes no link".to_owned());
            }
            (Effect::EndsWell, None) => {
                let has_zones = self.uses_zones(here)
                    && !self.rules.has_filled(here.opponent(), here.opponent_stones);
                has_zones.then_some(CellSet::EMPTY)
            }
        };
        Ok(zone_after.map(|zone| self.zones_from(zone.with(cell) | grounds)))
    }

    /// `replies`. A move that ends the game is judged by its result alone. Any other needs a listed
    /// answer, or must leave the prover a line to make at once.
    pub(super) fn replies(
        &mut self,
        here: &Obligation<W>,
        replies: &[Reply<W>],
    ) -> Checked<Option<RelevanceZones<W>>> {
        let rules = self.rules;
        let outlook = self.counts.outlook(here);
        let makes_line = outlook
            .gaps_of_one
            .filter(|cell| rules.would_make(here.opponent(), here.opponent_stones, cell));
        let taken = here.taken();
        let fouls = self.opponents_fouls(here, rules.all_cells - taken);
        let effect_of_line = self.effect_of_line(here);
        let effect_of_other_moves = self.effect_of_other_moves(here);
        let effect = |cell: usize| {
            if makes_line.contains(cell) {
                effect_of_line
            } else if fouls.contains(cell) {
                Effect::EndsWell
            } else {
                effect_of_other_moves
            }
        };

        let mut answered = CellSet::EMPTY;
        for reply in replies {
            require(
                reply
                    .stones
                    .iter()
                    .all(|cell| effect(cell) == Effect::PlayGoesOn),
                "a listed reply ends the game",
            )?;
            answered |= self.answered_by(reply)?;
        }
        let has_answer =
            |cell| answered.contains(cell) || self.wins_at_once(outlook.threats, taken.with(cell));
        for cell in (0..rules.game.cells()).filter(|&cell| rules.is_playable(cell, taken)) {
            let is_met = match effect(cell) {
                Effect::EndsWell => true,
                Effect::EndsBadly => false,
                Effect::PlayGoesOn => has_answer(cell),
            };
            if !is_met {
                return Err(format!("the reply {} has no answer", rules.name(cell)));
            }
        }
        let needed_fouls =
            fouls.filter(|cell| outlook.gaps_of_one.contains(cell) || !has_answer(cell));
        let mut zone = self.zone_of_replies(here, &outlook, replies, needed_fouls);
        if rules.game.renju() && !self.answers_a_pass(&outlook, replies) {
            self.meets_passes = false;
            // Nothing then answers a move to a cell whose stone was taken away, so none may be.
            zone = zone.map(|_| rules.all_cells);
        }
        Ok(zone.map(|zone| self.zones_from(zone)))
    }

    /// Whether the prover has a line to make, or some answer can do without the stones of its reply.
    fn answers_a_pass(&self, outlook: &Outlook<W>, replies: &[Reply<W>]) -> bool {
        let is_free = |reply: &Reply<W>| {
            let zones = self.linked_zones(reply.answer);
            zones.is_some_and(|zones| self.can_do_without(reply.stones, zones.zone))
        };
        !outlook.threats.is_empty() || replies.iter().any(is_free)
    }

    /// The moves that one listed reply answers, unless they end the game. It may give the opponent one
    /// stone, several or none, and with a star it also answers every move outside its answer's zone.
    fn answered_by(&self, reply: &Reply<W>) -> Checked<CellSet<W>> {
        if reply.stones.len() == 1 && !reply.covers_outside {
            return Ok(reply.stones);
        }
        // The real move leads to a position other than the answer's: one without some of the stones,
        // or with one more outside the zone. The answer's first promise covers both.
        let zones = self.linked_zones(reply.answer).ok_or(
            "a star, a pass or several stones at once need a win with zones, which these rules or that step lack",
        )?;
        require(
            self.can_do_without(reply.stones, zones.zone),
            "a star or several stones at once need a win whose zone has none of those stones",
        )?;
        Ok(if reply.covers_outside {
            reply.stones | (self.rules.all_cells - zones.zone)
        } else {
            reply.stones
        })
    }

    /// Whether the prover, who is to move, can carry out one of `threats`.
    fn wins_at_once(&self, threats: CellSet<W>, taken: CellSet<W>) -> bool {
        !self.rules.game.misere()
            && threats
                .iter()
                .any(|cell| self.rules.is_playable(cell, taken))
    }

    /// With scattered extra stones outside this zone, no move fills a line: the opponent's lines that
    /// lack two gain nothing, and the others gain at most one stone. Each move also keeps its answer,
    /// whose zone is part of this one. A move to a cell whose stone was taken away only puts that stone
    /// back, so any answer will do. The `fouls` that are relied on stay fouls, on their grounds.
    fn zone_of_replies(
        &self,
        here: &Obligation<W>,
        outlook: &Outlook<W>,
        replies: &[Reply<W>],
        fouls: CellSet<W>,
    ) -> Option<CellSet<W>> {
        // Under exact k a run that is too long makes no line, so the step may hold in the real game. But
        // the opponent wins the strict game by filling it, so there are no zones.
        let fills_a_line = outlook.opponent_has_filled || !outlook.gaps_of_one.is_subset(fouls);
        if !self.uses_zones(here) || fills_a_line {
            return None;
        }
        let mut zone = outlook.threats | outlook.gaps_of_two | self.grounds_of_fouls(here, fouls);
        for reply in replies {
            let answer = self.linked_zones(reply.answer)?;
            zone |= answer.zone;
            if reply.covers_outside {
                // This answer must stand the extra stones and the move as well: its second promise.
                zone |= answer.wider;
            }
        }
        Some(zone)
    }

    /// The effect of a move that makes a line for the player to move.
    fn effect_of_line(&self, here: &Obligation<W>) -> Effect {
        let winner = if self.rules.game.misere() {
            here.to_move.opponent()
        } else {
            here.to_move
        };
        if winner == here.prover {
            Effect::EndsWell
        } else {
            Effect::EndsBadly
        }
    }

    /// The effect of a move that makes no line. It is a draw if it fills the board.
    fn effect_of_other_moves(&self, here: &Obligation<W>) -> Effect {
        let is_last_move = here.taken().len() + 1 == self.rules.game.cells();
        match here.aim {
            _ if !is_last_move => Effect::PlayGoesOn,
            Aim::AvoidLoss => Effect::EndsWell,
            Aim::Win => Effect::EndsBadly,
        }
    }
}
