//! Work that one compile of a build does for others.
//!
//! Permutations whose macros make no difference are compiled once. And where compiles begin with the same tokens, as
//! those of an engine's headers, the later ones go on from a checkpoint of the parser and the checker.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hlslc_base::HashSet;
use hlslc_sema::{Checking, Program};
use hlslc_syntax::{Checkpoint, Essence, Parser};

use super::files::{Digest, Memo, digest};
use crate::Options;
use crate::compilation::Verdict;

/// A checkpoint is made only if it saves this many more tokens than the last.
const MIN_GAIN: usize = 4096;
/// Each takes a few megabytes with an engine's headers.
const MAX_CHECKPOINTS: usize = 16;

#[derive(Default)]
pub(crate) struct Sharing {
    verdicts: Memo<(Digest, Digest), Arc<Verdict>>,
    prefixes: Mutex<Prefixes>,
}

type Saved = Mutex<(Checkpoint, Checking)>;

#[derive(Default)]
struct Prefixes {
    /// Those that some compile has begun with.
    seen: HashSet<Digest>,
    /// The one that was last of use comes last.
    checkpoints: VecDeque<(Digest, Arc<Saved>)>,
}

impl Sharing {
    /// The verdict on this code, which `reach` gives if no other permutation has had one yet.
    pub(crate) fn verdict(
        &self,
        name: &str,
        options: &Options,
        essence: &Essence,
        reach: impl FnOnce() -> Verdict,
    ) -> Verdict {
        let mut is_shared = true;
        let verdict = self.verdicts.get((kinship(name, options), digest(&essence.bytes)), || {
            is_shared = false;
            Arc::new(reach())
        });
        Verdict { is_shared, ..Verdict::clone(&verdict) }
    }

    /// Checks what `parser` holds. If that went on from a checkpoint, which the second result says, then places in the
    /// program and the diagnostics do not lead to the source, and must not be shown.
    pub(crate) fn check(
        &self,
        parser: &mut Parser,
        options: &hlslc_sema::Options,
        essence: &Essence,
    ) -> (Program, bool) {
        if !Checking::depends_only_on_tokens(parser, options) {
            return (hlslc_sema::check(parser, options), false);
        }
        let (mut key, mut start) = (digest(format!("{options:?}").as_bytes()), 0);
        let key_of = |&(position, end): &(usize, usize)| {
            let piece = digest(&essence.bytes[std::mem::replace(&mut start, end)..end]);
            key = digest([key, piece].map(Digest::to_le_bytes).as_flattened());
            (position, key)
        };
        let marks: Vec<_> = essence.marks.iter().map(key_of).collect();

        let mut prefixes = lock(&self.prefixes);
        let common = marks.iter().rev().find(|mark| prefixes.seen.contains(&mark.1)).copied();
        prefixes.seen.extend(marks.iter().map(|mark| mark.1));
        let found = marks.iter().rev().find_map(|mark| prefixes.checkpoints.iter().position(|each| each.0 == mark.1));
        let found = found.and_then(|index| prefixes.checkpoints.remove(index));
        prefixes.checkpoints.extend(found.clone());
        drop(prefixes);

        let mut checking = match &found {
            Some((_, saved)) => {
                let (checkpoint, checking) = lock(saved).clone();
                parser.resume(checkpoint);
                checking
            }
            None => Checking::start(parser, options),
        };
        if let Some((position, key)) = common.filter(|mark| mark.0 >= parser.position() + MIN_GAIN) {
            checking.run_to(parser, position);
            if let Some(checkpoint) = parser.checkpoint().filter(|_| parser.position() == position) {
                let saved = Arc::new(Mutex::new((checkpoint, checking.clone())));
                let checkpoints = &mut lock(&self.prefixes).checkpoints;
                checkpoints.push_back((key, saved));
                checkpoints.drain(..checkpoints.len().saturating_sub(MAX_CHECKPOINTS));
            }
        }
        (checking.finish(parser), found.is_some())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Equal for compiles that differ only in their macros and in where their outputs go.
fn kinship(name: &str, options: &Options) -> Digest {
    let options = Options { defines: Vec::new(), files: Default::default(), ..options.clone() };
    digest(format!("{name} {options:?}").as_bytes())
}
