//! Each test is a host. With the judges it runs on Microsoft's library too, which shows that the interfaces are declared
//! rightly, and that what it expects is what DXC does.

use std::sync::{Arc, Mutex};

use hlslc_com::*;

use crate::api::*;
use crate::blobs::{Encoded, UTF8, text_of};

const SHADER: &str = r#"
    cbuffer Frame : register(b0) { float4 tint; };
    [RootSignature("CBV(b0)")] float4 main() : SV_Target { return tint; }"#;

#[derive(Clone, Copy)]
struct Library(extern "system" fn(Option<&Guid>, Option<&Guid>, OutObject<'_>) -> HResult);

const OURS: Library = Library(crate::DxcCreateInstance);

fn on_each_library(test: impl Fn(Library)) {
    test(OURS);
    if cfg!(feature = "judges") {
        let folder = std::env::var_os("HLSLC_JUDGES").expect("`cargo xtask test` installs the judges");
        // SAFETY: the library is never unloaded, and this is its function's type.
        test(Library(unsafe {
            let library = libloading::Library::new(std::path::Path::new(&folder).join("dxc/libdxcompiler.so"));
            *Box::leak(Box::new(library.unwrap())).get(b"DxcCreateInstance").unwrap()
        }));
    }
}

impl Library {
    fn create<I: Interface + ?Sized>(self, class: Guid) -> HResult<Com<I>> {
        // SAFETY: it gives the interface that is asked for.
        unsafe { Com::request(|iid, out| self.0(Some(&class), iid, out)) }
    }

    fn utils(self) -> Com<dyn IDxcUtils> {
        self.create(class::UTILS).unwrap()
    }

    fn compile_with(self, source: &str, line: &str, includes: Ref<'_, dyn IDxcIncludeHandler>) -> Com<dyn IDxcResult> {
        let compiler = self.create::<dyn IDxcCompiler3>(class::COMPILER).unwrap();
        let source = buffer(source.as_bytes());
        // SAFETY: it gives the interface that is asked for.
        with_strings(line, |words, count| unsafe {
            Com::request(|iid, out| compiler.Compile(Some(&source), words, count, includes, iid, out)).unwrap()
        })
    }

    fn compile(self, source: &str, line: &str) -> Com<dyn IDxcResult> {
        self.compile_with(source, line, Ref::NULL)
    }
}

fn buffer(bytes: &[u8]) -> Buffer<'_> {
    // SAFETY: the size is the slice's.
    Buffer { start: unsafe { Array::new(bytes) }, size: bytes.len(), code_page: 0 }
}

fn blob(bytes: &[u8]) -> Com<dyn IBlob> {
    Com::new(Blob::new(bytes.into()))
}

fn with_strings<T>(line: &str, call: impl FnOnce(Strings<'_>, u32) -> T) -> T {
    let strings: Vec<_> = line.split(' ').map(WideString::new).collect();
    let pointers: Vec<_> = strings.iter().map(WideString::borrow).collect();
    // SAFETY: the count is the slice's.
    call(unsafe { Array::new(&pointers) }, pointers.len() as u32)
}

fn given<I: Interface + ?Sized>(call: impl FnOnce(Give<'_, I>) -> HResult) -> Com<I> {
    Out::receive(call).unwrap().unwrap()
}

fn output<I: Interface + ?Sized>(result: &Com<dyn IDxcResult>, kind: u32) -> Com<I> {
    // SAFETY: it gives the interface that is asked for.
    unsafe { Com::request(|iid, out| result.GetOutput(kind, iid, out, Out::NULL)).unwrap() }
}

fn file_name(result: &Com<dyn IDxcResult>, kind: u32) -> String {
    text(&given::<dyn IDxcBlobWide>(|out| result.GetOutput(kind, <dyn IBlob>::IID.as_ref(), Out::new(&mut None), out)))
}

fn status(result: &Com<dyn IDxcOperationResult>) -> HResult {
    let mut status = Err(Error::UNEXPECTED);
    result.GetStatus(Out::new(&mut status)).and(status)
}

fn object(result: &Com<dyn IDxcOperationResult>) -> Com<dyn IBlob> {
    assert_eq!(status(result), Ok(()), "{}", text(&given(|out| result.GetErrorBuffer(out))));
    given(|out| result.GetResult(out))
}

fn text(blob: &Com<dyn IBlob>) -> String {
    String::from_utf8(text_of(blob)).unwrap()
}

fn part_names(container: &[u8]) -> Vec<String> {
    hlslc_container::Parts::read(container)
        .unwrap()
        .all()
        .iter()
        .map(|part| part.name.escape_ascii().to_string())
        .collect()
}

fn name(letters: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*letters)
}

#[test]
fn a_quiet_compile_has_empty_messages() {
    on_each_library(|library| {
        let source = "float4 main(float4 a : A) : SV_Target { float2 b = a; return b.xyxy; }";
        let flags = "label -E main -T ps_6_0 -HV 2018 -Ges -Vd -opt-disable structurize-loop-exits-for-unroll /Zpr";
        let result = library.compile(source, &format!("{flags} -no-warnings"));
        let messages = output::<dyn IDxcBlobUtf8>(&result, kind::ERRORS);
        assert_eq!(
            (messages.GetStringLength(), messages.GetBufferSize(), result.PrimaryOutput()),
            (0, 0, kind::OBJECT)
        );
        assert!(object(&result).bytes().starts_with(b"DXBC"));
        assert!(text(&output(&library.compile(source, flags), kind::ERRORS)).starts_with("label:1:"));
    });
}

#[test]
fn a_failure_is_a_status_and_a_message() {
    on_each_library(|library| {
        let result = library.compile("\nx y;", "-T ps_6_0");
        assert_eq!((status(&result), given(|out| result.GetResult(out)).GetBufferSize()), (Err(Error::FAIL), 0));
        let messages = output::<dyn IDxcBlobUtf8>(&result, kind::ERRORS);
        assert_eq!(messages.GetBufferSize(), messages.GetStringLength() + 1);
        assert!(text(&messages).starts_with("hlsl.hlsl:2:1: error: "));
        assert_eq!(status(&library.compile(SHADER, "-T ps_6_0 -zork")), Err(Error::INVALID_ARGUMENT));
        let old = library.compile(SHADER, "-T ps_5_0");
        assert_eq!(given(|out| old.GetResult(out)).GetBufferSize(), 0);
        assert!(status(&old).is_err() && text(&output(&old, kind::ERRORS)).contains("invalid profile ps_5_0"));
    });
}

#[test]
fn stripped_parts_are_still_outputs() {
    on_each_library(|library| {
        let result =
            library.compile(SHADER, "-T ps_6_0 -Qstrip_reflect -Qstrip_rootsignature -Fo o -Fsh h -Fre r -Frs s");
        let kinds = [kind::OBJECT, kind::SHADER_HASH, kind::REFLECTION, kind::ROOT_SIGNATURE];
        assert_eq!(kinds.map(|kind| file_name(&result, kind)), ["o", "h", "r", "s"]);
        assert_eq!(part_names(object(&result).bytes()), ["SFI0", "ISG1", "OSG1", "PSV0", "HASH", "DXIL"]);
        assert_eq!(part_names(output::<dyn IBlob>(&result, kind::ROOT_SIGNATURE).bytes()), ["RTS0"]);
        assert!(output::<dyn IBlob>(&result, kind::REFLECTION).bytes().starts_with(b"STAT"));
        assert_eq!(output::<dyn IBlob>(&result, kind::SHADER_HASH).GetBufferSize(), 20);
        let kinds: Vec<_> = (1..14).filter(|&kind| result.HasOutput(kind) != 0).collect();
        assert_eq!((kinds, result.GetNumOutputs()), (vec![1, 2, 4, 8, 9, 11], 6));
    });
}

#[test]
fn debug_information_goes_to_a_pdb() {
    on_each_library(|library| {
        let result = library.compile(SHADER, "-T ps_6_0 -Zi");
        let hash = output::<dyn IBlob>(&result, kind::SHADER_HASH).bytes()[4..].to_vec();
        assert_eq!(
            file_name(&result, kind::PDB),
            hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + ".pdb"
        );
        let (pdb, mut digest) = (output::<dyn IBlob>(&result, kind::PDB), None::<Com<dyn IBlob>>);
        let inside = given(|out| library.utils().GetPDBContents(pdb.borrow(), Out::new(&mut digest), out));
        let has_debug = |blob: &Com<dyn IBlob>| part_names(blob.bytes()).contains(&"ILDB".into());
        assert_eq!(
            (has_debug(&inside), has_debug(&object(&result)), digest.unwrap().bytes()),
            (true, false, &hash[..])
        );
        assert!(has_debug(&object(&library.compile(SHADER, "-T ps_6_0 -Zi -Qembed_debug"))));
        assert!(has_debug(&object(&library.compile(SHADER, "-T ps_6_0 -Zi -Qembed_debug -Qstrip_debug"))));
    });
}

#[test]
fn more_than_containers_are_reflected_and_listed() {
    use hlslc_com::reflection::api::ID3D12ShaderReflection;

    on_each_library(|library| {
        let result = library.compile(SHADER, "-T ps_6_0 -Zi");
        let [whole, pdb, parts] =
            [kind::OBJECT, kind::PDB, kind::REFLECTION].map(|kind| output::<dyn IBlob>(&result, kind));
        let code = blob(hlslc_container::Parts::read(whole.bytes()).unwrap().find(&[b"DXIL"]).unwrap().bytes);
        for form in [&whole, &pdb, &parts, &code] {
            // SAFETY: it gives the interface that is asked for, and a description holds only numbers and raw pointers.
            let (shader, mut description) = unsafe {
                let create = |iid: Option<&Guid>, out: OutObject<'_>| {
                    library.utils().CreateReflection(Some(&buffer(form.bytes())), iid, out)
                };
                (Com::<dyn ID3D12ShaderReflection>::request(create).unwrap(), std::mem::zeroed())
            };
            shader.GetDesc(Out::new(&mut description)).unwrap();
            assert_eq!((description.version, description.bindings, description.outputs), (0x60, 1, 1));
        }
        let compiler = library.create::<dyn IDxcCompiler>(class::COMPILER).unwrap();
        for form in [whole, pdb, code] {
            assert!(text(&given(|out| compiler.Disassemble(form.borrow(), out))).contains("define void @main()"));
        }
    });
}

struct Handler(Arc<Mutex<Vec<String>>>);

impl Class for Handler {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcIncludeHandler>()];
}

impl IDxcIncludeHandler for Handler {
    fn LoadSource(&self, name: WideStr<'_>, source: Give<'_, dyn IBlob>) -> HResult {
        let name = name.read().unwrap().replace('\\', "/");
        self.0.lock().unwrap().push(name.clone());
        source.fill(|| match &*name {
            "./inc/a.h" => Ok(Com::new(Encoded::wide(b"#include \"b.h\"\n"))),
            "./inc/b.h" => Ok(blob(b"int found = N;\n")),
            _ => Err(Error::FAIL),
        })
    }
}

#[test]
fn the_hosts_handler_is_asked_for_includes() {
    on_each_library(|library| {
        let asked = Arc::default();
        let handler = Com::<dyn IDxcIncludeHandler>::new(Handler(Arc::clone(&asked)));
        let result = library.compile_with("#include \"a.h\"\n", "-P -Fi out -I inc -DN=3 src/m.hlsl", handler.borrow());
        assert!(result.PrimaryOutput() == kind::HLSL && text(&object(&result)).contains("int found = 3;"));
        assert_eq!(*asked.lock().unwrap(), ["./src/a.h", "./inc/a.h", "./inc/b.h"]);
    });
}

#[test]
fn the_default_handler_reads_the_disk() {
    on_each_library(|library| {
        let handler = given(|out| library.utils().CreateDefaultIncludeHandler(out));
        let load = |name| Out::receive(|out| handler.LoadSource(WideString::new(name).borrow(), out));
        assert_eq!(text(&load("Cargo.toml").unwrap().unwrap()), include_str!("../Cargo.toml"));
        assert_eq!(load("absent").err(), Some(Error::FILE_NOT_FOUND));
    });
}

#[test]
fn arguments_are_built_in_order() {
    on_each_library(|library| {
        let [file, entry, profile, a, two] = ["f", "go", "ps_6_0", "A", "2"].map(WideString::new);
        let defines =
            [Define { name: a.borrow(), value: two.borrow() }, Define { name: a.borrow(), value: WideStr::NULL }];
        // SAFETY: each count is its slice's.
        let built = with_strings("-Od -E other", |words, count| unsafe {
            let (file, entry, profile, defines) =
                (file.borrow(), entry.borrow(), profile.borrow(), Array::new(&defines));
            let list = given(|out| library.utils().BuildArguments(file, entry, profile, words, count, defines, 2, out));
            list.AddArgumentsUTF8(Array::new(&[NarrowStr::new(c"-Zi")]), 1).unwrap();
            let words = std::slice::from_raw_parts(list.GetArguments().cast::<WideStr<'_>>(), list.GetCount() as usize);
            words.iter().map(|word| word.read().unwrap()).collect::<Vec<_>>()
        });
        assert_eq!(built.join(" "), "f -E go -T ps_6_0 -Od -D A=2 -D A -Zi");
    });
}

#[test]
fn a_blob_is_a_string_if_it_ends_with_a_zero() {
    on_each_library(|library| {
        let utils = library.utils();
        let pinned = given(|out| utils.CreateBlobFromPinned(buffer(b"abc").start, 2, UTF8, out));
        assert!(pinned.bytes() == b"ab" && pinned.cast::<dyn IDxcBlobUtf8>().is_err());
        let copy = given(|out| utils.CreateBlob(buffer(b"abc").start, 2, UTF8, out));
        assert_eq!((copy.bytes(), copy.cast::<dyn IDxcBlobUtf8>().unwrap().GetStringLength()), (&b"ab\0"[..], 2));
        let wide = given(|out| utils.GetBlobAsWide(Com::<dyn IBlob>::borrow(&pinned), out));
        assert_eq!((wide.GetStringLength(), wide.GetBufferSize()), (2, 3 * size_of::<WideChar>()));
        assert_eq!(given(|out| utils.GetBlobAsUtf8(Com::<dyn IBlob>::borrow(&wide), out)).bytes(), b"ab\0");
        assert_eq!(given(|out| utils.CreateBlobFromBlob(blob(b"abcd").borrow(), 1, 2, out)).bytes(), b"bc");
    });
}

#[test]
fn containers_are_read_and_edited() {
    on_each_library(|library| {
        let shader = object(&library.compile(SHADER, "-T ps_6_0"));
        let builder = library.create::<dyn IDxcContainerBuilder>(class::CONTAINER_BUILDER).unwrap();
        builder.Load(shader.borrow()).unwrap();
        assert_eq!(builder.AddPart(name(b"RTS0"), blob(b"").borrow()), Err(DUPLICATE_PART));
        assert_eq!(builder.RemovePart(name(b"PRIV")), Err(MISSING_PART));
        assert_eq!(builder.RemovePart(name(b"DXIL")), Err(Error::INVALID_ARGUMENT));
        builder.RemovePart(name(b"STAT")).and(builder.AddPart(name(b"PRIV"), blob(b"mine").borrow())).unwrap();
        let edited = object(&given(|out| builder.SerializeContainer(out)));
        assert_eq!(part_names(edited.bytes()), ["SFI0", "ISG1", "OSG1", "PSV0", "RTS0", "HASH", "DXIL", "PRIV"]);

        let reader = library.create::<dyn IDxcContainerReflection>(class::CONTAINER_REFLECTION).unwrap();
        assert_eq!(Out::receive(|out| reader.GetPartCount(out)), Err(Error::INVALID_STATE));
        assert_eq!(reader.Load(blob(&[1; 64]).borrow()), Err(Error::INVALID_ARGUMENT));
        reader.Load(edited.borrow()).unwrap();
        assert_eq!(Out::receive(|out| reader.FindFirstPartKind(name(b"PRIV"), out)), Ok(7));
        assert_eq!(given(|out| reader.GetPartContent(7, out)).bytes(), b"mine");
        assert_eq!(Out::receive(|out| reader.GetPartKind(8, out)), Err(Error::BOUNDS));
        let (whole, mut start) = (buffer(edited.bytes()), std::ptr::null());
        let size = Out::receive(|size| {
            library.utils().GetDxilContainerPart(Some(&whole), name(b"PRIV"), Out::new(&mut start), size)
        });
        assert_eq!((size, start), (Ok(4), edited.bytes().last_chunk::<4>().unwrap().as_ptr()));
    });
}

#[test]
fn the_validator_refuses_damage() {
    on_each_library(|library| {
        let validator = library.create::<dyn IDxcValidator>(class::VALIDATOR).unwrap();
        let verdict = |bytes: &[u8]| status(&given(|out| validator.Validate(blob(bytes).borrow(), 0, out)));
        let mut bytes = object(&library.compile(SHADER, "-T ps_6_0")).bytes().to_vec();
        assert_eq!((verdict(&bytes), verdict(&[1; 64])), (Ok(()), Err(CONTAINER_INVALID)));
        let features = bytes.windows(4).position(|word| word == b"SFI0").unwrap() + 8;
        bytes[features] ^= 1;
        assert!(verdict(&bytes).is_err());
        let (version, mut minor) = (validator.cast::<dyn IDxcVersionInfo>().unwrap(), 0);
        assert_eq!((Out::receive(|major| version.GetVersion(major, Out::new(&mut minor))), minor), (Ok(1), 8));
    });
}

#[test]
fn the_validator_signs_in_place() {
    let signed = object(&OURS.compile(SHADER, "-T ps_6_0"));
    let unsigned = blob(&[b"DXBC", &[0; 16][..], &signed.bytes()[20..]].concat());
    let validator = OURS.create::<dyn IDxcValidator>(class::VALIDATOR).unwrap();
    assert_eq!(object(&given(|out| validator.Validate(unsigned.borrow(), 0, out))).bytes(), signed.bytes());
    assert_ne!(unsigned.bytes(), signed.bytes());
    given(|out| validator.Validate(unsigned.borrow(), 1, out));
    assert_eq!(unsigned.bytes(), signed.bytes());
}

#[test]
fn what_we_lack_is_refused() {
    let optimizer = Guid::parse("ae2cd79f-cc22-453f-9b6b-b124e7a5204c");
    assert_eq!(OURS.create::<dyn IUnknown>(optimizer).err(), Some(Error::NO_INTERFACE));
    assert_eq!(OURS.create::<dyn IDxcUtils>(class::COMPILER).err(), Some(Error::NO_INTERFACE));
    assert_eq!(OURS.0(Some(&class::COMPILER), None, Out::NULL), Err(Error::POINTER));
}

#[test]
fn a_linker_joins_the_libraries_that_are_registered() {
    on_each_library(|library| {
        let linker = library.create::<dyn IDxcLinker>(class::LINKER).unwrap();
        let register =
            |name: &str, part: &Com<dyn IBlob>| linker.RegisterLibrary(WideString::new(name).borrow(), part.borrow());
        let main = object(
            &OURS.compile(r#"float f(); [shader("pixel")] float main() : SV_Target { return f(); }"#, "-T lib_6_3"),
        );
        let function = object(&OURS.compile("export float f() { return 0.375; }", "-T lib_6_3"));
        assert_eq!([register("main", &main), register("f", &function)], [Ok(()); 2]);
        assert_eq!(
            [register("f", &main), register("text", &blob(b"no library"))],
            [Err(Error::INVALID_ARGUMENT), Err(CONTAINER_INVALID)]
        );
        let [entry, profile] = ["main", "ps_6_3"].map(WideString::new);
        let link = |names: &str| {
            with_strings(names, |names, count| {
                with_strings("-Qstrip_reflect", |flags, one| {
                    given(|out| linker.Link(entry.borrow(), profile.borrow(), names, count, flags, one, out))
                })
            })
        };
        assert!(hlslc::disassemble(object(&link("main f")).bytes()).unwrap().contains("float 3.750000e-01"));
        let (undefined, unregistered) = (link("main"), link("main other"));
        assert_eq!([status(&undefined), status(&unregistered)], [Err(Error::FAIL); 2]);
        assert!(text(&given(|out| undefined.GetErrorBuffer(out))).contains("?f@@YAMXZ"));
    });
}
