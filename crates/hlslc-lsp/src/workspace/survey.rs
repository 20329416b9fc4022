//! Which shaders the workspace has, and which include which. It goes by file names, and an analysis confirms it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use hlslc_base::{HashMap, HashSet};

use super::files::{Files, Stamp};

/// The search of the folders stops after this many entries, the deepest last.
const MAX_ENTRIES: usize = 200_000;
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];
const SHADER_EXTENSIONS: [&str; 7] = ["hlsl", "fx", "fxc", "usf", "compute", "vsh", "psh"];
const HEADER_EXTENSIONS: [&str; 5] = ["hlsli", "hlslh", "fxh", "ush", "cginc"];
/// Such a file is taken for HLSL only if a shader includes it.
const SHARED_EXTENSIONS: [&str; 4] = ["h", "hpp", "inc", "inl"];
const LIST_EXTENSION: &str = "cfg";

#[derive(Default)]
pub(super) struct Survey {
    /// By their names in lower case.
    found: BTreeMap<String, BTreeSet<PathBuf>>,
    /// For each file that was looked at, the names that it includes, like those keys.
    includes: HashMap<PathBuf, (Option<Stamp>, Vec<String>)>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|each| own.eq_ignore_ascii_case(each)))
}

pub(crate) fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADER_EXTENSIONS) || has_extension(path, &SHARED_EXTENSIONS)
}

pub(crate) fn is_source(path: &Path) -> bool {
    is_header(path) || has_extension(path, &SHADER_EXTENSIONS)
}

/// Matches every file whose change may matter.
pub(crate) fn watched_pattern() -> String {
    let all = [&SHADER_EXTENSIONS[..], &HEADER_EXTENSIONS, &SHARED_EXTENSIONS, &[LIST_EXTENSION]].concat();
    format!("**/*.{{{}}}", all.join(","))
}

fn key_of(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

/// How many folders lie between two files.
pub(super) fn distance(a: &Path, b: &Path) -> usize {
    let shared = a.components().zip(b.components()).take_while(|(a, b)| a == b).count();
    a.components().count() + b.components().count() - 2 * shared
}

impl Survey {
    pub(super) fn of(folders: impl Iterator<Item = PathBuf>) -> Self {
        let (mut survey, mut folders, mut budget) = (Self::default(), folders.collect::<VecDeque<_>>(), MAX_ENTRIES);
        while let Some(folder) = folders.pop_front() {
            for entry in folder.read_dir().into_iter().flatten().flatten().take(budget) {
                budget -= 1;
                let name = entry.file_name().to_string_lossy().into_owned();
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    survey.add(&entry.path());
                } else if !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&&*name) {
                    folders.push_back(entry.path());
                }
            }
        }
        survey
    }

    pub(super) fn add(&mut self, path: &Path) {
        if is_source(path) || has_extension(path, &[LIST_EXTENSION]) {
            self.found.entry(key_of(&path.to_string_lossy())).or_default().insert(path.into());
        }
    }

    fn with_extension(&self, extensions: &[&str]) -> impl Iterator<Item = &PathBuf> {
        self.found.values().flatten().filter(move |path| has_extension(path, extensions))
    }

    pub(super) fn possible_lists(&self) -> Vec<PathBuf> {
        self.with_extension(&[LIST_EXTENSION]).cloned().collect()
    }

    /// The include folder, nearest to `shader`, in which `written` would be found.
    pub(super) fn folder_with(&self, written: &str, shader: &Path) -> Option<PathBuf> {
        let written = written.replace('\\', "/");
        let having = self.found.get(&key_of(&written))?.iter().filter(|path| path.ends_with(&written));
        let nearest = having.min_by_key(|path| distance(path, shader))?;
        nearest.ancestors().nth(Path::new(&written).components().count()).map(PathBuf::from)
    }

    /// The files that are HLSL by their names, those that are `known` to be, and all that these include.
    pub(super) fn shaders(&mut self, known: Vec<PathBuf>, files: &Files) -> BTreeSet<PathBuf> {
        let mut waiting = known;
        waiting.extend(self.with_extension(&[&SHADER_EXTENSIONS[..], &HEADER_EXTENSIONS].concat()).cloned());
        let (mut shaders, mut followed) = (BTreeSet::new(), HashSet::default());
        while let Some(path) = waiting.pop() {
            let stamp = files.stamp(&path);
            if stamp.is_none() || !shaders.insert(path.clone()) {
                continue;
            }
            let (read_at, names) = self.includes.entry(path.clone()).or_default();
            if std::mem::replace(read_at, stamp) != stamp {
                *names = files.text(&path).lines().filter_map(included_name).collect();
            }
            for name in names.iter().filter(|&name| followed.insert(name.clone())) {
                waiting.extend(self.found.get(name).into_iter().flatten().cloned());
            }
        }
        shaders
    }

    /// Those of `shaders` that may lead to `header`, but for headers that are included in turn.
    pub(super) fn includers(&self, header: &Path, shaders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let mut by_name = HashMap::<&str, Vec<&PathBuf>>::default();
        for path in shaders {
            self.includes[path].1.iter().for_each(|name| by_name.entry(name).or_default().push(path));
        }
        let direct = |path: &Path| by_name.get(&*key_of(&path.to_string_lossy())).map_or(&[][..], Vec::as_slice);
        let (mut found, mut waiting) = (BTreeSet::new(), direct(header).to_vec());
        while let Some(path) = waiting.pop() {
            if path != header && found.insert(path) {
                waiting.extend(direct(path));
            }
        }
        found.into_iter().filter(|path| !is_header(path) || direct(path).is_empty()).cloned().collect()
    }
}

fn included_name(line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['"', '<', '>']).nth(1).map(key_of)
}
