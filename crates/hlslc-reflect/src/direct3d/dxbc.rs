//! DXBC keeps its reflection in Direct3D's own records.

use hlslc_base::{HashMap, Stage};
use hlslc_container::{BindingRecord, Definitions, Features, Parts, ReadError, read_signature};
use hlslc_d3dbc::Declared;

use super::{Binding, Buffer, Function, Member, Parameter, Shader, Type, Variable, scalar};
use crate::Budget;

/// The scalar of each `D3D_RESOURCE_RETURN_TYPE`.
const TEXELS: [u32; 8] = [0, scalar::FLOAT, scalar::FLOAT, scalar::INT, scalar::UINT, scalar::FLOAT, 0, scalar::DOUBLE];

pub(super) fn read(parts: &Parts) -> Result<Shader, ReadError> {
    let code = parts.find(&[b"SHEX", b"SHDR"]).ok_or_else(|| ReadError("the container holds no shader".into()))?;
    let Declared { version, group_size, tests_depth_early, bindings } = Declared::read(code)?;
    let stage = Stage::from_number(version >> 16).filter(|&stage| (stage as u32) < Stage::Library as u32);
    let stage = stage.ok_or_else(|| code.damage("it has an unknown stage"))?;
    let (mut shader, mut budget) =
        (Shader { version, features: Features::of(parts)?, ..Shader::default() }, Budget::default());
    if let Some(part) = parts.find(&[b"RDEF"]) {
        Reader { definitions: Definitions::read(part)?, budget: &mut budget }.fill(&mut shader)?;
    } else {
        shader.bindings = bindings.into_iter().map(|record| binding(String::new(), record, None)).collect();
        shader.is_stripped = true;
    }
    if let Some(part) = parts.find(&[b"STAT"]) {
        shader.statistics = part.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    }
    if let Some(part) = parts.find(&[b"IFCE"]) {
        shader.interface_slots = part.words::<4>(0)?[3];
    }
    if let Some(part) = parts.find(&[b"Aon9"]) {
        // Level 9.3 has Direct3D 9's model 2.x.
        let [_, _, _, program] = part.words(0)?;
        shader.level9 = Some(if part.words::<1>(program as usize)?[0] & 0xff == 0 { 1 } else { 3 });
    }
    let names: [&[_]; 3] = [&[b"ISGN", b"ISG1"], &[b"OSGN", b"OSG5", b"OSG1"], &[b"PCSG", b"PSG1"]];
    let mut signatures = [const { Vec::new() }; 3];
    for (list, names) in signatures.iter_mut().zip(names) {
        for row in parts.find(names).map(read_signature).transpose()?.unwrap_or_default() {
            list.push(Parameter::new(row, &mut budget)?);
        }
    }
    let (symbol, name, features, bindings) =
        (String::new(), String::new(), shader.features, (0..shader.bindings.len()).collect());
    shader.functions.push(Function {
        symbol,
        name,
        stage,
        signatures,
        group_size,
        tests_depth_early,
        features,
        bindings,
    });
    Ok(shader)
}

fn binding(name: String, record: BindingRecord, buffer: Option<usize>) -> Binding {
    Binding { name, record, buffer, texel: TEXELS.get(record.returned as usize).copied().unwrap_or(0) }
}

struct Reader<'a> {
    definitions: Definitions<'a>,
    budget: &'a mut Budget,
}

impl Reader<'_> {
    fn fill(&mut self, shader: &mut Shader) -> Result<(), ReadError> {
        let (definitions, mut by_name) = (self.definitions, HashMap::default());
        (shader.creator, shader.flags) = (Some(definitions.creator.into()), definitions.flags);
        for record in definitions.buffers()? {
            let mut variables = Vec::new();
            for each in definitions.variables(&record)? {
                self.budget.spend(each.default.map_or(0, <[u8]>::len), 0)?;
                let (member, default) =
                    (self.member((each.name, each.ty, each.offset), 0)?, each.default.map(Vec::from));
                variables.push(Variable { member, size: each.size, flags: each.flags, default, objects: each.objects });
            }
            // A `TextureBuffer` has two dollars before its name, and an array has the name of an element.
            by_name.entry((record.kind, stem(record.name.trim_start_matches("$$")))).or_insert(shader.buffers.len());
            let name = self.budget.text(record.name)?;
            shader.buffers.push(Buffer { name, kind: record.kind, size: record.size, flags: record.flags, variables });
        }
        for (name, record) in definitions.bindings()? {
            let kind = match record.kind {
                BindingRecord::CONSTANT_BUFFER => Some(Buffer::CONSTANTS),
                BindingRecord::TEXTURE_BUFFER => Some(Buffer::TEXTURE),
                _ => record.is_structured().then_some(Buffer::ELEMENT),
            };
            let buffer = kind.and_then(|kind| by_name.get(&(kind, stem(name))).copied());
            shader.bindings.push(binding(self.budget.text(name)?, record, buffer));
        }
        Ok(())
    }

    fn member(&mut self, (name, ty, offset): (&str, u32, u32), depth: usize) -> Result<Member, ReadError> {
        Ok(Member { name: self.budget.text(name)?, offset, ty: self.ty(ty, depth)?, bit_fields: Vec::new() })
    }

    fn ty(&mut self, at: u32, depth: usize) -> Result<Type, ReadError> {
        let record = self.definitions.ty(at)?;
        self.budget.spend(record.name.map_or(0, str::len), depth)?;
        let members = self.definitions.members(&record)?.into_iter().map(|each| self.member(each, depth + 1));
        let members = members.collect::<Result<_, _>>()?;
        let interfaces = self.definitions.interfaces(&record)?.into_iter().map(|each| self.ty(each, depth + 1));
        let interfaces = interfaces.collect::<Result<_, _>>()?;
        let [pointee, base] =
            record.relatives.map(|at| (at != 0).then(|| self.ty(at, depth + 1).map(Box::new)).transpose());
        let (name, relatives) = (record.name.map(String::from), [pointee?, base?]);
        let (class, scalar, rows, columns, elements) =
            (record.class, record.scalar, record.rows, record.columns, record.elements);
        Ok(Type { name, class, scalar, rows, columns, elements, members, relatives, interfaces })
    }
}

/// Without the subscripts at its end.
fn stem(mut name: &str) -> &str {
    while let Some((before, _)) = name.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        name = before;
    }
    name
}
