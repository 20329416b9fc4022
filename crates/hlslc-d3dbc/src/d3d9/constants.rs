//! Registers for the uniforms and samplers that the code uses, and the table that tells the application.

use std::collections::BTreeSet;

use hlslc_interface::{
    LayoutRule, Layouts, Member, Origin, Placed, ResourceId, ResourceKind, Scalar, TextureShape, Types,
};
use hlslc_ir::Module;

use crate::CREATOR;
use crate::table::{Shape, Table};

const FLOAT_SET: u32 = 2;
const SAMPLER_SET: u32 = 3;
const HAS_EXPLICIT_REGISTER: u32 = 2;
const OBJECT_CLASS: u32 = 4;

struct Uniform<'a> {
    buffer: ResourceId,
    member: &'a Member,
    /// Where the IR has it.
    first_row: u32,
    register: u32,
    count: u32,
    is_explicit: bool,
}

/// A texture and a sampler that are used together.
struct Sampler {
    pair: [ResourceId; 2],
    register: u32,
    /// The kind in a declaration, and the type in the table.
    kind: (u32, u32),
}

pub(super) struct Constants<'a> {
    module: &'a Module,
    layouts: Layouts,
    uniforms: Vec<Uniform<'a>>,
    samplers: Vec<Sampler>,
    /// Explicit registers stay reserved, even if their uniforms are not used.
    taken_rows: BTreeSet<u32>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(module: &'a Module) -> Self {
        let mut layouts = Layouts::new(LayoutRule::Registers, &module.types, &module.resources);
        let mut taken_rows = BTreeSet::new();
        let globals = module.resources.values().filter(|resource| resource.origin == Origin::Globals);
        for member in globals
            .filter_map(|resource| module.types.resource(resource.ty))
            .flat_map(|ty| module.types.members(ty.element))
        {
            let count = layouts.size(&module.types, Placed::member(member)).div_ceil(16);
            taken_rows.extend(member.pack_offset.into_iter().flat_map(|offset| (offset / 16..).take(count as usize)));
        }
        Self { module, layouts, uniforms: Vec::new(), samplers: Vec::new(), taken_rows }
    }

    /// The register that holds a row of a constant buffer.
    pub(super) fn row(&mut self, buffer: ResourceId, row: u32) -> Option<u32> {
        let holds = |uniform: &Uniform<'_>| {
            uniform.buffer == buffer && (uniform.first_row..uniform.first_row + uniform.count).contains(&row)
        };
        if !self.uniforms.iter().any(holds) {
            self.add_uniform(buffer, row)?;
        }
        self.uniforms.iter().find(|uniform| holds(uniform)).map(|uniform| uniform.register + row - uniform.first_row)
    }

    fn add_uniform(&mut self, buffer: ResourceId, row: u32) -> Option<()> {
        let (types, resource) = (&self.module.types, &self.module.resources[buffer]);
        let contents = types.resource(resource.ty).filter(|_| resource.origin != Origin::Variable)?.element;
        let starts = self.layouts.offsets(types, contents).iter().map(|offset| offset / 16);
        let (member, first_row) = types
            .members(contents)
            .iter()
            .zip(starts)
            .filter(|&(_, start)| start <= row)
            .max_by_key(|&(_, start)| start)?;
        let count = self.layouts.size(types, Placed::member(member)).div_ceil(16);
        let is_explicit = resource.origin == Origin::Globals && member.pack_offset.is_some();
        let is_free = |&first: &u32| self.taken_rows.range(first..first + count).next().is_none();
        let register = if is_explicit { first_row } else { (0..).find(is_free)? };
        self.taken_rows.extend(register..register + count);
        self.uniforms.push(Uniform { buffer, member, first_row, register, count, is_explicit });
        Some(())
    }

    /// The register for a texture as it is read through a sampler.
    pub(super) fn sampler(&mut self, pair: [ResourceId; 2], shape: TextureShape) -> Option<u32> {
        if let Some(known) = self.samplers.iter().find(|sampler| sampler.pair == pair) {
            return Some(known.register);
        }
        let kind = match shape {
            TextureShape::D2 => (2, 7),
            TextureShape::Cube => (3, 9),
            TextureShape::D3 => (4, 8),
            _ => return None,
        };
        let (types, resources) = (&self.module.types, &self.module.resources);
        let is_sampler = |ty| types.resource(ty).is_some_and(|ty| matches!(ty.kind, ResourceKind::Sampler { .. }));
        let is_reserved =
            |register| resources.values().any(|each| is_sampler(each.ty) && each.register == Some(register));
        let register = (0..)
            .find(|&register| !is_reserved(register) && self.samplers.iter().all(|other| other.register != register))?;
        self.samplers.push(Sampler { pair, register, kind });
        Some(register)
    }

    pub(super) fn taken_rows(&self) -> BTreeSet<u32> {
        self.taken_rows.clone()
    }

    pub(super) fn sampler_count(&self) -> u32 {
        self.samplers.iter().map(|sampler| sampler.register + 1).max().unwrap_or(0)
    }

    /// Each one's register and kind.
    pub(super) fn samplers(&self) -> impl Iterator<Item = (u32, u32)> {
        self.samplers.iter().map(|sampler| (sampler.register, sampler.kind.0))
    }

    pub(super) fn table(&self, version: u32) -> Vec<u8> {
        let mut table = Table::new(7);
        let mut rows = Vec::new();
        for uniform in &self.uniforms {
            let flags = if uniform.is_explicit { HAS_EXPLICIT_REGISTER } else { 0 };
            let ty = type_record(&mut table, &self.module.types, uniform.member);
            rows.push((
                uniform.member.name.clone(),
                [FLOAT_SET | uniform.register << 16, uniform.count | flags << 16, ty],
            ));
        }
        for sampler in &self.samplers {
            let [texture, state] = sampler.pair.map(|id| &self.module.resources[id].name);
            let ty = table.words(&[OBJECT_CLASS | sampler.kind.1 << 16, 1 | 4 << 16, 1, 0]);
            rows.push((format!("{state}+{texture}"), [SAMPLER_SET | sampler.register << 16, 1, ty]));
        }
        // Applications search the table by halving it.
        rows.sort();
        let records: Vec<u32> =
            rows.iter().flat_map(|(name, [place, size, ty])| [table.text(name), *place, *size, *ty, 0]).collect();
        let header = [
            28,
            table.text(CREATOR),
            version,
            rows.len() as u32,
            table.words(&records),
            0,
            table.text(&self.module.target.profile.to_string()),
        ];
        table.finish(&header)
    }
}

fn type_record(table: &mut Table, types: &Types, member: &Member) -> u32 {
    let shape = Shape::of(types, member);
    let code =
        shape.scalar.map_or(0, |scalar| if scalar == Scalar::Bool { 1 } else { 2 + u32::from(scalar.is_float()) });
    let members = types.members(types.innermost(member.ty));
    let records: Vec<u32> =
        members.iter().flat_map(|inner| [table.text(&inner.name), type_record(table, types, inner)]).collect();
    let records = if members.is_empty() { 0 } else { table.words(&records) };
    let counts = types.flat_len(member.ty).unwrap_or(1) | (members.len() as u32) << 16;
    table.words(&[shape.class | code << 16, shape.rows | shape.columns << 16, counts, records])
}
