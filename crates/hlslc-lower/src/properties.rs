//! What an entry point's attributes say, and whether its stage allows that.

use hlslc_base::Stage;
use hlslc_interface::root_signature::Declared;
use hlslc_interface::{Partitioning, Properties, TessellationDomain, Topology, WaveSize};
use hlslc_sema::{Attribute, AttributeKind, FunctionId};

use crate::Context;

/// In Vulkan either tessellation stage may say how to tessellate.
fn required_attributes(stage: Stage, is_vulkan: bool) -> &'static [AttributeKind] {
    use AttributeKind::*;
    match stage {
        Stage::Compute | Stage::Amplification => &[NumThreads],
        Stage::Mesh => &[NumThreads, OutputTopology],
        Stage::Geometry => &[MaxVertexCount],
        Stage::Hull if is_vulkan => &[PatchConstantFunc, OutputControlPoints, OutputTopology],
        Stage::Hull => &[PatchConstantFunc, Domain, Partitioning, OutputTopology, OutputControlPoints],
        Stage::Domain if !is_vulkan => &[Domain],
        _ => &[],
    }
}

impl<'a> Context<'a> {
    pub(crate) fn properties(&mut self, function: FunctionId, stage: Stage) -> Properties {
        let (program, function) = (self.program, &self.program[function]);
        let attributes = function.attributes;
        for &kind in required_attributes(stage, self.is_vulkan()) {
            if !self.has_attribute(attributes, kind) {
                let message = format!("a {} shader needs the attribute '{}'", stage.name(), kind.name());
                self.diagnostics.error(function.span, message);
            }
        }
        let (mut properties, model) = (Properties::default(), self.options.target.profile.model);
        for attribute in &program[attributes] {
            let number = |index| self.number_argument(attributes, attribute.kind, index);
            let numbers = [number(0), number(1), number(2)];
            match attribute.kind {
                AttributeKind::NumThreads if stage.has_thread_groups() => {
                    properties.thread_group_size = Some(numbers.map(|count| count.unwrap_or(1)));
                }
                AttributeKind::RootSignature => {
                    properties.root_signature =
                        self.text_of(attribute).map(|text| (Declared::Text(text.into()), attribute.span));
                }
                AttributeKind::Shader if self.text_of(attribute) != Some(stage.name()) => {
                    self.diagnostics
                        .error(attribute.span, format!("this function is being compiled as a {} shader", stage.name()));
                }
                AttributeKind::WaveSize
                    if !self.is_vulkan() && !model.at_least(6, if numbers[1].is_some() { 8 } else { 6 }) =>
                {
                    self.diagnostics
                        .error(attribute.span, "a wave size needs shader model 6.6, and a range of them 6.8");
                }
                kind if stage != Stage::Node && kind.name().starts_with("node") => {
                    self.diagnostics
                        .error(attribute.span, format!("only a node can have the attribute '{}'", kind.name()));
                }
                AttributeKind::WaveSize => properties.wave_size = wave_size(numbers),
                AttributeKind::EarlyDepthStencil => properties.early_depth_stencil = stage == Stage::Pixel,
                AttributeKind::WaveOpsIncludeHelperLanes => {
                    properties.wave_ops_include_helper_lanes = stage == Stage::Pixel
                }
                AttributeKind::MaxVertexCount => properties.max_vertex_count = numbers[0],
                AttributeKind::Instance => properties.instance_count = numbers[0],
                AttributeKind::OutputControlPoints => {
                    properties.output_control_points = numbers[0];
                }
                AttributeKind::Domain => properties.domain = self.one_of(attribute, &TessellationDomain::NAMES),
                AttributeKind::Partitioning => properties.partitioning = self.one_of(attribute, &Partitioning::NAMES),
                AttributeKind::OutputTopology => properties.output_topology = self.one_of(attribute, &Topology::NAMES),
                AttributeKind::MaxTessFactor => {
                    let factor = program[attribute.arguments].first().and_then(|&factor| program.constant(factor));
                    properties.max_tess_factor = factor.map(|factor| factor.as_float() as f32);
                }
                kind if attribute.arguments.is_empty() => {
                    properties.vulkan_modes.extend(kind.name().strip_prefix("vk::").map(String::from));
                }
                _ => {}
            }
        }
        properties
    }

    fn text_of(&self, attribute: &Attribute) -> Option<&'a str> {
        Some(self.names.text(self.program.string(*self.program[attribute.arguments].first()?)?))
    }

    pub(crate) fn one_of<T: Copy>(&self, attribute: &Attribute, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text_of(attribute)?;
        choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|choice| choice.1)
    }
}

fn wave_size([min, max, preferred]: [Option<u32>; 3]) -> Option<WaveSize> {
    let is_range = max != min;
    Some(WaveSize { min: min?, max: max.filter(|_| is_range), preferred: preferred.filter(|_| is_range) })
}
