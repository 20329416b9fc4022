//! An allocator for a process that soon ends.
//!
//! With glibc's alone, allocation takes a seventh of a small shader's instructions. Here each thread cuts small blocks from
//! chunks, and keeps a list of free blocks for each size. They never go back to the system, and stay with the thread that
//! freed them, so a server must not use this.
//!
//! # Why it is sound
//! A block is as large as its [`Class`], whoever made it. So one that the system gave before [`enable`] can join a list
//! afterwards. The reverse cannot happen, since the pool is never disabled. A layout that has no class is always the
//! system's. A list belongs to one thread, and a block is on it only from its release to its next allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};

const ALIGNMENT: usize = 16;
/// Sizes go in steps of [`ALIGNMENT`] up to here, and then in four steps to each doubling.
const LAST_EVEN_STEP: usize = 128;
const LARGEST: usize = 4 << 10;
const CLASSES: usize = Class::of(LARGEST).index + 1;
const CHUNK: usize = 16 * LARGEST;

#[global_allocator]
static POOL: Pool = Pool;
static IS_ENABLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static BLOCKS: Blocks = const { Blocks::new() };
}

/// # Safety
/// There must be no other thread, which might not see the change, and hand a block of the pool to the system.
pub(super) unsafe fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

#[derive(Clone, Copy)]
struct Class {
    index: usize,
    size: usize,
}

impl Class {
    /// `size` is not zero.
    #[inline]
    const fn of(size: usize) -> Class {
        let last = size - 1;
        if last < LAST_EVEN_STEP {
            return Class { index: last / ALIGNMENT, size: (last | (ALIGNMENT - 1)) + 1 };
        }
        let step = last.ilog2() as usize - 2;
        Class { index: 4 * (step - 4) + (last >> step), size: ((last >> step) + 1) << step }
    }

    #[inline]
    fn for_layout(layout: Layout) -> Option<Class> {
        (layout.size() <= LARGEST && layout.align() <= ALIGNMENT).then(|| Class::of(layout.size()))
    }

    fn layout(self) -> Layout {
        // SAFETY: the alignment is a power of two, and the size is at most `LARGEST`.
        unsafe { Layout::from_size_align_unchecked(self.size, ALIGNMENT) }
    }
}

/// One thread's share of the pool.
struct Blocks {
    /// The first free block of each class. A free block begins with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    /// What is left of the newest chunk.
    next: Cell<*mut u8>,
    room: Cell<usize>,
}

impl Blocks {
    const fn new() -> Self {
        Self { free: [const { Cell::new(null_mut()) }; CLASSES], next: Cell::new(null_mut()), room: Cell::new(0) }
    }

    /// Null if there is no memory.
    #[inline]
    fn take(&self, class: Class) -> *mut u8 {
        let block = self.free[class.index].get();
        if block.is_null() {
            return self.cut(class);
        }
        // SAFETY: `release` wrote this address, and nobody has had the block since.
        self.free[class.index].set(unsafe { block.cast::<*mut u8>().read() });
        block
    }

    #[inline]
    fn cut(&self, class: Class) -> *mut u8 {
        if self.room.get() < class.size {
            return self.cut_from_new_chunk(class);
        }
        self.room.set(self.room.get() - class.size);
        self.next.replace(self.next.get().wrapping_add(class.size))
    }

    #[cold]
    fn cut_from_new_chunk(&self, class: Class) -> *mut u8 {
        if !IS_ENABLED.load(Ordering::Relaxed) {
            // SAFETY: no class is empty.
            return unsafe { System.alloc(class.layout()) };
        }
        // SAFETY: nor is a chunk, and its alignment is a power of two.
        let chunk = unsafe { System.alloc(Layout::from_size_align_unchecked(CHUNK, ALIGNMENT)) };
        if chunk.is_null() {
            return chunk;
        }
        self.next.set(chunk);
        self.room.set(CHUNK);
        self.cut(class)
    }

    /// # Safety
    /// `block` must be of `class`, and no longer in use.
    #[inline]
    unsafe fn release(&self, block: *mut u8, class: Class) {
        // SAFETY: every block is large and aligned enough for an address.
        unsafe { block.cast::<*mut u8>().write(self.free[class.index].replace(block)) };
    }

    /// Moves `block` to another class where it lies, if it is the last that was cut.
    #[inline]
    fn resize(&self, block: *mut u8, old: Class, new: Class) -> bool {
        // A block that ends where an untouched chunk begins is not of that chunk.
        let is_last = block.wrapping_add(old.size) == self.next.get() && self.room.get() + old.size <= CHUNK;
        let fits = is_last && new.size <= self.room.get() + old.size;
        if fits {
            self.next.set(block.wrapping_add(new.size));
            self.room.set(self.room.get() + old.size - new.size);
        }
        fits
    }
}

struct Pool;

// SAFETY: see the top of this file.
unsafe impl GlobalAlloc for Pool {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match Class::for_layout(layout) {
            Some(class) => BLOCKS.with(|blocks| blocks.take(class)),
            // SAFETY: the caller's promise is passed on.
            None => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on, and a new block has room for the layout.
        unsafe {
            if Class::for_layout(layout).is_none() {
                return System.alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller has done with the block, and `layout` leads to the class that it was made with.
        unsafe {
            match Class::for_layout(layout) {
                Some(class) if IS_ENABLED.load(Ordering::Relaxed) => BLOCKS.with(|blocks| blocks.release(block, class)),
                class => System.dealloc(block, class.map_or(layout, Class::layout)),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `size` makes a layout, and that `block` holds `layout`. Two blocks that are
        // both in use do not overlap.
        unsafe {
            let new_layout = Layout::from_size_align_unchecked(size, layout.align());
            match (Class::for_layout(layout), Class::for_layout(new_layout)) {
                (None, None) => return System.realloc(block, layout, size),
                (Some(old), Some(new))
                    if old.index == new.index || BLOCKS.with(|blocks| blocks.resize(block, old, new)) =>
                {
                    return block;
                }
                _ => {}
            }
            let moved = self.alloc(new_layout);
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_has_the_smallest_class_that_holds_it() {
        let mut last = Class::of(1);
        assert_eq!((last.index, last.size), (0, ALIGNMENT));
        for size in 2..=LARGEST {
            let class = Class::of(size);
            if size <= last.size {
                assert_eq!((class.index, class.size), (last.index, last.size));
            } else {
                assert_eq!((class.index, class.size % ALIGNMENT), (last.index + 1, 0));
                assert!(class.size >= size && class.size <= size + (size / 4).max(ALIGNMENT));
            }
            last = class;
        }
    }

    #[test]
    fn blocks_are_reused_and_only_the_last_grows_in_place() {
        let mut chunk = vec![0u128; 16];
        let (blocks, start) = (Blocks::new(), chunk.as_mut_ptr().cast::<u8>());
        blocks.next.set(start);
        blocks.room.set(256);
        let [small, large, huge] = [20, 100, 250].map(Class::of);
        let [first, second] = [small; 2].map(|class| blocks.take(class));
        assert_eq!([first, second], [start, start.wrapping_add(32)]);
        assert!(!blocks.resize(first, small, large) && !blocks.resize(second, small, huge));
        assert!(blocks.resize(second, small, large));
        // SAFETY: the block is of this class, and unused.
        unsafe { blocks.release(first, small) };
        assert_eq!([small; 2].map(|class| blocks.take(class)), [first, start.wrapping_add(32 + 112)]);
    }
}
