//! Scopes, types and variables, as the instructions of `NonSemantic.Shader.DebugInfo.100`. Its numbers are constants.

use hlslc_base::Span;
use hlslc_interface::{DebugLevel, Scalar, Type, TypeId};
use hlslc_ir::Value;
use hlslc_ir::debug::{
    self, Anchors, Call, Content, ContextId, MAX_DESCRIBED_SCALARS, Note, ScopeId, ScopeKind, Symbols, VariableId,
};
use spirv::{Op as Spv, SourceLanguage};

use super::Writer;
use super::debug::{Item, PRODUCER, command_line, pieces};
use crate::assembler::{Id, Words};
use crate::features::Extension;

const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;
const STRUCTURE: u32 = 1;

#[derive(Clone, Copy)]
enum Info {
    CompilationUnit = 1,
    TypeBasic = 2,
    TypeArray = 5,
    TypeVector = 6,
    TypeFunction = 8,
    TypeComposite = 10,
    TypeMember = 11,
    Function = 20,
    LexicalBlock = 21,
    Scope = 23,
    InlinedAt = 25,
    LocalVariable = 26,
    Value = 29,
    Expression = 31,
    Source = 35,
    FunctionDefinition = 101,
    SourceContinued = 102,
    Line = 103,
    EntryPoint = 107,
}

impl<'a> Writer<'a> {
    /// At the start of the code of `id`, which is `self.function`.
    #[cold]
    pub(super) fn describe_function(&mut self, id: Id) {
        let Some(debug) = &mut self.debug else { return };
        debug.begin_block();
        let origin = debug.origin;
        let scope = self.module.debug.as_ref().and_then(|symbols| symbols.function_of(self.function));
        let Some(scope) = scope.filter(|_| self.options.debug.contains(DebugLevel::SYMBOLS)) else { return };
        debug.anchors = Anchors::of(self.function);
        let function = self.scope(scope);
        self.emit_info(Info::FunctionDefinition, &[function, id]);
        if self.module.entries.iter().any(|entry| std::ptr::eq(&self.module.functions[entry.function], self.function)) {
            let operands = [function, self.unit(), self.text(PRODUCER), self.out.string(&command_line(origin))];
            self.declare_info(Info::EntryPoint, &operands);
        }
    }

    pub(super) fn mark_with_symbols(&mut self, span: Span, context: ContextId, before: Option<ContextId>) {
        if before != Some(context) {
            self.enter_context(context);
        }
        let [source, line, column] = self.place_of(span.start);
        let [_, last_line, last_column] = self.place_of(span.end.saturating_sub(1).max(span.start));
        self.emit_info(Info::Line, &[source, line, last_line, column, last_column]);
    }

    fn enter_context(&mut self, context: ContextId) {
        let operands = self.context_operands(context);
        if !operands.is_empty() {
            self.emit_info(Info::Scope, &operands);
        }
    }

    /// The scope, and the call that it is inlined at, if any.
    fn context_operands(&mut self, context: ContextId) -> Words {
        let Some(context) = self.symbols().context(context) else { return Words::new() };
        [self.scope(context.scope)].into_iter().chain(context.call.map(|call| self.inlined_at(call))).collect()
    }

    fn inlined_at(&mut self, call: Call) -> Id {
        self.item(Item::Call(call), |writer| {
            let mut operands = writer.context_operands(call.context);
            operands.insert(0, writer.place_of(call.span.start)[1]);
            writer.declare_info(Info::InlinedAt, &operands)
        })
    }

    pub(super) fn describe_values_before(&mut self, value: Value) {
        let notes = self.debug.as_ref().map_or(Vec::new(), |debug| debug.anchors.before(value).to_vec());
        let mut rest = &notes[..];
        while let Some(first) = rest.first() {
            // A debugger tells inlined copies of a variable apart by the scope that is in force.
            let place = Some((Span::NONE, first.subject.context));
            let before = self.debug.as_mut().and_then(|debug| std::mem::replace(&mut debug.place, place));
            if before.map(|before| before.1) != Some(first.subject.context) {
                self.enter_context(first.subject.context);
            }
            rest = &rest[self.describe_value(rest)..];
        }
    }

    /// Writes the first of `notes`, or those that together give a vector. Returns how many.
    fn describe_value(&mut self, notes: &[Note]) -> usize {
        let Note { subject, scalar, content, .. } = notes[0];
        let (mut path, mut ty) = (Words::new(), self.symbols().variables[subject.variable].ty);
        let Some(kind) = debug::path_to_scalar(self.types, ty, scalar, |part| path.push(part)) else { return 1 };
        let mut count = 1;
        let value = match content {
            Content::Bits(bits) => self.constant(kind, bits),
            Content::Part(value, lane) => {
                path[..path.len().saturating_sub(1)].iter().for_each(|&part| ty = self.types.part(ty, part));
                let (id, lanes) = (self.id(value), self.types.lanes(self.ty_of(value)));
                let is_lane = |lane: u32| {
                    let expected = (subject, scalar + lane, Content::Part(value, lane));
                    notes.get(lane as usize).is_some_and(|note| (note.subject, note.scalar, note.content) == expected)
                };
                if ty == self.ty_of(value) && path.last() == Some(&0) && (0..lanes).all(is_lane) {
                    (count, _) = (lanes as usize, path.pop());
                    id
                } else {
                    self.lane(id, self.ty_of(value), lane)
                }
            }
            _ => self.undefined(TypeId::scalar(kind)),
        };
        let expression = self.item(Item::EmptyExpression, |writer| writer.declare_info(Info::Expression, &[]));
        let mut operands = Words::from_slice(&[self.debug_variable(subject.variable), value, expression]);
        operands.extend(path.into_iter().map(|part| self.u32(part)));
        self.emit_info(Info::Value, &operands);
        count
    }

    fn debug_variable(&mut self, id: VariableId) -> Id {
        self.item(Item::Variable(id), |writer| {
            let variable = &writer.symbols().variables[id];
            let mut operands = Words::from_slice(&[writer.text(&variable.name), writer.debug_type(variable.ty)]);
            operands.extend(writer.place_of(variable.span.start));
            operands.extend([writer.scope(variable.scope), writer.u32(LOCAL)]);
            operands.extend((variable.argument > 0).then(|| writer.u32(variable.argument)));
            writer.declare_info(Info::LocalVariable, &operands)
        })
    }

    fn scope(&mut self, id: ScopeId) -> Id {
        self.item(Item::Scope(id), |writer| {
            let scope = &writer.symbols().scopes[id];
            let [source, line, column] = writer.place_of(scope.span.start);
            match &scope.kind {
                &ScopeKind::Block { parent } => {
                    let parent = writer.scope(parent);
                    writer.declare_info(Info::LexicalBlock, &[source, line, column, parent])
                }
                ScopeKind::Function { name, signature } => {
                    let mut operands = Words::from_slice(&[writer.u32(PUBLIC)]);
                    operands.extend(signature.iter().map(|&ty| writer.debug_type(ty)));
                    let (flags, ty) = (operands[0], writer.declare_info(Info::TypeFunction, &operands));
                    let (name, unit) = (writer.text(name), writer.unit());
                    writer.declare_info(Info::Function, &[name, ty, source, line, column, unit, name, flags, line])
                }
            }
        })
    }

    /// A matrix is an array of its rows.
    fn debug_type(&mut self, ty: TypeId) -> Id {
        self.item(Item::Type(ty), |writer| match (writer.types[ty], writer.types.part_count(ty)) {
            (Type::Void, _) => writer.ty(ty),
            _ if debug::scalar_count(writer.types, ty) > MAX_DESCRIBED_SCALARS => writer.record("<large>", None),
            (Type::Scalar(scalar), _) => {
                let [size, encoding, flags] = [scalar.size() * 8, encoding(scalar), 0].map(|number| writer.u32(number));
                let name = writer.text(scalar.hlsl_name());
                writer.declare_info(Info::TypeBasic, &[name, size, encoding, flags])
            }
            (Type::Struct(id), _) => writer.record(&writer.types[id].name, Some(ty)),
            (shape, Some(count @ 1..)) => {
                let operands = [writer.debug_type(writer.types.part(ty, 0)), writer.u32(count)];
                let is_vector = matches!(shape, Type::Vector(_, ..=4));
                writer.declare_info(if is_vector { Info::TypeVector } else { Info::TypeArray }, &operands)
            }
            _ => writer.record("<object>", None),
        })
    }

    fn record(&mut self, name: &'a str, ty: Option<TypeId>) -> Id {
        let (types, name, flags) = (self.types, self.text(name), self.u32(PUBLIC));
        let members = ty.map_or(&[][..], |ty| types.members(ty));
        let [source, line, column] = self.place_of(members.first().map_or(0, |member| member.span.start));
        let size = self.u32(ty.map_or(32, |ty| debug::bit_size(types, ty)));
        let mut operands = vec![name, self.u32(STRUCTURE), source, line, column, self.unit(), name, size, flags];
        let mut offset = 0;
        for member in members {
            let (size, [source, line, column]) = (debug::bit_size(types, member.ty), self.place_of(member.span.start));
            let (name, ty) = (self.text(&member.name), self.debug_type(member.ty));
            let fields = [name, ty, source, line, column, self.u32(offset), self.u32(size), flags];
            operands.push(self.declare_info(Info::TypeMember, &fields));
            offset += size;
        }
        self.declare_info(Info::TypeComposite, &operands)
    }

    fn unit(&mut self) -> Id {
        const VERSION: u32 = 1;
        const DWARF_VERSION: u32 = 4;
        self.item(Item::Unit, |writer| {
            let source = writer.place_of(0)[0];
            let operands =
                [writer.u32(VERSION), writer.u32(DWARF_VERSION), source, writer.u32(SourceLanguage::HLSL as u32)];
            writer.declare_info(Info::CompilationUnit, &operands)
        })
    }

    /// The source, line and column. What has no place is at the start of the main file.
    fn place_of(&mut self, position: u32) -> [Id; 3] {
        let sources = self.debug.as_ref().expect("symbols are written only with an origin").origin.sources;
        let main = || (sources.distinct_files().next().map_or("", |file| &file.name), 1, 1);
        let (name, line, column) =
            sources.locate(position).map_or_else(main, |place| (place.name, place.line, place.column));
        [self.source(name), self.u32(line), self.u32(column)]
    }

    pub(super) fn source(&mut self, name: &'a str) -> Id {
        self.item(Item::Source(name), |writer| {
            let sources = writer.debug.as_ref().filter(|_| writer.options.debug.contains(DebugLevel::TEXT));
            let file = sources.and_then(|debug| debug.origin.sources.files().find(|file| *file.name == *name));
            let pieces = file.map_or(Vec::new(), |file| pieces(&file.text));
            let mut operands = vec![writer.text(name)];
            operands.extend(pieces.iter().map(|piece| writer.out.string(piece)));
            let (first, rest) = operands.split_at(operands.len().min(2));
            let source = writer.declare_info(Info::Source, first);
            rest.iter().for_each(|&piece| _ = writer.declare_info(Info::SourceContinued, &[piece]));
            source
        })
    }

    fn symbols(&self) -> &'a Symbols {
        self.module.debug.as_ref().expect("symbols are written only if the module has them")
    }

    fn declare_info(&mut self, info: Info, operands: &[Id]) -> Id {
        let first = self.info_words(info);
        self.out.globals.push_parts(Spv::ExtInst, &first, operands);
        first[1]
    }

    fn emit_info(&mut self, info: Info, operands: &[Id]) {
        let first = self.info_words(info);
        self.body.code.push_parts(Spv::ExtInst, &first, operands);
    }

    fn info_words(&mut self, info: Info) -> [u32; 4] {
        self.require_extension(Extension::NON_SEMANTIC_INFO);
        [self.ty(TypeId::VOID), self.out.fresh_id(), self.out.import(SET), info as u32]
    }
}

fn encoding(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 2,
        _ if scalar.is_float() => 3,
        _ if scalar.is_signed() => 4,
        _ => 6,
    }
}
