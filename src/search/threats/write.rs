//! Writes a [`Win`] out as the steps of a proof.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::field::{ATTACKER, DEFENDER, Stones};
use super::win::{Step, Win};
use crate::game::Bits;
use crate::runtime::{Budget, Stopped};
use crate::search::steps::{Item, Link, Steps};

/// Writes `win`, which is for `stones`, and each of its parts once.
pub(in crate::search) fn write<const N: usize>(
    win: &Arc<Win<N>>,
    stones: Stones<N>,
    steps: &mut Steps<'_>,
    budget: &Budget<'_>,
) -> Result<Link, Stopped> {
    Writer {
        steps,
        budget,
        shared: FxHashMap::default(),
        ticks: 0,
    }
    .write(win, stones, false)
}

struct Writer<'a, 'b, const N: usize> {
    steps: &'a mut Steps<'b>,
    budget: &'a Budget<'a>,
    shared: FxHashMap<*const Win<N>, Link>,
    ticks: u64,
}

impl<const N: usize> Writer<'_, '_, N> {
    fn write(
        &mut self,
        win: &Arc<Win<N>>,
        stones: Stones<N>,
        is_model: bool,
    ) -> Result<Link, Stopped> {
        let is_shared = is_model || Arc::strong_count(win) > 1;
        if is_shared && let Some(&link) = self.shared.get(&Arc::as_ptr(win)) {
            return Ok(link);
        }
        self.budget.tick(&mut self.ticks)?;
        let link = match &win.step {
            Step::Fours { cells, .. } => self.steps.add(
                "fours",
                cells
                    .iter()
                    .map(|&cell| Item::<N>::new([cell.into()], None)),
            )?,
            &Step::Move(cell, ref then) => {
                let link = self.write(
                    then,
                    [stones[ATTACKER].with(cell.into()), stones[DEFENDER]],
                    false,
                )?;
                self.steps
                    .add("move", [Item::<N>::new([cell.into()], link)])?
            }
            Step::Like(model) => {
                let link = self.write(&model.win, model.stones, Arc::strong_count(model) > 1)?;
                let (here, there) = (stones[DEFENDER], model.stones[DEFENDER]);
                let extra =
                    Some(Item::<N>::new(here & !there, None)).filter(|item| !item.cells.is_empty());
                match here == there {
                    true => link,
                    false => self.steps.add(
                        "like",
                        extra.into_iter().chain([Item::new(there & !here, link)]),
                    )?,
                }
            }
            Step::Replies(answers) => {
                let mut items = Vec::new();
                for answer in answers {
                    let cells: Bits<N> = answer
                        .stones
                        .iter()
                        .map(|&cell| usize::from(cell))
                        .collect();
                    let link = Some(self.write(
                        &answer.win,
                        [stones[ATTACKER], stones[DEFENDER] | cells],
                        false,
                    )?);
                    items.push(Item {
                        is_wide: answer.is_wide,
                        cells,
                        link,
                    });
                }
                // Only a turn whose zone is everything can have left out the images of its moves.
                let (own, steps) = (items.len(), &*self.steps);
                for (number, turn) in steps
                    .turns
                    .iter()
                    .enumerate()
                    .skip(1)
                    .filter(|_| win.zone == !Bits::EMPTY)
                {
                    if stones.iter().all(|&set| turn.map(set) == set) {
                        let image = |item: &Item<N>| Item {
                            cells: turn.map(item.cells),
                            link: item
                                .link
                                .map(|link| steps.after_turn(steps.inverse(number), link)),
                            ..*item
                        };
                        items.extend(items[..own].iter().map(image).collect::<Vec<_>>());
                    }
                }
                self.steps.add("replies", items)?
            }
        };
        if is_shared {
            self.shared.insert(Arc::as_ptr(win), link);
        }
        Ok(link)
    }
}
