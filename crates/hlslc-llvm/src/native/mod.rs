//! The conventions of shaders in C, Rust or any language that is compiled for a CPU. `docs/c-and-rust.md` has the contract.

mod convergence;
mod declaration;
mod functions;
mod prologue;
mod resources;
mod textures;

use std::cell::RefCell;

use hlslc_base::{IndexVec, Span};
use hlslc_interface::{
    EntryPoint, Parameter, ParameterId, Properties, Qualifiers, ResourceId, Role, Scalar, Semantic, TypeId, Varying,
};
use hlslc_ir::{self as ir, Op, Value};

use self::declaration::Declaration;
use self::prologue::{DECLARE, Declared, Prologue, is_entry_point, stage_named};
use crate::import::{self, Call, Conventions, Datum, Importer, Pointer, Root, Settings};
use crate::model::{FunctionId, GlobalId, Instruction, Module, Operation};
use crate::{Error, Options, Result, Translation, fail};

/// Of an input or an output. Clang reads and writes four lanes for a vector of three.
const VARYING_BYTES: u32 = 16;

struct Native<'a> {
    entry: FunctionId,
    stage_call: &'a Instruction,
    /// Each with the call that declares it.
    objects: Vec<(&'a Instruction, Object)>,
    /// To each object, in the current attempt.
    pointers: RefCell<Vec<Pointer>>,
    first_position: Option<u32>,
}

#[derive(Clone, Copy)]
enum Object {
    Varying(Role, ParameterId, TypeId),
    Resource(ResourceId),
    Shared(GlobalId, u32),
}

/// Whether the module has these conventions.
pub(crate) fn is_native(source: &Module) -> bool {
    source.functions.ids().any(|function| stage_named(source.function_name(function)).is_some())
}

pub(crate) fn translate(source: &Module, options: &Options<'_>) -> Result<Translation> {
    let &Options { target, entry_point, first_position, .. } = options;
    let entry = find_entry_point(source, entry_point)?;
    let name = source.function_name(entry);
    let Prologue { stage, stage_call, thread_group_size, declared } = Prologue::of(source, entry)?;
    if stage != target.profile.stage {
        let message = format!("'{name}' is a {} shader, but the profile is {}", stage.name(), target.profile);
        return Err(Error::new(message).at(stage_call.offset));
    }
    convergence::check(source, entry)?;

    let span_of = |call: &Instruction| {
        first_position.zip(call.offset).map_or(Span::NONE, |(first, offset)| Span::new(first + offset, first + offset))
    };
    let (mut module, mut parameters) = (ir::Module::new(target), IndexVec::new());
    let mut add = |Declared { name, name_global, call, what }| {
        let span = span_of(call);
        let object = match what {
            Declaration::Resource(request) => Object::Resource(resources::add(&mut module, &name, span, &request)),
            Declaration::Shared { size } => Object::Shared(name_global, size),
            Declaration::Varying { role, ty, semantic, interpolation } => {
                let semantic = Some(Semantic { text: semantic, span });
                let (varying, qualifiers) =
                    (Varying { semantic, interpolation, ..Varying::default() }, Qualifiers::default());
                let parameter =
                    Parameter { name, ty, qualifiers, role, of_patch_constant_function: false, varying, span };
                Object::Varying(role, parameters.push(parameter), ty)
            }
        };
        (call, object)
    };
    let objects = declared.into_iter().map(&mut add).collect();
    let properties = Properties { thread_group_size, ..Properties::default() };
    let point = EntryPoint { name: name.into(), stage, span: span_of(stage_call), parameters, properties };
    module.entries.push(ir::Entry { point, function: ir::FunctionId::new(0), patch_constant_function: None });

    let root = Root { name: name.into(), parameters: Vec::new(), result: TypeId::VOID };
    let native = Native { entry, stage_call, objects, pointers: RefCell::default(), first_position };
    Ok(Translation { module: import::import(source, module, &[root], &native)?, layout: None })
}

fn find_entry_point(source: &Module, name: Option<&str>) -> Result<FunctionId> {
    let all: Vec<_> = source.functions.ids().filter(|&function| is_entry_point(source, function)).collect();
    let names: Vec<_> = all.iter().map(|&function| source.function_name(function)).collect();
    let name = name.unwrap_or(if let [only] = names[..] { only } else { "main" });
    match names.iter().position(|own| *own == name) {
        Some(index) => Ok(all[index]),
        None if all.is_empty() => fail!("there is no entry point: no function names its stage before it branches"),
        None => fail!("there is no entry point '{name}'; name one of these with -E: {}", names.join(", ")),
    }
}

fn parameter_pointer(importer: &mut Importer<'_>, id: ParameterId, ty: TypeId) -> Value {
    let pointer = importer.types.pointer(ty);
    importer.floating(Op::Parameter, pointer, id.index() as u64)
}

impl Native<'_> {
    fn make(importer: &mut Importer<'_>, object: Object) -> Result<Pointer> {
        match object {
            Object::Resource(id) => Ok(resources::pointer(importer, id)),
            Object::Shared(name, size) => importer.shared_pointer(name, size),
            Object::Varying(role, id, ty) => {
                let (copy, parameter) = (importer.temporary(VARYING_BYTES)?, parameter_pointer(importer, id, ty));
                let first = if role == Role::Input { importer.load(parameter) } else { importer.zero(ty) };
                importer.store_value(&copy, first);
                Ok(copy)
            }
        }
    }

    fn write_outputs(&self, importer: &mut Importer<'_>) {
        for (&(_, object), copy) in self.objects.iter().zip(&*self.pointers.borrow()) {
            if let Object::Varying(Role::Output, id, ty) = object {
                let (scalar, lanes) = (importer.types.scalar_of(ty).unwrap_or(Scalar::F32), importer.types.lanes(ty));
                let (value, parameter) =
                    (importer.load_value(copy, scalar, lanes), parameter_pointer(importer, id, ty));
                importer.store(parameter, value);
            }
        }
    }
}

impl Conventions for Native<'_> {
    fn enter(&self, importer: &mut Importer<'_>, _: usize, _: &[Value]) -> Result<Value> {
        self.pointers.replace(self.objects.iter().map(|each| Self::make(importer, each.1)).collect::<Result<_>>()?);
        importer.call(self.entry, &[])?;
        self.write_outputs(importer);
        Ok(Value::ABSENT)
    }

    fn call<'a>(&self, importer: &mut Importer<'a>, call: &Call<'a>) -> Result<Option<Datum>> {
        let (source, function) = (importer.source, &importer.source.functions[call.function]);
        let Operation::Call { attributes } = call.instruction.operation else { return Ok(None) };
        let has = |list, name| source.function_attribute(list, name).is_some();
        // Where `core` is linked in, its panics have bodies, which format a message.
        let is_panic = function.body.is_empty() || has(function.attributes, "cold");
        if is_panic && (has(attributes, "noreturn") || has(function.attributes, "noreturn")) {
            self.write_outputs(importer);
            return Ok(Some(importer.end_thread()));
        }
        let Some(name) = call.name.strip_prefix(functions::PREFIX).filter(|_| function.body.is_empty()) else {
            return Ok(None);
        };
        if let Some(index) = self.objects.iter().position(|each| std::ptr::eq(each.0, call.instruction)) {
            functions::numbers(importer, call, "pppup")?;
            Ok(Some(self.pointers.borrow()[index].clone().into()))
        } else if std::ptr::eq(self.stage_call, call.instruction) {
            Ok(Some(Datum::Undefined))
        } else if call.name == DECLARE || stage_named(call.name).is_some() {
            fail!("the stage and the declarations must be in the entry point itself, before its first branch")
        } else {
            functions::emit(importer, name, call).map(Some)
        }
    }

    fn global(&self, _: &mut Importer<'_>, _: GlobalId) -> Result<Option<Pointer>> {
        Ok(None)
    }

    fn settings(&self) -> Settings {
        Settings { first_position: self.first_position, ..Settings::default() }
    }
}
