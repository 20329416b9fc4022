//! The `hassle-rs` crate on our dxcompiler. On Linux each test runs on Microsoft's library too, which shows that what it
//! expects is what DXC does. `slow` runs them again under Wine.

use hassle_rs::{Dxc, DxcBlob, DxcCompiler, DxcIncludeHandler, DxcLibrary, DxcValidator, Dxil};
use hlslc_clients::{installed, packaged};

const SOURCE: &str = "#include \"sizes.h\"
    RWStructuredBuffer<uint> results;
    [numthreads(WIDTH, HEIGHT, 1)] void fill(uint id : SV_DispatchThreadID) { results[id] = id * 1234; }";
const DEFINES: &[(&str, Option<&str>)] = &[("HEIGHT", Some("2"))];

/// Has one file, and notes what it is asked for.
#[derive(Default)]
struct Includes(Vec<String>);

impl DxcIncludeHandler for Includes {
    fn load_source(&mut self, name: String) -> Option<String> {
        let name = self.0.push_mut(name.replace('\\', "/"));
        (name == "./inc/sizes.h").then(|| "#define WIDTH 8\n".into())
    }
}

struct Host<'a> {
    dxc: &'a Dxc,
    compiler: DxcCompiler,
    library: DxcLibrary,
    validator: DxcValidator,
}

fn ours(name: &str) -> std::path::PathBuf {
    packaged(&format!("drop-in/{}{name}{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX))
}

fn on_each_library(test: impl Fn(&Host<'_>)) {
    let microsofts = cfg!(unix).then(|| [(); 2].map(|()| installed("dxc/libdxcompiler.so")));
    for [compiler, validator] in [["dxcompiler", "dxil"].map(ours)].into_iter().chain(microsofts) {
        println!("with {}", compiler.display());
        // Microsoft's cannot be unloaded while another thread loads it.
        let dxc = Box::leak(Box::new(Dxc::new(Some(compiler)).unwrap()));
        let validator = Box::leak(Box::new(Dxil::new(Some(validator)).unwrap())).create_validator().unwrap();
        test(&Host {
            dxc,
            compiler: dxc.create_compiler().unwrap(),
            library: dxc.create_library().unwrap(),
            validator,
        });
    }
}

impl Host<'_> {
    /// The object, or the messages.
    fn compile(&self, arguments: &[&str], includes: &mut Includes) -> Result<DxcBlob, String> {
        let source = self.library.create_blob_with_encoding_from_str(SOURCE).unwrap();
        match self.compiler.compile(&source, "fill.hlsl", "fill", "cs_6_0", arguments, Some(includes), DEFINES) {
            Ok(result) => Ok(result.get_result().unwrap()),
            Err((result, _)) => Err(self.text(result.get_error_buffer().unwrap())),
        }
    }

    fn object(&self) -> DxcBlob {
        self.compile(&["-I", "inc"], &mut Includes::default()).unwrap()
    }

    fn text(&self, blob: impl Into<DxcBlob>) -> String {
        self.library.get_blob_as_string(&blob.into()).unwrap()
    }
}

#[test]
fn it_compiles_with_an_include_handler() {
    on_each_library(|host| {
        let mut includes = Includes::default();
        assert!(host.compile(&["-I", "inc"], &mut includes).unwrap().as_ref().starts_with(b"DXBC"));
        assert_eq!(includes.0, ["./sizes.h", "./inc/sizes.h"]);
        assert_eq!(host.compile(&["-I", "inc", "-spirv"], &mut includes).unwrap().as_slice::<u32>()[0], 0x0723_0203);
        let messages = host.compile(&[], &mut includes).err().unwrap();
        assert!(messages.starts_with("fill.hlsl:1:") && messages.contains("'sizes.h'"), "{messages}");
    });
}

#[test]
fn it_compiles_with_a_pdb() {
    on_each_library(|host| {
        let source = host.library.create_blob_with_encoding_from_str(SOURCE).unwrap();
        let (arguments, mut includes) = (["-I", "inc", "-Zi"], Includes::default());
        let compiled =
            host.compiler.compile_with_debug(&source, "a", "fill", "cs_6_0", &arguments, Some(&mut includes), DEFINES);
        let (result, name, pdb) = compiled.ok().unwrap();
        assert!(name.len() == 36 && name.ends_with(".pdb"), "{name}");
        assert!(pdb.as_ref().starts_with(b"Microsoft C/C++ MSF"));
        let has_part = |name: &[u8]| result.get_result().unwrap().as_ref().windows(4).any(|word| word == name);
        assert!(has_part(b"ILDN") && !has_part(b"ILDB"));
    });
}

#[test]
fn it_preprocesses() {
    on_each_library(|host| {
        let source = host.library.create_blob_with_encoding_from_str(SOURCE).unwrap();
        let result = host.compiler.preprocess(&source, "a", &["-I", "inc"], Some(&mut Includes::default()), DEFINES);
        let text = host.text(result.ok().unwrap().get_result().unwrap());
        assert!(text.contains("[numthreads(8, 2, 1)] void fill("), "{text}");
    });
}

#[test]
fn it_disassembles() {
    on_each_library(|host| {
        let listing = host.text(host.compiler.disassemble(&host.object()).unwrap());
        assert!(listing.contains("define void @fill()") && listing.contains(", 1234\n"), "{listing}");
    });
}

#[test]
fn it_validates() {
    on_each_library(|host| {
        assert_eq!(host.validator.version().unwrap(), (1, 8));
        assert!(host.validator.validate(host.object()).is_ok());

        // It claims to need doubles, and has no signature to give that away.
        let mut damaged = host.object();
        let features = damaged.as_ref().windows(4).position(|word| word == b"SFI0").unwrap() + 8;
        damaged.as_mut()[features] ^= 1;
        damaged.as_mut()[4..20].fill(0);
        let (result, _) = host.validator.validate(damaged).err().unwrap();
        let messages = host.text(result.get_error_buffer().unwrap());
        assert!(messages.contains("Feature Info") || messages.contains("SFI0"), "{messages}");
    });
}

#[test]
fn it_reflects() {
    on_each_library(|host| {
        let reflection = host.dxc.create_reflector().unwrap().reflect(host.object()).unwrap();
        assert_eq!(reflection.thread_group_size(), [8, 2, 1]);
    });
}

/// That is what `hassle_rs::compile_hlsl` does for each shader.
#[test]
fn threads_load_and_unload_the_library() {
    let compile_once = || {
        let dxc = Dxc::new(Some(ours("dxcompiler"))).unwrap();
        let source = dxc.create_library().unwrap().create_blob_with_encoding_from_str("void main() {}").unwrap();
        let result = dxc.create_compiler().unwrap().compile(&source, "a", "main", "vs_6_0", &[], None, &[]);
        let object = result.ok().unwrap().get_result().unwrap();
        object.to_vec::<u8>()
    };
    let threads = [(); 8].map(|()| std::thread::spawn(move || [compile_once(), compile_once()]));
    let objects = threads.map(|thread| thread.join().unwrap()).concat();
    assert!(objects[0].starts_with(b"DXBC") && objects.iter().all(|object| *object == objects[0]));
}
