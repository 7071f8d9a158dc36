//! The parts of a matrix that a routine reads or writes.

use serde::{Deserialize, Serialize};

use crate::options::choices;

/// One half of a matrix, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
pub enum Triangle {
    /// The elements with column <= row.
    Lower,
    /// The elements with column >= row.
    Upper,
}

choices!(Triangle: Lower, Upper);

impl Triangle {
    /// The same elements in the transposed matrix.
    #[must_use]
    pub fn transposed(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }
}

/// The diagonal of a triangular matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
pub enum Diagonal {
    /// It is as the matrix has it.
    Stored,
    /// It counts as all ones, whatever the matrix has there.
    Unit,
}

choices!(Diagonal: Stored, Unit);

/// The elements of a matrix whose column - row is from `lowest` to `highest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Band {
    lowest: i64,
    highest: i64,
}

impl Band {
    const FAR: i64 = 1 << 40;
    pub(super) const ALL: Self = Self { lowest: -Self::FAR, highest: Self::FAR };

    pub(super) fn of(triangle: Triangle) -> Self {
        match triangle {
            Triangle::Lower => Self { highest: 0, ..Self::ALL },
            Triangle::Upper => Self { lowest: 0, ..Self::ALL },
        }
    }

    /// The triangle without its diagonal.
    pub(super) fn strictly(triangle: Triangle) -> Self {
        match triangle {
            Triangle::Lower => Self { highest: -1, ..Self::ALL },
            Triangle::Upper => Self { lowest: 1, ..Self::ALL },
        }
    }

    pub(super) fn transposed(self) -> Self {
        Self { lowest: -self.highest, highest: -self.lowest }
    }

    /// The same elements in the block that starts at this row and column.
    pub(super) fn seen_from(self, row: usize, column: usize) -> Self {
        let shift = row as i64 - column as i64;
        Self { lowest: self.lowest + shift, highest: self.highest + shift }
    }

    /// The limits for a matrix of this shape, no wider than it needs.
    pub(super) fn within(self, [rows, columns]: [usize; 2]) -> [i32; 2] {
        [self.lowest, self.highest].map(|limit| limit.clamp(-(rows as i64), columns as i64) as i32)
    }

    pub(super) fn covers(self, [rows, columns]: [usize; 2]) -> bool {
        self.lowest <= 1 - rows as i64 && self.highest >= columns as i64 - 1
    }
}
