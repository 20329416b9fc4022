//! What an entry point's attributes say, and whether its stage allows that.

use std::ops::RangeInclusive;

use hlslc_base::Stage;
use hlslc_interface::{Partitioning, Properties, TessellationDomain, Topology, WaveSize};
use hlslc_sema::{Attribute, AttributeKind, FunctionId};

use crate::Context;

const DOMAINS: [(&str, TessellationDomain); 3] = [
    ("isoline", TessellationDomain::Isoline),
    ("tri", TessellationDomain::Triangle),
    ("quad", TessellationDomain::Quad),
];

const PARTITIONINGS: [(&str, Partitioning); 4] = [
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::PowerOfTwo),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];

const TOPOLOGIES: [(&str, Topology); 5] = [
    ("point", Topology::Point),
    ("line", Topology::Line),
    ("triangle", Topology::Triangle),
    ("triangle_cw", Topology::TriangleClockwise),
    ("triangle_ccw", Topology::TriangleCounterclockwise),
];

/// In Vulkan either tessellation stage may say how to tessellate.
fn required_attributes(stage: Stage, is_vulkan: bool) -> &'static [AttributeKind] {
    use AttributeKind::*;
    match stage {
        Stage::Compute | Stage::Amplification => &[NumThreads],
        Stage::Mesh => &[NumThreads, OutputTopology],
        Stage::Geometry => &[MaxVertexCount],
        Stage::Hull if is_vulkan => &[PatchConstantFunc, OutputControlPoints],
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
                    properties.root_signature = self.text_of(attribute).map(|text| (text.to_owned(), attribute.span));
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
                AttributeKind::WaveSize => properties.wave_size = self.wave_size(attribute, numbers),
                AttributeKind::EarlyDepthStencil => properties.early_depth_stencil = stage == Stage::Pixel,
                AttributeKind::WaveOpsIncludeHelperLanes => {
                    properties.wave_ops_include_helper_lanes = stage == Stage::Pixel
                }
                AttributeKind::MaxVertexCount => {
                    properties.max_vertex_count = self.within(attribute, numbers[0], 0..=1024)
                }
                AttributeKind::Instance => properties.instance_count = self.within(attribute, numbers[0], 1..=32),
                AttributeKind::OutputControlPoints => {
                    properties.output_control_points = self.within(attribute, numbers[0], 0..=32);
                }
                AttributeKind::Domain => properties.domain = self.one_of(attribute, &DOMAINS),
                AttributeKind::Partitioning => properties.partitioning = self.one_of(attribute, &PARTITIONINGS),
                AttributeKind::OutputTopology => properties.output_topology = self.one_of(attribute, &TOPOLOGIES),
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

    /// The limits are Direct3D's. Those of Vulkan depend on the device.
    fn within(&mut self, attribute: &Attribute, number: Option<u32>, range: RangeInclusive<u32>) -> Option<u32> {
        if !self.is_vulkan() && number.is_some_and(|number| !range.contains(&number)) {
            let (name, low, high) = (attribute.kind.name(), range.start(), range.end());
            self.diagnostics.error(attribute.span, format!("'{name}' must be between {low} and {high}"));
        }
        number
    }

    pub(crate) fn one_of<T: Copy>(&mut self, attribute: &Attribute, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text_of(attribute)?;
        let choice = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text));
        if choice.is_none() {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            let message = format!("'{}' must be one of these: {}", attribute.kind.name(), names.join(", "));
            self.diagnostics.error(attribute.span, message);
        }
        choice.map(|choice| choice.1)
    }

    fn wave_size(&mut self, attribute: &Attribute, [min, max, preferred]: [Option<u32>; 3]) -> Option<WaveSize> {
        let min = min?;
        let is_size = |size: &u32| size.is_power_of_two() && (4..=128).contains(size);
        let fault = if ![Some(min), max, preferred].iter().flatten().all(is_size) {
            "a wave size must be a power of two from 4 to 128"
        } else if max.is_some_and(|max| max < min) {
            "the smallest wave size must come first"
        } else if preferred.is_some_and(|preferred| preferred < min || Some(preferred) > max) {
            "the preferred wave size must lie between the smallest and the largest"
        } else {
            let is_range = max != Some(min);
            return Some(WaveSize { min, max: max.filter(|_| is_range), preferred: preferred.filter(|_| is_range) });
        };
        self.diagnostics.error(attribute.span, fault);
        None
    }
}
