//! The parallel building blocks against plain loops, through an algorithm that is defined outside the crate.

use std::sync::Arc;

use bevy_ecs::component::Component;
use springfield::Result;
use springfield::gpu::{Buffer, Context, Recording};
use springfield::ops::{self, RadixSort, Reduction};
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Plan, Planner, Readback};

use crate::support::*;

/// One off each size at which a kernel takes another thread, tile or pass.
const SIZES: [usize; 13] = [0, 1, 255, 256, 257, 1023, 1025, 2047, 2048, 2049, 4097, 70_001, 600_000];

type Work = dyn Fn(&Context) -> Result<(Recording, Vec<Buffer<u32>>)> + Send + Sync;

/// Runs a recording once, and gives the contents of some buffers.
#[derive(Component, Clone)]
pub struct Once(pub Arc<Work>);

impl Algorithm for Once {
    const NAME: &'static str = "once";
    type State = Vec<Buffer<u32>>;
    type Output = Vec<Vec<u32>>;

    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>> {
        let (recording, buffers) = self.0(planner)?;
        Ok(buffers.iter().fold(Plan::new(buffers.clone()).step(recording), Plan::read))
    }

    fn output(&self, buffers: &Self::State, readback: &Readback) -> Result<Self::Output> {
        buffers.iter().map(|buffer| readback.get(buffer)).collect()
    }
}

pub fn once(
    engine: &mut Engine,
    work: impl Fn(&Context) -> Result<(Recording, Vec<Buffer<u32>>)> + Send + Sync + 'static,
) -> Result<Vec<Vec<u32>>> {
    engine.run(&isolated(0), Once(Arc::new(work)))
}

fn keys(count: usize, mask: u32) -> Vec<u32> {
    let mut random = Random(count as u64);
    (0..count).map(|_| random.next() as u32 & mask).collect()
}

#[test]
fn fill_sequence_and_copy_write_their_own_elements_only() {
    let mut engine = engine();
    for size in SIZES {
        let got = once(&mut engine, move |context| {
            let [filled, counted, copied] = [(); 3].map(|()| context.zeroed::<u32>(size + 1).unwrap());
            let mut work = ops::fill(context, &filled.slice(0..size)?, 7)?;
            work.append(&ops::sequence(context, &counted)?);
            work.append(&ops::copy(context, &filled.slice(0..size)?, &copied)?);
            Ok((work, vec![filled, counted, copied]))
        });
        let sevens: Vec<_> = std::iter::repeat_n(7, size).chain([0]).collect();
        assert!(got.unwrap() == [sevens.clone(), (0..=size as u32).collect(), sevens], "{size}");
    }
}

#[test]
fn reductions_match_a_loop() {
    fn reduced<T: ops::Element + Send + Sync>(engine: &mut Engine, reduction: Reduction, values: Vec<T>) -> T {
        let got = once(engine, move |context| {
            let result = context.zeroed(1)?;
            Ok((ops::reduce(context, reduction, &context.upload(&values)?, &result)?, vec![result.cast()]))
        });
        bytemuck::cast(got.unwrap()[0][0])
    }
    let mut engine = engine();
    for size in SIZES {
        let unsigned = keys(size, u32::MAX);
        let signed: Vec<_> = unsigned.iter().map(|value| value.cast_signed()).collect();
        let floats: Vec<_> = unsigned.iter().map(|&value| value as f32 / 1e9).collect();
        let sum = unsigned.iter().fold(0u32, |sum, &value| sum.wrapping_add(value));
        assert_eq!(reduced(&mut engine, Reduction::Sum, unsigned), sum);
        assert_eq!(reduced(&mut engine, Reduction::Min, signed.clone()), signed.into_iter().min().unwrap_or(i32::MAX));
        assert_eq!(
            reduced(&mut engine, Reduction::Max, floats.clone()),
            floats.iter().fold(f32::MIN, |a, &b| a.max(b))
        );
        assert_close(
            reduced(&mut engine, Reduction::Sum, floats.clone()),
            floats.into_iter().map(f64::from).sum(),
            1e-6,
        );
    }
}

#[test]
fn the_scan_matches_a_running_sum() {
    let mut engine = engine();
    // Past 2,048 chunks of 2,048, the chunks grow.
    for size in SIZES.into_iter().chain([(1 << 22) + 1]) {
        let got = once(&mut engine, move |context| {
            let values = context.upload(&keys(size, 0xffff))?;
            Ok((ops::exclusive_scan(context, &values)?, vec![values]))
        });
        let before = |sum: &mut u32, value| Some(std::mem::replace(sum, sum.wrapping_add(value)));
        assert!(got.unwrap()[0] == keys(size, 0xffff).into_iter().scan(0, before).collect::<Vec<_>>(), "{size}");
    }
}

#[test]
fn the_histogram_counts_the_keys_that_have_a_bin() {
    let mut engine = engine();
    for (size, (bins, mask)) in
        SIZES.into_iter().flat_map(|size| [(1, 0), (200, 0xff), (50_000, 0xffff)].map(|b| (size, b)))
    {
        let got = once(&mut engine, move |context| {
            let counts = context.upload(&vec![9; bins])?;
            Ok((ops::histogram(context, &context.upload(&keys(size, mask))?, &counts)?, vec![counts]))
        });
        let mut counts = vec![0; bins];
        keys(size, mask).into_iter().filter(|&key| (key as usize) < bins).for_each(|key| counts[key as usize] += 1);
        assert!(got.unwrap()[0] == counts, "{size} keys in {bins} bins");
    }
}

#[test]
fn the_sort_is_stable() {
    for mut engine in engines() {
        let widths = [(32, u32::MAX), (32, 0x8001_0001), (8, 0), (17, 0x1_ffff)];
        for (size, (bits, mask)) in SIZES.into_iter().flat_map(|size| widths.map(|width| (size, width))) {
            if size > 100_000 && mask != u32::MAX {
                continue;
            }
            let pairs = bits == 17;
            let value = move |index: usize| if pairs { !index as u32 } else { index as u32 };
            let got = once(&mut engine, move |context| {
                let sort = RadixSort::new(context, size, bits)?;
                let mut work = ops::copy(context, &context.upload(&keys(size, mask))?, sort.keys())?;
                if pairs {
                    work.append(&ops::copy(
                        context,
                        &context.upload(&Vec::from_iter((0..size).map(value)))?,
                        sort.values(),
                    )?);
                }
                work.append(&if pairs { sort.sort_pairs(context)? } else { sort.sort_indices(context)? });
                Ok((work, vec![sort.sorted_keys().clone(), sort.sorted_values().clone()]))
            });
            let mut sorted: Vec<_> = keys(size, mask).into_iter().zip((0..size).map(value)).collect();
            sorted.sort_by_key(|&(key, _)| key);
            let (keys, values) = sorted.into_iter().unzip();
            assert!(got.unwrap() == [keys, values] as [Vec<u32>; 2], "{size} keys under {mask:#x}");
        }
    }
}

type Pattern = (&'static str, fn(u32) -> u32);

const PATTERNS: [Pattern; 6] = [
    ("scattered", |index| index.wrapping_mul(0x9e37_79b9)),
    ("all the largest", |_| u32::MAX),
    ("all zero", |_| 0),
    ("rising", |index| index),
    ("falling", |index| !index),
    ("periodic", |index| (index % 512) << 23),
];

fn assert_indices_sort(sizes: &[usize], patterns: &[Pattern]) {
    for mut engine in engines() {
        for (size, (name, key)) in sizes.iter().flat_map(|&size| patterns.iter().map(move |&pattern| (size, pattern))) {
            let mut order: Vec<u32> = (0..size as u32).collect();
            let keys: Vec<u32> = order.iter().copied().map(key).collect();
            let got = once(&mut engine, move |context| {
                let sort = RadixSort::new(context, size, 32)?;
                let mut work = ops::copy(context, &context.upload(&keys)?, sort.keys())?;
                work.append(&sort.sort_indices(context)?);
                Ok((work, vec![sort.sorted_keys().clone(), sort.sorted_values().clone()]))
            });
            order.sort_by_key(|&index| key(index));
            assert!(got.unwrap() == [order.iter().copied().map(key).collect(), order], "{size} keys, {name}");
        }
    }
}

#[test]
fn indices_sort_whatever_the_pattern_of_the_keys() {
    assert_indices_sort(&[2, 31, 32, 33, 1000, 4607, 4608, 40_000], &PATTERNS);
}

#[test]
#[ignore = "long"]
fn millions_of_indices_sort() {
    const MOST_FOR_SAMPLE_SORT: usize = 1 << 22;
    const MOST_IN_SOFTWARE: usize = 240_000;
    assert_indices_sort(&[MOST_IN_SOFTWARE, MOST_IN_SOFTWARE + 1], &PATTERNS);
    assert_indices_sort(&[MOST_FOR_SAMPLE_SORT, MOST_FOR_SAMPLE_SORT + 1], &PATTERNS[..1]);
}

#[test]
fn a_short_destination_is_refused_by_name() {
    let short = once(&mut engine(), |context| {
        Ok((ops::copy(context, &context.zeroed::<u32>(5)?, &context.zeroed(4)?)?, Vec::new()))
    });
    assert_eq!(short.unwrap_err().to_string(), "invalid destination: it has 4 elements and needs 5");
}
