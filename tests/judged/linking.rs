//! Linking. A shader under `linking/` is two libraries, told apart by the macro `PART`, and each is compiled by both
//! compilers. Any other judged shader that can be a library is linked back into itself.

use anyhow::{Context, Result, bail, ensure};

use crate::case::{Case, PRELUDE};
use crate::dxc;
use crate::judges::Target;

/// Comments in a shader. What the first marks fails with DXC's own libraries too.
const BEYOND_DXC: &str = "// DXC's linker fails on this.";
const ONE_COMPILER: &str = "// DXC's linker takes this only from one compiler.";

impl Case {
    pub(crate) fn check_mixed_libraries(&self) -> Result<()> {
        for arguments in &self.arguments {
            let profile = &arguments[1];
            let library = if profile.as_str() < "cs_6_3" { "lib_6_3".into() } else { profile.replace("cs", "lib") };
            let parts = |part: &str| {
                let source = self.source.replace("#include \"put.hlsli\"", PRELUDE);
                let ours = self.compile(&["-T", &library, part])?;
                let theirs = dxc::compile(&source, &library, &[part])?;
                let offline = dxc::compile(&source, "lib_6_x", &[part, "-default-linkage", "internal"])?;
                anyhow::Ok([("ours", ours), ("DXC's", theirs), ("DXC's lib_6_x", offline)])
            };
            let (firsts, seconds) = (parts("-DPART=1")?, parts("-DPART=2")?);
            for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
                let is_for_dxc = match [first.0, second.0] {
                    _ if self.source.contains(BEYOND_DXC) => false,
                    ["ours", "ours"] => true,
                    ["ours", "DXC's"] | ["DXC's", "ours"] => !self.source.contains(ONE_COMPILER),
                    _ => false,
                };
                (self.check_pair([&first.1, &second.1], profile, &library, is_for_dxc))
                    .with_context(|| format!("{profile} from {} and {}", first.0, second.0))?;
            }
        }
        Ok(())
    }

    fn check_pair(&self, [first, second]: [&[u8]; 2], profile: &str, library: &str, is_for_dxc: bool) -> Result<()> {
        self.check_results(Target::Dxil, &link(&[first, second], &["-T", profile])?)?;
        // Each goes through the linker alone, which leaves imports and exports.
        let [first_again, second_again] = [first, second].map(|each| link(&[each], &["-T", library]));
        let (first_again, second_again) = (first_again?, second_again?);
        let whole = link(&[&second_again, &first_again], &["-T", library])?;
        self.check_results(Target::Dxil, &link(&[&whole], &["-T", profile])?).context("by way of libraries")?;
        if is_for_dxc {
            self.check_results(Target::Dxil, &dxc::link(&[first, second], profile)?).context("with DXC's linker")?;
            let linked = dxc::link(&[&first_again, &second_again], profile)?;
            self.check_results(Target::Dxil, &linked).context("with our linker and then DXC's")?;
        }
        Ok(())
    }

    /// `arguments` are for DXIL.
    pub(crate) fn check_round_trip(&self, arguments: &[&str]) -> Result<()> {
        let value_of = |flag| arguments.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
        let (stage, model) =
            value_of("-T").and_then(|profile| profile.split_once('_')).context("there is no profile")?;
        if !matches!(stage, "cs" | "lib") || !self.name.ends_with(".hlsl") {
            return Ok(());
        }
        let profile = format!("lib_{}", model.max("6_3"));
        let mut library = self.clone();
        if !self.source.contains("[shader(") {
            library.source = self.source.replace("[numthreads(", "[shader(\"compute\")] [numthreads(");
        }
        let linked = link(&[&library.compile(&[arguments, &["-T", &profile]].concat())?], arguments)?;
        if stage == "cs" { self.check_results(Target::Dxil, &linked) } else { Ok(()) }
    }
}

/// Only DXC's `lib_6_x` can pass resources. Each use must end up with its own, with its type and its mark.
pub(crate) fn check_passed_resources() -> Result<()> {
    let shared = "struct Layer { Texture2D image; float gain; }; RWByteAddressBuffer log : register(u5);";
    let caller = r#"float4 fetch(Layer layer); Texture2D pick(uint index); void note(RWByteAddressBuffer to);
        [shader("pixel")] float4 main(uint index : INDEX) : SV_Target {
            Texture2D fromHeap = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
            Layer first = { fromHeap, 2 }, second = { pick(1), 3 };
            note(log);
            return fetch(first) + fetch(second);
        }"#;
    let callee = "Texture2D images[3] : register(t7);
        export float4 fetch(Layer layer) { return layer.image.Load(0) * layer.gain; }
        export Texture2D pick(uint index) { return images[index]; }
        export void note(RWByteAddressBuffer to) { to.Store(0, 1); }";
    let [caller, callee] = [caller, callee].map(|source| dxc::compile(&format!("{shared}{source}"), "lib_6_x", &[]));
    let listing = hlslc::disassemble(&link(&[&caller?, &callee?], &["-T", "ps_6_6"])?)?;
    for expected in
        ["i1 false, i1 true)  ; CreateHandleFromHeap", "i8 0 }, i32 8, i1 false)", "i8 1 }, i32 5, i1 false)"]
    {
        ensure!(listing.contains(expected), "'{expected}' is missing from:\n{listing}");
    }
    Ok(())
}

/// The result has passed DXC's validator.
fn link(libraries: &[&[u8]], arguments: &[&str]) -> Result<Vec<u8>> {
    let named = libraries.iter().zip(1..).map(|(bytes, number)| (format!("part{number}"), bytes));
    let linked = hlslc::link(named, &hlslc::Options::from_args(arguments)?, &hlslc::NoIncludes);
    let Some(object) = linked.object() else {
        bail!("it does not link: {:?}", linked.diagnostics().first().map(ToString::to_string))
    };
    Target::Dxil.validate(object, arguments)?;
    Ok(object.into())
}
