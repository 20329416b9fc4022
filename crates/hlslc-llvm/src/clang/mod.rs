//! The conventions of Clang's HLSL front end, for its `dxil` and `spirv` triples.
//!
//! The two differ in their names, and in how stages pass values. A module for either can go to any target.

mod exports;
mod handles;
mod intrinsics;
mod itanium;
mod resources;
mod root_signature;
mod stages;
mod types;

use std::cell::{Cell, RefCell};

use hlslc_base::{Format, HashMap, Span, Stage};
use hlslc_interface::{BufferLayout, EntryPoint, Properties, TypeId as IrType, WaveSize};
use hlslc_ir::{self as ir, Value};

use self::resources::Declarations;
use crate::import::{self, Call, Conventions, Datum, Importer, Pointer, Root, Settings, ShapeId};
use crate::model::{FunctionId, GlobalId, Module, Type, TypeId};
use crate::{Error, Options, Result, Translation, fail};

struct Clang<'a> {
    source: &'a Module,
    options: &'a Options<'a>,
    /// The entry points come first, and then the exports.
    roots: Vec<FunctionId>,
    current_root: Cell<usize>,
    /// Each member of a constant buffer, with the global that holds the buffer's handle, and its position.
    members: HashMap<GlobalId, (GlobalId, u32)>,
    shapes: RefCell<HashMap<(TypeId, types::Context), ShapeId>>,
    declarations: RefCell<Declarations>,
}

pub(crate) fn translate(source: &Module, options: &Options<'_>) -> Result<Translation> {
    let mut module = ir::Module::new(options.target);
    let can_be_short = options.target.format == Format::Spirv || options.target.profile.model.at_least(6, 2);
    module.target.native_16bit |= can_be_short && has_16bit_types(source);
    let mut functions = entry_points(source, options)?;
    for (position, &function) in functions.iter().enumerate() {
        let point = describe(source, function)?;
        module.entries.push(ir::Entry {
            point,
            function: ir::FunctionId::new(position),
            patch_constant_function: None,
        });
    }
    let name = |function| source.function_name(function).to_owned();
    let mut roots: Vec<_> = functions
        .iter()
        .map(|&function| Root { name: name(function), parameters: Vec::new(), result: IrType::VOID })
        .collect();
    if functions.is_empty() && !options.can_link {
        fail!(
            "the library has no shader, and Vulkan cannot link; functions are exported only with -fspv-target-env=universal1.5"
        );
    }
    if options.target.profile.stage == Stage::Library && options.can_link {
        let sizes = import::Sizes::of(source);
        for function in exports::exported(source) {
            let linkage = exports::linkage(source, &sizes, &mut module.types, function)?;
            let parameters = linkage.parameters.iter().map(|parameter| parameter.0).collect();
            roots.push(Root { name: name(function), parameters, result: linkage.result.0 });
            module.exports.push(ir::Export { linkage, function: ir::FunctionId::new(functions.len()) });
            functions.push(function);
        }
    }
    let clang = Clang {
        source,
        options,
        roots: functions,
        current_root: Cell::new(0),
        members: resources::constant_buffer_members(source),
        shapes: RefCell::default(),
        declarations: RefCell::default(),
    };
    let mut module = import::import(source, module, &roots, &clang)?;
    clang.declarations.borrow().put_in_source_order(&mut module);
    // LLVM's own back end packs buffers for Vulkan as it does for Direct3D.
    Ok(Translation { module, layout: Some(BufferLayout::Direct3d) })
}

/// Without `-enable-16bit-types`, Clang has no `half`, and no buffer of 16-bit integers.
fn has_16bit_types(source: &Module) -> bool {
    let has_short = |(_, ty): (_, &Type)| match ty {
        Type::Struct { fields: parts, .. } | Type::Target { types: parts, .. } => parts.iter().any(|&part| {
            let element = source.types.part(part, 0).unwrap_or(part);
            matches!(source.types.lanes(element).0, TypeId::HALF | TypeId::I16)
        }),
        _ => false,
    };
    source.types.iter().any(has_short)
        || source.values.values().any(|value| source.types.lanes(value.ty).0 == TypeId::HALF)
}

fn stage_of(source: &Module, function: FunctionId) -> Option<&str> {
    source.text_attribute(source.functions[function].attributes, "hlsl.shader")
}

fn entry_points(source: &Module, options: &Options<'_>) -> Result<Vec<FunctionId>> {
    let mut found: Vec<_> = source.functions.ids().filter(|&function| stage_of(source, function).is_some()).collect();
    let wanted = options.target.profile.stage;
    if wanted == Stage::Library {
        return Ok(found);
    }
    let name = options.entry_point.unwrap_or("main");
    if options.entry_point.is_some() || found.len() > 1 {
        found.retain(|&function| source.function_name(function) == name);
    }
    let Some(&function) = found.first() else {
        fail!("missing entry point: there is no shader '{name}'; name another with -E");
    };
    match stage_of(source, function) {
        Some(stage) if stage != wanted.name() => {
            fail!(
                "'{}' is a {stage} shader, but the profile is for a {} shader",
                source.function_name(function),
                wanted.name()
            )
        }
        _ => Ok(vec![function]),
    }
}

fn describe(source: &Module, function: FunctionId) -> Result<EntryPoint> {
    let name = source.function_name(function);
    let stage = stage_of(source, function).and_then(Stage::from_name);
    let Some(stage @ (Stage::Compute | Stage::Vertex | Stage::Pixel | Stage::RayGeneration)) = stage else {
        fail!("'{name}' is for a stage whose interface Clang does not describe");
    };
    let numbers = |attribute| {
        let text = source.text_attribute(source.functions[function].attributes, attribute)?;
        let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.parse().ok()).collect();
        let three = numbers.and_then(|numbers| <[u32; 3]>::try_from(numbers).ok());
        Some(three.ok_or_else(|| Error::new(format!("the '{attribute}' of '{name}' is not three numbers"))))
    };
    let given = |number| Some(number).filter(|&number| number != 0);
    let wave_size = |[min, max, preferred]: [u32; 3]| WaveSize { min, max: given(max), preferred: given(preferred) };
    let properties = Properties {
        thread_group_size: numbers("hlsl.numthreads").transpose()?,
        wave_size: numbers("hlsl.wavesize").transpose()?.map(wave_size),
        root_signature: root_signature::of(source, function)?.map(|declared| (declared, Span::NONE)),
        ..Properties::default()
    };
    if (stage == Stage::Compute) != properties.thread_group_size.is_some() {
        fail!("a compute shader, and no other, needs 'hlsl.numthreads', which '{name}' does not keep to");
    }
    Ok(EntryPoint { name: name.into(), stage, span: Span::NONE, parameters: Default::default(), properties })
}

impl Conventions for Clang<'_> {
    fn enter(&self, importer: &mut Importer<'_>, root: usize, arguments: &[Value]) -> Result<Value> {
        self.current_root.set(root);
        if root >= importer.module.entries.len() {
            return self.enter_export(importer, self.roots[root], arguments);
        }
        if self.options.target.profile.stage != Stage::Library {
            self.declare_stage_variables(importer)?;
        }
        importer.call(self.roots[root], &[]).map(|_| Value::ABSENT)
    }

    fn call<'a>(&self, importer: &mut Importer<'a>, call: &Call<'a>) -> Result<Option<Datum>> {
        let own = call.intrinsic_name().and_then(|name| name.strip_prefix("dx.").or(name.strip_prefix("spv.")));
        match own {
            Some(name) if let Some(name) = name.strip_prefix("resource.") => {
                self.resource_intrinsic(importer, name, call)
            }
            Some(name) if let Some(datum) = self.stage_intrinsic(importer, name, call)? => Ok(Some(datum)),
            Some(name) => intrinsics::emit(importer, name, call),
            None if call.name == "__hlsl_wave_get_lane_index" => intrinsics::emit(importer, "wave.getlaneindex", call),
            None if call.name.starts_with("_Z20__spirv_SpecConstant") => {
                stages::specialization(importer, call).map(Some)
            }
            None => self.call_import(importer, call),
        }
    }

    fn global(&self, importer: &mut Importer<'_>, global: GlobalId) -> Result<Option<Pointer>> {
        if let Some(&(buffer, position)) = self.members.get(&global) {
            return self.constant_buffer_member(importer, buffer, position).map(Some);
        }
        match address_space(self.source, global) {
            stages::INPUT | stages::OUTPUT => self.stage_variable(importer, global).map(Some),
            resources::PUSH_CONSTANT => self.push_constants(importer, global).map(Some),
            _ => Ok(None),
        }
    }

    fn settings(&self) -> Settings {
        Settings { indexes_only_arrays: true, first_position: self.options.first_position, ..Settings::default() }
    }
}

fn address_space(source: &Module, global: GlobalId) -> u32 {
    match source.types[source.type_of(source.globals[global].value)] {
        Type::Pointer { address_space, .. } => address_space,
        _ => 0,
    }
}
