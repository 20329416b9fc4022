//! Clang's target triples, such as `dxil-pc-shadermodel6.5-compute` and `spirv-unknown-vulkan1.3-compute`.

use hlslc_base::{Profile, ShaderModel, Stage};
use hlslc_interface::Environment;

use super::Options;

/// SPIR-V has no shader model, so its profiles hold nothing back.
const SPIRV_MODEL: ShaderModel = ShaderModel::new(6, 8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Triple {
    profile: Profile,
    /// Present for SPIR-V.
    environment: Option<Environment>,
}

impl Triple {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let ([architecture, _, system, stage] | [architecture, system, stage]) =
            text.split('-').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let prefix = Stage::from_name(stage)?.profile_prefix().unwrap_or("lib");
        let profile = |model: &str| Profile::parse(&format!("{prefix}_{}", model.replace('.', "_")));
        match architecture.split_once("1.").map_or(architecture, |(name, _)| name) {
            "dxil" | "dxilv" => {
                let profile =
                    profile(system.strip_prefix("shadermodel")?).filter(|profile| profile.model.major == 6)?;
                Some(Self { profile, environment: None })
            }
            "spirv" | "spirvv" if system.starts_with("vulkan") => {
                let environment =
                    if system == "vulkan" { Environment::Vulkan1_2 } else { Environment::from_name(system)? };
                Some(Self { profile: profile(&SPIRV_MODEL.to_string())?, environment: Some(environment) })
            }
            _ => None,
        }
    }

    pub(super) fn apply(self, options: &mut Options) {
        options.profile = Some(self.profile);
        options.spirv |= self.environment.is_some();
        self.apply_environment(options);
    }

    fn apply_environment(self, options: &mut Options) {
        if let Some(environment) = self.environment.filter(|_| !options.has_environment) {
            (options.vulkan.environment, options.has_environment) = (environment, true);
        }
    }
}

impl Options {
    /// Whether the input is named as LLVM IR is, and so may bring its own target.
    pub(super) fn names_module(&self) -> bool {
        self.input().is_some_and(|name| name.ends_with(".ll") || name.ends_with(".bc"))
    }

    /// These, with what they leave open taken from a module's triple.
    #[cfg(feature = "llvm")]
    pub(crate) fn with_defaults_of(&self, triple: &str) -> Result<Self, String> {
        let mut options = self.clone();
        match (Triple::parse(triple), self.profile) {
            (Some(triple), None) => triple.apply(&mut options),
            (Some(triple), Some(_)) => triple.apply_environment(&mut options),
            (None, None) => {
                return Err(format!("the triple '{triple}' names no shader profile; add one such as -T cs_6_0"));
            }
            (None, Some(_)) => {}
        }
        if self.profile.is_none() {
            options.settle_debug_information(
                &self.debug.arguments.iter().map(String::as_str).collect::<Vec<_>>(),
                false,
            )?;
        }
        super::parse::check_combinations(&options)?;
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triple_gives_a_profile_and_an_environment() {
        let parse = |text| Triple::parse(text).map(|triple| (triple.profile.to_string(), triple.environment));
        assert_eq!(parse("dxilv1.5-pc-shadermodel6.5-compute"), Some(("cs_6_5".into(), None)));
        assert_eq!(parse("dxil--shadermodel6.3-raygeneration"), Some(("lib_6_3".into(), None)));
        assert_eq!(parse("spirv1.6-unknown-vulkan1.3-pixel"), Some(("ps_6_8".into(), Some(Environment::Vulkan1_3))));
        assert_eq!(parse("spirv-vulkan-vertex"), Some(("vs_6_8".into(), Some(Environment::Vulkan1_2))));
        for wrong in [
            "x86_64-unknown-linux-gnu",
            "dxil-pc-shadermodel5.0-pixel",
            "spirv64-unknown-unknown",
            "dxil-pc-shadermodel6.0-mesh",
        ] {
            assert_eq!(parse(wrong), None, "{wrong}");
        }
    }
}
