//! The checker: takes items from the parser one at a time, and builds the [`Program`].

mod constant;
mod declare;
mod editor;
mod expression;
mod flow;
mod fxc;
mod name;
mod nodes;
mod statement;
mod template;
mod vulkan;

use hlslc_base::{
    Diagnostic, Diagnostics, Format, HashMap, HashSet, IndexVec, Interner, Profile, Span, Symbol, Target,
};
use hlslc_syntax::ast::{Ast, Item};
use hlslc_syntax::{Dialect, Parser, Parts};

use self::constant::Scalars;
use self::declare::{FunctionSource, Redeclaration};
pub use self::editor::check_for_editor;
use self::name::{ScopeId, Scopes};
use self::statement::Body;
use self::template::Templates;
use crate::builtins::BuiltinType;
use crate::{Category, Expr, ExprId, ExprKind, FunctionId, Program, Ty, VariableId};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub target: TargetTraits,
    pub dialect: Dialect,
    pub row_major_by_default: bool,
    pub legacy: Legacy,
    /// Whether `read` and `write` on the fields of a ray payload count.
    pub checks_payload_access: bool,
}

/// All that checking knows of the target. It is little, so that a batch can check a header once for many profiles.
#[derive(Clone, Copy, Debug)]
pub struct TargetTraits {
    format: Format,
    native_16bit: bool,
    /// One from before model 5.1, where a register can be meant for one profile.
    old_profile: Option<Profile>,
    reaches_model_6_9: bool,
}

impl From<Target> for TargetTraits {
    fn from(Target { profile, format, native_16bit }: Target) -> Self {
        let old_profile = Some(profile).filter(|profile| !profile.model.at_least(5, 1));
        Self { format, native_16bit, old_profile, reaches_model_6_9: profile.model.at_least(6, 9) }
    }
}

/// How much of Direct3D 9's HLSL is accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Legacy {
    /// `-Ges`: not even `sampler2D` and `texture`.
    Strict,
    #[default]
    Usual,
    /// `-Gec`: code may assign to a uniform, which changes a copy.
    Compatible,
}

/// Parses and checks a whole source. Errors go to the parser's diagnostics, and a program that has any must not be
/// lowered.
pub fn check(parser: &mut Parser, options: &Options) -> Program {
    Checking::start(parser, options).finish(parser)
}

/// A check that is under way. A copy can go on with any parser that resumes from the same point.
#[derive(Clone)]
pub struct Checking {
    options: Options,
    program: Program,
    scopes: Scopes,
    tables: Tables,
}

impl Checking {
    pub fn start(parser: &mut Parser, options: &Options) -> Self {
        let program = Program::new(options.dialect, options.row_major_by_default);
        let mut checking = Self { options: *options, program, scopes: Scopes::new(options), tables: Tables::default() };
        checking.step(parser, |checker| checker.declare_builtin_namespaces());
        checking
    }

    /// False if what is predeclared depends on names that come later in the source.
    pub fn depends_only_on_tokens(parser: &mut Parser, options: &Options) -> bool {
        name::builtin_namespaces(parser.parts().names, options) == [None; 2]
    }

    /// Checks items until the parser has reached `position`, or the end.
    pub fn run_to(&mut self, parser: &mut Parser, position: usize) {
        while parser.position() < position
            && let Some(item) =
                parser.next_item(&name::Classifier { scopes: &self.scopes, templates: &self.tables.templates })
        {
            if let Some(recorder) = &mut self.tables.recorder {
                recorder.follow_namespaces(item, parser.last_span());
            }
            self.step(parser, |checker| match item {
                Item::OpenNamespace(name) => checker.open_namespace(name),
                Item::CloseNamespace => checker.close_namespace(),
                Item::Declaration(declaration) => checker.declaration(declaration, &mut declare::Site::Global),
            });
        }
    }

    pub fn finish(mut self, parser: &mut Parser) -> Program {
        self.run_to(parser, usize::MAX);
        self.step(parser, |checker| checker.check_used_instances());
        self.program
    }

    fn step(&mut self, parser: &mut Parser, work: impl FnOnce(&mut Checker<'_>)) {
        let Parts { ast, names, diagnostics, .. } = parser.parts();
        work(&mut Checker {
            ast,
            names,
            diagnostics,
            options: &self.options,
            scope: self.scopes.open_namespace,
            program: &mut self.program,
            scopes: &mut self.scopes,
            tables: &mut self.tables,
            body: Body::default(),
            instantiation_depth: 0,
            open_structs: 0,
            trials: 0,
            depth: 0,
        });
        self.tables.instantiation_errors.drain(..).for_each(|error| diagnostics.report(error));
    }
}

/// What the checker remembers between items, beside the program and the scopes.
#[derive(Clone, Default)]
struct Tables {
    templates: Templates,
    function_sources: IndexVec<FunctionId, FunctionSource>,
    /// Methods whose bodies wait for the end of the outermost struct.
    waiting_methods: Vec<FunctionId>,
    /// Functions of templates that have been called, and whose bodies are checked last.
    used_instances: Vec<FunctionId>,
    /// Kept apart, so that a failed substitution cannot take them back.
    instantiation_errors: Vec<Diagnostic>,
    constant_variables: HashMap<VariableId, Option<Scalars>>,
    builtin_structs: HashMap<BuiltinType, Ty>,
    /// `std::false_type` and `std::true_type`.
    truth_types: Vec<Ty>,
    static_members: HashMap<VariableId, Redeclaration>,
    /// For each parameter's default, its nodes with those of the defaults that it uses; and their sum over all uses.
    default_sizes: HashMap<ExprId, usize>,
    used_defaults: usize,
    /// Parameters that reach `GetAttributeAtVertex`.
    read_at_vertices: HashSet<VariableId>,
    /// The first attribute that names each of SPIR-V's built-ins.
    inline_built_ins: HashMap<i64, crate::Attribute>,
    /// Only for an editor.
    recorder: Option<Box<editor::Recorder>>,
}

struct Checker<'a> {
    ast: &'a Ast,
    names: &'a Interner,
    diagnostics: &'a mut Diagnostics,
    options: &'a Options,
    program: &'a mut Program,
    scopes: &'a mut Scopes,
    tables: &'a mut Tables,
    scope: ScopeId,
    body: Body,
    instantiation_depth: u32,
    open_structs: u32,
    /// How many calls of `quietly` are under way.
    trials: u32,
    /// How many expressions and types are being checked, one inside another, through all instances.
    depth: u32,
}

impl<'a> Checker<'a> {
    fn text(&self, symbol: Symbol) -> &'a str {
        self.names.text(symbol)
    }

    fn dialect(&self) -> Dialect {
        self.options.dialect
    }

    fn targets_bytecode(&self) -> bool {
        matches!(self.options.target.format, Format::Dxbc | Format::D3d9)
    }

    #[inline]
    fn ty(&self, expression: ExprId) -> Ty {
        self.program[expression].ty
    }

    #[inline]
    fn span(&self, expression: ExprId) -> Span {
        self.program[expression].span
    }

    fn type_name(&self, ty: Ty) -> String {
        self.program.type_name(ty)
    }

    #[inline]
    fn node(&mut self, kind: ExprKind, ty: Ty, category: Category, span: Span) -> ExprId {
        self.program.expressions.push(Expr { kind, ty, category, span })
    }

    #[inline]
    fn value(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.node(kind, ty, Category::Value, span)
    }

    /// Stands for an expression whose error is already reported.
    fn invalid(&mut self, span: Span) -> ExprId {
        self.node(ExprKind::Error, Ty::ERROR, Category::Place, span)
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.error(span, message);
    }

    #[cold]
    fn fail(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        self.invalid(span)
    }

    #[cold]
    fn refuse<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.error(span, message);
        None
    }

    #[inline(always)]
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Runs `work` as a trial: what it reports is dropped, and an error makes it fail.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (reported, errors) = (self.diagnostics.as_slice().len(), self.diagnostics.error_count());
        self.trials += 1;
        let result = work(self).filter(|_| self.diagnostics.error_count() == errors);
        self.trials -= 1;
        self.diagnostics.split_off(reported);
        result
    }
}
