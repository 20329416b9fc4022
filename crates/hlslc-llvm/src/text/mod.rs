//! Reading the assembly of LLVM 15 to 22.
//!
//! The grammar is dense with keywords that change from release to release, and that mean nothing to a shader. So any
//! word that is neither a type nor a value is taken for an attribute, as far as the end of its line.

mod attributes;
mod constants;
mod globals;
mod instructions;
mod lexer;
mod metadata;
mod types;

use hlslc_base::{HashMap, Symbol};

use self::lexer::{Kind, Lexer, Token};
use crate::model::{Attribute, AttributesId, BlockId, Body, DataLayout, MetadataId, Module, TypeId, ValueId};
use crate::{Error, Result};

/// Of types, constants and metadata inside each other.
const MAX_DEPTH: u32 = 200;

/// Whether `text` starts as a module does, and as no HLSL can.
pub fn is_assembly(text: &[u8]) -> bool {
    let mut lexer = Lexer::new(text);
    let (first, second) = (lexer.next(), lexer.next());
    match (first.kind, first.spelling()) {
        (Kind::Global | Kind::Local | Kind::Metadata | Kind::Comdat, _) | (_, "source_filename") => {
            second.spelling() == "="
        }
        (_, "target") => matches!(second.spelling(), "datalayout" | "triple"),
        (_, "define" | "declare") => {
            let rest = std::iter::repeat_with(|| lexer.next());
            rest.take_while(|token| token.kind != Kind::End && !token.starts_line)
                .any(|token| token.kind == Kind::Global)
        }
        _ => false,
    }
}

pub fn read(text: &[u8]) -> Result<Module> {
    let mut lexer = Lexer::new(text);
    let mut reader = Reader {
        token: lexer.next(),
        lexer,
        module: Module::default(),
        depth: 0,
        types: Names::default(),
        globals: Names::default(),
        nodes: Names::default(),
        groups: HashMap::default(),
        group_uses: Vec::new(),
        locals: Names::default(),
        labels: Names::default(),
        next_number: 0,
        body: Body::default(),
    };
    while reader.token.kind != Kind::End {
        reader.entity()?;
    }
    reader.types.check_defined(&reader.module, '%')?;
    reader.globals.check_defined(&reader.module, '@')?;
    reader.nodes.check_defined(&reader.module, '!')?;
    reader.resolve_groups();
    Ok(reader.module)
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    module: Module,
    depth: u32,
    types: Names<TypeId>,
    globals: Names<ValueId>,
    nodes: Names<MetadataId>,
    groups: HashMap<Symbol, Vec<Attribute>>,
    group_uses: Vec<(AttributesId, Symbol)>,
    // These belong to the function that is being read.
    locals: Names<ValueId>,
    labels: Names<BlockId>,
    /// What the next value or block without a name is called.
    next_number: u32,
    body: Body,
}

/// Names that may be used before they are defined. One that is not yet defined has the offset of its first use.
struct Names<T>(HashMap<Symbol, (T, Option<u32>)>);

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Copy> Names<T> {
    fn refer(&mut self, name: Symbol, offset: u32, reserve: impl FnOnce() -> T) -> T {
        self.0.entry(name).or_insert_with(|| (reserve(), Some(offset))).0
    }

    fn define(&mut self, name: Symbol, offset: u32, reserve: impl FnOnce() -> T) -> Result<T> {
        let (item, first_use) = self.0.entry(name).or_insert_with(|| (reserve(), Some(offset)));
        first_use.take().map(|_| *item).ok_or_else(|| Error::new("this name is defined twice").at(Some(offset)))
    }

    fn check_defined(&self, module: &Module, sigil: char) -> Result<()> {
        let missing = self.0.iter().filter_map(|(&name, entry)| Some((entry.1?, name))).min();
        missing.map_or(Ok(()), |(offset, name)| {
            Err(Error::new(format!("'{sigil}{}' is not defined", module.names.text(name))).at(Some(offset)))
        })
    }
}

impl<'a> Reader<'a> {
    fn entity(&mut self) -> Result<()> {
        match (self.token.kind, self.token.spelling()) {
            (Kind::Local, _) => self.type_definition(),
            (Kind::Global, _) => self.global(),
            (Kind::Metadata, _) => self.metadata_definition(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "target") => self.target(),
            (Kind::Comdat, _) | (_, "source_filename" | "module" | "uselistorder" | "uselistorder_bb" | "^") => {
                self.skip_line();
                Ok(())
            }
            _ => Err(self.expected("a definition")),
        }
    }

    fn target(&mut self) -> Result<()> {
        self.advance();
        let is_triple = self.eat("triple");
        if !is_triple {
            self.expect("datalayout")?;
        }
        self.expect("=")?;
        let text = self.take(Kind::String, "a string")?;
        if is_triple {
            self.module.triple = text.to_text();
        } else {
            self.module.layout = DataLayout::parse(&text.to_text()).map_err(|error| error.at(Some(text.offset)))?;
        }
        Ok(())
    }

    fn advance(&mut self) -> Token<'a> {
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    fn peek(&self) -> Token<'a> {
        self.lexer.clone().next()
    }

    fn is_at(&self, spelling: &str) -> bool {
        self.token.spelling() == spelling
    }

    fn is_in_line(&self) -> bool {
        !self.token.starts_line && self.token.kind != Kind::End
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let is_there = self.is_at(spelling);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("'{spelling}'"))) }
    }

    fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let text = str::from_utf8(self.token.text).ok().filter(|_| self.token.kind == Kind::Number);
        let number = text.and_then(|text| text.parse().ok()).ok_or_else(|| self.expected("a number that fits"))?;
        self.advance();
        Ok(number)
    }

    fn intern(&mut self, token: Token<'_>) -> Symbol {
        match str::from_utf8(token.text) {
            Ok(text) if !text.contains('\\') => self.module.names.intern(text),
            _ => self.module.names.intern(&token.to_text()),
        }
    }

    /// Reads items with commas between them, and then `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("',' or '{close}'")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(format!("this is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn skip_line(&mut self) {
        self.advance();
        while self.is_in_line() {
            self.advance();
        }
    }

    /// Skips one token, or a bracket and all up to its partner.
    fn skip_item(&mut self) -> Result<()> {
        let mut depth = 0u32;
        loop {
            match (self.token.kind, self.token.spelling()) {
                (Kind::End | Kind::Broken, _) => return Err(self.expected("a closing bracket")),
                (_, "(" | "{" | "[") => depth += 1,
                (_, ")" | "}" | "]") => {
                    depth = depth.checked_sub(1).ok_or_else(|| self.expected("an opening bracket"))?
                }
                _ => {}
            }
            self.advance();
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn expected(&self, what: &str) -> Error {
        match self.token.kind {
            Kind::Broken => self.error("this string does not end"),
            Kind::End => self.error(format!("expected {what}, but the module ends")),
            _ => self.error(format!("expected {what}")),
        }
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(Some(self.token.offset))
    }
}
