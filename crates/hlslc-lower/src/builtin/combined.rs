//! `tex2D` and its kin, which name only a sampler. The texture that goes with it is declared at its first use.

use hlslc_base::Format;
use hlslc_interface::{
    Access, Origin, Qualifiers, Resource, ResourceId, ResourceKind, ResourceType, TextureShape, Type, TypeId,
};
use hlslc_ir::sample_operand::{COORDINATE, COUNT, DDX, DDY, LEVEL, SAMPLER, TEXTURE};
use hlslc_ir::{Op, Value};
use hlslc_sema::Intrinsic;

use super::Arguments;
use crate::body::Body;

/// What the coordinate's last lane means.
#[derive(Clone, Copy)]
enum LastLane {
    Coordinate,
    Bias,
    Level,
    Divisor,
}

fn reading(intrinsic: Intrinsic) -> Option<(TextureShape, LastLane)> {
    use Intrinsic as I;
    let shape = match intrinsic {
        I::Tex1d | I::Tex1dGrad | I::Tex1dBias | I::Tex1dLod | I::Tex1dProj => TextureShape::D1,
        I::Tex2d | I::Tex2dGrad | I::Tex2dBias | I::Tex2dLod | I::Tex2dProj => TextureShape::D2,
        I::Tex3d | I::Tex3dGrad | I::Tex3dBias | I::Tex3dLod | I::Tex3dProj => TextureShape::D3,
        I::TexCube | I::TexCubeGrad | I::TexCubeBias | I::TexCubeLod | I::TexCubeProj => TextureShape::Cube,
        _ => return None,
    };
    let last = match intrinsic {
        I::Tex1dBias | I::Tex2dBias | I::Tex3dBias | I::TexCubeBias => LastLane::Bias,
        I::Tex1dLod | I::Tex2dLod | I::Tex3dLod | I::TexCubeLod => LastLane::Level,
        I::Tex1dProj | I::Tex2dProj | I::Tex3dProj | I::TexCubeProj => LastLane::Divisor,
        _ => LastLane::Coordinate,
    };
    Some((shape, last))
}

impl Body<'_, '_> {
    pub(super) fn sample_combined(&mut self, intrinsic: Intrinsic, ty: TypeId, arguments: &Arguments) -> Option<Value> {
        let (shape, last) = reading(intrinsic)?;
        let [sampler, given, ddx, ddy] = [0, 1, 2, 3].map(|index| arguments.input(index));
        let is_d3d9 = self.context.options.target.format == Format::D3d9;
        // In DXBC these textures are never 1D: the one coordinate is used twice.
        let (shape, lanes): (_, &[u8]) = match shape {
            // A shadow map is compared with the third lane.
            TextureShape::D1 | TextureShape::D2 if is_d3d9 && !matches!(last, LastLane::Coordinate) => {
                (shape, &[0, 1, 2])
            }
            TextureShape::D1 if is_d3d9 => (shape, &[0]),
            TextureShape::D1 => (TextureShape::D2, &[0, 0]),
            TextureShape::D2 => (shape, &[0, 1]),
            _ => (shape, &[0, 1, 2]),
        };
        let Some(texture) = self.texture_of(sampler, shape, ty) else {
            return Some(self.error(ty, "this uses a sampler that was never assigned"));
        };
        let mut operands = [Value::ABSENT; COUNT];
        (operands[TEXTURE], operands[SAMPLER]) = (texture, sampler);
        for (operand, value) in [(COORDINATE, given), (DDX, ddx), (DDY, ddy)] {
            if value != Value::ABSENT {
                operands[operand] = self.swizzle(value, lanes);
            }
        }
        match last {
            LastLane::Coordinate => {}
            LastLane::Bias | LastLane::Level => operands[LEVEL] = self.lane(given, 3),
            LastLane::Divisor if is_d3d9 => {
                operands[LEVEL] = self.lane(given, 3);
                return Some(self.emit_with(Op::Sample, ty, &operands, 1));
            }
            LastLane::Divisor => {
                let divisor = self.swizzle(given, &[3; 3][..lanes.len()]);
                operands[COORDINATE] = self.arithmetic(Op::Divide, &[operands[COORDINATE], divisor]);
            }
        }
        let op = match last {
            LastLane::Level => Op::SampleLevel,
            _ if ddx != Value::ABSENT => Op::SampleGradient,
            _ => Op::Sample,
        };
        Some(self.emit(op, ty, &operands))
    }

    /// One without a name stands for the texture of whichever sampler the call turns out to have.
    fn texture_of(&mut self, sampler: Value, shape: TextureShape, element: TypeId) -> Option<Value> {
        let (kind, qualifiers) = (ResourceKind::Texture(shape), Qualifiers::default());
        let ty = self.types.intern(Type::Resource(ResourceType { kind, access: Access::Read, element, qualifiers }));
        let is_named = self.function[sampler].op == Op::Resource && self.context.options.target.format == Format::D3d9;
        let resources = &self.context.module.resources;
        let texture = if is_named {
            let declared = resources[ResourceId::new(self.function[sampler].immediate as usize)].clone();
            let ty = match self.types[declared.ty] {
                Type::Array { len, .. } => self.types.intern(Type::Array { element: ty, len }),
                _ => ty,
            };
            Resource { ty, register: None, ..declared }
        } else {
            Resource {
                name: String::new(),
                ty,
                origin: Origin::Variable,
                register: None,
                ..resources.values().next()?.clone()
            }
        };
        let resources = &mut self.context.module.resources;
        let known = resources.values().position(|each| each.ty == texture.ty && each.name == texture.name);
        let id = known.map_or_else(|| resources.push(texture), ResourceId::new);
        let index = if is_named { self.function.operands(sampler)[0] } else { Value::ABSENT };
        Some(self.emit_with(Op::Resource, ty, &[index], id.index() as u64))
    }
}
