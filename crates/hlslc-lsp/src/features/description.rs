//! Anything that has a name, as a declaration and a few words.

use std::ops::Range;

use hlslc_base::Span;
use hlslc_sema::editor::{BuiltinSignature, Meaning, Referent};
use hlslc_sema::{Base, Constant, FunctionId, Intrinsic, Shape, Storage, Ty, Type, VariableId};
use hlslc_syntax::ast::Modifiers;

use super::comments;
use crate::analysis::{Analysis, Kind, Target};
use crate::glossary::{self, Section};

/// A declaration that is shown as it is written is cut off after this many bytes.
const MAX_WRITTEN: usize = 2000;

/// In the order that they are shown. `inout` has the bits of the two after it.
const MODIFIERS: [(Modifiers, &str); 22] = [
    (Modifiers::EXPORT, "export"),
    (Modifiers::STATIC, "static"),
    (Modifiers::GROUPSHARED, "groupshared"),
    (Modifiers::UNIFORM, "uniform"),
    (Modifiers::IN.union(Modifiers::OUT), "inout"),
    (Modifiers::IN, "in"),
    (Modifiers::OUT, "out"),
    (Modifiers::POINT, "point"),
    (Modifiers::LINE, "line"),
    (Modifiers::TRIANGLE, "triangle"),
    (Modifiers::INDICES, "indices"),
    (Modifiers::VERTICES, "vertices"),
    (Modifiers::PRIMITIVES, "primitives"),
    (Modifiers::PRECISE, "precise"),
    (Modifiers::NOINTERPOLATION, "nointerpolation"),
    (Modifiers::NOPERSPECTIVE, "noperspective"),
    (Modifiers::CENTROID, "centroid"),
    (Modifiers::SAMPLE, "sample"),
    (Modifiers::GLOBALLYCOHERENT, "globallycoherent"),
    (Modifiers::CONST, "const"),
    (Modifiers::ROW_MAJOR, "row_major"),
    (Modifiers::COLUMN_MAJOR, "column_major"),
];

/// The checker matches the arguments of these itself, so its table has no signatures for them.
const IRREGULAR_SIGNATURES: [(Intrinsic, &str); 5] = [
    (Intrinsic::Printf, "void printf(string format, ...)"),
    (Intrinsic::VkExecutionMode, "void ext_execution_mode(uint mode, ...)"),
    (Intrinsic::VkExecutionModeId, "void ext_execution_mode_id(uint mode, ...)"),
    (Intrinsic::VkStaticPointerCast, "vk::BufferPointer<Base> static_pointer_cast<Base>(vk::BufferPointer<T> pointer)"),
    (
        Intrinsic::VkReinterpretPointerCast,
        "vk::BufferPointer<U> reinterpret_pointer_cast<U>(vk::BufferPointer<T> pointer)",
    ),
];

#[derive(Default)]
pub(super) struct Description {
    /// In HLSL.
    pub(super) declaration: String,
    pub(super) documentation: Option<String>,
}

impl Description {
    fn new(declaration: impl Into<String>, documentation: Option<impl Into<String>>) -> Self {
        Self { declaration: declaration.into(), documentation: documentation.map(Into::into) }
    }

    /// Where each parameter is in the declaration of something that is called `name`.
    pub(super) fn parameters(&self, name: &str) -> Vec<Range<usize>> {
        let text = &self.declaration;
        let is_whole = |&at: &usize| text[at + name.len()..].trim_start().starts_with(['(', '<']);
        let named = text.match_indices(name).map(|found| found.0).find(is_whole);
        let Some(open) = named.and_then(|at| Some(at + text[at..].find('(')?)) else { return Vec::new() };
        let (mut parameters, mut start, mut depth) = (Vec::new(), open + 1, 0u32);
        for (at, byte) in text.bytes().enumerate().skip(open + 1) {
            match byte {
                b'(' | b'<' | b'{' => depth += 1,
                b',' | b')' if depth == 0 => {
                    let written = text[start..at].trim_start();
                    parameters.extend((!written.is_empty()).then(|| at - written.len()..at));
                    start = at + 1;
                    if byte == b')' {
                        break;
                    }
                }
                b')' | b'>' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        parameters
    }
}

/// Only a built-in function or method has several.
pub(super) fn describe(analysis: &Analysis, name: &str, target: Target) -> Vec<Description> {
    let referent = match target {
        Target::Code(referent) => referent,
        Target::Macro(span) => {
            return vec![Description::new(macro_text(analysis, name, span), comment(analysis, span, Kind::Macro))];
        }
    };
    let program = &analysis.program;
    let own = |declaration: String| {
        let later = if let Referent::Function(id) = referent { Some(program[id].span) } else { None };
        let mut declarations = analysis.origin(target).into_iter().chain(later);
        Description::new(declaration, declarations.find_map(|span| comment(analysis, span, analysis.kind(target))))
    };
    vec![match referent {
        Referent::Variable(id) => own(variable(analysis, id)),
        Referent::Function(id) => own(function(analysis, id)),
        Referent::Buffer(id) => {
            own(format!("{} {name}", if program[id].is_texture_buffer { "tbuffer" } else { "cbuffer" }))
        }
        Referent::Declared(span, meaning) => own(declared(analysis, name, span, meaning)),
        Referent::Intrinsic(intrinsic)
            if let Some(row) = IRREGULAR_SIGNATURES.iter().find(|row| row.0 == intrinsic) =>
        {
            Description::new(row.1, Some(intrinsic.documentation()))
        }
        Referent::Intrinsic(_) | Referent::Method(..) => {
            let signatures = analysis.index.signatures.get(&referent).into_iter().flatten();
            return signatures.map(|signature| builtin(name, referent, signature)).collect();
        }
        Referent::Swizzle(ty) => {
            let lanes = if name.starts_with('_') { name.matches('_').count() } else { name.len() };
            let base = program.numeric(ty).map_or("", |numeric| numeric.0.name());
            let ty = if lanes == 1 { base.into() } else { format!("{base}{lanes}") };
            Description { declaration: format!("{ty} {name}"), documentation: None }
        }
        Referent::BuiltinMember => Description::new(name, Section::Members.find(name)),
        Referent::BuiltinType => Description::new(name, glossary::describe_type(name)),
        Referent::BuiltinConstant(value) => {
            Description { declaration: format!("static const uint {name} = {value}"), documentation: None }
        }
        Referent::BuiltinName => Description::new(name, Section::Names.find(name)),
        Referent::Attribute(kind) if kind.name().starts_with("vk::") => {
            Description::new(format!("[[vk::{name}]]"), Section::Attributes.find(kind.name()))
        }
        Referent::Attribute(kind) => Description::new(format!("[{name}]"), Section::Attributes.find(kind.name())),
        Referent::Semantic(_) => {
            Description::new(name, Section::Semantics.find(name.trim_end_matches(|last: char| last.is_ascii_digit())))
        }
    }]
}

fn comment(analysis: &Analysis, name: Span, kind: Kind) -> Option<String> {
    let place = analysis.written(name).filter(|_| kind != Kind::TypeParameter)?;
    comments::documentation(&place, matches!(kind, Kind::Function | Kind::Method))
}

pub(super) fn shortened(text: &str) -> String {
    if text.len() > MAX_WRITTEN {
        format!("{} ...", &text[..text.floor_char_boundary(MAX_WRITTEN)])
    } else {
        text.into()
    }
}

fn macro_text(analysis: &Analysis, name: &str, span: Span) -> String {
    let definition = analysis.parsed.names.get(name).and_then(|symbol| analysis.macro_definition(symbol, span));
    let written = definition.and_then(|definition| analysis.source_text(Span::new(span.start, definition.end)));
    let written = written.unwrap_or(name);
    let comment = written.rfind("//").filter(|&at| !written[at..].contains(['"', '\n']));
    format!("#define {}", shortened(written[..comment.unwrap_or(written.len())].trim_end()))
}

fn modifiers(mut modifiers: Modifiers) -> String {
    let mut take = |own: Modifiers| modifiers.contains(own).then(|| modifiers.remove(own)).is_some();
    MODIFIERS.iter().filter(|row| take(row.0)).flat_map(|row| [row.1, " "]).collect()
}

/// `float name[2]`
fn typed_name(analysis: &Analysis, ty: Ty, name: &str) -> String {
    let element = analysis.program.type_name(analysis.program.types.innermost(ty));
    let whole = analysis.program.type_name(ty);
    format!("{element} {name}{}", &whole[element.len()..]).trim_end().into()
}

fn variable(analysis: &Analysis, id: VariableId) -> String {
    let (program, variable) = (&analysis.program, &analysis.program[id]);
    let name = program.qualified_name(&analysis.parsed.names, variable.namespace, variable.name);
    let mut text = modifiers(variable.modifiers) + &typed_name(analysis, variable.ty.ty, &name);
    if let Storage::Field { bit_width: Some(width) } = variable.storage {
        text += &format!(" : {width}");
    }
    text.extend(variable.annotations.semantic.map(|semantic| format!(" : {}", analysis.name(semantic.symbol))));
    let default = variable.initializer.filter(|_| matches!(variable.storage, Storage::Parameter(_)));
    let default = default.and_then(|value| Some(analysis.written(program[value].span)?.spelling().to_owned()));
    let value = analysis.index.values.get(&id).and_then(|scalars| value(analysis, variable.ty.ty, scalars));
    text.extend(value.or(default).map(|value| format!(" = {value}")));
    text
}

fn value(analysis: &Analysis, ty: Ty, scalars: &[Constant]) -> Option<String> {
    let (base, _) = analysis.program.numeric(analysis.program.types.innermost(ty))?;
    let scalars: Vec<_> = scalars.iter().map(|&each| scalar(base, each)).collect();
    Some(match analysis.program.numeric(ty) {
        Some((_, Shape::Scalar)) => scalars.concat(),
        Some(_) => format!("{}({})", analysis.program.type_name(ty), scalars.join(", ")),
        None => format!("{{ {} }}", scalars.join(", ")),
    })
}

fn scalar(base: Base, value: Constant) -> String {
    match value {
        Constant::Float(value) if base == Base::Double => format!("{value:?}"),
        Constant::Float(value) => format!("{:?}", value as f32),
        Constant::Integer(value) if base == Base::Bool => (value != 0).to_string(),
        Constant::Integer(value) if base.is_unsigned() => (value as u64).to_string(),
        Constant::Integer(value) => value.to_string(),
    }
}

fn function(analysis: &Analysis, id: FunctionId) -> String {
    let (program, function) = (&analysis.program, &analysis.program[id]);
    let name = match function.owner {
        Some(owner) => format!("{}::{}", program[owner].name, analysis.name(function.name)),
        None => program.qualified_name(&analysis.parsed.names, function.namespace, function.name),
    };
    let parameters: Vec<_> = program[function.parameters].iter().map(|&id| variable(analysis, id)).collect();
    let result = &program[function.result];
    let semantic =
        result.annotations.semantic.map_or(String::new(), |semantic| format!(" : {}", analysis.name(semantic.symbol)));
    format!(
        "{}{} {name}({}){semantic}",
        modifiers(function.modifiers),
        program.type_name(result.ty.ty),
        parameters.join(", ")
    )
}

fn declared(analysis: &Analysis, name: &str, span: Span, meaning: Meaning) -> String {
    let program = &analysis.program;
    let number =
        |ty: Ty, value| scalar(program.numeric(ty).map_or(Base::Int, |numeric| numeric.0), Constant::Integer(value));
    match meaning {
        Meaning::Type(ty) => match program[ty] {
            Type::Struct(id) if program[id].is_interface => format!("interface {}", program[id].name),
            Type::Struct(id) if program[id].is_class => format!("class {}", program[id].name),
            Type::Enum(id) => format!("enum {} : {}", program[id].name, program[id].underlying.name()),
            _ => format!("struct {}", program.type_name(ty)),
        },
        Meaning::Alias(ty) => format!("typedef {}", typed_name(analysis, ty, name)),
        Meaning::Enumerator(ty, value) => format!("{name} = {}", number(ty, value)),
        Meaning::Namespace => format!("namespace {name}"),
        Meaning::TypeParameter(ty) if ty == Ty::ERROR || program.type_name(ty) == name => format!("typename {name}"),
        Meaning::TypeParameter(ty) => format!("typename {name} // in one instance, {}", program.type_name(ty)),
        Meaning::ValueParameter(ty, value) if span.is_none() => {
            format!("{} = {}", typed_name(analysis, ty, name), number(ty, value))
        }
        Meaning::ValueParameter(ty, _) => typed_name(analysis, ty, name),
        Meaning::TypeTemplate | Meaning::FunctionTemplate | Meaning::VariableTemplate => {
            template_head(analysis, span).unwrap_or_else(|| name.into())
        }
    }
}

/// As it is written, up to its body.
fn template_head(analysis: &Analysis, name: Span) -> Option<String> {
    let written = |&extent: &Span| analysis.parsed.sources.written_span(extent);
    let at = written(&name).start;
    let around = analysis.index.extents.iter().map(written).filter(|extent| (extent.start..extent.end).contains(&at));
    let texts = around.filter_map(|extent| analysis.source_text(extent)).filter(|text| text.starts_with("template"));
    let head = texts.min_by_key(|text| text.len())?.split(['{', ';']).next()?;
    Some(shortened(&head.split_whitespace().collect::<Vec<_>>().join(" ")))
}

fn builtin(name: &str, referent: Referent, signature: &BuiltinSignature) -> Description {
    let names = match referent {
        // Each kind of object has a `Load` of its own.
        Referent::Method(method, _) if name == "Load" => {
            Section::MethodParameters.parameters(&format!("{method:?}"), signature.arity)
        }
        Referent::Method(..) => Section::MethodParameters.parameters(name, signature.arity),
        _ => Section::FunctionParameters.parameters(name, signature.arity),
    };
    let spell = |(index, (position, ty)): (usize, &(usize, String))| {
        let written = names.as_ref().map_or_else(|| ty.clone(), |names| format!("{ty} {}", names[*position]));
        if index < signature.required { written } else { format!("[{written}]") }
    };
    let parameters: Vec<_> = signature.parameters.iter().enumerate().map(spell).collect();
    Description::new(format!("{} {name}({})", signature.result, parameters.join(", ")), Some(signature.documentation))
}
