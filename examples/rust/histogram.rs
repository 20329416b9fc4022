//! Counts samples into bins by their logarithms. Each group counts in shared memory, and adds its counts at the end.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use hlslc_shader::{Float, Plain, group_barrier, shader};

const BINS: usize = 16;
const THREADS: u32 = 64;

#[repr(C)]
struct Scale {
    lowest: f32,
    bins_per_octave: f32,
    samples_per_thread: u32,
}

// SAFETY: any bits make a valid number.
unsafe impl Plain for Scale {}

impl Scale {
    fn bin_of(&self, sample: f32) -> usize {
        let position = Float::log2(sample / self.lowest) * self.bins_per_octave;
        (position as u32).min(BINS as u32 - 1) as usize
    }
}

shader! {
    #[compute(THREADS, 1, 1)]
    fn histogram(
        #[input("SV_DispatchThreadID")] id: [u32; 3],
        #[input("SV_GroupIndex")] thread: u32,
        #[buffer("u0")] bins: &[AtomicU32],
        #[buffer("t1")] samples: &[f32],
        #[constants("b2")] scale: &Scale,
        #[shared] counts: &[AtomicU32; BINS],
    ) {
        let own_count = counts.get(thread as usize);
        if let Some(count) = own_count {
            count.store(0, Relaxed);
        }
        group_barrier();

        let first = id[0] * scale.samples_per_thread;
        for &sample in samples.iter().skip(first as usize).take(scale.samples_per_thread as usize) {
            counts[scale.bin_of(sample)].fetch_add(1, Relaxed);
        }
        group_barrier();

        if let Some(count) = own_count {
            bins[thread as usize].fetch_add(count.load(Relaxed), Relaxed);
        }
    }
}
