//! Each entry point gives on a GPU what it gives natively. t1 holds positive floats, and b2 the words 0.25, 1.5, 5, 3, 4...

#![no_std]

use core::cell::Cell;
use core::ops::{Add, Mul};
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicI32, AtomicU32};

use hlslc_shader::{Float, Plain, device_barrier, group_barrier, shader, wave};

#[derive(Clone, Copy)]
struct Vector([f32; 2]);

impl Add for Vector {
    type Output = Self;

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|lane| lane * factor))
    }
}

enum Shape {
    Point,
    Circle(f32),
    Box { size: Vector, is_hollow: bool },
}

#[inline(never)]
fn shape_of(number: u32, [x, y, ..]: [f32; 4]) -> Result<Shape, u8> {
    match number % 5 {
        0 => Ok(Shape::Point),
        1 => Ok(Shape::Circle(x)),
        2 | 3 => Ok(Shape::Box { size: Vector([x, y]) * 0.5 + Vector([1.0, 2.0]), is_hollow: number & 1 == 1 }),
        _ => Err(number as u8),
    }
}

fn area(number: u32, data: [f32; 4]) -> Result<f32, u8> {
    Ok(match shape_of(number, data)? {
        Shape::Point => -1.0,
        Shape::Circle(radius) => radius * 3.0,
        Shape::Box { is_hollow: true, size } => size.0[0],
        Shape::Box { size: Vector([width, height]), .. } => width * height,
    })
}

/// Packed as no constant buffer of HLSL's would be.
#[repr(C)]
struct Settings {
    scale: [f32; 2],
    count: u32,
    table: [u32; 9],
    bytes: [u8; 4],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Item {
    key: u32,
    weight: f32,
    halves: [u16; 2],
    flags: u32,
}

unsafe impl Plain for Settings {}
unsafe impl Plain for Item {}

const PRIMES: [u32; 8] = [2, 3, 5, 7, 11, 13, 17, 19];

struct Rule {
    name: &'static str,
    limit: Option<u8>,
    next: Option<&'static Rule>,
}

static LAST: Rule = Rule { name: "last", limit: Some(6), next: None };
static RULES: [Rule; 3] = [
    Rule { name: "", limit: None, next: Some(&LAST) },
    Rule { name: "second", limit: Some(2), next: Some(&RULES[0]) },
    Rule { name: "ab", limit: Some(200), next: None },
];

fn write<T: Copy, const N: usize>(results: &[Cell<T>], thread: u32, values: [T; N]) {
    results[thread as usize * N..].iter().zip(values).for_each(|(cell, value)| cell.set(value));
}

shader! {
    #[compute(8, 1, 1)]
    fn by_value(
        #[input("SV_GroupIndex")] thread: u32,
        #[buffer("u0")] results: &[Cell<f32>],
        #[buffer("t1")] data: &[[f32; 4]],
    ) {
        results[thread as usize].set(area(thread, data[thread as usize]).unwrap_or_else(f32::from));
    }

    #[compute(8, 1, 1)]
    fn layouts(
        #[input("SV_DispatchThreadID")] id: [u32; 3],
        #[structured_buffer("u0")] results: &[Cell<Item>],
        #[structured_buffer("t1")] items: &[Item],
        #[constants("b2")] settings: &Settings,
    ) {
        let index = id[0] as usize;
        let mut item = items[index + settings.count as usize];
        item.key ^= settings.table[index] + u32::from(settings.bytes[index % 4]) + items.len() as u32;
        item.weight *= settings.scale[index & 1];
        item.halves[0] = item.halves[0].wrapping_add(item.halves[1]);
        results[index].set(item);
    }

    #[compute(8, 1, 1)]
    fn pointers(
        #[input("SV_GroupIndex")] thread: u32,
        #[buffer("u0")] results: &[Cell<u32>],
        #[buffer("t1")] data: &[u32],
    ) {
        let window = &data[thread as usize..][..10];
        let mut own = [0; 12];
        for (index, (own, word)) in own.iter_mut().zip(window).enumerate() {
            *own = word % 1000 * PRIMES[(thread as usize + index) % 8];
        }
        own.swap(1, thread as usize);
        own[2..7].reverse();
        own[10] = own.iter().filter(|&&value| value % 2 == 0).sum();
        own[11] = window.chunks(3).map(|chunk| chunk[0] >> 8).max().unwrap_or(0);
        own[0] += own.iter().position(|&value| value > 9000).map_or(99, |index| index as u32);
        write(results, thread, own);
    }

    #[compute(8, 1, 1)]
    fn integers(
        #[input("SV_GroupIndex")] thread: u32,
        #[buffer("u0")] results: &[Cell<u32>],
        #[buffer("t1")] data: &[u32],
    ) {
        let (word, small) = (data[thread as usize], thread as i32 - 4);
        let wide = u64::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let all = [
            word.rotate_left(thread),
            word.swap_bytes(),
            word.count_ones() + 100 * thread.leading_zeros() + 10_000 * thread.trailing_zeros(),
            word.saturating_mul(thread),
            thread.saturating_sub(3),
            word.checked_add(thread << 29).unwrap_or(1),
            word.checked_div(thread).unwrap_or(2),
            small.rem_euclid(3) as u32,
            small.pow(3) as u32,
            small.cmp(&0) as i32 as u32,
            (small as f32 * 1e9) as i32 as u32,
            (small as f32 * 100.0) as u8 as u32,
            (word as i8 >> 2) as u32,
            (wide >> 40) as u32,
            (wide % 1_000_003) as u32,
        ];
        write(results, thread, all);
    }

    #[compute(8, 1, 1)]
    fn idioms(
        #[input("SV_GroupIndex")] thread: u32,
        #[buffer("u0")] results: &[Cell<u32>],
        #[buffer("t1")] data: &[u32],
    ) {
        let (index, window) = (thread as usize, &data[thread as usize..][..9]);
        let rules = || core::iter::successors(RULES.get(index % 4), |rule| rule.next);
        let mut bytes = [0u8; 12];
        bytes[index..index + 4].copy_from_slice(&window[0].to_be_bytes());
        bytes.copy_within(2..7, 1);
        let (mut left, mut right) = ([1, 2, thread], [4, 5, 6]);
        core::mem::swap(&mut left, &mut right);
        let mut best: Option<&u32> = None;
        'search: for (start, first) in window.iter().enumerate().rev().step_by(2) {
            for second in &window[..start] {
                match (first ^ second) % 7 {
                    0 => break 'search,
                    1..=3 => best = best.max(Some(second)),
                    _ => continue 'search,
                }
            }
        }
        let all = [
            rules().map(|rule| rule.name.len() as u32 * 10 + u32::from(rule.limit.unwrap_or(1))).sum(),
            rules().flat_map(|rule| rule.name.bytes()).fold(0u32, |hash, byte| hash.wrapping_mul(31) ^ u32::from(byte)),
            rules().any(|rule| rule.name == "last").into(),
            bytes.iter().zip(1..).map(|(&byte, weight)| u32::from(byte) * weight).sum(),
            right[2] + 10 * left[index % 3],
            best.copied().unwrap_or(3),
            window.windows(2).filter(|pair| pair[0] < pair[1]).count() as u32,
            PRIMES.binary_search(&(thread * 2 + 1)).map_or_else(|at| 100 + at, |at| at) as u32,
            (1..=thread).chain(5..7).product(),
            (window[..2] == data[..2]).into(),
            ((u128::from(window[0]) << 70 | 5) * 3 >> 80) as u32,
            char::from_digit(thread + 5, 16).map_or(0, u32::from),
        ];
        write(results, thread, all);
    }

    #[compute(64, 1, 1)]
    fn atomics(
        #[input("SV_GroupIndex")] thread: u32,
        #[buffer("u0")] results: &[AtomicU32],
        #[shared] extremes: &[AtomicI32; 2],
        #[shared] ring: &[Cell<f32>; 64],
    ) {
        let index = thread as usize;
        ring[index].set(thread as f32 * 0.5);
        extremes.get(index).inspect(|each| each.store(0, Relaxed));
        group_barrier();
        extremes[0].fetch_min(20 - thread as i32, Relaxed);
        extremes[1].fetch_max(20 - thread as i32, SeqCst);
        results[0].fetch_sub(thread, Relaxed);
        results[1].fetch_or(1 << (thread % 20), Relaxed);
        if results[3].compare_exchange(0, 5, Relaxed, Relaxed).is_ok() {
            results[4].fetch_add(1, Relaxed);
        }
        device_barrier();
        let seen = extremes[index & 1].load(Relaxed) + ring[(index + 9) % 64].get() as i32;
        results[8 + index].store(seen as u32 ^ results[3].load(Relaxed), Relaxed);
    }

    #[compute(16, 1, 1)]
    fn waves(#[input("SV_GroupIndex")] thread: u32, #[buffer("u0")] results: &[Cell<u32>]) {
        let (bits, signed, float) = (thread * 37 + 1, 5 - thread as i32, thread as f32 * 2.0);
        let all = [
            wave::ballot(thread % 3 == 0)[0],
            wave::lane_index() + 100 * wave::lane_count() + 1000 * u32::from(wave::is_first_lane()),
            u32::from(wave::any(thread == 3)) + 2 * u32::from(wave::all(thread > 3)),
            wave::and(bits | 6) ^ wave::or(bits) << 8 ^ wave::xor(bits) << 16,
            wave::min(signed) as u32,
            wave::max(signed as u32),
            wave::sum(float) as u32,
            wave::prefix_sum(bits),
            wave::read_first(signed) as u32,
            wave::read_lane(float, 6) as u32,
        ];
        write(results, thread, all);
    }

    /// An optimiser that may copy the middle operation does so, to save the second test.
    #[compute(8, 1, 1)]
    fn convergence(#[input("SV_GroupIndex")] thread: u32, #[buffer("u0")] results: &[[Cell<u32>; 64]]) {
        let results = &results[0];
        if thread < 3 {
            results[thread as usize].set(1);
        }
        let sum = wave::sum(thread);
        if thread < 3 { results[8 + thread as usize].set(sum) } else { results[32].set(7) }
    }

    #[compute(8, 1, 1)]
    fn maths(#[input("SV_GroupIndex")] thread: u32, #[buffer("u0")] results: &[Cell<f32>]) {
        let x = thread as f32 * 0.5 - 2.0;
        let (unit, positive) = (x / 2.5, thread as f32 + 0.75);
        let all = [
            x.floor(), x.ceil(), x.trunc(), x.round(), x.round_ties_even(), x.abs(), x.signum(), x.clamp(-1.0, 0.5),
            x % 0.75, positive.sqrt(), x.exp(), x.exp2(), positive.ln(), positive.log2(), positive.log10(),
            positive.powf(x), x.sin(), x.cos(), unit.tan(), unit.asin(), unit.acos(), x.atan(), x.atan2(unit - 0.1),
            x.sinh(), x.cosh(), x.tanh(),
        ];
        write(results, thread, all);
    }

    /// This one is not run natively.
    #[compute(8, 1, 1)]
    fn panics(#[input("SV_GroupIndex")] thread: u32, #[buffer("u0")] results: &[Cell<u32>]) {
        results[thread as usize].set(1);
        assert!(thread != 1, "thread {thread} stops");
        results[thread as usize].set(PRIMES[thread as usize * 2]);
    }
}
