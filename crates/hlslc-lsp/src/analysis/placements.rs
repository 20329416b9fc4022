//! Where the final code has each resource and each input and output, in words.

use hlslc::{Options, editor};
use hlslc_base::{Format, HashMap, Span};
use hlslc_container::{Part, Parts};
use hlslc_interface::{Element, EntryPoint, Interpolation, Origin, Resource, Signature, SignatureKind, Type};
use hlslc_ir::Module;
use hlslc_sema::editor::Referent;
use hlslc_sema::{Storage, VariableId};
use hlslc_spirv::StagePlace;

use super::Analysis;

/// What a placement is about. It goes by names, so that it outlasts an edit.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Subject {
    Uniform(String),
    Buffer(String),
    /// The buffer that holds the uniforms which are in no other.
    Globals,
    /// A function, and its parameter. The result has no name.
    Parameter(String, String),
    /// A struct, and its field.
    Field(String, String),
}

/// For each list of elements, the names that its part of a container may have.
const SIGNATURE_PARTS: [(SignatureKind, &[&[u8; 4]]); 3] = [
    (SignatureKind::Input, &[b"ISG1", b"ISGN"]),
    (SignatureKind::Output, &[b"OSG1", b"OSG5", b"OSGN"]),
    (SignatureKind::PatchOrPrimitive, &[b"PSG1", b"PCSG"]),
];

impl Analysis {
    /// What the placements that concern `referent` are about.
    pub(crate) fn subjects(&self, referent: Referent) -> Vec<Subject> {
        let id = match referent {
            Referent::Buffer(id) => return vec![Subject::Buffer(self.name(self.program[id].name).into())],
            Referent::Function(id) => self.program[id].result,
            Referent::Variable(id) | Referent::Semantic(id) => id,
            _ => return Vec::new(),
        };
        let is_data =
            !matches!(self.program[self.program.types.innermost(self.program[id].ty.ty)], hlslc_sema::Type::Object(_));
        let is_in_globals = is_data && self.program[id].storage == Storage::Uniform { buffer: None };
        self.subject(id).into_iter().chain(is_in_globals.then_some(Subject::Globals)).collect()
    }

    fn subject(&self, id: VariableId) -> Option<Subject> {
        let (variable, name) = (&self.program[id], self.name(self.program[id].name).to_owned());
        let function = || Some(self.name(self.program[self.function_of(id)?].name).to_owned());
        Some(match variable.storage {
            Storage::Uniform { .. } => {
                Subject::Uniform(self.program.qualified_name(&self.parsed.names, variable.namespace, variable.name))
            }
            Storage::Parameter(_) => Subject::Parameter(function()?, name),
            Storage::Result => Subject::Parameter(function()?, String::new()),
            Storage::Field { .. } => Subject::Field(self.program[self.owner_of_field(id)?].name.clone(), name),
            _ => return None,
        })
    }

    pub(super) fn placements(&self, module: &Module, object: &[u8], options: &Options) -> Vec<(Subject, String)> {
        let is_outside = |storage| matches!(storage, Storage::Uniform { .. } | Storage::Parameter(_) | Storage::Result);
        let variables = self.program.variables.iter().filter(|(_, variable)| is_outside(variable.storage));
        let variables: HashMap<Span, VariableId> = variables.map(|(id, variable)| (variable.span, id)).collect();
        let subject_at = |span: Span| self.subject(*variables.get(&span)?);
        let subject_of = |resource: &Resource| match resource.origin {
            Origin::Globals => Some(Subject::Globals),
            _ => subject_at(resource.span).or_else(|| Some(Subject::Buffer(resource.name.clone()))),
        };

        let mut placements = match module.target.format {
            Format::D3d9 => constant_registers(object),
            _ => resource_lines(module, options)
                .filter_map(|(resource, line)| Some((subject_of(resource)?, line)))
                .collect(),
        };
        for point in module.entries.iter().map(|entry| &entry.point) {
            for (element, line) in element_lines(module, point, object, options).unwrap_or_default() {
                let parameter = &point.parameters[element.parameter];
                placements.extend(subject_at(parameter.span).map(|subject| (subject, line.clone())));
                let mut ty = parameter.ty;
                for &index in &element.members {
                    let Type::Struct(owner) = module.types[module.types.innermost(ty)] else { break };
                    let (owner, member) = (&module.types[owner], &module.types[owner].members[index as usize]);
                    placements.push((Subject::Field(owner.name.clone(), member.name.clone()), line.clone()));
                    ty = member.ty;
                }
            }
        }
        placements
    }
}

fn resource_lines<'a>(module: &'a Module, options: &Options) -> impl Iterator<Item = (&'a Resource, String)> {
    let is_vulkan = module.target.format == Format::Spirv;
    let descriptors =
        is_vulkan.then(|| hlslc_spirv::descriptors(module, editor::vulkan_options(options)).unwrap_or_default());
    module.resources.iter().filter_map(move |(id, resource)| {
        let descriptor = descriptors.as_ref().map(|all| all.iter().find(|descriptor| descriptor.0 == id));
        let place = match (descriptor, resource.binding) {
            (Some(Some((_, set, binding))), _) => format!("set {set}, binding {binding}"),
            (Some(None), _) if resource.origin == Origin::PushConstant => "push constants".into(),
            (Some(None), _) => "no binding".into(),
            (None, Some(binding)) => {
                let (letter, first) = (module.types.resource(resource.ty)?.register_class().letter(), binding.register);
                let rest = match module.types.flat_len(resource.ty) {
                    Some(0 | 1) => String::new(),
                    Some(count) => format!(" to `{letter}{}`", first.saturating_add(count - 1)),
                    None => " and all after it".into(),
                };
                format!("register `{letter}{first}`{rest}, space {}", binding.space)
            }
            (None, None) if module.target.profile.stage == hlslc_base::Stage::Library => {
                "no register until it is linked".into()
            }
            (None, None) => "no register, since the code does not use it".into(),
        };
        Some((resource, format!("`{}`: {place}", resource.name)))
    })
}

/// Direct3D 9's are read from the table of registers in the listing.
fn constant_registers(object: &[u8]) -> Vec<(Subject, String)> {
    let listing = hlslc::disassemble(object).unwrap_or_default();
    let table = listing.lines().skip_while(|line| !line.starts_with("//   ---")).skip(1);
    let row = |line: &str| {
        let ["//", name, register, count] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let place = if count == "1" {
            format!("register `{register}`")
        } else {
            format!("{count} registers from `{register}`")
        };
        Some((Subject::Uniform(name.into()), format!("`{name}`: {place}")))
    };
    table.map_while(row).collect()
}

fn element_lines(
    module: &Module,
    point: &EntryPoint,
    object: &[u8],
    options: &Options,
) -> Option<Vec<(Element, String)>> {
    let (format, vulkan) = (module.target.format, editor::vulkan_options(options));
    let has_legacy_names = editor::has_legacy_semantics(options) || format == Format::D3d9;
    let signature = Signature::of(point, &module.types, module.target, has_legacy_names).ok()?;
    let stage_places = (format == Format::Spirv)
        .then(|| hlslc_spirv::stage_places(&signature, point.stage, &module.types, vulkan).ok())
        .flatten();
    let line = |(id, element): (_, &Element)| {
        let first = element.indices.first().copied().unwrap_or(0);
        let last =
            element.indices.last().filter(|&&last| last != first).map(|last| format!(" to `{}{last}`", element.name));
        let mut line = format!(
            "`{}`: `{}{first}`{} in {}",
            element.path,
            element.name,
            last.unwrap_or_default(),
            element.point.description()
        );
        match stage_places.as_ref().and_then(|places| places[id].as_ref()) {
            Some(StagePlace::BuiltIn) => line += ", a built-in",
            Some(StagePlace::Location { location, component: 0 }) => line += &format!(", location {location}"),
            Some(StagePlace::Location { location, component }) => {
                line += &format!(", location {location}, component {component}")
            }
            None => line.extend(packed_register(object, element)),
        }
        if element.point == hlslc_interface::SignaturePoint::PixelIn && matches!(format, Format::Dxil | Format::Dxbc) {
            line += interpolation_name(element.interpolation);
        }
        (element.clone(), line)
    };
    Some(signature.elements.iter().map(line).collect())
}

/// What the container's own signature says of the element's first row.
fn packed_register(object: &[u8], element: &Element) -> Option<String> {
    let names = SIGNATURE_PARTS.iter().find(|row| row.0 == element.point.kind())?.1;
    let part: Part = Parts::read(object).ok()?.find(names)?;
    let (size, name_at) = match part.name[3] {
        b'1' => (32, 4),
        b'5' => (28, 4),
        _ => (24, 0),
    };
    let [count, first] = part.words(0).ok()?;
    part.records(first, count, size).ok()?.find_map(|record| {
        let [name, index, _, _, register, masks] = part.words(record + name_at).ok()?;
        let (name, stream) = (part.text(name).ok()?, if name_at == 0 { 0 } else { part.words::<1>(record).ok()?[0] });
        let is_named = [&element.name, element.system_value.name()].iter().any(|own| own.eq_ignore_ascii_case(name));
        let lanes: String =
            "xyzw".chars().zip(0..).filter(|(_, lane)| masks >> lane & 1 != 0).map(|lane| lane.0).collect();
        (is_named && (Some(&index), stream) == (element.indices.first(), element.stream.into()) && register != u32::MAX)
            .then(|| format!(", register {register}, lanes `{lanes}`"))
    })
}

fn interpolation_name(interpolation: Interpolation) -> &'static str {
    match interpolation {
        Interpolation::Undefined => "",
        Interpolation::Constant => ", nointerpolation",
        Interpolation::Linear => ", linear",
        Interpolation::LinearCentroid => ", centroid",
        Interpolation::NoPerspective => ", noperspective",
        Interpolation::NoPerspectiveCentroid => ", noperspective centroid",
        Interpolation::LinearSample => ", sample",
        Interpolation::NoPerspectiveSample => ", noperspective sample",
    }
}
