//! The declarations of resources.

use hlslc_base::{HashSet, Stage};
use hlslc_bitcode::{Type, TypeId};
use hlslc_interface::RegisterClass;

use super::Validator;
use super::types::innermost;
use crate::annotations::Annotations;
use crate::shader::{Kind, Resource};

const LARGEST_STRIDE: u32 = 2048;
const LARGEST_CONSTANT_BUFFER: u32 = 65536;
const LAST_COMPONENT_TYPE: u32 = 18;
const LAST_SAMPLER_MODE: u32 = 2;
const ROW_SIZE: u64 = 16;

impl Validator<'_> {
    pub(super) fn check_resources(&self) {
        let annotations = Annotations::decode(self.module).unwrap_or_else(|message| {
            self.report("META.WELLFORMED", format_args!("{message}"));
            Annotations::default()
        });
        let mut visited = HashSet::default();
        for table in self.shader.resources.chunk_by(|one, other| one.class == other.class) {
            let mut ids = HashSet::default();
            for resource in table {
                let name = &describe(resource);
                let is_dense = (resource.id as usize) < table.len() && ids.insert(resource.id);
                require!(self, is_dense, "META.DENSERESIDS", "the number of {name} is repeated or leaves a gap");
                match resource.class {
                    RegisterClass::ConstantBuffer => {
                        self.check_constant_buffer(resource, name, &annotations, &mut visited)
                    }
                    RegisterClass::Sampler => {
                        require!(
                            self,
                            resource.mode <= LAST_SAMPLER_MODE,
                            "META.VALIDSAMPLERMODE",
                            "{name} has an unknown mode"
                        );
                    }
                    _ => self.check_view(resource, name),
                }
            }
            self.check_ranges(table);
        }
    }

    fn check_ranges(&self, table: &[Resource]) {
        let mut bound: Vec<_> = table.iter().filter(|resource| resource.register != u32::MAX).collect();
        bound.sort_by_key(|resource| (resource.space, resource.register));
        for pair in bound.windows(2) {
            let is_apart = pair[0].space != pair[1].space || pair[0].last_register() < pair[1].register;
            require!(
                self,
                is_apart,
                "SM.RESOURCERANGEOVERLAP",
                "{} and {} share a register",
                describe(pair[0]),
                describe(pair[1])
            );
        }
    }

    fn check_view(&self, resource: &Resource, name: &str) {
        let Resource { kind, size: stride, .. } = *resource;
        let is_view = !matches!(kind, Kind::Invalid | Kind::ConstantBuffer | Kind::Sampler);
        require!(self, is_view, "SM.INVALIDRESOURCEKIND", "{name} is not a kind of texture or buffer");
        let has_samples = resource.sample_count == 0 || kind.is_multisampled();
        require!(
            self,
            has_samples,
            "SM.SAMPLECOUNTONLYON2DMS",
            "{name} has a count of samples, but is not multisampled"
        );
        match kind {
            Kind::StructuredBuffer => {
                let is_aligned = stride % 4 == 0 || !self.has_minimum_precision();
                require!(
                    self,
                    is_aligned,
                    "META.STRUCTBUFALIGNMENT",
                    "the stride of {name}, {stride}, is not a multiple of 4"
                );
                require!(
                    self,
                    stride <= LARGEST_STRIDE,
                    "META.STRUCTBUFALIGNMENTOUTOFBOUND",
                    "the stride of {name}, {stride}, is above {LARGEST_STRIDE}"
                );
            }
            Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray => {
                require!(
                    self,
                    resource.mode <= 1,
                    "SM.INVALIDSAMPLERFEEDBACKTYPE",
                    "{name} has an unknown kind of feedback"
                );
            }
            _ if kind.is_typed() => {
                let is_known = (1..=LAST_COMPONENT_TYPE).contains(&resource.component_type);
                require!(self, is_known, "SM.INVALIDRESOURCECOMPTYPE", "{name} has an unknown type of component");
                let size = self.texel_type(resource).map_or(0, |texel| self.layouts.size(texel));
                require!(
                    self,
                    size <= ROW_SIZE,
                    "META.TEXTURETYPE",
                    "an element of {name} takes {size} bytes, which is more than four words"
                );
            }
            _ => {}
        }
        if resource.class == RegisterClass::UnorderedAccess {
            self.check_writable_view(resource, name);
        }
    }

    pub(super) fn texel_type(&self, resource: &Resource) -> Option<TypeId> {
        self.module
            .types
            .members(resource.ty)
            .first()
            .copied()
            .filter(|_| !self.module.type_name(resource.ty).starts_with("dx."))
    }

    fn check_writable_view(&self, resource: &Resource, name: &str) {
        let Resource { kind, has_counter, is_coherent, is_ordered, .. } = *resource;
        let is_writable = !kind.is_cube() && (self.at_least(7) || !kind.is_multisampled());
        require!(
            self,
            is_writable,
            "SM.INVALIDTEXTUREKINDONUAV",
            "{name} is a {kind:?}, which cannot be written in this shader model"
        );
        require!(
            self,
            !has_counter || kind == Kind::StructuredBuffer,
            "SM.COUNTERONLYONSTRUCTBUF",
            "{name} has a counter, but is not a structured buffer"
        );
        require!(
            self,
            !(has_counter && is_coherent),
            "META.GLCNOTONAPPENDCONSUME",
            "{name} has a counter, so it cannot be globally coherent"
        );
        let has_pixels = matches!(self.shader.stage, Stage::Pixel | Stage::Library);
        require!(
            self,
            !is_ordered || has_pixels,
            "SM.ROVONLYINPS",
            "{name} is rasterizer-ordered outside a pixel shader"
        );
    }

    fn check_constant_buffer(
        &self,
        resource: &Resource,
        name: &str,
        annotations: &Annotations,
        visited: &mut HashSet<TypeId>,
    ) {
        let (is_struct, size) = (matches!(self.module.types.get(resource.ty), Type::Struct { .. }), resource.size);
        require!(self, is_struct, "SM.CBUFFERTEMPLATETYPEMUSTBESTRUCT", "{name} does not hold a struct");
        require!(
            self,
            size <= LARGEST_CONSTANT_BUFFER,
            "SM.CBUFFERSIZE",
            "{name} takes {size} bytes, but may take at most {LARGEST_CONSTANT_BUFFER}"
        );
        let mut pending = vec![(resource.ty, 0)];
        while let Some((ty, start)) = pending.pop() {
            if !visited.insert(ty) {
                continue;
            }
            let (mut members, mut end) = (annotations.members(self.module, ty).unwrap_or_default(), 0);
            members.sort_by_key(|member| member.offset);
            for member in members {
                let (offset, extent) = (start + u64::from(member.offset), self.least_extent(member.ty));
                if extent == 0 {
                    pending.push((innermost(self.module, member.ty), offset));
                    continue;
                }
                require!(
                    self,
                    end <= offset,
                    "SM.CBUFFEROFFSETOVERLAP",
                    "in {name}, '{}' overlaps the member before it",
                    member.name
                );
                end = offset.saturating_add(extent);
                require!(
                    self,
                    end <= size.into(),
                    "SM.CBUFFERELEMENTOVERFLOW",
                    "'{}' goes beyond the end of {name}",
                    member.name
                );
            }
        }
    }

    /// The bytes that a member of a constant buffer is sure to span. A struct is judged by its own members.
    fn least_extent(&self, ty: TypeId) -> u64 {
        match self.module.types.get(ty) {
            Type::Array { element, length } => match self.least_extent(element) {
                extent if extent == 0 || length == 0 => 0,
                extent => (ROW_SIZE * u64::from(length - 1)).saturating_add(extent),
            },
            Type::Struct { .. } | Type::Opaque { .. } => 0,
            _ => self.layouts.size(ty),
        }
    }
}

pub(super) fn describe(resource: &Resource) -> String {
    if resource.name.is_empty() { format!("resource {}", resource.label()) } else { format!("'{}'", resource.name) }
}
