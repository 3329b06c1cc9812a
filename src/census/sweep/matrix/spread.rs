//! Sets each board's bit to the OR of its children's bits, or of its parents'.
//!
//! A move in the small half changes only the row, so it is an OR of whole rows. A move in the large
//! half becomes one too once the block is transposed. Transposing also undoes the symmetry: the row
//! of slot `(map, r)` in the lane of orbit `l` stands for the same boards as the large half's slot
//! `(map, l)`, which holds the *inverse* image, against the small half's orbit `r`.

use arrayvec::ArrayVec;

use super::blocks::{Blocks, MatrixBlock};
use super::half::Relatives;
use super::{Strip, Sweep};
use crate::census::lanes::{LANES, Lanes, Tile};
use crate::census::parallel;
use crate::census::sweep::halves::Material;
use crate::game::Player;
use crate::runtime::{Locked, Stopped, prefetch};

/// Finishes one strip of each plane, in which each board has the OR of its children's bits or of
/// its parents'. It returns two counts, which are summed over the ply.
pub(in crate::census::sweep) type StripRule<'a> =
    dyn Fn(&Strip<'_>, &mut [&mut [Lanes]]) -> [u64; 2] + Sync + 'a;

/// One thread's working space.
pub(super) struct Scratch {
    tile: Box<Tile>,
    /// A vector for each slot of a material of the large half.
    transposed: Vec<Lanes>,
}

/// The moves between one ply and the next or the one before.
#[derive(Clone, Copy)]
struct PlyMoves<'a> {
    source: Relatives,
    player: Player,
    from: &'a Blocks,
    to: &'a Blocks,
}

/// Up to [`LANES`] orbits of a block's rows, in every strip.
struct Band<'a> {
    block: &'a MatrixBlock,
    first_orbit: usize,
    /// By strip, then by symmetry.
    rows: Vec<&'a mut [Lanes]>,
}

impl Sweep<'_> {
    /// Fills each of the one or two planes of `to`, at `ply`, from that of `from`. The `rule` is
    /// applied to each strip while it is still in the cache, and its sums are returned.
    pub(in crate::census::sweep) fn spread(
        &self,
        ply: usize,
        source: Relatives,
        from: &[&[Lanes]],
        mut to: Vec<&mut [Lanes]>,
        rule: &StripRule<'_>,
    ) -> Result<[u64; 2], Stopped> {
        let (from_ply, mover_ply) = match source {
            Relatives::Children => (ply + 1, ply),
            Relatives::Parents => (ply - 1, ply - 1),
        };
        let moves = PlyMoves {
            source,
            player: Player::at_ply(mover_ply),
            from: &self.plies[from_ply],
            to: &self.plies[ply],
        };
        self.spread_lanes(moves, from, &mut to)?;

        let strips = moves.to.strips().map(|(block, number)| {
            let planes: ArrayVec<&mut [Lanes], 2> = to
                .iter_mut()
                .map(|plane| split_off(plane, block.rows))
                .collect();
            (block, number, planes)
        });
        let total = Locked::new([0; 2]);
        parallel::for_each(strips, |(block, number, mut planes)| {
            self.budget.check()?;
            for (from, to) in from.iter().zip(&mut planes) {
                self.spread_rows(moves, block, number, from, to);
            }
            let sums = rule(&self.strip(ply, block, number), &mut planes);
            for (total, sum) in total.lock().iter_mut().zip(sums) {
                *total += sum;
            }
            self.budget.limits.progress().advance(block.rows as u64);
            Ok(())
        })?;
        Ok(total.into_inner())
    }

    /// ORs in the moves made in the small half.
    fn spread_rows(
        &self,
        moves: PlyMoves<'_>,
        block: &MatrixBlock,
        strip: usize,
        from: &[Lanes],
        to: &mut [Lanes],
    ) {
        let material = match moves.source {
            Relatives::Children => Some(block.row_material.plus(Material::one(moves.player))),
            Relatives::Parents => block.row_material.minus(Material::one(moves.player)),
        };
        let Some(from_block) = material.and_then(|material| moves.from.block(material)) else {
            return;
        };
        let from = &from[from_block.strip(strip)];
        let links = self.rows.by_material[block.row_material].links(moves.source, moves.player);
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
        moves: PlyMoves<'_>,
        from: &[&[Lanes]],
        to: &mut [&mut [Lanes]],
    ) -> Result<(), Stopped> {
        let mut bands = Vec::new();
        for (&from, to) in from.iter().zip(to) {
            let mut rest = &mut **to;
            for block in moves.to.blocks() {
                for band in self.bands(block, &mut rest) {
                    bands.push((from, band));
                }
            }
        }
        parallel::for_each(bands, |(from, band)| {
            self.budget.check()?;
            let make = || Scratch {
                tile: Tile::new(self.path),
                transposed: Vec::new(),
            };
            self.scratch
                .lend(make, |scratch| self.spread_band(moves, from, band, scratch));
            Ok(())
        })
    }

    /// Takes `block` off the front of `plane`, as bands.
    fn bands<'a>(&self, block: &'a MatrixBlock, plane: &mut &'a mut [Lanes]) -> Vec<Band<'a>> {
        let maps = self.halves.group.len();
        let orbits = block.rows / maps;
        let band = |first_orbit| Band {
            block,
            first_orbit,
            rows: Vec::with_capacity(block.strips() * maps),
        };
        let mut bands: Vec<_> = (0..orbits).step_by(LANES).map(band).collect();
        for _ in 0..block.strips() * maps {
            let runs = split_off(plane, orbits).chunks_mut(LANES);
            for (band, rows) in bands.iter_mut().zip(runs) {
                band.rows.push(rows);
            }
        }
        bands
    }

    /// Transposes the band's rows in `from`, ORs whole rows of that, and transposes them back.
    fn spread_band(
        &self,
        moves: PlyMoves<'_>,
        from: &[Lanes],
        band: Band<'_>,
        scratch: &mut Scratch,
    ) {
        let Scratch { tile, transposed } = scratch;
        let block = band.block;
        let Some(from_block) = moves.from.block(block.row_material) else {
            for rows in band.rows {
                rows.fill(Lanes::NONE);
            }
            return;
        };
        let maps = self.halves.group.len();
        let orbits = block.rows / maps;
        let height = band.rows[0].len();
        let slots = maps * from_block.lanes;
        if transposed.len() < slots {
            transposed.reserve_exact(slots - transposed.len());
            transposed.resize(slots, Lanes::NONE);
        }
        for (map, slots) in transposed[..slots].chunks_mut(from_block.lanes).enumerate() {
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
        let links = self.lanes.by_material[block.lane_material].links(moves.source, moves.player);
        for (number, rows) in band.rows.into_iter().enumerate() {
            let first_lane = number / maps * LANES;
            let first_slot = number % maps * block.lanes + first_lane;
            tile.transpose(
                LANES.min(block.lanes - first_lane),
                #[inline(always)]
                |lane| links.any(first_slot + lane, transposed),
                rows,
            );
        }
    }
}

/// Takes `len` vectors off the front of `rest`.
fn split_off<'a>(rest: &mut &'a mut [Lanes], len: usize) -> &'a mut [Lanes] {
    rest.split_off_mut(..len)
        .expect("a plane holds all its blocks")
}
