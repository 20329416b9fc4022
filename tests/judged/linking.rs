//! Linking. A shader under `linking/` is two libraries, told apart by the macro `PART`, and each is compiled by both
//! compilers. Any other judged shader that can be a library is linked back into itself.

use anyhow::{Context, Result, bail};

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
