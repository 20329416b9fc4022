//! The walk that writes a module. Each file adds the methods for one kind of instruction or declaration.

mod arithmetic;
mod bits;
mod buffer_types;
mod built_ins;
mod composites;
mod control;
mod debug;
mod descriptors;
mod entry;
mod image_types;
mod images;
mod inline;
mod instruction;
mod interpolation;
mod memory_model;
mod mesh;
mod places;
mod raw_buffers;
mod rays;
mod reflection;
mod rules;
mod stage;
mod symbols;
mod types;
mod waves;

use hlslc_base::{Diagnostic, HashMap, HashSet, IndexVec, Span, Stage};
use hlslc_interface::{Scalar, SpecializationId, TypeId, Types, VulkanOptions};
use hlslc_ir::{Function, GlobalId, InlineVariableId, Module, Value};
use spirv::{AddressingModel, Capability, Decoration, GlslStd450Op as Glsl, MemoryModel, Op as Spv, StorageClass};

use crate::assembler::{Assembler, Id, Section};
use crate::bindings::Bindings;
use crate::features::{Extension, Features};
use crate::survey::Survey;
pub use debug::Origin;
use entry::EntryState;

pub(crate) fn write(
    module: &Module,
    options: &VulkanOptions,
    origin: Option<Origin<'_>>,
) -> Result<Vec<u8>, Diagnostic> {
    let empty = Function::new("", TypeId::VOID, Span::NONE);
    let mut writer = Writer {
        module,
        types: &module.types,
        options,
        version: options.environment.spirv_minor_version(),
        out: Assembler::default(),
        features: Features::default(),
        bindings: Bindings::assign(module, options)?,
        error: None,
        debug: origin.map(debug::Debug::new),
        glsl: None,
        type_ids: IndexVec::filled(0, module.types.ids().len()),
        small_numbers: [0; 32],
        scalar_sizes: HashMap::default(),
        buffer_types: buffer_types::BufferTypes::default(),
        descriptors: descriptors::Descriptors::default(),
        globals: HashMap::default(),
        inline_variables: HashMap::default(),
        open_inline_types: Vec::new(),
        specializations: HashMap::default(),
        tables: HashMap::default(),
        non_uniform: HashSet::default(),
        located_payloads: HashSet::default(),
        sharing: HashMap::default(),
        entry: EntryState::new(Stage::Library),
        function: &empty,
        body: Body::default(),
        span: Span::NONE,
        precise: false,
    };
    writer.check_declarations()?;
    writer.require(Capability::Shader);
    if options.vulkan_memory_model {
        writer.require(Capability::VulkanMemoryModel);
    }
    module.inline.decoration_operands.iter().for_each(|&number| _ = writer.u32(number));
    for entry in &module.entries {
        writer.entry_point(entry)?;
    }
    module.exports.iter().for_each(|export| writer.export(export));
    writer.finish()
}

struct Writer<'a> {
    module: &'a Module,
    types: &'a Types,
    options: &'a VulkanOptions,
    /// The `n` of SPIR-V 1.`n`.
    version: u32,
    out: Assembler,
    features: Features,
    bindings: Bindings<'a>,
    /// The first error. The walk goes on after it with made-up ids, and its words are thrown away.
    error: Option<Diagnostic>,
    debug: Option<debug::Debug<'a>>,

    glsl: Option<Id>,
    /// Zero, in these two, for what is not declared yet.
    type_ids: IndexVec<TypeId, Id>,
    small_numbers: [Id; 32],
    scalar_sizes: HashMap<TypeId, u32>,
    buffer_types: buffer_types::BufferTypes,
    descriptors: descriptors::Descriptors,
    globals: HashMap<GlobalId, Variable>,
    inline_variables: HashMap<InlineVariableId, Variable>,
    /// Those that are being declared, one inside the other.
    open_inline_types: Vec<u32>,
    specializations: HashMap<SpecializationId, Id>,
    /// The variable of each constant that is indexed at run time.
    tables: HashMap<Id, Id>,
    /// The ids that have these decorations already.
    non_uniform: HashSet<Id>,
    located_payloads: HashSet<Id>,
    /// By variable, under Vulkan's memory model only.
    sharing: HashMap<Id, memory_model::Sharing>,

    entry: EntryState<'a>,
    function: &'a Function,
    body: Body,
    /// Of the instruction at hand.
    span: Span,
    precise: bool,
}

#[derive(Clone, Copy)]
struct Variable {
    id: Id,
    storage: StorageClass,
}

/// The function that is being written.
#[derive(Default)]
struct Body {
    survey: Survey,
    variables: Section,
    code: Section,
    values: IndexVec<Value, Known>,
    /// For a value that is written on demand, the longest chain of such values that ends in it.
    deferred_depths: IndexVec<Value, u8>,
    /// For each region begun so far, whether it is still open. The first is the function's own.
    open_scopes: Vec<bool>,
    scope: u32,
    /// Other forms of values, made on demand.
    derived: HashMap<(Value, Derived), Known>,
    loaded: HashMap<Value, buffer_types::Loaded>,
    flow: control::Flow,
}

/// An id that can be used as long as `scope` is open. Zero is no id.
#[derive(Clone, Copy, Default)]
struct Known {
    id: Id,
    scope: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Derived {
    /// A variable that holds the value, so that it can be indexed.
    Spill,
    /// An address, as a pointer.
    Pointer,
    Lane(u32),
    /// A byte offset, in words.
    WordIndex,
    /// The residency code of a load or sample.
    Status,
    /// Of no value: the control point that the thread makes.
    InvocationId,
}

impl<'a> Writer<'a> {
    fn finish(mut self) -> Result<Vec<u8>, Diagnostic> {
        self.bind_heaps()?;
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.module.entries.is_empty() && self.module.exports.is_empty() {
            return Err(Diagnostic::error(Span::NONE, "a library needs at least one entry point or exported function"));
        }
        self.write_sources();
        let mut memory_model = Section::default();
        let model = if self.options.vulkan_memory_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        let has_addresses = self.features.has(Capability::PhysicalStorageBufferAddresses)
            || self.module.inline.capabilities.contains(&(Capability::PhysicalStorageBufferAddresses as u32));
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        memory_model.push(Spv::MemoryModel, words![addressing, model]);
        let too_long = || {
            Diagnostic::error(Span::NONE, "the shader, or an aggregate, switch or name in it, is too large for SPIR-V")
        };
        self.out
            .finish(self.version, self.features.finish(self.options, &self.module.inline)?, memory_model)
            .ok_or_else(too_long)
    }

    #[cold]
    fn report(&mut self, message: impl Into<String>) {
        self.error.get_or_insert(Diagnostic::error(self.span, message));
    }

    /// Reports an error, and makes up an id.
    #[cold]
    fn fail(&mut self, message: impl Into<String>) -> Id {
        self.report(message);
        self.out.fresh_id()
    }

    fn require(&mut self, capability: Capability) {
        self.features.add_capability(capability, self.span);
    }

    fn require_extension(&mut self, extension: Extension) {
        self.features.add_extension(extension, self.span);
    }

    fn ty_of(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// The scalar and lanes of a scalar or vector type.
    fn shape(&self, ty: TypeId) -> (Scalar, u32) {
        (self.types.scalar_of(ty).unwrap_or(Scalar::U32), self.types.lanes(ty).min(4))
    }

    /// For an aggregate that is copied part by part. After an error it is one, so that absurd sizes end soon.
    fn parts_to_write(&mut self, ty: TypeId) -> u32 {
        let count = self.types.part_count(ty).unwrap_or(0);
        if count > u32::from(u16::MAX) || self.out.is_full() {
            self.report("this is too large to copy in SPIR-V");
        }
        if self.error.is_some() { count.min(1) } else { count }
    }

    fn scalar_of(&self, value: Value) -> Scalar {
        self.shape(self.ty_of(value)).0
    }

    /// An instruction with a result of type `ty`, which has the precision of that type and of the IR's instruction.
    fn emit(&mut self, op: Spv, ty: TypeId, operands: &[Id]) -> Id {
        let type_id = self.ty(ty);
        let id = self.emit_raw(op, type_id, operands);
        if self.types.scalar_of(ty).is_some_and(Scalar::is_min_precision) {
            self.out.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        if self.precise && (Spv::FNegate as u32..=Spv::Dot as u32).contains(&(op as u32)) && self.shape(ty).0.is_float()
        {
            self.out.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    #[inline]
    fn emit_raw(&mut self, op: Spv, ty: Id, operands: &[Id]) -> Id {
        let id = self.out.fresh_id();
        self.body.code.push_parts(op, &[ty, id], operands);
        id
    }

    fn emit_void(&mut self, op: Spv, operands: &[Id]) {
        self.body.code.push(op, operands);
    }

    fn emit_glsl(&mut self, op: Glsl, ty: TypeId, operands: &[Id]) -> Id {
        let set = *self.glsl.get_or_insert_with(|| self.out.import("GLSL.std.450"));
        let mut words = [set, op as u32, 0, 0, 0];
        words[2..][..operands.len()].copy_from_slice(operands);
        self.emit(Spv::ExtInst, ty, &words[..2 + operands.len()])
    }

    /// An unsigned 32-bit operation with a constant as its second operand.
    fn emit_with_number(&mut self, op: Spv, left: Id, right: u32) -> Id {
        let right = self.u32(right);
        self.emit(op, TypeId::U32, &[left, right])
    }

    fn local_variable(&mut self, pointee: Id) -> Id {
        let (ty, id) = (self.out.pointer_type(StorageClass::Function, pointee), self.out.fresh_id());
        self.body.variables.push(Spv::Variable, words![ty, id, StorageClass::Function]);
        id
    }

    fn in_scope(&self, known: Known) -> Option<Id> {
        (known.id != 0 && self.body.open_scopes[known.scope as usize]).then_some(known.id)
    }

    /// Makes another form of `value`, unless one that was made before is still in scope.
    fn derive(&mut self, value: Value, form: Derived, make: impl FnOnce(&mut Self) -> Id) -> Id {
        self.body.derived.get(&(value, form)).and_then(|&known| self.in_scope(known)).unwrap_or_else(|| {
            let id = make(self);
            self.body.derived.insert((value, form), Known { id, scope: self.body.scope });
            id
        })
    }

    fn define(&mut self, value: Value, id: Id) {
        self.body.values[value] = Known { id, scope: self.body.scope };
    }
}
