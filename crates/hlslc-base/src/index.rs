//! Typed 32-bit indices, and the flat storage that they point into.

use std::fmt;
use std::marker::PhantomData;

/// A typed position in an [`IndexVec`]. Declare one with [`define_index!`](crate::define_index).
pub trait Index: Copy {
    fn from_index(index: usize) -> Self;
    fn to_index(self) -> usize;
}

/// Declares an index type whose `Option` is also four bytes.
#[macro_export]
macro_rules! define_index {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $name {
            #[inline]
            $visibility const fn new(index: usize) -> Self {
                Self(::std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            $visibility const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl $crate::Index for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn to_index(self) -> usize {
                self.index()
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

/// A vector that only its own index type can index.
#[derive(PartialEq, Eq)]
pub struct IndexVec<I, T> {
    items: Vec<T>,
    index: PhantomData<fn(I)>,
}

impl<I, T: Clone> Clone for IndexVec<I, T> {
    fn clone(&self) -> Self {
        Self { items: with_room(&self.items), index: PhantomData }
    }
}

/// An arena is copied in order to be added to, and an exact copy would at once be copied again.
fn with_room<T: Clone>(items: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(items.len() + items.len() / 2);
    copy.extend_from_slice(items);
    copy
}

impl<I: Index, T> IndexVec<I, T> {
    pub const fn new() -> Self {
        Self { items: Vec::new(), index: PhantomData }
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    pub fn filled(item: T, len: usize) -> Self
    where
        T: Clone,
    {
        vec![item; len].into()
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.items.push(item);
        id
    }

    /// The index that the next `push` will return.
    #[inline]
    pub fn next_id(&self) -> I {
        I::from_index(self.items.len())
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.to_index())
    }

    /// The item at `id`, after growing the vector with defaults if it is too short.
    #[inline]
    pub fn slot(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if id.to_index() >= self.items.len() {
            self.items.resize_with(id.to_index() + 1, T::default);
        }
        &mut self.items[id.to_index()]
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator {
        self.ids().zip(&self.items)
    }

    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (I, &mut T)> + ExactSizeIterator {
        self.ids().zip(&mut self.items)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }
}

impl<I: Index, T> Default for IndexVec<I, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I, T> From<Vec<T>> for IndexVec<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, index: PhantomData }
    }
}

impl<I, T> FromIterator<T> for IndexVec<I, T> {
    fn from_iter<A: IntoIterator<Item = T>>(items: A) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<I: Index, T> std::ops::Index<I> for IndexVec<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.to_index()]
    }
}

impl<I: Index, T> std::ops::IndexMut<I> for IndexVec<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.to_index()]
    }
}

impl<I, T: fmt::Debug> fmt::Debug for IndexVec<I, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

/// A run of items in a [`ListPool`]: eight bytes, `Copy`, and nothing to drop.
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The first `len` items.
    pub fn truncated(self, len: usize) -> Self {
        Self { len: self.len.min(len as u32), ..self }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "List({:?})", self.range())
    }
}

/// Many short lists in one allocation.
#[derive(Debug)]
pub struct ListPool<T> {
    items: Vec<T>,
}

impl<T: Clone> Clone for ListPool<T> {
    fn clone(&self) -> Self {
        Self { items: with_room(&self.items) }
    }
}

impl<T> ListPool<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity) }
    }

    #[inline]
    pub fn add(&mut self, items: &[T]) -> List<T>
    where
        T: Clone,
    {
        let start = self.items.len() as u32;
        self.items.extend_from_slice(items);
        List { start, len: items.len() as u32, item: PhantomData }
    }

    pub fn collect(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.items.len() as u32;
        self.items.extend(items);
        List { start, len: self.items.len() as u32 - start, item: PhantomData }
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// The number of items in all lists together.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Forgets every list added since the pool held `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }
}

impl<T> Default for ListPool<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

impl<T> std::ops::Index<List<T>> for ListPool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.items[list.range()]
    }
}

impl<T> std::ops::IndexMut<List<T>> for ListPool<T> {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.items[list.range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    define_index! { struct Id; }

    #[test]
    fn an_optional_index_is_four_bytes() {
        assert_eq!(size_of::<Option<Id>>(), 4);
        assert_eq!(Id::new(7).index(), 7);
    }

    #[test]
    fn lists_keep_their_items_apart() {
        let mut pool = ListPool::default();
        let (first, second) = (pool.add(&[1, 2]), pool.collect(3..6));
        assert_eq!((&pool[first], &pool[second.truncated(2)]), (&[1, 2][..], &[3, 4][..]));
    }
}
