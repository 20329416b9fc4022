//! Debug information: the source, each instruction's place in it, and the values of variables.
//!
//! While the code is written, only [`Mark`]s are gathered. They become metadata and calls after the module has been
//! written without them, so that the code and its hash are those of a compile with no debug information.

/// A node's fields, by their names in assembly.
macro_rules! fields {
    ($($name:ident: $value:expr),* $(,)?) => { &[$((stringify!($name), $value.into())),*] };
}

mod types;

use hlslc_base::{HashMap, IndexVec, SourceMap, Span};
use hlslc_bitcode::{
    self as bitcode, Annotation, Attribute, AttributeGroup, AttributeSlot, DebugNode, DebugValue, Location, MetadataId,
    Value,
};
use hlslc_interface::TypeId;
use hlslc_ir::FunctionId;
use hlslc_ir::debug::{self, Content, ContextId, Note, ScopeId, ScopeKind, Symbols, VariableId};

use crate::numbers::scalar_type;
use crate::program::Program;

const C_PLUS_PLUS: u32 = 4;
const LOCAL_VARIABLE: u32 = 0x100;
const PARAMETER: u32 = 0x101;
const HAS_PROTOTYPE: u32 = 1 << 8;

/// What a debugger needs to show the source, and to compile it again.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub sources: &'a SourceMap,
    pub main_file: &'a str,
    /// Names and bodies.
    pub defines: &'a [(String, String)],
    pub arguments: &'a [String],
    /// The name that a debugger looks the PDB up by. By default it is made of the shader's hash.
    pub pdb_name: Option<&'a str>,
    /// Whether the hash covers the debug information too.
    pub hashes_source: bool,
}

/// What holds from an instruction of a function on.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Place(Span, ContextId),
    /// With the local that the note's value became.
    Note(Note, Option<Value>),
}

struct Describer<'a, 'p> {
    program: &'a mut Program<'p>,
    symbols: &'p Symbols,
    origin: Origin<'a>,
    /// The function that is being described, and the scope that it was made from. Other scopes are only inlined.
    function: Option<(bitcode::FunctionId, ScopeId)>,
    subprograms: Vec<Option<MetadataId>>,
    types: IndexVec<TypeId, Option<MetadataId>>,
    /// These are made anew for each function. A scope comes with its file.
    scopes: HashMap<ScopeId, (MetadataId, MetadataId)>,
    calls: HashMap<debug::Call, Option<MetadataId>>,
    variables: HashMap<VariableId, MetadataId>,
}

impl<'p> Program<'p> {
    pub(crate) fn add_debug_information(&mut self, symbols: &'p Symbols, origin: Origin<'_>) {
        let mut describer = Describer {
            program: self,
            symbols,
            origin,
            function: None,
            subprograms: Vec::new(),
            types: IndexVec::new(),
            scopes: HashMap::default(),
            calls: HashMap::default(),
            variables: HashMap::default(),
        };
        let callee = describer.declare_value_function();
        describer.program.ir.functions.ids().for_each(|id| describer.function(id, callee));
        describer.unit();
        describer.source();
    }
}

impl Describer<'_, '_> {
    fn declare_value_function(&mut self) -> bitcode::FunctionId {
        let module = &mut self.program.module;
        let metadata = module.types.intern(bitcode::Type::Metadata, &[]);
        let ty = module.types.function(bitcode::TypeId::VOID, &[metadata, bitcode::TypeId::I64, metadata, metadata]);
        let attributes = vec![Attribute::NO_UNWIND, Attribute::READ_NONE];
        let attributes = module.intern_attributes(vec![AttributeGroup { slot: AttributeSlot::Function, attributes }]);
        module.declare("llvm.dbg.value", ty, Some(attributes))
    }

    fn function(&mut self, id: FunctionId, callee: bitcode::FunctionId) {
        let (function, target) = (&self.program.ir.functions[id], self.program.functions[id].id);
        let Some(scope) = self.symbols.function_of(function) else { return };
        self.function = Some((target, scope));
        (self.scopes, self.calls, self.variables) = Default::default();
        let marks = std::mem::take(&mut self.program.functions[id].marks);
        let annotations: Vec<_> = marks.iter().filter_map(|&(at, mark)| Some((at, self.annotation(mark)?))).collect();
        let zero = self.program.module.constants.scalar(bitcode::TypeId::I64, 0);
        if let Some(body) = &mut self.program.module.functions[target].body {
            body.annotate(&annotations, callee, zero);
        }
    }

    fn annotation(&mut self, mark: Mark) -> Option<Annotation> {
        let (Note { subject, scalar, content, .. }, local) = match mark {
            Mark::Place(span, context) => return self.location(span, context).map(Annotation::Place),
            Mark::Note(note, local) => (note, local),
        };
        let (types, variable) = (&self.program.ir.types, &self.symbols.variables[subject.variable]);
        let kind = debug::path_to_scalar(types, variable.ty, scalar, drop)?;
        let is_whole = debug::scalar_count(types, variable.ty) == 1;
        let bits = (!is_whole).then(|| (debug::bit_offset(types, variable.ty, scalar), kind.size() * 8));
        let value = match (content, local) {
            (Content::Bits(bits), _) => self.program.constant(kind, bits),
            (_, Some(local)) => local,
            _ => self.program.module.constants.undef(scalar_type(kind)),
        };
        let is_local = matches!(value.kind(), bitcode::ValueKind::Local(_));
        Some(Annotation::Value {
            declared_at: self.location(variable.span, subject.context)?,
            value: if is_local { value } else { self.program.module.metadata.value(value).into() },
            variable: self.variable(subject.variable),
            piece: self.program.module.metadata.piece(bits),
        })
    }

    fn location(&mut self, span: Span, context: ContextId) -> Option<Location> {
        let (place, context) = (self.origin.sources.locate(span.start)?, self.symbols.context(context)?);
        let ((mut scope, own_file), file) = (self.scope(context.scope), self.file(place.name));
        if file != own_file {
            scope = self.node(DebugNode::LexicalBlockFile, fields![scope: scope, file: file]);
        }
        let inlined_at = match context.call {
            Some(call) => Some(self.call(call)?),
            None => None,
        };
        Some(Location { line: place.line, column: place.column, scope, inlined_at })
    }

    fn call(&mut self, call: debug::Call) -> Option<MetadataId> {
        if let Some(&known) = self.calls.get(&call) {
            return known;
        }
        let node = self.location(call.span, call.context).map(|Location { line, column, scope, inlined_at }| {
            self.distinct(DebugNode::Location, fields![line: line, column: column, scope: scope, inlinedAt: inlined_at])
        });
        *self.calls.entry(call).or_insert(node)
    }

    fn scope(&mut self, id: ScopeId) -> (MetadataId, MetadataId) {
        if let Some(&known) = self.scopes.get(&id) {
            return known;
        }
        let scope = &self.symbols.scopes[id];
        let (file, line, column) = self.place(scope.span);
        let node = match &scope.kind {
            &ScopeKind::Block { parent } => {
                let parent = self.scope(parent).0;
                self.distinct(DebugNode::LexicalBlock, fields![scope: parent, file: file, line: line, column: column])
            }
            ScopeKind::Function { name, signature } => {
                let (name, ty) = (self.text(name), self.signature(signature));
                let own = self.function.filter(|function| function.1 == id);
                let own = own.map(|function| self.program.module.metadata.value(function.0.into()));
                let fields = fields![
                    scope: file, name: name, file: file, line: line, type: ty, isDefinition: 1, scopeLine: line,
                    flags: HAS_PROTOTYPE, function: own,
                ];
                let node = self.distinct(DebugNode::Subprogram, fields);
                self.subprograms.push(Some(node));
                node
            }
        };
        *self.scopes.entry(id).or_insert((node, file))
    }

    fn variable(&mut self, id: VariableId) -> MetadataId {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }
        let variable = &self.symbols.variables[id];
        let (scope, name, ty) = (self.scope(variable.scope).0, self.text(&variable.name), self.ty(variable.ty));
        let ((file, line, _), tag) =
            (self.place(variable.span), [LOCAL_VARIABLE, PARAMETER][variable.argument.min(1) as usize]);
        let fields =
            fields![tag: tag, scope: scope, name: name, file: file, line: line, type: ty, arg: variable.argument];
        let node = self.node(DebugNode::LocalVariable, fields);
        *self.variables.entry(id).or_insert(node)
    }

    fn unit(&mut self) {
        const KEEP_ON_CONFLICT: u32 = 2;
        let (file, producer) = (self.file(self.origin.main_file), self.text(crate::metadata::PRODUCER));
        let (empty, subprograms) = (self.list(&[]), self.program.module.metadata.node(&self.subprograms));
        let fields = fields![
            language: C_PLUS_PLUS, file: file, producer: producer, emissionKind: 1, enums: empty, subprograms: subprograms,
            isOptimized: u32::from(!self.program.options.disable_optimizations),
        ];
        let unit = self.distinct(DebugNode::CompileUnit, fields);
        self.program.module.name_metadata("llvm.dbg.cu", &[unit]);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let items = [self.word(KEEP_ON_CONFLICT), self.text(name), self.word(version)];
            self.list(&items)
        });
        self.program.module.name_metadata("llvm.module.flags", &flags);
    }

    fn source(&mut self) {
        let Origin { sources, main_file, defines, arguments, .. } = self.origin;
        let files: Vec<_> = sources.distinct_files().map(|file| self.texts([&*file.name, &**file.text])).collect();
        let defines: Vec<_> = defines.iter().map(|(name, body)| format!("{name}={body}")).collect();
        let lists = [
            ("dx.source.contents", files),
            ("dx.source.defines", vec![self.texts(defines.iter().map(String::as_str))]),
            ("dx.source.mainFileName", vec![self.texts([main_file])]),
            ("dx.source.args", vec![self.texts(arguments.iter().map(String::as_str))]),
        ];
        lists.iter().for_each(|(name, nodes)| self.program.module.name_metadata(name, nodes));
    }

    /// The file, line and column.
    fn place(&mut self, span: Span) -> (MetadataId, u32, u32) {
        match self.origin.sources.locate(span.start) {
            Some(place) => (self.file(place.name), place.line, place.column),
            None => (self.file(self.origin.main_file), 0, 0),
        }
    }

    fn file(&mut self, name: &str) -> MetadataId {
        let name = self.text(name);
        self.node(DebugNode::File, fields![filename: name])
    }

    fn node(&mut self, kind: DebugNode, fields: &[(&str, DebugValue)]) -> MetadataId {
        self.program.module.metadata.debug_node(kind, false, fields)
    }

    fn distinct(&mut self, kind: DebugNode, fields: &[(&str, DebugValue)]) -> MetadataId {
        self.program.module.metadata.debug_node(kind, true, fields)
    }

    fn list(&mut self, items: &[MetadataId]) -> MetadataId {
        self.program.module.metadata.node(&items.iter().copied().map(Some).collect::<Vec<_>>())
    }

    fn texts<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> MetadataId {
        let items: Vec<_> = texts.into_iter().map(|text| self.text(text)).collect();
        self.list(&items)
    }

    fn text(&mut self, text: &str) -> MetadataId {
        let module = &mut self.program.module;
        module.metadata.string(module.names.intern(text))
    }

    fn word(&mut self, word: u32) -> MetadataId {
        let module = &mut self.program.module;
        module.metadata.value(module.constants.i32(word))
    }
}
