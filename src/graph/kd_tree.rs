//! A k-d tree, to find the points near a place.

/// A part of a tree with no more points than this is searched one by one.
const LEAF: usize = 12;

/// Points with their numbers, in an order that splits each range at its middle, by each axis in turn.
pub(crate) struct KdTree<const D: usize>(Vec<([f64; D], u32)>);

impl<const D: usize> KdTree<D> {
    pub(crate) fn new(points: &[[f64; D]]) -> Self {
        let mut numbered: Vec<_> = points.iter().copied().zip(0..).collect();
        Self::split(&mut numbered, 0);
        Self(numbered)
    }

    /// The points with their numbers, in an order that keeps near ones together.
    pub(super) fn points(&self) -> &[([f64; D], u32)] {
        &self.0
    }

    fn split(points: &mut [([f64; D], u32)], axis: usize) {
        if points.len() > LEAF {
            let (low, _, high) =
                points.select_nth_unstable_by(points.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            rayon::join(|| Self::split(low, (axis + 1) % D), || Self::split(high, (axis + 1) % D));
        }
    }

    /// Visits the points whose squared distance from `centre` is under `reach`, roughly the nearest first. `visit`
    /// gets a point, its number and that distance, and gives the reach to go on with.
    pub(crate) fn search(&self, centre: [f64; D], mut reach: f64, mut visit: impl FnMut([f64; D], u32, f64) -> f64) {
        Self::descend(&self.0, 0, &centre, &mut reach, &mut visit);
    }

    fn descend(
        points: &[([f64; D], u32)],
        axis: usize,
        centre: &[f64; D],
        reach: &mut f64,
        visit: &mut impl FnMut([f64; D], u32, f64) -> f64,
    ) {
        if points.len() <= LEAF {
            for &(point, number) in points {
                let squared = (0..D).map(|axis| (point[axis] - centre[axis]) * (point[axis] - centre[axis])).sum();
                if squared < *reach {
                    *reach = visit(point, number, squared);
                }
            }
            return;
        }
        let middle = points.len() / 2;
        let (low, high, past) = (&points[..middle], &points[middle + 1..], centre[axis] - points[middle].0[axis]);
        let (near, far) = if past < 0.0 { (low, high) } else { (high, low) };
        Self::descend(near, (axis + 1) % D, centre, reach, visit);
        if past * past < *reach {
            Self::descend(&points[middle..=middle], axis, centre, reach, visit);
            Self::descend(far, (axis + 1) % D, centre, reach, visit);
        }
    }
}
