//! Linking DXIL libraries.

use hlslc_base::Span;
use hlslc_ir::Module;

use crate::compilation::{conclude_pipeline, verdict};
use crate::fault::contained;
use crate::includes::IncludedFiles;
use crate::pipeline::Pipeline;
use crate::stack::with_large_stack;
use crate::{Compilation, Includes, Options};

/// Links DXIL libraries, from this compiler or from DXC, into a shader or a larger library.
///
/// Each library comes with the name that diagnostics call it. The profile and `-E` pick a shader, and with a library's
/// profile `-exports` can pick its functions. `includes` is asked only for the files that flags name, such as
/// `-setrootsignature`.
///
/// Like [`compile`](crate::compile), this never panics, and works on a thread of its own. It needs the features `dxil`
/// and `llvm`.
///
/// ```
/// # #[cfg(all(feature = "dxil", feature = "llvm"))] {
/// use hlslc::{NoIncludes, Options};
///
/// let library = |source: &str| {
///     let options = Options::from_args(["-T", "lib_6_3"]).unwrap();
///     hlslc::compile("part.hlsl", source, &options, &NoIncludes).object().unwrap().to_vec()
/// };
/// let shader = library("float4 tint(); [shader(\"pixel\")] float4 main() : SV_Target { return tint(); }");
/// let material = library("export float4 tint() { return float4(1, 0, 0, 1); }");
///
/// let options = Options::from_args(["-T", "ps_6_0", "-E", "main"])?;
/// let linked = hlslc::link([("shader", shader), ("material", material)], &options, &NoIncludes);
/// assert!(linked.succeeded());
/// # }
/// # Ok::<(), hlslc::OptionsError>(())
/// ```
pub fn link(
    libraries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    options: &Options,
    includes: &dyn Includes,
) -> Compilation {
    let own = |(name, bytes): (&str, &[u8])| (name.to_owned(), bytes.to_vec());
    let libraries: Vec<_> = libraries.into_iter().map(|(name, bytes)| own((name.as_ref(), bytes.as_ref()))).collect();
    let options = options.clone();
    with_large_stack(includes, move |includes| {
        let libraries: Vec<_> = libraries.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
        link_on_this_thread(&libraries, &options, includes)
    })
}

pub(crate) fn link_on_this_thread(
    libraries: &[(&str, &[u8])],
    options: &Options,
    includes: &dyn Includes,
) -> Compilation {
    let (files, name) = (IncludedFiles(includes), libraries.iter().map(|each| each.0).collect::<Vec<_>>().join(";"));
    let mut options = Options { links: true, ..options.clone() };
    let asks_debug = std::mem::take(&mut options.debug.is_written);
    let module = contained(|| import(libraries, &mut options)).flatten();
    let mut pipeline = Pipeline::new(&options, &files);
    if asks_debug {
        pipeline.diagnostics.warning("ignored-debug", Span::NONE, "a linked shader has no debug information");
    }
    let verdict = module.and_then(|mut module| {
        contained(|| verdict(pipeline.generate(&mut module, None, Vec::new()), &mut pipeline, &name, &options))
    });
    conclude_pipeline(verdict, pipeline, &name, &options, &files, &[])
}

/// The libraries decide what becomes of denormals, unless `options` do.
#[cfg(all(feature = "dxil", feature = "llvm"))]
fn import(libraries: &[(&str, &[u8])], options: &mut Options) -> Result<Module, String> {
    let request = hlslc_llvm::dxil::Request {
        profile: options.profile_to_link()?,
        entry_point: options.entry_point(),
        exports: &options.direct3d.exports,
        exports_shaders_only: options.direct3d.exports_shaders_only,
    };
    let linked = hlslc_llvm::dxil::link(libraries, &request).map_err(|error| error.to_string())?;
    if options.direct3d.denormals.is_none() {
        options.direct3d.denormals = linked.denormals.map_err(|error| error.to_string())?;
    }
    Ok(linked.module)
}

#[cfg(not(all(feature = "dxil", feature = "llvm")))]
fn import(_: &[(&str, &[u8])], options: &mut Options) -> Result<Module, String> {
    options.profile_to_link()?;
    Err("this build of hlslc cannot link".into())
}
