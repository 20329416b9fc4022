//! Calls as a host makes them. The statuses, and the calls to a handler, are those of Microsoft's library.

use std::cell::RefCell;
use std::ffi::CStr;

use hlslc_com::reflection::api::ID3D11ShaderReflection;
use hlslc_com::{Array, BareObject, Com, Error, HResult, IBlob, NarrowStr, Out, Ref, WideString};
use hlslc_container::Parts;

use crate::blobs::*;
use crate::compile::*;
use crate::includes::ID3DInclude;
use crate::inspect::*;
use crate::{Bytes, INVALID_CALL, OutBlob};

const SHADER: &str = "float2x3 m; [RootSignature(\"CBV(b0)\")] float4 main() : SV_Target { return m[1].x * GAIN; }";

fn receive(call: impl FnOnce(OutBlob<'_>) -> HResult) -> HResult<Vec<u8>> {
    Out::receive(call).map(|blob| blob.unwrap().bytes().into())
}

fn array<T>(items: &[T]) -> Array<'_, T> {
    // SAFETY: each call passes the slice's own length.
    unsafe { Array::new(items) }
}

fn macros() -> [Macro<'static>; 2] {
    [
        Macro { name: NarrowStr::new(c"GAIN"), body: NarrowStr::new(c"2") },
        Macro { name: NarrowStr::NULL, body: NarrowStr::NULL },
    ]
}

fn compile(source: &str, profile: &CStr, flags: u32, handler: Ref<'_, dyn ID3DInclude>) -> (HResult<Vec<u8>>, String) {
    let (macros, mut messages) = (macros(), None::<Com<dyn IBlob>>);
    let [name, entry, profile] = [c"a.hlsl", c"main", profile].map(NarrowStr::new);
    // SAFETY: the size is the source's.
    let object = receive(|out| unsafe {
        D3DCompile(
            array(source.as_bytes()),
            source.len(),
            name,
            array(&macros),
            handler,
            entry,
            profile,
            flags,
            0,
            out,
            Out::new(&mut messages),
        )
    });
    (object, messages.map_or(String::new(), |blob| String::from_utf8_lossy(blob.bytes()).into()))
}

fn on(bytes: &[u8], call: impl FnOnce(Bytes<'_>, usize, OutBlob<'_>) -> HResult) -> HResult<Vec<u8>> {
    receive(|out| call(array(bytes), bytes.len(), out))
}

fn names(container: HResult<Vec<u8>>) -> String {
    let container = container.unwrap();
    let parts = Parts::read(&container).unwrap();
    assert!(parts.is_signed());
    parts.all().iter().map(|part| part.name.escape_ascii().to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn flags_and_macros_reach_the_compiler() {
    let options = hlslc::Options::from_args(["-Tps_5_0", "-Zpr", "-DGAIN=2"]).unwrap();
    let expected = hlslc::compile("a.hlsl", SHADER, &options, &hlslc::NoIncludes).object().unwrap().to_vec();
    assert_eq!(compile(SHADER, c"ps_5_0", 1 << 3, Ref::NULL), (Ok(expected), String::new()));
    let (source, macros) = (b"a GAIN", macros());
    // SAFETY: the size is the source's.
    let text = on(source, |data, size, out| unsafe {
        D3DPreprocess(data, size, NarrowStr::NULL, array(&macros), Ref::NULL, out, Out::NULL)
    });
    assert!(text.unwrap().ends_with(b"a 2\n\0"));
}

#[test]
fn messages_have_the_form_of_fxc() {
    let (object, messages) = compile("float4 main() : SV_Target {\n  return nothing; }", c"ps_4_0", 0, Ref::NULL);
    assert!(object == Err(Error::FAIL) && messages.starts_with("a.hlsl(2,10): error X0000: "), "{messages}");
    let truncates = "float main() : SV_Target { return float2(1, 2); }";
    let (object, messages) = compile(truncates, c"ps_4_0", 0, Ref::NULL);
    assert!(object.is_ok() && messages.contains("): warning X0000: ") && messages.ends_with("\n\0"), "{messages}");
    assert_eq!(compile(truncates, c"ps_4_0", 1 << 18, Ref::NULL).0, Err(Error::FAIL));
    assert_eq!(
        [c"ps_6_0", c"fx_5_0", c"zz"].map(|profile| compile(SHADER, profile, 0, Ref::NULL).0.err()),
        [Some(INVALID_CALL); 3]
    );
}

#[derive(Default)]
struct Handler(RefCell<Vec<String>>);

static FILES: [(&str, &str); 3] = [
    ("sub\\a.h", "#include <../b.h>\n#include \"c.h\""),
    ("../b.h", "static const int b = 3;"),
    ("c.h", "#pragma once\nstatic const int c = 4;"),
];

fn name_of(data: *const u8) -> &'static str {
    FILES.iter().find(|file| file.1.as_ptr() == data).map_or("nothing", |file| file.0)
}

impl ID3DInclude for Handler {
    fn Open(
        &self,
        kind: u32,
        name: NarrowStr<'_>,
        parent: *const u8,
        data: Out<'_, *const u8>,
        size: Out<'_, u32>,
    ) -> HResult {
        let name = name.read().unwrap();
        self.0.borrow_mut().push(format!("open {kind} {name} from {}", name_of(parent)));
        let text = FILES.iter().find(|file| file.0 == name).ok_or(Error::FAIL)?.1;
        data.set(text.as_ptr()).and(size.set(text.len() as u32))
    }

    fn Close(&self, data: *const u8) -> HResult {
        self.0.borrow_mut().push(format!("close {}", name_of(data)));
        Ok(())
    }
}

fn handler_at<'a>(address: *const BareObject<Handler>) -> Ref<'a, dyn ID3DInclude> {
    // SAFETY: a `Ref` is the pointer that C++ passes.
    unsafe { std::mem::transmute(address) }
}

#[test]
fn a_handler_gets_names_as_written_and_closes_in_order() {
    let handler = BareObject::new::<dyn ID3DInclude>(Handler::default());
    let source = "#include \"sub\\a.h\"\n#include \"c.h\"\nfloat4 main() : SV_Target { return b + c; }";
    assert_eq!(compile(source, c"ps_4_0", 0, handler_at(&handler)).1, "");
    let expected = "open 0 sub\\a.h from nothing, open 1 ../b.h from sub\\a.h, close ../b.h, open 0 c.h from sub\\a.h, close c.h, \
        close sub\\a.h, open 0 c.h from nothing, close c.h";
    assert_eq!(handler.value.0.take().join(", "), expected);
    assert_eq!(compile("#include \"none.h\"", c"ps_4_0", 0, handler_at(&handler)).0, Err(Error::FAIL));
    assert_eq!(handler.value.0.take(), ["open 0 none.h from nothing"]);
}

#[test]
fn files_are_written_read_and_compiled() {
    let folder = std::env::temp_dir().join(format!("hlslc-d3dcompiler-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("shader.h"), SHADER).unwrap();
    let (name, source) =
        (WideString::new(folder.join("é.hlsl").to_str().unwrap()), crate::blob(b"#include \"shader.h\"".into()));
    let statuses = [0, 0, 1].map(|overwrites| D3DWriteBlobToFile(source.borrow(), name.borrow(), overwrites));
    assert_eq!(statuses, [Ok(()), Err(Error::new(0x8007_0050)), Ok(())]);
    assert_eq!(receive(|out| D3DReadFileToBlob(name.borrow(), out)).unwrap(), source.bytes());
    let (macros, [entry, profile]) = (macros(), [c"main", c"ps_5_0"].map(NarrowStr::new));
    let from_file = |handler| {
        receive(|out| D3DCompileFromFile(name.borrow(), array(&macros), handler, entry, profile, 0, 0, out, Out::NULL))
    };
    assert_eq!(from_file(handler_at(std::ptr::without_provenance(1))), compile(SHADER, c"ps_5_0", 0, Ref::NULL).0);
    assert_eq!(from_file(Ref::NULL), Err(Error::FAIL));
    std::fs::remove_dir_all(&folder).unwrap();
    assert_eq!(from_file(Ref::NULL), Err(Error::FILE_NOT_FOUND));
    assert_eq!(receive(|out| D3DCreateBlob(3, out)), Ok(vec![0; 3]));
    assert_eq!(receive(|out| D3DCreateBlob(usize::MAX, out)), Err(Error::OUT_OF_MEMORY));
}

#[test]
fn parts_are_taken_stripped_and_set() {
    let object = compile(SHADER, c"ps_5_0", 0, Ref::NULL).0.unwrap();
    // SAFETY: each size is its data's.
    unsafe {
        let part = |bytes, kind| on(bytes, |data, size, out| D3DGetBlobPart(data, size, kind, 0, out));
        assert_eq!([0, 2, 11].map(|kind| names(part(&object, kind))), ["ISGN", "ISGN OSGN", "RTS0"]);
        assert_eq!(
            [3, 4, 10, 13].map(|kind| part(&object, kind).unwrap_err()),
            [Error::FAIL, Error::FAIL, Error::FAIL, INVALID_CALL]
        );
        assert_eq!(names(on(&object, |data, size, out| D3DGetOutputSignatureBlob(data, size, out))), "OSGN");
        assert_eq!(names(on(&object, |data, size, out| D3DStripShader(data, size, 1 | 16, out))), "ISGN OSGN SHEX");
        let with_private =
            on(&object, |data, size, out| D3DSetBlobPart(data, size, 10, 0, array(b"hello"), 5, out)).unwrap();
        assert_eq!(part(&with_private, 10).unwrap(), b"hello");
        assert_eq!(on(&with_private, |data, size, out| D3DStripShader(data, size, 8, out)).unwrap(), object);
        assert_eq!(part(&object[..50], 0), Err(INVALID_CALL));
    }
}

#[test]
fn objects_are_reflected_and_listed() {
    let mut object = compile("[numthreads(2, 3, 4)] void main() {}", c"cs_4_0", 0, Ref::NULL).0.unwrap();
    // SAFETY: each size is its data's, and `D3DReflect` gives the interface that is asked for.
    unsafe {
        let listing = on(&object, |data, size, out| D3DDisassemble(data, size, 0x44, NarrowStr::NULL, out)).unwrap();
        let expected =
            "      cs_4_0\n      dcl_globalFlags refactoringAllowed\n      dcl_thread_group 2, 3, 4\n   0: ret \n\0";
        assert_eq!(String::from_utf8(listing).unwrap(), expected);
        let reflect = |bytes: &[u8]| {
            Com::<dyn ID3D11ShaderReflection>::request(|iid, out| D3DReflect(array(bytes), bytes.len(), iid, out))
        };
        assert_eq!(reflect(&object).unwrap().GetThreadGroupSize(Out::NULL, Out::NULL, Out::NULL), 24);
        object[4] ^= 1;
        assert_eq!([reflect(&object).err(), reflect(b"junk").err()], [Some(Error::FAIL), Some(INVALID_CALL)]);
    }
}
