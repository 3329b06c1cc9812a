//! Pascal's triangle in big integers.

use num_bigint::BigUint;

pub(super) struct Binomials(Vec<Vec<BigUint>>);

impl Binomials {
    /// Rows 0 to `last_row`.
    pub(super) fn new(last_row: usize) -> Self {
        let one = || [BigUint::from(1_u8)];
        let next_row = |row: &Vec<BigUint>| {
            let inner = row.windows(2).map(|pair| &pair[0] + &pair[1]);
            Some(one().into_iter().chain(inner).chain(one()).collect())
        };
        let rows = std::iter::successors(Some(one().to_vec()), next_row);
        Self(rows.take(last_row + 1).collect())
    }

    /// The ways to choose `chosen` of `all`.
    pub(super) fn get(&self, all: usize, chosen: usize) -> &BigUint {
        static ZERO: BigUint = BigUint::ZERO;
        self.0[all].get(chosen).unwrap_or(&ZERO)
    }
}
