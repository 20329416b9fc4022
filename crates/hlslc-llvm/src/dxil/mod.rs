//! Links DXIL libraries, from any compiler, into one module of the IR.
//!
//! [`symbols`] picks the functions that the result shows, and [`merge`] copies all that they reach into one LLVM module.
//! [`interface`] declares what an application sees of that, from the libraries' metadata. The importer then inlines and
//! translates the code, with [`conventions`] for what is DXIL's own.

mod buffer_types;
mod conventions;
mod entry;
mod interface;
mod library;
mod memory_types;
mod merge;
mod merge_code;
mod nodes;
mod operations;
mod resources;
mod symbols;

use hlslc_base::{Format, Profile, Stage, Target};
use hlslc_interface::Subobject;

use self::library::{Contents, Library};
use self::merge::Merger;
use self::symbols::{Shown, Symbols};
use crate::{Error, Result, fail};

/// The error says what is wrong with a library.
type Decoded<T> = Result<T, String>;

pub struct Request<'a> {
    pub profile: Profile,
    /// Unless the result is a library.
    pub entry_point: &'a str,
    /// If there are any, a library exports only these. Each is a list such as `a;b;new1,new2=old`.
    pub exports: &'a [String],
    pub exports_shaders_only: bool,
}

pub struct Linked {
    pub module: hlslc_ir::Module,
    /// The mode that the functions which are shown were compiled with, as `-denorm` names it, if they agree.
    pub denormals: Result<Option<&'static str>>,
}

/// Each library comes with its name.
pub fn link(inputs: &[(&str, &[u8])], request: &Request) -> Result<Linked> {
    if inputs.is_empty() {
        fail!("there is no library to link");
    }
    let contents = inputs.iter().map(|&(name, bytes)| Contents::read(bytes).map_err(in_library(name)));
    let contents = contents.collect::<Result<Vec<_>>>()?;
    let libraries = (inputs.iter().zip(&contents).enumerate())
        .map(|(position, (&(name, _), contents))| Library::decode(position, name, contents).map_err(in_library(name)))
        .collect::<Result<Vec<_>>>()?;
    let (symbols, is_library) = (Symbols::gather(&libraries)?, request.profile.stage == Stage::Library);
    let shown = symbols.shown(request)?;
    let mut merger = Merger::new(&libraries, &symbols, is_library)?;
    let initializers = merger.add_all(&shown)?;
    let merged = merger.merged;

    let used: Vec<_> = libraries.iter().filter(|each| initializers.contains_key(&each.position)).collect();
    let target = Target {
        profile: request.profile,
        format: Format::Dxil,
        native_16bit: has_native_16bit(&used, request.profile)?,
    };
    let (mut module, roots, linker) = interface::declare(&libraries, &merged, &shown, initializers, target)?;
    if is_library {
        module.subobjects = subobjects(&libraries)?;
    }
    let module = crate::import::import(&merged.module, module, &roots, &linker)?;
    Ok(Linked { module, denormals: denormals(&libraries, &shown) })
}

fn in_library(name: &str) -> impl Fn(String) -> Error {
    move |cause| Error::new(format!("cannot link '{name}': {cause}"))
}

/// DXIL writes real 16-bit types as it does minimum precision, so one module cannot have both.
fn has_native_16bit(used: &[&Library], profile: Profile) -> Result<bool> {
    let using = |is_native| used.iter().find(|each| each.uses_16bit() && each.has_native_16bit() == is_native);
    match (using(true), using(false)) {
        (Some(native), Some(other)) => {
            fail!(
                "'{}' has real 16-bit types, but '{}' has minimum precision; compile both with -enable-16bit-types",
                native.name,
                other.name
            )
        }
        (Some(native), None) if !profile.model.at_least(6, 2) => {
            fail!("'{}' has real 16-bit types, which need shader model 6.2 or later", native.name)
        }
        (native, other) => {
            let is_allowed = other.is_none() && profile.model.at_least(6, 2);
            Ok(native.is_some() || is_allowed && used.iter().any(|each| each.has_native_16bit()))
        }
    }
}

/// A header may have declared one in several libraries.
fn subobjects(libraries: &[Library]) -> Result<Vec<Subobject>> {
    let (mut all, mut by_name) = (Vec::new(), hlslc_base::HashMap::default());
    for library in libraries {
        for subobject in library.subobjects {
            match by_name.insert(&subobject.name, (library.name, &subobject.kind)) {
                None => all.push(subobject.clone()),
                Some((_, kind)) if *kind == subobject.kind => {}
                Some((first, _)) => {
                    fail!("the subobject '{}' differs between '{first}' and '{}'", subobject.name, library.name)
                }
            }
        }
    }
    Ok(all)
}

fn denormals(libraries: &[Library], shown: &[Shown]) -> Result<Option<&'static str>> {
    let mut modes = shown.iter().map(|Shown { definition, .. }| {
        let mode = libraries[definition.library].attribute(definition.function, "fp32-denorm-mode");
        ["preserve", "ftz"].into_iter().find(|&name| mode == Some(name))
    });
    let first = modes.next().flatten();
    if modes.any(|mode| mode != first) {
        fail!("the libraries differ in what becomes of denormals; choose with -denorm");
    }
    Ok(first)
}
