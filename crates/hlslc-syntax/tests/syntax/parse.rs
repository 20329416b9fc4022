//! The parser. Trees are shown in a short form that makes each decision visible.

use hlslc_base::{Interner, List};
use hlslc_syntax::ast::*;
use hlslc_syntax::{MemoryFiles, NameClass, NameLookup, Parser, Parts};

use crate::{errors, options, source};

struct Builtins;

impl NameLookup for Builtins {
    fn classify(&self, _: &Ast, names: &Interner, _: bool, path: &[Segment]) -> NameClass {
        match names.text(path[path.len() - 1].name.symbol) {
            "int" | "float" | "float4" => NameClass::Type,
            "vector" | "Buffer" => NameClass::TypeTemplate,
            "a" | "b" | "c" | "d" => NameClass::Value,
            _ => NameClass::Unknown,
        }
    }
}

struct Tree<'a>(Parts<'a>);

impl Tree<'_> {
    fn join<T>(&self, items: &[T], show: impl Fn(&Self, &T) -> String) -> String {
        items.iter().map(|item| show(self, item)).collect::<Vec<_>>().join(" ")
    }

    fn path(&self, path: Path) -> String {
        let segments = self.0.ast[path.segments].iter().map(|segment| {
            let arguments = segment.arguments.map(|arguments| {
                let shown = self.join(&self.0.ast[arguments], |this, argument| match argument {
                    TemplateArgument::Type(ty) => format!("type:{}", this.ty(*ty)),
                    TemplateArgument::Value(value) => this.expression(value),
                });
                format!("<{shown}>")
            });
            format!("{}{}", self.0.names.text(segment.name.symbol), arguments.unwrap_or_default())
        });
        segments.collect::<Vec<_>>().join("::")
    }

    fn ty(&self, ty: TypeExprId) -> String {
        let TypeExpr { kind, modifiers, pack_matrix, .. } = self.0.ast[ty];
        let prefix: String = modifiers.iter_names().map(|(name, _)| format!("{name} ")).collect();
        let base = match kind {
            TypeExprKind::Named(path) => self.path(path),
            TypeExprKind::Array(element, dimensions) => self.ty(element) + &"[]".repeat(dimensions.len()),
            TypeExprKind::Defined(definition) => self.declaration(&definition),
            other => format!("{other:?}"),
        };
        format!("{prefix}{base}{}", pack_matrix.map(|order| format!("/{order:?}")).unwrap_or_default())
    }

    fn expression(&self, id: &ExprId) -> String {
        let node = |head: &str, operands: &[ExprId]| format!("({head} {})", self.join(operands, Self::expression));
        match self.0.ast[*id].kind {
            ExprKind::Integer { value, .. } => value.to_string(),
            ExprKind::Float { value, suffix } => format!("{value:?}{suffix:?}"),
            ExprKind::String(text) => format!("{:?}", self.0.names.text(text)),
            ExprKind::Name(path) => self.path(path),
            ExprKind::Unary(op, operand) => node(op.spelling(), &[operand]),
            ExprKind::Binary { op, left, right, .. } => node(op.spelling(), &[left, right]),
            ExprKind::Assign { op, target, value, .. } => {
                node(&format!("{}=", op.map_or("", BinaryOp::spelling)), &[target, value])
            }
            ExprKind::Conditional { condition, then, otherwise } => node("?", &[condition, then, otherwise]),
            ExprKind::Call { callee, arguments } => node(&self.expression(&callee), &self.0.ast[arguments]),
            ExprKind::Construct { ty, arguments } => node(&format!("new {}", self.ty(ty)), &self.0.ast[arguments]),
            ExprKind::Cast { ty, operand } => node(&format!("cast {}", self.ty(ty)), &[operand]),
            ExprKind::Member { object, member } => format!("{}.{}", self.expression(&object), self.path(member)),
            ExprKind::InitializerList(elements) => node("list", &self.0.ast[elements]),
            other => format!("{other:?}"),
        }
    }

    fn statement(&self, id: &StmtId) -> String {
        match self.0.ast[*id].kind {
            StmtKind::Expression(value) => self.expression(&value),
            StmtKind::Declaration(declaration) => self.declaration(&declaration),
            StmtKind::Block(statements) => format!("{{{}}}", self.join(&self.0.ast[statements], Self::statement)),
            StmtKind::If { arms, otherwise } => format!("if:{}:{}", arms.len(), otherwise.is_some()),
            other => format!("{other:?}"),
        }
    }

    fn declarators(&self, head: &str, ty: TypeExprId, declarators: List<Declarator>) -> String {
        let shown = self.join(&self.0.ast[declarators], |this, declarator| {
            let mut text = this.0.names.text(declarator.name.symbol).to_owned();
            for annotation in &this.0.ast[declarator.annotations] {
                text += &match annotation.kind {
                    AnnotationKind::Semantic(name) => format!(":{}", this.0.names.text(name)),
                    AnnotationKind::Register(Register { slot, space, .. }) => format!(":{slot:?}:{space:?}"),
                    other => format!(":{other:?}"),
                };
            }
            text.extend(declarator.bit_width.map(|width| format!(" bits {}", this.expression(&width))));
            text.extend(declarator.initializer.map(|value| format!("={}", this.expression(&value))));
            text
        });
        format!("[{head} {} {shown}]", self.ty(ty))
    }

    fn declaration(&self, id: &DeclId) -> String {
        let ast = &self.0.ast;
        let attributes: String =
            ast[ast[*id].attributes].iter().map(|each| format!("@{} ", self.0.names.text(each.name.symbol))).collect();
        let shown = match ast[*id].kind {
            DeclKind::Variables { ty, declarators } => self.declarators("var", ty, declarators),
            DeclKind::Typedef { ty, declarators } => self.declarators("typedef", ty, declarators),
            DeclKind::Function(id) => {
                let body = ast[id].body.map(|body| self.statement(&body));
                format!("[fn {} {}]", self.path(ast[id].path), body.unwrap_or_default())
            }
            DeclKind::Struct(Struct { members: Some(members), .. }) | DeclKind::Buffer(Buffer { members, .. }) => {
                format!("{{{}}}", self.join(&ast[members], Self::declaration))
            }
            DeclKind::Template { parameters, declaration } => {
                format!("template:{} {}", parameters.len(), self.declaration(&declaration))
            }
            other => format!("{other:?}"),
        };
        attributes + &shown
    }
}

/// The tree and the errors.
fn parse(text: &str) -> (String, Vec<String>) {
    let mut parser = Parser::new(source(text), &options(), &MemoryFiles::default());
    let mut shown = Vec::new();
    while let Some(item) = parser.next_item(&Builtins) {
        let tree = Tree(parser.parts());
        shown.push(match item {
            Item::OpenNamespace(_) => "open".into(),
            Item::CloseNamespace => "close".into(),
            Item::Declaration(id) => tree.declaration(&id),
        });
    }
    let parsed = parser.finish();
    (shown.join(" "), errors(&parsed.diagnostics, &parsed.sources))
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(parse(text), (expected.to_owned(), Vec::new()));
}

#[track_caller]
fn check_body(text: &str, expected: &str) {
    check(&format!("void f() {{ {text} }}"), &format!("[fn f {{{expected}}}]"));
}

#[test]
fn operators_group_as_in_c() {
    check_body("a = b += c - d - 1 * -2;", "(= a (+= b (- (- c d) (* 1 (- 2)))))");
    check_body("a >>= b >> 1 >= c ? d : a ? 1 : 2;", "(>>= a (? (>= (>> b 1) c) d (? a 1 2)))");
}

#[test]
fn literals() {
    check_body(
        "f(0x1F, 017, 'A', 1e2h, 1.5.xx, 1.#INF, 0x1.8p1f);",
        "(f 31 15 65 100.0Half 1.5None.xx infNone 3.0Float)",
    );
    check_body(r#"f("a\n" "b");"#, r#"(f "a\nb")"#);
}

#[test]
fn the_class_of_a_name_tells_casts_from_parentheses() {
    check_body(
        "(float)-a; (b)-a; (float[2])a; (float(a));",
        "(cast float (- a)) (- b a) (cast float[] a) (new float a)",
    );
    check_body("typedef int T; (T)-a; { int T; (T)-a; }", "[typedef int T] (cast T (- a)) {[var int T] (- T a)}");
}

#[test]
fn angle_brackets() {
    check_body("Buffer<vector<int, (1 > 0)>> x;", "[var Buffer<type:vector<type:int (> 1 0)>> x]");
    check_body("f(a < b, c > (d)); f(a.x < b, c > (d));", "(f (< a b) (> c d)) (f (< a.x b) (> c d))");
    check_body("a.Load<float4>(0);", "(a.Load<type:float4> 0)");
}

#[test]
fn methods_see_members_declared_after_them() {
    check(
        "struct S { void f() { g<2>((T)-1); } typedef int T; template <int N> void g(T); int x : 3; };",
        "{[fn f {(g<2> (cast T (- 1)))}] [typedef int T] template:1 [fn g ] [var int x bits 3]}",
    );
    check("template <typename T> T operator>>(T a) { typename T::U x; }", "template:1 [fn operator>> {[var T::U x]}]");
}

#[test]
fn contextual_modifiers_are_also_names() {
    check_body("precise float sample; sample = 1;", "[var PRECISE float sample] (= sample 1)");
}

#[test]
fn names_may_be_in_parentheses_and_in_any_script() {
    check_body("float (größe) = 1, (光); a(b);", "[var float größe=1 光] (a b)");
}

#[test]
fn annotations_and_effect_syntax() {
    check("[[vk::binding(1)]] T t : register(ps, T3, space2);", "@binding [var T t:Some((116, 3)):Some(2)]");
    check("cbuffer C { float x : packoffset(c2.y); }", "{[var float x:PackOffset { register: 2, component: 1 }]}");
    check(
        "float x : X < string n = \"a\"; > = 1; S s { A = b; }; technique T { pass P {} }",
        "[var float x:X=1] [var S s] Empty",
    );
    check("float x;\n#pragma pack_matrix(row_major)\nfloat y;", "[var float x] [var float/RowMajor y]");
}

#[test]
fn namespaces_arrive_in_pieces() {
    check("namespace m::n { int x; } int y;", "open open [var int x] close close [var int y]");
}

#[test]
fn chains_are_not_nesting() {
    check_body(&format!("{} ;", "if (a) ; else [branch] ".repeat(1000)), "if:1000:true");
}

#[test]
fn independent_errors_are_each_reported_once() {
    let (_, errors) = parse("void f() {\n a = 1\n b = (2 + ;\n goto x;\n}\nint 3;\nfloat y = 1q;");
    let expected = [
        "2: expected ';' before 'b'",
        "3: expected an expression, found ';'",
        "4: 'goto' is a reserved keyword in HLSL",
        "6: expected a name, found '3'",
        "7: invalid suffix 'q' on an integer",
    ];
    assert_eq!(errors, expected);
}

#[test]
fn deep_nesting_is_one_error() {
    for opener in ["(", "{", "- ", "if (a) ", "a = ", "a ? ", "vector<", "struct S {", "a.b.", "f("] {
        let (_, errors) = parse(&format!("void f() {{ {} }}", opener.repeat(5000)));
        assert_eq!(errors, ["1: the code is nested more than 256 deep"], "{opener}");
    }
}
