//! From text to the IR, exactly as written: nothing is folded.

use hlslc_base::{Format, HashMap, IndexVec, List, Profile, ShaderModel, Span, Stage, Target};
use hlslc_interface::{
    EntryPoint, Member, Origin, Parameter, ParameterId, Resource, ResourceType, Role, Scalar, Struct, Type, TypeId,
    Types,
};

use super::{ACCESS_PREFIXES, FLAGS, HINTS, RESOURCE_KINDS};
use crate::{
    Builder, Entry, Flags, Function, FunctionId, Global, GlobalId, Hint, Label, Module, Number, Op, Storage, Value,
};

type Parsed<T> = Result<T, String>;

/// The module is a compute shader for DXIL. An instruction's span starts at its line number.
pub fn parse(text: &str) -> Parsed<Module> {
    let profile = Profile::new(Stage::Compute, ShaderModel::new(6, 6));
    let mut module = Module::new(Target { profile, format: Format::Dxil, native_16bit: true });
    let mut tokens = Tokens { rest: text, line: 1 };
    while tokens.skip_lines() {
        item(&mut tokens, &mut module).map_err(|message| format!("line {}: {message}", tokens.line))?;
    }
    Ok(module)
}

fn item(tokens: &mut Tokens<'_>, module: &mut Module) -> Parsed<()> {
    let span = Span::new(tokens.line, tokens.line);
    match tokens.next() {
        "struct" => {
            let name = tokens.next().into();
            tokens.expect("{")?;
            let members = tokens.list("}", |tokens| Ok(Member::new("", tokens.ty(&mut module.types)?)))?;
            module.types.add_struct(Struct { name, members, ..Struct::default() });
        }
        "resource" => {
            let (name, ty) = tokens.declaration(&mut module.types)?;
            module.resources.push(Resource {
                name: name.into(),
                ty,
                origin: Origin::Variable,
                span,
                register: None,
                space: None,
                globally_coherent: false,
                reorder_coherent: false,
                vulkan: Default::default(),
                sampler_shape: None,
                binding: None,
            });
        }
        "global" => {
            let kind = tokens.next();
            let (name, ty) = tokens.declaration(&mut module.types)?;
            let storage = match kind {
                "private" => Storage::Private,
                "kept" => Storage::Kept,
                "shared" => Storage::Shared,
                _ => Storage::Constant(tokens.expect("=").and_then(|()| tokens.list("\n", Tokens::number))?),
            };
            module.globals.push(Global { name: name.into(), ty, storage, span });
        }
        "entry" => {
            let function = FunctionId::new(tokens.expect("@").and_then(|()| tokens.number())? as usize);
            let (parameters, properties) = (IndexVec::new(), Default::default());
            let point = EntryPoint { name: "main".into(), stage: Stage::Compute, span, parameters, properties };
            module.entries.push(Entry { point, function, patch_constant_function: None });
        }
        role @ ("input" | "output") => {
            let (name, ty) = tokens.declaration(&mut module.types)?;
            module.entries.last_mut().ok_or("a parameter needs an entry")?.point.parameters.push(Parameter {
                name: name.into(),
                ty,
                qualifiers: Default::default(),
                role: if role == "input" { Role::Input } else { Role::Output },
                of_patch_constant_function: false,
                varying: Default::default(),
                span,
            });
        }
        "function" => {
            let function = function(tokens, module, span)?;
            module.functions.push(function);
        }
        other => return Err(format!("'{other}' begins no item")),
    }
    Ok(())
}

fn function(tokens: &mut Tokens<'_>, module: &mut Module, span: Span) -> Parsed<Function> {
    tokens.expect("@").and_then(|()| tokens.number())?;
    let name = tokens.next();
    tokens.expect("(")?;
    let (names, types) = tokens.definitions(")", &mut module.types)?;
    tokens.expect("-").and_then(|()| tokens.expect(">"))?;
    let function = Function::new(name, tokens.ty(&mut module.types)?, span);
    let mut parser = FunctionParser {
        tokens,
        builder: Builder::new(&mut module.types, function, &types),
        globals: &module.globals,
        parameters: module.entries.last().map(|entry| &entry.point.parameters),
        values: HashMap::default(),
        labels: HashMap::default(),
    };
    parser.define(&names, parser.builder.function.body.parameters);
    parser.instructions()?;
    Ok(parser.builder.finish())
}

struct FunctionParser<'a, 'text> {
    tokens: &'a mut Tokens<'text>,
    builder: Builder<'a>,
    globals: &'a IndexVec<GlobalId, Global>,
    parameters: Option<&'a IndexVec<ParameterId, Parameter>>,
    values: HashMap<&'text str, Value>,
    labels: HashMap<&'text str, Label>,
}

impl<'text> FunctionParser<'_, 'text> {
    fn instructions(&mut self) -> Parsed<()> {
        self.tokens.expect("{")?;
        while self.tokens.skip_lines() && !self.tokens.eat("}") {
            self.instruction()?;
        }
        Ok(())
    }

    fn instruction(&mut self) -> Parsed<()> {
        self.builder.span = Span::new(self.tokens.line, self.tokens.line);
        let (names, types) = if self.tokens.peek().starts_with('%') {
            self.tokens.definitions("=", self.builder.types)?
        } else {
            Default::default()
        };
        let name = self.tokens.next();
        let op = *Op::ALL.iter().find(|op| op.name() == name).ok_or(format!("'{name}' is no operation"))?;
        let label = self.tokens.eat("^").then(|| self.tokens.next());
        let mut operands = Vec::new();
        let next = self.tokens.peek();
        if !["\n", "#", "!", "{", "}", "("].contains(&next) && !HINTS.iter().any(|row| row.1 == next) {
            operands.push(self.operand()?);
            while self.tokens.eat(",") {
                operands.push(self.operand()?);
            }
        }
        let mut immediate = if self.tokens.eat("#") { self.tokens.number()? } else { 0 };
        self.builder.flags = Flags::empty();
        while self.tokens.eat("!") {
            self.builder.flags |= FLAGS.iter().find(|row| self.tokens.eat(row.1)).ok_or("unknown flag")?.0;
        }
        if op.is_control() {
            self.regions(op, &operands, label.ok_or("a control instruction needs a label")?)?;
            let results = self.builder.close(&types);
            self.define(&names, results);
            return Ok(());
        }
        if let Some(label) = label {
            immediate = self.labels.get(label).ok_or(format!("^{label} is not defined"))?.index() as u64;
        }
        let value = self.builder.append(op, types.first().copied().unwrap_or(TypeId::VOID), &operands, immediate);
        self.values.extend(names.first().map(|&name| (name, value)));
        Ok(())
    }

    fn regions(&mut self, op: Op, operands: &[Value], label: &'text str) -> Parsed<()> {
        let mut hint = HINTS.iter().find(|row| self.tokens.eat(row.1)).map_or(Hint::None, |row| row.0);
        if self.tokens.peek().parse::<u32>().is_ok() {
            hint = Hint::Unroll(Some(self.tokens.number()? as u32));
        }
        self.labels.insert(label, self.builder.open(op, operands, hint));
        while matches!(self.tokens.peek(), "case" | "(" | "{") {
            let mut selectors = Vec::new();
            while self.tokens.eat("case") || self.tokens.eat(",") {
                selectors.push(self.tokens.number()?);
            }
            let (names, types) = if self.tokens.eat("(") {
                self.tokens.definitions(")", self.builder.types)?
            } else {
                Default::default()
            };
            let parameters = self.builder.begin_region(&types, &selectors);
            self.define(&names, parameters);
            self.instructions()?;
            self.builder.end_region();
        }
        Ok(())
    }

    fn define(&mut self, names: &[&'text str], values: List<Value>) {
        self.values.extend(names.iter().copied().zip(self.builder.function.lists[values].iter().copied()));
    }

    fn operand(&mut self) -> Parsed<Value> {
        let word = self.tokens.peek();
        if word == "_" || word.starts_with('%') {
            self.tokens.next();
            return self
                .values
                .get(word)
                .copied()
                .or((word == "_").then_some(Value::ABSENT))
                .ok_or(format!("{word} is not defined"));
        }
        let Some(&op) = [Op::Undefined, Op::Global, Op::Parameter].iter().find(|op| self.tokens.eat(op.name())) else {
            let ty = self.tokens.ty(self.builder.types)?;
            return self.literal(ty);
        };
        self.tokens.expect("(")?;
        let value = if op == Op::Undefined {
            let ty = self.tokens.ty(self.builder.types)?;
            self.builder.undefined(ty)
        } else {
            let index = self.tokens.number()? as usize;
            let pointee = match op {
                Op::Global => self.globals.get(GlobalId::new(index)).map(|global| global.ty),
                _ => self.parameters.and_then(|all| all.get(ParameterId::new(index))).map(|parameter| parameter.ty),
            };
            let pointer = self.builder.types.pointer(pointee.ok_or(format!("{word} {index} is not declared"))?);
            self.builder.floating(op, pointer, index as u64)
        };
        self.tokens.expect(")").map(|()| value)
    }

    fn literal(&mut self, ty: TypeId) -> Parsed<Value> {
        let is_enclosed = self.tokens.eat("(");
        let value = if let Type::Scalar(scalar) = self.builder.types[ty] {
            let sign = if self.tokens.eat("-") { "-" } else { "" };
            let text = format!("{sign}{}", self.tokens.next());
            let bits = match scalar.is_float() {
                true => text.parse().ok().map(|number| Number::from_f64(scalar, number).bits),
                false => text.parse::<i128>().ok().map(|number| number as u64),
            };
            self.builder.constant(scalar, bits.ok_or(format!("'{text}' is no {}", scalar.name()))?)
        } else {
            let mut parts = Vec::new();
            while parts.is_empty() || self.tokens.eat(",") {
                let part = Some(self.builder.types.part(ty, parts.len() as u32)).filter(|&part| part != TypeId::VOID);
                parts.push(self.literal(part.ok_or("this type has no such constant")?)?);
            }
            self.builder.construct(ty, &parts)
        };
        if is_enclosed { self.tokens.expect(")").map(|()| value) } else { Ok(value) }
    }
}

/// Words, single punctuation marks and line ends.
struct Tokens<'text> {
    rest: &'text str,
    line: u32,
}

impl<'text> Tokens<'text> {
    fn peek(&mut self) -> &'text str {
        self.rest = self.rest.trim_start_matches(' ');
        let is_word = |letter: char| letter.is_alphanumeric() || "_%.$".contains(letter);
        let len = self.rest.find(|letter| !is_word(letter)).unwrap_or(self.rest.len());
        &self.rest[..self.rest.ceil_char_boundary(len.max(1))]
    }

    fn next(&mut self) -> &'text str {
        let token = self.peek();
        self.rest = &self.rest[token.len()..];
        self.line += u32::from(token == "\n");
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.next() == token
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected '{token}', found '{}'", self.peek())) }
    }

    /// Returns whether any text is left.
    fn skip_lines(&mut self) -> bool {
        while self.eat("\n") {}
        !self.peek().is_empty()
    }

    fn number(&mut self) -> Parsed<u64> {
        let word = self.next();
        let number = word.strip_prefix("0x").map_or(word.parse(), |digits| u64::from_str_radix(digits, 16));
        number.map_err(|_| format!("'{word}' is no number"))
    }

    fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            self.eat(",");
        }
        Ok(items)
    }

    fn declaration(&mut self, types: &mut Types) -> Parsed<(&'text str, TypeId)> {
        let name = self.next();
        self.expect(":")?;
        Ok((name, self.ty(types)?))
    }

    fn definitions(&mut self, end: &str, types: &mut Types) -> Parsed<(Vec<&'text str>, Vec<TypeId>)> {
        Ok(self.list(end, |tokens| tokens.declaration(types))?.into_iter().unzip())
    }

    fn ty(&mut self, types: &mut Types) -> Parsed<TypeId> {
        let ty = match self.next() {
            "void" => Type::Void,
            "*" => Type::Pointer(self.ty(types)?),
            "[" => {
                let element = self.ty(types)?;
                self.expect(";")?;
                let len = if self.eat("?") { None } else { Some(self.number()? as u32) };
                self.expect("]")?;
                Type::Array { element, len }
            }
            word => match numeric_type(word).or_else(|| struct_type(types, word)) {
                Some(ty) => ty,
                None => self.resource_type(word, types)?,
            },
        };
        Ok(types.intern(ty))
    }

    fn resource_type(&mut self, word: &str, types: &mut Types) -> Parsed<Type> {
        let found = ACCESS_PREFIXES.iter().find_map(|&(access, prefix)| {
            RESOURCE_KINDS.iter().find(|row| word.strip_prefix(prefix) == Some(row.1)).map(|row| (access, row.0))
        });
        let (access, kind) = found.ok_or(format!("'{word}' is no type"))?;
        let elements = if self.eat("<") { self.list(">", |tokens| tokens.ty(types))? } else { Vec::new() };
        let element = elements.first().copied().unwrap_or(TypeId::VOID);
        Ok(Type::Resource(ResourceType { kind, access, element, qualifiers: Default::default() }))
    }
}

fn numeric_type(word: &str) -> Option<Type> {
    let mut pieces = word.split('x');
    let name = pieces.next()?;
    let scalar = Scalar::ALL.into_iter().find(|scalar| scalar.name() == name)?;
    Some(match pieces.map(|piece| piece.parse().ok()).collect::<Option<Vec<u8>>>()?[..] {
        [] => Type::Scalar(scalar),
        [lanes @ 2..=255] => Type::Vector(scalar, lanes.into()),
        [rows, columns] => Type::Matrix { scalar, rows, columns },
        _ => return None,
    })
}

fn struct_type(types: &Types, name: &str) -> Option<Type> {
    types.ids().map(|id| types[id]).find(|&ty| matches!(ty, Type::Struct(id) if types[id].name == name))
}
