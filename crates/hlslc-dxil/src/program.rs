//! The LLVM module that is being written, and all that its functions and its descriptions share.

use hlslc_base::{Diagnostic, IndexVec, ShaderModel, Stage};
use hlslc_bitcode::{self as bitcode, Value, dx};
use hlslc_interface::{ImportId, LayoutRule, Layouts, Placed, ResourceType, Signature, TypeId};
use hlslc_ir::{FunctionId, GlobalId, Module};

use crate::Options;
use crate::bindings::Bindings;
use crate::data_types::DataTypes;
use crate::functions::Written;
use crate::interface::Interface;

pub(crate) struct Program<'a> {
    pub(crate) ir: &'a Module,
    pub(crate) options: &'a Options,
    pub(crate) module: bitcode::Module,
    pub(crate) operations: dx::Declarations,
    pub(crate) data_types: DataTypes,
    pub(crate) rows: Layouts,
    pub(crate) natural: Layouts,
    pub(crate) bindings: Bindings,
    /// One for each entry point.
    pub(crate) interfaces: Vec<Interface<'a>>,
    pub(crate) functions: IndexVec<FunctionId, Written<'a>>,
    /// These are added at their first use.
    pub(crate) imports: IndexVec<ImportId, Option<bitcode::FunctionId>>,
    pub(crate) globals: IndexVec<GlobalId, Option<Value>>,
    pub(crate) break_flag: Option<Value>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(
        ir: &'a Module,
        options: &'a Options,
        bindings: Bindings,
        signatures: Vec<Signature>,
    ) -> Result<Self, Diagnostic> {
        let entries = ir.entries.iter().zip(signatures);
        Ok(Self {
            ir,
            options,
            module: bitcode::Module::new(dx::TRIPLE, dx::data_layout(ir.target.native_16bit)),
            operations: dx::Declarations::new(ir.target.native_16bit),
            data_types: DataTypes::default(),
            rows: Layouts::of_constants(ir.target, &ir.types, &ir.resources),
            natural: Layouts::new(LayoutRule::Natural, &ir.types, &ir.resources),
            bindings,
            interfaces: entries
                .map(|(entry, signature)| Interface::new(entry, signature, options, ir.target))
                .collect::<Result<_, _>>()?,
            functions: IndexVec::new(),
            imports: IndexVec::filled(None, ir.imports.len()),
            globals: IndexVec::filled(None, ir.globals.len()),
            break_flag: None,
        })
    }

    pub(crate) fn model(&self) -> ShaderModel {
        self.ir.target.profile.model
    }

    pub(crate) fn is_library(&self) -> bool {
        self.ir.target.profile.stage == Stage::Library
    }

    /// The bytes that a payload or a variable takes.
    pub(crate) fn size_of(&mut self, ty: TypeId) -> u32 {
        self.natural.stride(&self.ir.types, Placed::new(ty, false))
    }

    /// A constant or texture buffer's size, or a structured buffer's stride.
    pub(crate) fn element_size(&mut self, resource: ResourceType) -> u32 {
        let element = Placed::new(resource.element, resource.qualifiers.row_major);
        if resource.kind.is_structured() {
            self.natural.stride(&self.ir.types, element)
        } else {
            self.rows.size(&self.ir.types, element)
        }
    }
}
