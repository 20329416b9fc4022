//! Ranges of source text.

/// A range in the one position space of a [`SourceMap`](crate::SourceMap), which holds every file and every macro
/// expansion. Position 0 is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NONE: Span = Span { start: 0, end: 0 };

    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of `last`. The two ends may lie in different files or expansions; the
    /// source map sorts that out when the span is shown.
    #[inline]
    pub const fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub const fn is_none(self) -> bool {
        self.start == 0
    }
}
