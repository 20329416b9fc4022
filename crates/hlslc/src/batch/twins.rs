//! Permutations whose macros make no difference, and so are compiled once.

use std::sync::Arc;

use hlslc_syntax::Parser;

use super::files::{Digest, Memo, digest};
use crate::Options;
use crate::compilation::Verdict;

#[derive(Default)]
pub(crate) struct Twins {
    verdicts: Memo<(Digest, Digest), Arc<Verdict>>,
}

impl Twins {
    /// The verdict on what `parser` holds, which `reach` gives if no twin has had one yet.
    pub(crate) fn verdict(
        &self,
        name: &str,
        options: &Options,
        parser: Parser,
        reach: impl FnOnce(Parser) -> Verdict,
    ) -> Verdict {
        let Some(tokens) = parser.essence() else { return reach(parser) };
        let mut is_shared = true;
        let verdict = self.verdicts.get((kinship(name, options), digest(&tokens)), || {
            is_shared = false;
            Arc::new(reach(parser))
        });
        Verdict { is_shared, ..Verdict::clone(&verdict) }
    }
}

/// Equal for compiles that differ only in their macros and in where their outputs go.
pub(super) fn kinship(name: &str, options: &Options) -> Digest {
    let options = Options { defines: Vec::new(), files: Default::default(), ..options.clone() };
    digest(format!("{name} {options:?}").as_bytes())
}
