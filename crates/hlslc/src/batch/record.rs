//! What earlier runs built, and from what.
//!
//! The record is only ever a reason to skip work, and each of its claims is checked against the files' contents. So
//! one that is old, lost, or written by a run that raced this one can cost time, but cannot give a wrong output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Job;
use super::files::{Digest, Files, Input, Question, digest};
use crate::{DiskIncludes, Includes};

/// A record that begins otherwise is from another release, and is ignored.
const SIGNATURE: &[u8] = b"hlslc build record 1\n";

#[derive(Default)]
pub(super) struct Entry {
    /// Of the compiler, the source's name and the options.
    pub(super) request: Digest,
    pub(super) inputs: Vec<Input>,
    pub(super) outputs: Vec<(PathBuf, Digest)>,
}

#[derive(Default)]
pub(super) struct Record {
    /// Most inputs are headers that many entries share, so each is kept once.
    inputs: Vec<Input>,
    numbers: BTreeMap<Input, u32>,
    /// By the path of the object.
    entries: BTreeMap<PathBuf, Stored>,
}

struct Stored {
    request: Digest,
    inputs: Vec<u32>,
    outputs: Vec<(PathBuf, Digest)>,
}

/// The version, and the size and date of the program, which tell builds of one version apart.
pub(super) fn compiler_identity() -> String {
    let program = std::env::current_exe().and_then(std::fs::metadata).ok();
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), program.map(|program| (program.len(), program.modified().ok())))
}

impl Record {
    /// Empty if the file is missing or damaged.
    pub(super) fn read(path: &Path) -> Self {
        DiskIncludes.read(path).ok().and_then(|bytes| Self::from_bytes(&bytes)).unwrap_or_default()
    }

    pub(super) fn is_up_to_date(&self, job: &Job, request: Digest, files: &Files) -> bool {
        let is_same =
            |&number: &u32| self.inputs.get(number as usize).is_some_and(|input| files.answer(&input.0) == input.1);
        let is_intact =
            |(path, wanted): &(PathBuf, Digest)| DiskIncludes.read(path).is_ok_and(|bytes| digest(&bytes) == *wanted);
        self.entries.get(job.output()).is_some_and(|entry| {
            entry.request == request && entry.inputs.iter().all(is_same) && entry.outputs.iter().all(is_intact)
        })
    }

    pub(super) fn insert(&mut self, job: &Job, Entry { request, inputs, outputs }: Entry) {
        let inputs = inputs.into_iter().map(|input| self.number(input)).collect();
        self.entries.insert(job.output().into(), Stored { request, inputs, outputs });
    }

    fn number(&mut self, input: Input) -> u32 {
        *self.numbers.entry(input).or_insert_with_key(|input| {
            self.inputs.push(input.clone());
            self.inputs.len() as u32 - 1
        })
    }

    /// Inputs that no entry has any more are left out.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut used: Vec<u32> = self.entries.values().flat_map(|entry| &entry.inputs).copied().collect();
        used.sort_unstable();
        used.dedup();
        let mut out = Writer(SIGNATURE.to_vec());
        out.number(used.len());
        for (question, answer) in used.iter().filter_map(|&number| self.inputs.get(number as usize)) {
            let (Question::Contents(path) | Question::Spellings(path)) = question;
            out.number(matches!(question, Question::Spellings(_)).into());
            out.file(path, *answer);
        }
        out.number(self.entries.len());
        for (object, entry) in &self.entries {
            out.file(object, entry.request);
            out.number(entry.inputs.len());
            entry.inputs.iter().for_each(|number| out.number(used.partition_point(|each| each < number)));
            out.number(entry.outputs.len());
            entry.outputs.iter().for_each(|(path, digest)| out.file(path, *digest));
        }
        let checksum = digest(&out.0);
        [&out.0[..], &checksum.to_le_bytes()].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let mut bytes = Cursor(body.strip_prefix(SIGNATURE).filter(|_| digest(body).to_le_bytes() == *checksum)?);
        let inputs = bytes.list(|bytes| {
            let question = if bytes.number()? == 0 { Question::Contents } else { Question::Spellings };
            bytes.file().map(|(path, answer)| (question(path), answer))
        })?;
        let entries = bytes.list(|bytes| {
            let (object, request) = bytes.file()?;
            Some((object, Stored { request, inputs: bytes.list(Cursor::number)?, outputs: bytes.list(Cursor::file)? }))
        })?;
        Some(Self {
            numbers: inputs.iter().cloned().zip(0..).collect(),
            inputs,
            entries: entries.into_iter().collect(),
        })
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    /// A name that is not Unicode is written wrongly, and so never looks up to date.
    fn file(&mut self, path: &Path, digest: Digest) {
        let name = path.to_string_lossy();
        self.number(name.len());
        self.0.extend(name.bytes().chain((if path.to_str().is_some() { digest } else { !digest }).to_le_bytes()));
    }
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn number(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?))
    }

    fn file(&mut self) -> Option<(PathBuf, Digest)> {
        let length = self.number()? as usize;
        let name = str::from_utf8(self.0.split_off(..length)?).ok()?;
        Some((name.into(), Digest::from_le_bytes(self.0.split_off(..16)?.try_into().ok()?)))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }
}
