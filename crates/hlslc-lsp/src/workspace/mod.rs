//! Which shader, with which flags, each file is seen through.
//!
//! A batch list decides for the shaders that it names. Any other file is tried as itself and through the files that
//! include it, with the settings' flags and then with guessed ones, until a try has no errors.

mod files;
mod settings;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hlslc::batch::{self, Batch};
use hlslc::{Options, editor};
use hlslc_base::HashMap;

pub(crate) use self::files::{Files, Stamp, real_path};
pub(crate) use self::settings::Settings;
use self::survey::{Survey, distance, is_header};
pub(crate) use self::survey::{is_source, watched_pattern};
use crate::analysis::Analysis;

/// The most includers that a header is tried through.
const MAX_INCLUDERS: usize = 6;
/// The most include folders that are guessed for a shader.
const MAX_GUESSED_FOLDERS: usize = 8;
/// The most entry points of one listed shader that are compiled.
const MAX_ENTRY_POINTS: usize = 16;

/// A library can hold functions of any stage.
const DEFAULT_FLAGS: [&str; 2] = ["-T", "lib_6_8"];
const VULKAN_FLAGS: &[&str] = &["-spirv", "-fspv-target-env=vulkan1.3"];
/// Each is added if it does away with most of a shader's errors.
const GUESSED_FLAGS: [&[&str]; 6] = [
    VULKAN_FLAGS,
    &["-enable-16bit-types"],
    &["-T", "lib_6_9"],
    &["-T", "ps_5_0"],
    &["-T", "ps_5_0", "-Gec"],
    &["-HV", "2018"],
];

/// A shader with its flags.
pub(crate) struct Unit {
    pub(crate) root: PathBuf,
    pub(crate) options: Options,
    pub(crate) source: OptionsSource,
    /// The first permutation of each other entry point that the list has for it.
    pub(crate) others: Vec<Options>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OptionsSource {
    List,
    /// They have a profile.
    Settings,
    Guess,
}

#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) files: Arc<Files>,
    /// As the editor names each, and its real path.
    folders: Vec<(PathBuf, PathBuf)>,
    settings: Settings,
    survey: Option<Survey>,
    /// What each list was when it was read, and the shaders of all, by real path.
    list_stamps: Option<Vec<(PathBuf, Option<Stamp>)>>,
    listed: BTreeMap<PathBuf, Arc<Unit>>,
    chosen: HashMap<PathBuf, Arc<Unit>>,
    /// What the user has yet to be told about the settings and the lists.
    pub(crate) complaints: Vec<String>,
}

impl Workspace {
    pub(crate) fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(&folder.0));
        self.folders.extend(added.into_iter().map(|folder| (folder.clone(), real_path(&folder))));
        self.survey = None;
        self.chosen.clear();
    }

    pub(crate) fn configure(&mut self, mut settings: Settings) {
        if let Err(error) =
            Options::from_args(DEFAULT_FLAGS.into_iter().chain(settings.flags.iter().map(String::as_str)))
        {
            self.complaints.push(format!("hlslc.flags is ignored: {error}"));
            settings.flags.clear();
        }
        (self.settings, self.list_stamps) = (settings, None);
        self.chosen.clear();
    }

    /// Has every choice made anew, as when a file was saved, made or deleted.
    pub(crate) fn note_change(&mut self, real: &Path) {
        self.survey.iter_mut().for_each(|survey| survey.add(real));
        self.chosen.clear();
    }

    /// `real` as the editor would name it, which differs if a folder of the workspace lies behind a link.
    pub(crate) fn shown_path(&self, real: &Path) -> PathBuf {
        let shown = self.folders.iter().find_map(|(shown, folder)| Some(shown.join(real.strip_prefix(folder).ok()?)));
        shown.unwrap_or_else(|| real.into())
    }

    /// Every file that is taken for HLSL.
    pub(crate) fn shaders(&mut self) -> BTreeSet<PathBuf> {
        self.read_lists();
        let (known, files) = (self.listed.keys().cloned().chain(self.files.buffers()).collect(), self.files.clone());
        self.survey().shaders(known, &files)
    }

    /// Of the shader that `real` is seen through.
    pub(crate) fn analyze(&mut self, real: &Path) -> Analysis {
        self.read_lists();
        let kept = self.listed.get(real).or(self.chosen.get(real)).map(|unit| Analysis::of(unit, &self.files));
        kept.filter(|analysis| {
            analysis.unit.source == OptionsSource::List && self.listed.contains_key(real) || analysis.reads(real)
        })
        .unwrap_or_else(|| {
            let analysis = self.choose_root(real);
            self.chosen.insert(real.into(), analysis.unit.clone());
            analysis
        })
    }

    fn survey(&mut self) -> &mut Survey {
        self.survey.get_or_insert_with(|| Survey::of(self.folders.iter().map(|folder| folder.1.clone())))
    }

    fn first_folder(&self) -> &Path {
        self.folders.first().map_or(Path::new(""), |folder| &folder.1)
    }

    fn read_lists(&mut self) {
        let named = self.settings.list.as_ref().map(|list| self.first_folder().join(list));
        let lists = named.clone().map_or_else(|| self.survey().possible_lists(), |list| vec![list]);
        let stamps = Some(lists.iter().map(|list| (list.clone(), self.files.stamp(list))).collect());
        if self.list_stamps == stamps {
            return;
        }
        self.list_stamps = stamps;
        self.chosen.clear();
        let mut units = BTreeMap::<PathBuf, Unit>::new();
        for list in lists {
            let mut settings = batch::Settings::default();
            settings.arguments.clone_from(&self.settings.flags);
            match Batch::read(&list, settings) {
                Ok(batch) => batch.jobs().iter().for_each(|job| self.add_job(job, &mut units)),
                // Many other files end in `.cfg`.
                Err(error) if named.is_some() || list.ends_with("shaders.cfg") => {
                    self.complaints.push(error.to_string())
                }
                Err(_) => {}
            }
        }
        self.listed = units.into_values().map(|unit| (real_path(&unit.root), Arc::new(unit))).collect();
    }

    fn add_job(&self, job: &batch::Job, units: &mut BTreeMap<PathBuf, Unit>) {
        let options = || editor::from_folder(job.options(), self.first_folder());
        let entry = |options| {
            editor::lowering_options(options)
                .map(|each| (each.entry_point, each.target.profile.stage, each.target.format))
        };
        let root = job.source().to_owned();
        match units.get_mut(&root) {
            _ if editor::lowering_options(job.options())
                .is_none_or(|each| each.target.profile.stage == hlslc_base::Stage::RootSignature) => {}
            None => {
                _ = units.insert(
                    root.clone(),
                    Unit { root, options: options(), source: OptionsSource::List, others: Vec::new() },
                )
            }
            Some(unit) => {
                let is_new =
                    unit.others.iter().chain([&unit.options]).all(|known| entry(known) != entry(job.options()));
                if is_new && unit.others.len() + 1 < MAX_ENTRY_POINTS {
                    unit.others.push(options());
                }
            }
        }
    }

    fn choose_root(&mut self, real: &Path) -> Analysis {
        let faults = |analysis: &Analysis| (analysis.has_stopped(), analysis.errors_in(real), analysis.errors());
        let mut own = (!is_header(real)).then(|| self.choose_flags(real));
        if let Some(own) = own.take_if(|own| own.errors() == 0) {
            return own;
        }
        let (shaders, buffers) = (self.shaders(), self.files.buffers());
        let mut includers = self.survey().includers(real, &shaders);
        includers.sort_by_key(|root| {
            (is_header(root), !buffers.contains(root), !self.listed.contains_key(root), distance(root, real))
        });
        let mut best = own;
        for root in includers.iter().take(MAX_INCLUDERS) {
            let analysis = self.choose_flags(root);
            if !analysis.reads(real) || best.as_ref().is_some_and(|best| analysis.only_hides_errors_of(best, real)) {
                continue;
            }
            if analysis.errors() == 0 {
                return analysis;
            }
            if best.as_ref().is_none_or(|best| faults(&analysis) < faults(best)) {
                best = Some(analysis);
            }
        }
        match best {
            Some(best) if !is_header(real) || best.errors_in(real) == 0 => best,
            _ => {
                let own = self.choose_flags(real);
                best.filter(|best| best.errors_in(real) <= own.errors_in(real) || own.has_stopped()).unwrap_or(own)
            }
        }
    }

    fn choose_flags(&mut self, root: &Path) -> Analysis {
        if let Some(unit) = self.listed.get(root) {
            return Analysis::of(unit, &self.files);
        }
        if let Some(analysis) = self.try_flags(root, &[], OptionsSource::Settings) {
            return analysis;
        }
        let extended = |flags: &[String], more: &[&str]| {
            flags.iter().map(String::as_str).chain(more.iter().copied()).map(String::from).collect::<Vec<_>>()
        };
        let mut flags = extended(&[], &DEFAULT_FLAGS);
        let mut best = self.try_flags(root, &flags, OptionsSource::Guess).expect("`configure` has tried these flags");
        // Direct3D's compilers pass over Vulkan's attributes, so errors would not show that they are meant.
        if self.files.text(root).contains("vk::")
            && let Some(analysis) = self.try_flags(root, &extended(&flags, VULKAN_FLAGS), OptionsSource::Guess)
            && analysis.errors() <= best.errors()
        {
            (flags, best) = (extended(&flags, VULKAN_FLAGS), analysis);
        }
        for _ in 0..MAX_GUESSED_FOLDERS {
            let Some(folder) = best.missing_includes().find_map(|name| self.survey().folder_with(name, root)) else {
                break;
            };
            flags = extended(&flags, &["-I", &folder.to_string_lossy()]);
            best = self.try_flags(root, &flags, OptionsSource::Guess).unwrap_or(best);
        }
        for guess in GUESSED_FLAGS {
            if best.errors() > 0
                && let Some(analysis) = self.try_flags(root, &extended(&flags, guess), OptionsSource::Guess)
                && analysis.errors() * 2 < best.errors()
                && !analysis.has_stopped()
            {
                (flags, best) = (extended(&flags, guess), analysis);
            }
        }
        best
    }

    /// The settings' flags come last, and so win. `None` if the flags do not make a compile.
    fn try_flags(&self, root: &Path, flags: &[String], source: OptionsSource) -> Option<Analysis> {
        let options = Options::from_args(flags.iter().chain(&self.settings.flags)).ok()?;
        editor::lowering_options(&options)?;
        let options = editor::from_folder(&options, self.first_folder());
        Some(Analysis::of(&Arc::new(Unit { root: root.into(), options, source, others: Vec::new() }), &self.files))
    }
}
