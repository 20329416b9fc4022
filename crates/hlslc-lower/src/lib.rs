//! Checked programs to IR. This is the one place where HLSL's meaning is written down.
//!
//! Every resource is declared, but only the functions and statics that an entry point reaches are lowered. An entry
//! point becomes a wrapper that initialises the statics, loads the inputs, calls the function and stores the outputs.
//!
//! An `in` parameter is a value, and so is any variable that is never assigned to. An `out` parameter and `this` are
//! pointers. Matrices are computed row by row.
//!
//! This crate is internal to hlslc and has no stable API.

mod body;
mod builtin;
mod call;
mod clip_planes;
mod convert;
mod debug;
mod declare;
mod entry;
mod expression;
mod interfaces;
mod library;
mod mangle;
mod node;
mod place;
mod properties;
mod statement;
mod statics;
mod usage;
mod view;
mod vulkan;

use hlslc_base::{Diagnostics, Format, IndexVec, Interner, Span, Stage, Target};
use hlslc_interface::{Partitioning, Types};
use hlslc_ir::Module;
use hlslc_sema::{self as sema, Program, VariableId};

use crate::call::Calls;
use crate::declare::{TypeMap, Uniform};
pub use crate::library::LibraryOptions;
use crate::place::Root;
use crate::statics::Statics;
use crate::usage::Usage;

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub target: Target,
    /// Not used for a library, whose entry points are the functions with a `[shader]` attribute.
    pub entry_point: &'a str,
    pub library: LibraryOptions<'a>,
    /// Whether to keep the source's scopes and variables, for a debugger.
    pub keeps_symbols: bool,
}

/// `program` must be free of errors. `None` if lowering reports any.
pub fn lower(
    program: &Program,
    names: &Interner,
    options: &Options<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let errors = diagnostics.error_count();
    let mut types = Types::default();
    let mut context = Context::new(program, names, options, diagnostics);
    context.declare_uniforms(&mut types);
    context.lower_entry_points(&mut types);
    (context.diagnostics.error_count() == errors).then_some(Module { types, ..context.module })
}

/// A module with the resources and every struct, but no code. `program` may have errors: what has no type is void.
pub fn declarations(program: &Program, names: &Interner, options: &Options<'_>) -> Module {
    let (mut types, mut diagnostics) = (Types::default(), Diagnostics::default());
    let mut context = Context::new(program, names, options, &mut diagnostics);
    context.declare_uniforms(&mut types);
    for definition in program.structs.values().filter(|definition| definition.is_complete) {
        context.convert_type(&mut types, definition.ty);
    }
    Module { types, ..context.module }
}

/// What all functions share. The module's types are kept apart, since the builder borrows them.
struct Context<'a> {
    program: &'a Program,
    names: &'a Interner,
    options: &'a Options<'a>,
    diagnostics: &'a mut Diagnostics,
    module: Module,
    usage: Usage,
    type_map: TypeMap,
    uniforms: IndexVec<VariableId, Option<Uniform>>,
    /// Each is a value of the one function that the variable belongs to.
    locals: IndexVec<VariableId, Option<Root>>,
    function_scopes: IndexVec<sema::FunctionId, Option<hlslc_ir::debug::ContextId>>,
    statics: Statics,
    calls: Calls,
    /// The source of each of the module's inline variables.
    inline_variables: Vec<VariableId>,
    /// That of the hull shader being lowered.
    partitioning: Option<Partitioning>,
}

impl<'a> Context<'a> {
    fn new(
        program: &'a Program,
        names: &'a Interner,
        options: &'a Options<'a>,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            program,
            names,
            options,
            diagnostics,
            module: Module { debug: options.keeps_symbols.then(Default::default), ..Module::new(options.target) },
            function_scopes: IndexVec::new(),
            usage: Usage::of(program),
            type_map: TypeMap::default(),
            uniforms: IndexVec::new(),
            locals: IndexVec::new(),
            statics: Statics::default(),
            calls: Calls::default(),
            inline_variables: Vec::new(),
            partitioning: None,
        }
    }

    fn is_vulkan(&self) -> bool {
        self.options.target.format == Format::Spirv
    }

    fn is_library(&self) -> bool {
        self.options.target.profile.stage == Stage::Library
    }

    fn name_of(&self, variable: VariableId) -> &'a str {
        self.names.text(self.program[variable].name)
    }

    /// An attribute's argument, if the attribute is there and has that many.
    fn argument(&self, attributes: Attributes, kind: sema::AttributeKind, index: usize) -> Option<sema::ExprId> {
        self.program[self.program.attribute(attributes, kind)?.arguments].get(index).copied()
    }

    fn number_argument(&self, attributes: Attributes, kind: sema::AttributeKind, index: usize) -> Option<u32> {
        Some(self.program.constant(self.argument(attributes, kind, index)?)?.as_integer() as u32)
    }

    fn string_argument(&self, attributes: Attributes, kind: sema::AttributeKind) -> Option<(&'a str, Span)> {
        let argument = self.argument(attributes, kind, 0)?;
        Some((self.names.text(self.program.string(argument)?), self.program[argument].span))
    }

    fn has_attribute(&self, attributes: Attributes, kind: sema::AttributeKind) -> bool {
        self.program.attribute(attributes, kind).is_some()
    }
}

type Attributes = hlslc_base::List<sema::Attribute>;
