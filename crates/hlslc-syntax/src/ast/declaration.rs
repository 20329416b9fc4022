//! Declarations, at any scope.

use hlslc_base::{List, Span, Symbol};

use super::{Attribute, DeclId, Dimension, ExprId, FunctionId, Name, Path, StmtId, TemplateArgument, TypeExprId};

#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    /// Those in front, and for a struct or an enum also those after its keyword.
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// Variables or fields. There may be no declarator, as in `float;`.
    Variables {
        ty: TypeExprId,
        declarators: List<Declarator>,
    },
    /// `typedef T a, b[2];` or `using a = T;`.
    Typedef {
        ty: TypeExprId,
        declarators: List<Declarator>,
    },
    Function(FunctionId),
    /// `float f(), g(), x;`: functions, and variables beside them, which share a type.
    Several(List<DeclId>),
    Struct(Struct),
    Enum(Enum),
    Buffer(Buffer),
    /// `template <parameters> declaration`, where no parameters mean a full specialisation. The declaration is a
    /// function, struct, alias or variable, or another template for a member template defined out of line. The
    /// attributes are on the innermost declaration.
    Template {
        parameters: List<TemplateParameter>,
        declaration: DeclId,
    },
    /// `using namespace a::b;`
    UsingNamespace(Path),
    /// `using a::b;`
    Using(Path),
    /// `namespace name = target;`
    NamespaceAlias {
        name: Name,
        target: Path,
    },
    StaticAssert {
        condition: ExprId,
        message: Option<Symbol>,
    },
    /// The annotations and states of a technique and its passes, or of a group of techniques.
    Technique(List<Annotation>),
    /// A lone semicolon, a skipped technique, an explicit instantiation, or what could not be parsed.
    Empty,
}

/// One name in a declaration, and all that follows it.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// An unnamed parameter or bit-field has the empty string as its name.
    pub name: Name,
    /// The whole name, when it is more than `name`: `S::x`, or `x<int>` in a specialisation.
    pub path: Option<Path>,
    pub dimensions: List<Dimension>,
    pub annotations: List<Annotation>,
    pub bit_width: Option<ExprId>,
    /// Or a parameter's default.
    pub initializer: Option<ExprId>,
}

/// What follows a colon, and the effect syntax after that.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub kind: AnnotationKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum AnnotationKind {
    /// As written, with its index.
    Semantic(Symbol),
    Register(Register),
    /// `packoffset(c2.y)` has register 2 and component 1.
    PackOffset {
        register: u32,
        component: u32,
    },
    /// `read(stages)` or `write(stages)` on a field of a ray payload.
    PayloadAccess {
        write: bool,
        stages: List<Name>,
    },
    /// The declarations between angle brackets.
    Effect(List<DeclId>),
    /// Blocks of states, each an [`Effect::States`](super::Effect::States).
    States(List<ExprId>),
}

/// `register(profile, t3[offset], space1)`, where every part is optional.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub profile: Option<Symbol>,
    /// The letter, in lower case, and the number.
    pub slot: Option<(u8, u32)>,
    pub offset: Option<ExprId>,
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Carries the function's modifiers too.
    pub return_type: TypeExprId,
    /// The dimensions in `float f()[2]`.
    pub return_dimensions: List<Dimension>,
    /// Qualified for a definition out of line, and with arguments for a specialisation. A conversion operator is named
    /// [`OPERATOR_CONVERSION`](crate::names::OPERATOR_CONVERSION).
    pub path: Path,
    /// Empty for `(void)`.
    pub parameters: List<Parameter>,
    /// `const` after the parameters.
    pub is_const: bool,
    pub annotations: List<Annotation>,
    /// A block.
    pub body: Option<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub attributes: List<Attribute>,
    pub ty: TypeExprId,
    pub declarator: Declarator,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub keyword: StructKeyword,
    /// `None` for an unnamed struct. A specialisation has arguments on its last segment.
    pub path: Option<Path>,
    pub bases: List<TypeExprId>,
    /// `None` for `struct S;`.
    pub members: Option<List<DeclId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKeyword {
    Struct,
    Class,
    Interface,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum {
    pub name: Option<Name>,
    /// `enum class`
    pub scoped: bool,
    pub underlying: Option<TypeExprId>,
    /// `None` for `enum E : int;`.
    pub enumerators: Option<List<Enumerator>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<ExprId>,
}

/// A `cbuffer` or `tbuffer`. Its members are any declarations, and belong to the scope around it.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub is_texture_buffer: bool,
    pub name: Name,
    pub annotations: List<Annotation>,
    pub members: List<DeclId>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter {
    /// The empty string for an unnamed parameter.
    pub name: Name,
    pub kind: TemplateParameterKind,
    pub default: Option<TemplateArgument>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind {
    Type,
    Value(TypeExprId),
    /// `template <...> class name`. Its argument is a named type without arguments.
    Template,
}
