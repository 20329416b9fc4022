//! The compiler, through `IDxcCompiler3` and through the older `IDxcCompiler` and `IDxcCompiler2`.

use hlslc::internal::{Imitation, Original};
use hlslc::{Compilation, OutputKind, Request};
use hlslc_com::{
    Blob, Class, Com, Error, Face, Guid, HResult, IBlob, Out, OutObject, Ref, TaskString, WideChar, WideStr,
};
use hlslc_container::{Container, Parts};

use crate::api::{
    Buffer, Defines, Give, IDxcBlobEncoding, IDxcCompiler, IDxcCompiler2, IDxcCompiler3, IDxcIncludeHandler,
    IDxcOperationResult, IDxcVersionInfo2, IDxcVersionInfo3, Strings, kind,
};
use crate::arguments::{read_strings, read_with_defines, with_entry};
use crate::blobs::{Encoded, decode, text_of};
use crate::containers::as_container;
use crate::includes::HostIncludes;
use crate::result::Outcome;

/// What DXC calls a source that has no name.
const DEFAULT_NAME: &str = "hlsl.hlsl";

pub(crate) struct Compiler;

impl Class for Compiler {
    const FACES: &[Face<Self>] = &[
        Face::of::<dyn IDxcCompiler3>(),
        Face::of::<dyn IDxcCompiler2>(),
        Face::of::<dyn IDxcVersionInfo2>(),
        Face::of::<dyn IDxcVersionInfo3>(),
    ];
}

impl IDxcCompiler3 for Compiler {
    fn Compile(
        &self,
        source: Option<&Buffer<'_>>,
        arguments: Strings<'_>,
        argument_count: u32,
        includes: Ref<'_, dyn IDxcIncludeHandler>,
        iid: Option<&Guid>,
        out: OutObject<'_>,
    ) -> HResult {
        out.create(iid, || {
            let text = decode(Buffer::bytes(source)?, source.map_or(0, |source| source.code_page));
            // SAFETY: the count came with the array.
            Ok(compile(&text, WideStr::NULL, &unsafe { read_strings(&arguments, argument_count) }?, &includes))
        })
    }

    fn Disassemble(&self, object: Option<&Buffer<'_>>, iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
        out.create(iid, || Ok(Outcome::success(kind::DISASSEMBLY, Com::new(listing(Buffer::bytes(object)?)?))))
    }
}

impl IDxcCompiler for Compiler {
    fn Compile(
        &self,
        source: Ref<'_, dyn IBlob>,
        name: WideStr<'_>,
        entry_point: WideStr<'_>,
        profile: WideStr<'_>,
        arguments: Strings<'_>,
        argument_count: u32,
        defines: Defines<'_>,
        define_count: u32,
        includes: Ref<'_, dyn IDxcIncludeHandler>,
        out: Give<'_, dyn IDxcOperationResult>,
    ) -> HResult {
        let (pdb_name, pdb) = (Out::NULL, Out::NULL);
        #[rustfmt::skip]
        return self.CompileWithDebug(
            source, name, entry_point, profile, arguments, argument_count, defines, define_count, includes, out, pdb_name, pdb,
        );
    }

    fn Preprocess(
        &self,
        source: Ref<'_, dyn IBlob>,
        name: WideStr<'_>,
        arguments: Strings<'_>,
        argument_count: u32,
        defines: Defines<'_>,
        define_count: u32,
        includes: Ref<'_, dyn IDxcIncludeHandler>,
        out: Give<'_, dyn IDxcOperationResult>,
    ) -> HResult {
        out.fill(|| {
            // SAFETY: each count came with its array.
            let mut arguments = unsafe { read_with_defines((arguments, argument_count), (defines, define_count)) }?;
            arguments.insert(0, "-P".into());
            Ok(Com::new(compile(&text_of(source.get()?), name, &arguments, &includes)))
        })
    }

    fn Disassemble(&self, object: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult {
        out.fill(|| Ok(Com::new(listing(object.get()?.bytes())?)))
    }
}

impl IDxcCompiler2 for Compiler {
    fn CompileWithDebug(
        &self,
        source: Ref<'_, dyn IBlob>,
        name: WideStr<'_>,
        entry_point: WideStr<'_>,
        profile: WideStr<'_>,
        arguments: Strings<'_>,
        argument_count: u32,
        defines: Defines<'_>,
        define_count: u32,
        includes: Ref<'_, dyn IDxcIncludeHandler>,
        out: Give<'_, dyn IDxcOperationResult>,
        pdb_name: Out<'_, Option<TaskString<WideChar>>>,
        pdb: Give<'_, dyn IBlob>,
    ) -> HResult {
        pdb_name.offer(None);
        pdb.offer(None);
        out.fill(|| {
            // SAFETY: each count came with its array.
            let mut arguments = unsafe { read_with_defines((arguments, argument_count), (defines, define_count)) }?;
            // A host of this generation that asks for no PDB finds the debug information in the object.
            if pdb.is_null() && arguments.iter().any(|argument| argument == "-Zi" || argument == "/Zi") {
                arguments.insert(0, "-Qembed_debug".into());
            }
            let outcome =
                compile(&text_of(source.get()?), name, &with_entry(entry_point, profile, arguments), &includes);
            if let Some(output) = outcome.find(kind::PDB) {
                pdb_name.offer(output.name.as_deref().map(TaskString::wide).transpose()?);
                pdb.offer(Some(output.blob.clone()));
            }
            Ok(Com::new(outcome))
        })
    }
}

fn listing(object: &[u8]) -> HResult<Encoded> {
    hlslc::disassemble(&as_container(object)).map(|text| Encoded::utf8(text.into_bytes())).map_err(|_| Error::FAIL)
}

fn compile(
    source: &[u8],
    name: WideStr<'_>,
    arguments: &[String],
    includes: &Ref<'_, dyn IDxcIncludeHandler>,
) -> Outcome {
    let imitation = match Original::DxcLibrary.read(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(imitation) if imitation.options.request() == Request::Compile => imitation,
        Ok(_) => return refusal("the library has no help or version to print"),
        Err(message) => return refusal(&message),
    };
    let name = name.read().filter(|name| !name.is_empty());
    let name = name.as_deref().or(imitation.options.input()).unwrap_or(DEFAULT_NAME);
    outcome_of(&hlslc::compile(name, source, &imitation.options, &HostIncludes(includes.get().ok())), &imitation)
}

fn refusal(message: &str) -> Outcome {
    let mut outcome = Outcome::failure(Error::INVALID_ARGUMENT, message);
    outcome.add(kind::OBJECT, binary(Vec::new()), None);
    outcome.primary = kind::OBJECT;
    outcome
}

pub(crate) fn outcome_of(compilation: &Compilation, imitation: &Imitation) -> Outcome {
    let text = |text: &[u8]| if imitation.wants_wide_text { Encoded::wide(text) } else { Encoded::utf8(text.into()) };
    let messages: String = compilation.diagnostics().iter().map(|diagnostic| diagnostic.rendered()).collect();
    let mut outcome = Outcome::new(compilation.succeeded().then_some(()).ok_or(Error::FAIL), text(messages.as_bytes()));
    outcome.add(kind::REMARKS, Com::new(text(&[])), None);
    for output in compilation.outputs() {
        let (kind, blob) = match output.kind() {
            OutputKind::Object => (kind::OBJECT, binary(take_apart(output.bytes(), imitation, &mut outcome))),
            OutputKind::Pdb => (kind::PDB, binary(output.bytes().into())),
            OutputKind::Listing => (kind::DISASSEMBLY, Com::new(text(output.bytes()))),
            OutputKind::Preprocessed => (kind::HLSL, Com::new(text(output.bytes()))),
            OutputKind::Dependencies => (kind::TEXT, Com::new(text(output.bytes()))),
            _ => continue,
        };
        let name = output.path().map(|path| path.to_string_lossy().into_owned());
        outcome.add(kind, blob, if kind == kind::PDB { compilation.object().and_then(pdb_name) } else { name });
    }
    let times = compilation.phase_times().map(|(phase, time)| format!("{phase}: {time:?}\n")).collect::<String>();
    if !times.is_empty() {
        outcome.add(kind::TIME_REPORT, Com::new(text(times.as_bytes())), None);
    }
    // Hosts read the object's size to see whether the compile failed.
    if !compilation.succeeded() {
        outcome.add(kind::OBJECT, binary(Vec::new()), None);
    }
    outcome.primary =
        [kind::TEXT, kind::HLSL].into_iter().find(|&kind| outcome.find(kind).is_some()).unwrap_or(kind::OBJECT);
    outcome
}

/// Adds the outputs that are parts of a container, and returns what is left of it after stripping.
fn take_apart(object: &[u8], imitation: &Imitation, outcome: &mut Outcome) -> Vec<u8> {
    let Ok(parts) = Parts::read(object) else { return object.into() };
    let only = |is_kept: &dyn Fn(&[u8; 4]) -> bool| {
        let mut container = Container::default();
        for part in parts.all().iter().filter(|part| is_kept(&part.name)) {
            container.part(&part.name, |bytes| bytes.extend_from_slice(part.bytes));
        }
        container.sign()
    };
    let [hash_name, reflection_name, root_signature_name] = imitation.names_of_parts.clone();
    if let Some(hash) = parts.find(&[b"HASH"]) {
        outcome.add(kind::SHADER_HASH, Com::new(Encoded::binary(hash.bytes.into())), hash_name);
    }
    if parts.find(&[b"STAT"]).is_some() {
        // These come with their headers, but in no container.
        let reflection = [b"STAT", b"RDAT"].into_iter().filter_map(|name| parts.find(&[name]));
        let reflection =
            reflection.flat_map(|part| [&part.name, &(part.bytes.len() as u32).to_le_bytes(), part.bytes].concat());
        outcome.add(kind::REFLECTION, binary(reflection.collect()), reflection_name);
    }
    if parts.find(&[b"RTS0"]).is_some() && parts.find(&[b"DXIL"]).is_some() {
        outcome.add(kind::ROOT_SIGNATURE, binary(only(&|name| name == b"RTS0")), root_signature_name);
    }
    if imitation.parts_to_strip.is_empty() {
        object.into()
    } else {
        only(&|name| !imitation.parts_to_strip.contains(name))
    }
}

fn pdb_name(object: &[u8]) -> Option<String> {
    Some(Parts::read(object).ok()?.find(&[b"ILDN"])?.text(4).ok()?.into())
}

fn binary(bytes: Vec<u8>) -> Com<dyn IBlob> {
    Com::new(Blob::new(bytes))
}
