//! Sets each board's bit to the OR of its children's bits, or of its parents'.
//!
//! A move in the small half changes only the row, so it is an OR of whole rows. A move in the large
//! half becomes one too once the block is transposed. Transposing also undoes the symmetry: the row
//! of slot `(map, r)` in the lane of orbit `l` is the same class of boards as the large half's slot
//! `(map, l)`, which holds the *inverse* image, against the small half's orbit `r`.

use std::array;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::blocks::{Block, Blocks};
use super::half::Source;
use super::{Strip, Sweep};
use crate::census::lanes::{LANES, Lanes, Tile};
use crate::census::sweep::split::Class;
use crate::game::Player;
use crate::runtime::{Stopped, prefetch};

/// One thread's working space.
pub(super) struct Scratch {
    tile: Box<Tile>,
    /// A vector for each slot of a class of the large half.
    transposed: Vec<Lanes>,
}

/// The moves between one layer and the next or the one before.
#[derive(Clone, Copy)]
struct Step<'a> {
    source: Source,
    player: Player,
    from: &'a Blocks,
    to: &'a Blocks,
}

/// Up to [`LANES`] orbits of a block's rows, in every strip.
struct Band<'a> {
    block: &'a Block,
    first_orbit: usize,
    /// By strip, then by symmetry.
    rows: Vec<&'a mut [Lanes]>,
}

impl Sweep<'_> {
    /// Fills each plane of `to`, at `ply`, from that of `from`. Then, while a strip is still in the
    /// cache, `finish` applies the rule to it and counts two things, whose sums are returned.
    pub(in crate::census) fn spread<const P: usize>(
        &self,
        ply: usize,
        source: Source,
        from: [&[Lanes]; P],
        mut to: [&mut [Lanes]; P],
        finish: impl Fn(&Strip<'_>, [&mut [Lanes]; P]) -> [u64; 2] + Sync,
    ) -> Result<[u64; 2], Stopped> {
        let (from_ply, mover_ply) = match source {
            Source::Children => (ply + 1, ply),
            Source::Parents => (ply - 1, ply - 1),
        };
        let step = Step {
            source,
            player: Player::at_ply(mover_ply),
            from: &self.plies[from_ply],
            to: &self.plies[ply],
        };
        self.spread_lanes(step, &from, &mut to)?;

        let mut strips = Vec::new();
        for (block, number) in step.to.strips() {
            let planes: [_; P] = array::from_fn(|plane| split_off(&mut to[plane], block.rows));
            strips.push((block, number, planes));
        }
        let finish_strip = |(block, number, mut planes): (&Block, usize, [&mut [Lanes]; P])| {
            self.budget.check()?;
            for (from, to) in from.iter().zip(&mut planes) {
                self.spread_rows(step, block, number, from, to);
            }
            let sums = finish(&self.strip(ply, block, number), planes);
            self.budget.limits.progress().advance(block.rows as u64);
            Ok(sums)
        };
        let each = strips.into_par_iter().with_max_len(1).map(finish_strip);
        each.try_reduce(|| [0; 2], |a, b| Ok([a[0] + b[0], a[1] + b[1]]))
    }

    /// ORs in the moves made in the small half.
    fn spread_rows(
        &self,
        step: Step<'_>,
        block: &Block,
        strip: usize,
        from: &[Lanes],
        to: &mut [Lanes],
    ) {
        let class = match step.source {
            Source::Children => Some(block.row_class.plus(Class::one(step.player))),
            Source::Parents => block.row_class.minus(Class::one(step.player)),
        };
        let Some(from_block) = class.and_then(|class| step.from.block(class)) else {
            return;
        };
        let from = &from[from_block.strip(strip)];
        let links = self.rows.classes[block.row_class].links(step.source, step.player);
        self.path.run(
            #[inline(always)]
            || {
                for (row, lanes) in to.iter_mut().enumerate() {
                    *lanes |= links.any(row, from);
                }
            },
        );
    }

    /// Overwrites `to` with the moves made in the large half.
    fn spread_lanes(
        &self,
        step: Step<'_>,
        from: &[&[Lanes]],
        to: &mut [&mut [Lanes]],
    ) -> Result<(), Stopped> {
        let mut bands = Vec::new();
        for (&from, to) in from.iter().zip(to) {
            let mut rest = &mut **to;
            for block in step.to.blocks() {
                bands.extend(
                    self.bands(block, &mut rest)
                        .into_iter()
                        .map(|band| (from, band)),
                );
            }
        }
        let each = bands.into_par_iter().with_max_len(1);
        each.try_for_each(|(from, band)| {
            self.budget.check()?;
            with_scratch(&self.scratch, |scratch| {
                self.path.run(
                    #[inline(always)]
                    || self.spread_band(step, from, band, scratch),
                );
            });
            Ok(())
        })
    }

    /// Takes `block` off the front of `plane`, as bands.
    fn bands<'a>(&self, block: &'a Block, plane: &mut &'a mut [Lanes]) -> Vec<Band<'a>> {
        let (maps, orbits) = (self.split.group.len(), block.rows / self.split.group.len());
        let band = |first_orbit| Band {
            block,
            first_orbit,
            rows: Vec::with_capacity(block.strips() * maps),
        };
        let mut bands: Vec<_> = (0..orbits).step_by(LANES).map(band).collect();
        for _ in 0..block.strips() * maps {
            for (band, rows) in bands
                .iter_mut()
                .zip(split_off(plane, orbits).chunks_mut(LANES))
            {
                band.rows.push(rows);
            }
        }
        bands
    }

    #[inline(always)]
    fn spread_band(&self, step: Step<'_>, from: &[Lanes], band: Band<'_>, scratch: &mut Scratch) {
        let Scratch { tile, transposed } = scratch;
        let (block, maps) = (band.block, self.split.group.len());
        let Some(from_block) = step.from.block(block.row_class) else {
            band.rows
                .into_iter()
                .for_each(|rows| rows.fill(Lanes::NONE));
            return;
        };
        let (orbits, height) = (block.rows / maps, band.rows[0].len());
        if transposed.len() < maps * from_block.lanes {
            transposed.resize(maps * from_block.lanes, Lanes::NONE);
        }
        for (map, slots) in transposed
            .chunks_mut(from_block.lanes)
            .take(maps)
            .enumerate()
        {
            for (strip, slots) in slots.chunks_mut(LANES).enumerate() {
                let first = from_block.strip(strip).start + map * orbits + band.first_orbit;
                let rows = &from[first..first + height];
                tile.transpose(
                    height,
                    #[inline(always)]
                    |row| {
                        if let Some(ahead) = rows.get(row + 64) {
                            prefetch(ahead);
                        }
                        rows[row]
                    },
                    slots,
                );
            }
        }
        let links = self.lanes.classes[block.lane_class].links(step.source, step.player);
        for (number, rows) in band.rows.into_iter().enumerate() {
            let (first_lane, map) = (number / maps * LANES, number % maps);
            let width = LANES.min(block.lanes - first_lane);
            let first = map * block.lanes + first_lane;
            tile.transpose(
                width,
                #[inline(always)]
                |lane| links.any(first + lane, transposed),
                rows,
            );
        }
    }
}

/// Takes `len` items off the front of `rest`.
pub(in crate::census) fn split_off<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    let front;
    (front, *rest) = std::mem::take(rest).split_at_mut(len);
    front
}

fn with_scratch(spare: &Mutex<Vec<Scratch>>, work: impl FnOnce(&mut Scratch)) {
    let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
    let taken = spare().pop();
    let mut scratch = taken.unwrap_or_else(|| Scratch {
        tile: Tile::new(),
        transposed: Vec::new(),
    });
    work(&mut scratch);
    spare().push(scratch);
}
