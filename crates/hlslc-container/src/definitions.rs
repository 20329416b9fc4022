//! The records of the part RDEF, which describes a DXBC shader's bindings and buffers in Direct3D's numbers.

use hlslc_interface::RegisterClass;

use crate::{Part, ReadError};

#[derive(Clone, Copy)]
pub struct Definitions<'a> {
    pub part: Part<'a>,
    pub flags: u32,
    pub creator: &'a str,
    /// A byte each for the major and the minor version.
    model: u32,
    /// A count and an offset, as are the fields of this type below.
    buffers: [u32; 2],
    bindings: [u32; 2],
}

pub struct BufferRecord<'a> {
    pub name: &'a str,
    /// A `D3D_CBUFFER_TYPE`.
    pub kind: u32,
    pub size: u32,
    pub flags: u32,
    variables: [u32; 2],
}

pub struct VariableRecord<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub size: u32,
    pub flags: u32,
    /// The offset of its record.
    pub ty: u32,
    pub default: Option<&'a [u8]>,
    /// The first register and the count of its textures, and then of its samplers.
    pub objects: [u32; 4],
}

#[derive(Clone, Copy)]
pub struct TypeRecord<'a> {
    pub name: Option<&'a str>,
    /// A `D3D_SHADER_VARIABLE_CLASS`.
    pub class: u32,
    /// A `D3D_SHADER_VARIABLE_TYPE`.
    pub scalar: u32,
    pub rows: u32,
    pub columns: u32,
    /// Zero unless it is an array.
    pub elements: u32,
    /// The offsets of the records of an interface pointer's interface and of a base class, or zero.
    pub relatives: [u32; 2],
    members: [u32; 2],
    interfaces: [u32; 2],
}

/// The fields of a `D3D12_SHADER_INPUT_BIND_DESC` that follow its name, in order.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct BindingRecord {
    pub kind: u32,
    pub register: u32,
    /// Zero for an unbounded array.
    pub count: u32,
    pub flags: u32,
    pub returned: u32,
    pub dimension: u32,
    /// Or a structured buffer's stride.
    pub samples: u32,
    pub space: u32,
    pub id: u32,
}

impl BindingRecord {
    pub const CONSTANT_BUFFER: u32 = 0;
    pub const TEXTURE_BUFFER: u32 = 1;
    pub const TEXTURE: u32 = 2;
    pub const SAMPLER: u32 = 3;
    pub const WRITABLE_TEXTURE: u32 = 4;
    pub const STRUCTURED: u32 = 5;
    pub const WRITABLE_STRUCTURED: u32 = 6;
    pub const RAW: u32 = 7;
    pub const WRITABLE_RAW: u32 = 8;
    pub const APPEND: u32 = 9;
    pub const CONSUME: u32 = 10;
    pub const COUNTED: u32 = 11;
    pub const ACCELERATION_STRUCTURE: u32 = 12;
    pub const FEEDBACK_TEXTURE: u32 = 13;

    pub const IS_PLACED: u32 = 1;
    pub const IS_COMPARISON: u32 = 2;

    pub fn class(self) -> RegisterClass {
        match self.kind {
            Self::CONSTANT_BUFFER => RegisterClass::ConstantBuffer,
            Self::SAMPLER => RegisterClass::Sampler,
            Self::TEXTURE_BUFFER | Self::TEXTURE | Self::STRUCTURED | Self::RAW | Self::ACCELERATION_STRUCTURE => {
                RegisterClass::ShaderResource
            }
            _ => RegisterClass::UnorderedAccess,
        }
    }

    pub fn is_structured(self) -> bool {
        matches!(self.kind, Self::STRUCTURED | Self::WRITABLE_STRUCTURED | Self::APPEND..=Self::COUNTED)
    }

    /// Of a texel.
    pub fn lanes(self) -> u32 {
        1 + (self.flags >> 2 & 3)
    }
}

type Records<T> = Result<Vec<T>, ReadError>;

impl<'a> Definitions<'a> {
    pub fn read(part: Part<'a>) -> Result<Self, ReadError> {
        let [buffer_count, buffers, binding_count, bindings, version, flags, creator] = part.words(0)?;
        let (buffers, bindings) = ([buffer_count, buffers], [binding_count, bindings]);
        Ok(Self { part, flags, creator: part.text(creator)?, model: version & 0xffff, buffers, bindings })
    }

    fn is_extended(self) -> bool {
        self.model >= 0x500
    }

    pub fn has_ranges(self) -> bool {
        self.model >= 0x501
    }

    fn each<T>(
        self,
        [count, first]: [u32; 2],
        size: usize,
        read: impl Fn(usize) -> Result<T, ReadError>,
    ) -> Records<T> {
        if count == 0 { Ok(Vec::new()) } else { self.part.records(first, count, size)?.map(read).collect() }
    }

    pub fn buffers(self) -> Records<BufferRecord<'a>> {
        self.each(self.buffers, 24, |at| {
            let [name, count, variables, size, flags, kind] = self.part.words(at)?;
            Ok(BufferRecord { name: self.part.text(name)?, kind, size, flags, variables: [count, variables] })
        })
    }

    pub fn variables(self, buffer: &BufferRecord) -> Records<VariableRecord<'a>> {
        self.each(buffer.variables, if self.is_extended() { 40 } else { 24 }, |at| {
            let [name, offset, size, flags, ty, default] = self.part.words(at)?;
            let default = (default != 0).then(|| self.part.slice(default as usize, size as usize)).transpose()?;
            let objects = if self.is_extended() { self.part.words(at + 24)? } else { [u32::MAX, 0, u32::MAX, 0] };
            Ok(VariableRecord { name: self.part.text(name)?, offset, size, flags, ty, default, objects })
        })
    }

    pub fn ty(self, at: u32) -> Result<TypeRecord<'a>, ReadError> {
        let [kinds, shape, counts, members] = self.part.words(at as usize)?;
        let [[class, scalar], [rows, columns], [elements, member_count]] =
            [kinds, shape, counts].map(|word| [word & 0xffff, word >> 16]);
        let [pointee, base, interface_count, interfaces, name] =
            if self.is_extended() { self.part.words(at as usize + 16)? } else { [0; 5] };
        let name = (name != 0).then(|| self.part.text(name)).transpose()?;
        let (members, interfaces) = ([member_count, members], [interface_count, interfaces]);
        Ok(TypeRecord { name, class, scalar, rows, columns, elements, relatives: [pointee, base], members, interfaces })
    }

    /// Each one's name, the offset of its type's record, and its offset in the struct.
    pub fn members(self, ty: &TypeRecord) -> Records<(&'a str, u32, u32)> {
        self.each(ty.members, 12, |at| {
            let [name, ty, offset] = self.part.words(at)?;
            Ok((self.part.text(name)?, ty, offset))
        })
    }

    /// The offsets of the records of the interfaces that a class implements.
    pub fn interfaces(self, ty: &TypeRecord) -> Records<u32> {
        self.each(ty.interfaces, 4, |at| Ok(self.part.words::<1>(at)?[0]))
    }

    pub fn bindings(self) -> Records<(&'a str, BindingRecord)> {
        self.each(self.bindings, if self.has_ranges() { 40 } else { 32 }, |at| {
            let [name, kind, returned, dimension, samples, register, count, flags] = self.part.words(at)?;
            let [space, id] = if self.has_ranges() { self.part.words(at + 32)? } else { [0, register] };
            Ok((
                self.part.text(name)?,
                BindingRecord { kind, register, count, flags, returned, dimension, samples, space, id },
            ))
        })
    }
}
