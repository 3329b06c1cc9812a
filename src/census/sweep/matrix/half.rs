//! Numbers the fillings of one half, and lists the moves between them.

use rayon::prelude::*;

use crate::census::lanes::Lanes;
use crate::census::sweep::split::{ByClass, Cells, Class, MAX_CELLS, Split};
use crate::game::{Board, Player, Symmetry};
use crate::runtime::prefetch;

/// Which positions a layer is worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::census) enum Source {
    Children,
    /// Only under gravity.
    Parents,
}

/// For each slot of a class, the slots of another class that are one move away.
#[derive(Default)]
pub(in crate::census) struct Links {
    starts: Vec<u32>,
    slots: Vec<u32>,
}

impl Links {
    #[inline(always)]
    pub(in crate::census) fn of(&self, slot: usize) -> &[u32] {
        &self.slots[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }

    /// The OR of the vectors that `slot` is linked to. Slots should be asked for in order.
    #[inline(always)]
    pub(super) fn any(&self, slot: usize, vectors: &[Lanes]) -> Lanes {
        /// How many links ahead to fetch.
        const AHEAD: usize = 48;
        let mut any = Lanes::NONE;
        for link in self.starts[slot] as usize..self.starts[slot + 1] as usize {
            if let Some(&ahead) = self.slots.get(link + AHEAD) {
                prefetch(&vectors[ahead as usize]);
            }
            any |= vectors[self.slots[link] as usize];
        }
        any
    }
}

/// The fillings of one class. Slot `map * orbits + orbit` holds the image of that orbit's least
/// filling under that symmetry, so a filling that is itself symmetric has several slots.
pub(in crate::census) struct Slots {
    pub(in crate::census) boards: Vec<Board<1>>,
    /// The number of distinct fillings in each orbit, the largest orbits first.
    pub(super) orbit_sizes: Vec<u8>,
    /// Whether no earlier slot holds the same filling.
    pub(super) is_first: bitvec::vec::BitVec,
    links: [[Links; 2]; 2],
}

impl Slots {
    /// To the fillings with one stone more, or one fewer, of `player`.
    pub(in crate::census) fn links(&self, source: Source, player: Player) -> &Links {
        &self.links[source as usize][player.index()]
    }
}

/// A filling's code in each symmetric image, the identity's first.
type Codes = [u32; 8];

pub(in crate::census) struct Half {
    pub(in crate::census) cells: Cells,
    pub(in crate::census) classes: ByClass<Slots>,
    /// A filling's code has a digit for each stack, in which the stones are written in bijective
    /// base two. So each stone adds its cell's weight to the code, B's stones twice.
    weights: [u32; MAX_CELLS],
    /// By code.
    first_slots: Vec<u32>,
}

impl Half {
    pub(super) fn new(split: &Split, cells: Cells, maps: &[&Symmetry]) -> Self {
        let stacks = split.stacks(cells);
        let (mut weights, mut fillings) = ([0; MAX_CELLS], 1);
        for stack in &stacks {
            for (height, &cell) in stack.iter().enumerate() {
                weights[cell] = fillings << height;
            }
            fillings *= (2 << stack.len()) - 1;
        }
        let mut half = Self {
            cells,
            classes: ByClass(Vec::new()),
            weights,
            first_slots: vec![0; fillings as usize],
        };
        let mut orbits = half.orbits(&stacks, maps);
        for class in &mut orbits.0 {
            class.sort_by_key(|(_, codes)| stabiliser(&codes[..maps.len()]));
            for map in (0..maps.len()).rev() {
                for (orbit, (_, codes)) in class.iter().enumerate() {
                    half.first_slots[codes[map] as usize] = (map * class.len() + orbit) as u32;
                }
            }
        }
        let classes = orbits.0.par_iter().with_max_len(1);
        half.classes = ByClass(
            classes
                .map(|class| half.slots(split, maps, class))
                .collect(),
        );
        half
    }

    /// The class and first slot of what `board` has in this half.
    pub(super) fn find(&self, board: Board<1>) -> (Class, usize) {
        let stones = board.0.map(|stones| stones & self.cells);
        let weight = |stones: Cells| {
            stones
                .into_iter()
                .map(|cell| self.weights[cell])
                .sum::<u32>()
        };
        let code = weight(stones[0]) + 2 * weight(stones[1]);
        let slot = self.first_slots[code as usize];
        (Class(stones.map(Cells::len)), slot as usize)
    }

    /// The least filling of each orbit, in order of code, which keeps linked slots near each other.
    fn orbits(&self, stacks: &[Vec<usize>], maps: &[&Symmetry]) -> ByClass<Vec<(Board<1>, Codes)>> {
        let fillings = |stacks: &[Vec<usize>]| {
            let empty = vec![(Board::default(), Codes::default())];
            stacks.iter().fold(empty, |low, stack| {
                combined(&self.stack_fillings(stack, maps), &low).collect()
            })
        };
        let (low, high) = stacks.split_at(stacks.len() / 2);
        let mut orbits = ByClass::new(self.cells.len(), |_| Vec::new());
        combined(&fillings(high), &fillings(low))
            .filter(|(_, codes)| codes[..maps.len()].iter().all(|&code| code >= codes[0]))
            .for_each(|filling| orbits[Class(filling.0.0.map(Cells::len))].push(filling));
        orbits
    }

    /// In order of code.
    fn stack_fillings(&self, stack: &[usize], maps: &[&Symmetry]) -> Vec<(Board<1>, Codes)> {
        let mut fillings = vec![(Board::default(), Codes::default())];
        for (height, &cell) in stack.iter().enumerate() {
            let stones = Player::BOTH.map(|player| {
                let mut codes = Codes::default();
                for (code, map) in codes.iter_mut().zip(maps) {
                    *code = self.weights[map.map_cell(cell)] << player.index();
                }
                (Board::default().with(player, cell), codes)
            });
            let taller: Vec<_> = combined(&stones, &fillings[(1 << height) - 1..]).collect();
            fillings.extend(taller);
        }
        fillings
    }

    fn slots(&self, split: &Split, maps: &[&Symmetry], orbits: &[(Board<1>, Codes)]) -> Slots {
        let (mut boards, mut codes) = (Vec::new(), Vec::new());
        for (number, map) in maps.iter().enumerate() {
            boards.extend(orbits.iter().map(|(board, _)| board.map(map)));
            codes.extend(orbits.iter().map(|(_, codes)| codes[number]));
        }
        let links = |source, player| self.links(split, &boards, &codes, source, player);
        let orbit_size = |(_, codes): &(_, Codes)| maps.len() / stabiliser(&codes[..maps.len()]);
        Slots {
            orbit_sizes: orbits.iter().map(|orbit| orbit_size(orbit) as u8).collect(),
            is_first: (codes.iter().zip(0..))
                .map(|(&code, slot)| self.first_slots[code as usize] == slot)
                .collect(),
            links: [Source::Children, Source::Parents]
                .map(|source| Player::BOTH.map(|player| links(source, player))),
            boards,
        }
    }

    fn links(
        &self,
        split: &Split,
        boards: &[Board<1>],
        codes: &[u32],
        source: Source,
        player: Player,
    ) -> Links {
        if source == Source::Parents && !split.game().gravity() {
            return Links::default();
        }
        let mut links = Links {
            starts: Vec::with_capacity(boards.len() + 1),
            slots: Vec::new(),
        };
        links.starts.push(0);
        for (board, &code) in boards.iter().zip(codes) {
            let (cells, sign) = match source {
                Source::Children => (split.geometry.playable(board.occupied()) & self.cells, 1),
                Source::Parents => (board.removable(split.game(), player), -1),
            };
            for cell in cells {
                let step = sign * i64::from(self.weights[cell] << player.index());
                (links.slots).push(self.first_slots[(i64::from(code) + step) as usize]);
            }
            links.starts.push(links.slots.len() as u32);
        }
        links.slots.shrink_to_fit();
        links
    }
}

fn stabiliser(codes: &[u32]) -> usize {
    codes.iter().filter(|&&code| code == codes[0]).count()
}

/// Each of `high` with each of `low`, which fill other cells.
fn combined(
    high: &[(Board<1>, Codes)],
    low: &[(Board<1>, Codes)],
) -> impl Iterator<Item = (Board<1>, Codes)> {
    high.iter().flat_map(move |(board, codes)| {
        low.iter().map(move |(other, other_codes)| {
            (
                Board([board.0[0] | other.0[0], board.0[1] | other.0[1]]),
                std::array::from_fn(|map| codes[map] + other_codes[map]),
            )
        })
    })
}
