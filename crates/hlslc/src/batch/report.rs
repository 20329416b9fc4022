//! What came of a run.

use std::path::PathBuf;

use hlslc_base::HashMap;

use super::Job;
use super::record::Entry;
use crate::Diagnostic;

/// What came of one job.
pub(super) enum Outcome {
    UpToDate,
    Built { entry: Entry, diagnostics: Vec<Diagnostic>, is_shared: bool },
    Failed(Vec<Diagnostic>),
    Skipped,
}

/// The result of [`Batch::run`](super::Batch::run). Each job is in one of its five counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use]
pub struct Report {
    /// The jobs that were compiled.
    pub compiled: usize,
    /// Those that took another permutation's result, since their preprocessed code was the same.
    pub shared: usize,
    /// Those whose inputs and outputs were as an earlier run left them.
    pub up_to_date: usize,
    /// Those that had an error.
    pub failed: usize,
    /// Those that were not tried, because another failed.
    pub skipped: usize,
    messages: Vec<Message>,
}

/// An error or a warning, however many jobs it came from.
#[derive(Clone, Debug)]
pub struct Message {
    diagnostic: Diagnostic,
    outputs: Vec<PathBuf>,
}

impl Message {
    /// As the first of those jobs reported it.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// The [output](Job::output) of each of those jobs, whose name tells the permutation.
    pub fn outputs(&self) -> &[PathBuf] {
        &self.outputs
    }
}

impl Report {
    pub(super) fn new(jobs: &[Job], outcomes: Vec<Outcome>) -> Self {
        let (mut report, mut positions) = (Self::default(), HashMap::default());
        for (job, outcome) in jobs.iter().zip(outcomes) {
            let (count, diagnostics) = match outcome {
                Outcome::UpToDate => (&mut report.up_to_date, Vec::new()),
                Outcome::Built { diagnostics, is_shared: true, .. } => (&mut report.shared, diagnostics),
                Outcome::Built { diagnostics, .. } => (&mut report.compiled, diagnostics),
                Outcome::Failed(diagnostics) => (&mut report.failed, diagnostics),
                Outcome::Skipped => (&mut report.skipped, Vec::new()),
            };
            *count += 1;
            for diagnostic in diagnostics {
                let position = *positions.entry(diagnostic.to_string()).or_insert_with(|| {
                    report.messages.push(Message { diagnostic, outputs: Vec::new() });
                    report.messages.len() - 1
                });
                let outputs = &mut report.messages[position].outputs;
                if outputs.last().is_none_or(|last| last != job.output()) {
                    outputs.push(job.output().into());
                }
            }
        }
        report
    }

    /// Whether every output is now up to date.
    pub fn succeeded(&self) -> bool {
        self.failed + self.skipped == 0
    }

    /// Each distinct error and warning once, in the order of the list. A job that was up to date repeats none.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }
}
