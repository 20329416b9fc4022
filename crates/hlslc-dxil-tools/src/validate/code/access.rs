//! The operations on resources.

use std::ops::Range;

use hlslc_bitcode::dx::Opcode;
use hlslc_interface::RegisterClass::{ConstantBuffer, Sampler, ShaderResource, UnorderedAccess};

use super::{Call, Site, Summary};
use crate::shader::{Kind, Resource};

const COMPARISON_MODE: u32 = 1;
const ROW_SIZE: i64 = 16;

/// A texture's dimensions, and whether it has layers.
fn shape(kind: Kind) -> Option<(usize, bool)> {
    Some(match kind {
        Kind::Texture1D => (1, false),
        Kind::Texture1DArray => (1, true),
        Kind::Texture2D | Kind::Texture2DMS => (2, false),
        Kind::Texture2DArray | Kind::Texture2DMSArray => (2, true),
        Kind::Texture3D | Kind::TextureCube => (3, false),
        Kind::TextureCubeArray => (3, true),
        _ => return None,
    })
}

impl Call<'_> {
    pub(super) fn check_access(self, summary: &mut Summary) {
        use Opcode::*;
        let check: fn(Self, Resource) = match self.opcode {
            CreateHandle | CreateHandleForLib | AnnotateHandle => return self.check_creation(),
            CheckAccessFullyMapped => {
                let is_status = self.site.source(self.argument(1)).is_some_and(Site::is_status);
                require!(self, is_status, "INSTR.CHECKACCESSFULLYMAPPED", "the argument is not the status of a read");
                return;
            }
            BufferUpdateCounter => return self.check_counter(summary),
            Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero | SampleCmpLevel
            | SampleCmpGrad | SampleCmpBias => Self::check_sample,
            TextureGather | TextureGatherCmp | TextureGatherRaw => Self::check_gather,
            CalculateLod => Self::check_level_of_detail,
            TextureLoad => Self::check_texture_load,
            TextureStore | TextureStoreSample => Self::check_texture_store,
            BufferLoad | BufferStore | RawBufferLoad | RawBufferStore | RawBufferVectorLoad | RawBufferVectorStore => {
                Self::check_buffer
            }
            CBufferLoad | CBufferLoadLegacy => Self::check_constant_load,
            GetDimensions => |call, Resource { kind, .. }| {
                let has_size = !matches!(kind, Kind::ConstantBuffer | Kind::Sampler | Kind::AccelerationStructure);
                require!(call, has_size, "INSTR.RESOURCEKINDFORGETDIM", "a {kind:?} has no dimensions");
                require!(
                    call,
                    !kind.is_buffer() || !call.is_given(2),
                    "INSTR.MIPLEVELFORGETDIMENSION",
                    "a buffer has no levels"
                );
            },
            AtomicBinOp | AtomicCompareExchange => |call, resource| {
                require!(
                    call,
                    resource.class == UnorderedAccess,
                    "INSTR.ATOMICINTRINNONUAV",
                    "an atomic operation needs a writable resource"
                );
            },
            TraceRay => |call, resource| {
                require!(
                    call,
                    resource.kind == Kind::AccelerationStructure,
                    "INSTR.RESOURCEKINDFORTRACERAY",
                    "a ray needs an acceleration structure"
                );
            },
            _ => return,
        };
        if let Some(resource) = self.resource(1) {
            check(self, resource);
        }
    }

    fn compares(self) -> bool {
        use Opcode::*;
        matches!(
            self.opcode,
            SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGatherCmp
        )
    }

    fn check_sampler(self, texture: Resource) {
        require!(
            self,
            texture.class == ShaderResource,
            "INSTR.RESOURCECLASSFORSAMPLERGATHER",
            "only a read-only texture can be sampled"
        );
        let Some(sampler) = self.resource(2) else { return };
        let (rule, may_compare) = match self.opcode {
            Opcode::CalculateLod => ("INSTR.SAMPLERMODEFORLOD", self.validator().at_least(8)),
            _ if self.compares() => ("INSTR.SAMPLERMODEFORSAMPLEC", true),
            _ => ("INSTR.SAMPLERMODEFORSAMPLE", false),
        };
        let fits = if sampler.mode == COMPARISON_MODE { may_compare } else { !self.compares() };
        if sampler.class != Sampler || !fits {
            let wanted = if self.compares() { "a comparison sampler" } else { "a plain sampler" };
            self.report(rule, format_args!("{:?} needs {wanted}", self.opcode));
        }
    }

    /// Gives the dimensions and whether there are layers, or reports `rule`.
    fn texture_shape(self, kind: Kind, fits: bool, rule: &'static str) -> Option<(usize, bool)> {
        let shape = shape(kind).filter(|_| fits);
        if shape.is_none() {
            self.report(rule, format_args!("{:?} cannot take a {kind:?}", self.opcode));
        }
        shape
    }

    fn check_sample(self, texture: Resource) {
        let kind = texture.kind;
        self.check_sampler(texture);
        let is_float = matches!(texture.component_type, 8 | 9 | 11..=14);
        require!(
            self,
            is_float || self.validator().at_least(7) && !self.compares(),
            "INSTR.SAMPLECOMPTYPE",
            "this kind of sampling needs a texture of floats"
        );
        let rule = if self.compares() { "INSTR.RESOURCEKINDFORSAMPLEC" } else { "INSTR.RESOURCEKINDFORSAMPLE" };
        let fits = !(kind.is_multisampled() || self.compares() && kind == Kind::Texture3D);
        let Some((dimensions, has_layers)) = self.texture_shape(kind, fits, rule) else { return };
        self.check_coordinates(3..7, dimensions + usize::from(has_layers));
        self.check_offsets(7..10, if kind.is_cube() { 0 } else { dimensions }, true);
        let bias = match self.opcode {
            Opcode::SampleBias => 10,
            Opcode::SampleCmpBias => 11,
            _ => return,
        };
        if let Some(bias) = self.site.module.float(self.argument(bias)) {
            require!(
                self,
                !(bias < -16.0 || bias as f32 > 15.99),
                "INSTR.IMMBIASFORSAMPLEB",
                "the bias is {bias}, but must be from -16 to 15.99"
            );
        }
    }

    fn check_gather(self, texture: Resource) {
        let kind = texture.kind;
        self.check_sampler(texture);
        let fits = kind.is_cube() || matches!(kind, Kind::Texture2D | Kind::Texture2DArray);
        if let Some((dimensions, has_layers)) = self.texture_shape(kind, fits, "INSTR.RESOURCEKINDFORGATHER") {
            self.check_coordinates(3..7, dimensions + usize::from(has_layers));
            self.check_offsets(7..9, if kind.is_cube() { 0 } else { dimensions }, false);
        }
    }

    fn check_level_of_detail(self, texture: Resource) {
        self.check_sampler(texture);
        if let Some((dimensions, _)) =
            self.texture_shape(texture.kind, !texture.kind.is_multisampled(), "INSTR.RESOURCEKINDFORCALCLOD")
        {
            self.check_coordinates(3..6, dimensions);
        }
    }

    fn check_texture_load(self, Resource { kind, class, .. }: Resource) {
        if !require!(
            self,
            matches!(class, ShaderResource | UnorderedAccess),
            "INSTR.RESOURCECLASSFORLOAD",
            "a {kind:?} cannot be loaded from"
        ) {
            return;
        }
        let Some((dimensions, has_layers)) =
            self.texture_shape(kind, !kind.is_cube(), "INSTR.RESOURCEKINDFORTEXTURELOAD")
        else {
            return;
        };
        self.check_coordinates(3..6, dimensions + usize::from(has_layers));
        if kind.is_multisampled() {
            require!(
                self,
                self.is_given(2),
                "INSTR.SAMPLEINDEXFORLOAD2DMS",
                "a load from a multisampled texture names no sample"
            );
        }
        if class == UnorderedAccess {
            require!(
                self,
                kind.is_multisampled() || !self.is_given(2),
                "INSTR.MIPONUAVLOAD",
                "a writable texture has no levels"
            );
            require!(
                self,
                (6..9).all(|index| !self.is_given(index)),
                "INSTR.OFFSETONUAVLOAD",
                "a load from a writable texture has no offset"
            );
        } else {
            self.check_offsets(6..9, dimensions, true);
        }
    }

    fn check_texture_store(self, texture: Resource) {
        self.check_store(texture, 5);
        if let Some((dimensions, has_layers)) =
            self.texture_shape(texture.kind, !texture.kind.is_cube(), "INSTR.RESOURCEKINDFORTEXTURESTORE")
        {
            self.check_coordinates(2..5, dimensions + usize::from(has_layers));
        }
    }

    fn check_buffer(self, buffer: Resource) {
        let (kind, opcode) = (buffer.kind, self.opcode);
        match opcode {
            Opcode::BufferStore | Opcode::RawBufferStore => self.check_store(buffer, 4),
            Opcode::RawBufferVectorStore => self.check_writable(buffer),
            _ => {
                _ = require!(
                    self,
                    matches!(buffer.class, ShaderResource | UnorderedAccess),
                    "INSTR.RESOURCECLASSFORLOAD",
                    "a {kind:?} cannot be loaded from"
                )
            }
        }
        let is_raw = !matches!(opcode, Opcode::BufferLoad | Opcode::BufferStore);
        match kind {
            Kind::StructuredBuffer => require!(
                self,
                self.is_given(3),
                "INSTR.COORDINATECOUNTFORSTRUCTBUF",
                "an element of a structured buffer needs an offset"
            ),
            _ if kind == Kind::RawBuffer || kind.is_buffer() && !is_raw => {
                require!(
                    self,
                    !self.is_given(3),
                    "INSTR.COORDINATECOUNTFORRAWTYPEDBUF",
                    "only a structured buffer takes a second coordinate"
                )
            }
            _ => {
                return self
                    .report("INSTR.RESOURCEKINDFORBUFFERLOADSTORE", format_args!("{opcode:?} cannot take a {kind:?}"));
            }
        };
        if is_raw {
            let is_constant = self.integer(self.site.operands.len() - 2).is_some();
            require!(self, is_constant, "INSTR.CONSTALIGNFORRAWBUF", "the alignment is not a constant");
        }
    }

    fn check_writable(self, resource: Resource) {
        require!(
            self,
            resource.class == UnorderedAccess,
            "INSTR.RESOURCECLASSFORUAVSTORE",
            "the resource cannot be written"
        );
    }

    /// Four values begin at the argument `first`, and their mask follows.
    fn check_store(self, resource: Resource, first: usize) {
        self.check_writable(resource);
        let Some(mask) = self.constant(first + 4, "the mask") else { return };
        let given = (0..4).filter(|lane| self.is_given(first + lane)).fold(0, |given, lane| given | 1 << lane);
        require!(
            self,
            mask == 15 || !resource.kind.is_typed(),
            "INSTR.WRITEMASKFORTYPEDUAVSTORE",
            "a texel must be written whole"
        );
        require!(
            self,
            matches!(mask, 1 | 3 | 7 | 15),
            "INSTR.WRITEMASKGAPFORUAV",
            "the mask, {mask}, is not a run of lanes from the first"
        );
        require!(self, mask & !given == 0, "INSTR.UNDEFINEDVALUEFORUAVSTORE", "an undefined value is stored");
        require!(
            self,
            given & !mask == 0,
            "INSTR.WRITEMASKMATCHVALUEFORUAVSTORE",
            "a value is given for a lane that the mask leaves out"
        );
    }

    fn check_constant_load(self, Resource { class, size, .. }: Resource) {
        if require!(
            self,
            class == ConstantBuffer,
            "INSTR.CBUFFERCLASSFORCBUFFERHANDLE",
            "the resource is not a constant buffer"
        ) {
            let unit = if self.opcode == Opcode::CBufferLoadLegacy { ROW_SIZE } else { 1 };
            let is_inside = self.integer(2).is_none_or(|index| size == 0 || (0..size.into()).contains(&(index * unit)));
            require!(self, is_inside, "INSTR.CBUFFEROUTOFBOUND", "the load is beyond the buffer's {size} bytes");
        }
    }

    fn check_counter(self, summary: &mut Summary) {
        let Some(buffer) = self.resource(1) else { return };
        let _ = require!(
            self,
            buffer.class == UnorderedAccess,
            "INSTR.BUFFERUPDATECOUNTERONUAV",
            "only a writable buffer has a counter"
        ) && require!(
            self,
            buffer.kind == Kind::StructuredBuffer,
            "SM.COUNTERONLYONSTRUCTBUF",
            "only a structured buffer has a counter"
        ) && require!(
            self,
            buffer.has_counter,
            "INSTR.BUFFERUPDATECOUNTERONRESHASCOUNTER",
            "the buffer is declared without a counter"
        );
        let Some(step) = self.constant(2, "the counter's direction") else { return };
        let creation =
            self.site.source(self.argument(1)).filter(|source| source.opcode() == Some(Opcode::CreateHandle));
        if let Some(register) = creation.and_then(|source| self.site.module.integer(*source.operands.get(4)?)) {
            let goes_up = *summary.counter_directions.entry((buffer.id, register)).or_insert(step > 0);
            require!(self, goes_up == (step > 0), "INSTR.ONLYONEALLOCCONSUME", "a counter goes both up and down");
        }
    }

    /// The first `count` of these arguments must be given, and no others.
    fn check_coordinates(self, arguments: Range<usize>, count: usize) {
        let (end, given) = (arguments.start + count, |index| self.is_given(index));
        require!(
            self,
            (arguments.start..end).all(given),
            "INSTR.RESOURCECOORDINATEMISS",
            "the texture needs {count} coordinates"
        );
        require!(
            self,
            !(end..arguments.end).any(given),
            "INSTR.RESOURCECOORDINATETOOMANY",
            "the texture has only {count} coordinates"
        );
    }

    fn check_offsets(self, arguments: Range<usize>, count: usize, must_be_small: bool) {
        let (first, end, given) = (arguments.start, arguments.start + count, |index| self.is_given(index));
        require!(
            self,
            !given(first) || (first..end).all(given),
            "INSTR.RESOURCEOFFSETMISS",
            "the texture needs {count} offsets"
        );
        require!(
            self,
            !(end.max(first + 1)..arguments.end).any(given),
            "INSTR.RESOURCEOFFSETTOOMANY",
            "the texture has only {count} offsets"
        );
        if must_be_small && !self.validator().at_least(7) {
            let are_small =
                arguments.filter(|&index| given(index)).all(|index| matches!(self.integer(index), Some(-8..=7)));
            require!(
                self,
                are_small,
                "INSTR.TEXTUREOFFSET",
                "before shader model 6.7, an offset must be a constant from -8 to 7"
            );
        }
    }
}

impl Site<'_> {
    /// This instruction takes a number from the result of `query`. The last is the count of levels or samples.
    pub(super) fn check_dimension(self, query: Self) {
        let Some(handle) = query.operands.get(2).and_then(|&handle| self.handle(handle)) else { return };
        let (kind, index) = (handle.resource.kind, self.numbers()[0] as usize);
        let is_defined = match shape(kind) {
            Some((dimensions, has_layers)) => {
                index == 3 || index < dimensions + usize::from(has_layers) - usize::from(kind.is_cube())
            }
            None => index == 0 || !kind.is_buffer(),
        };
        require!(self, is_defined, "INSTR.UNDEFRESULTFORGETDIMENSION", "a {kind:?} has no dimension {index}");
    }
}
