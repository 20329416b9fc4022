//! Types.

use super::Reader;
use super::lexer::Kind;
use crate::Result;
use crate::model::{Type, TypeId};

const FOREIGN_TYPES: [&str; 6] = ["bfloat", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx"];

fn simple_type(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::Void,
        "half" => Type::Half,
        "float" => Type::Float,
        "double" => Type::Double,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        "token" => Type::Token,
        _ if let Some(name) = FOREIGN_TYPES.into_iter().find(|&name| name == word) => Type::Foreign(name),
        _ => Type::Integer(word.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0)?),
    })
}

pub(super) fn is_type_keyword(word: &str) -> bool {
    matches!(word, "ptr" | "target") || simple_type(word).is_some()
}

impl Reader<'_> {
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let token = self.advance();
        let name = self.intern(token);
        let declared = self.types.define(name, token.offset, || self.module.types.declare(Some(name)))?;
        self.expect("=")?;
        self.expect("type")?;
        if self.eat("opaque") {
            return Ok(());
        }
        let is_packed = self.eat("<");
        let fields = self.fields(is_packed)?;
        self.module.types.define(declared, Type::Struct { name: Some(name), fields, is_packed });
        Ok(())
    }

    pub(super) fn ty(&mut self) -> Result<TypeId> {
        self.nested(|this| {
            let mut ty = this.primary_type()?;
            loop {
                let outer = if this.is_at("(") {
                    this.function_type(ty)?
                } else if this.is_at("*") || this.is_at("addrspace") {
                    // LLVM 15 and 16 can still write what a pointer points to.
                    let address_space = this.address_space()?;
                    this.expect("*")?;
                    Type::Pointer { address_space, pointee: None }
                } else {
                    return Ok(ty);
                };
                ty = this.module.types.intern(outer);
            }
        })
    }

    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.eat("addrspace") {
            return Ok(0);
        }
        self.expect("(")?;
        let space = self.number()?;
        self.expect(")").map(|()| space)
    }

    pub(super) fn pointer_type(&mut self, address_space: u32) -> TypeId {
        self.module.types.intern(Type::Pointer { address_space, pointee: None })
    }

    fn primary_type(&mut self) -> Result<TypeId> {
        let ty = if self.token.kind == Kind::Local {
            let token = self.advance();
            let name = self.intern(token);
            return Ok(self.types.refer(name, token.offset, || self.module.types.declare(Some(name))));
        } else if self.eat("ptr") {
            Type::Pointer { address_space: self.address_space()?, pointee: None }
        } else if self.eat("[") {
            let (count, element) = self.count_and_element("]")?;
            Type::Array { element, count }
        } else if self.is_at("{") || self.is_at("<") && self.peek().spelling() == "{" {
            let is_packed = self.eat("<");
            Type::Struct { name: None, fields: self.fields(is_packed)?, is_packed }
        } else if self.eat("<") {
            let (count, element) = self.count_and_element(">")?;
            Type::Vector { element, count }
        } else if self.eat("target") {
            self.target_type()?
        } else {
            let ty = simple_type(self.token.spelling()).ok_or_else(|| self.expected("a type"))?;
            self.advance();
            ty
        };
        Ok(self.module.types.intern(ty))
    }

    fn count_and_element<T: std::str::FromStr>(&mut self, close: &str) -> Result<(T, TypeId)> {
        let count = self.number()?;
        self.expect("x")?;
        let element = self.ty()?;
        self.expect(close).map(|()| (count, element))
    }

    fn fields(&mut self, is_packed: bool) -> Result<Box<[TypeId]>> {
        self.expect("{")?;
        let fields = self.list("}", Self::ty)?;
        if is_packed {
            self.expect(">")?;
        }
        Ok(fields.into())
    }

    fn function_type(&mut self, result: TypeId) -> Result<Type> {
        self.expect("(")?;
        let parameters = self.list(")", |this| if this.eat("...") { Ok(None) } else { this.ty().map(Some) })?;
        let is_variadic = parameters.contains(&None);
        Ok(Type::Function { result, parameters: parameters.into_iter().flatten().collect(), is_variadic })
    }

    fn target_type(&mut self) -> Result<Type> {
        self.expect("(")?;
        let name = self.take(Kind::String, "the type's name")?;
        let (mut types, mut integers) = (Vec::new(), Vec::new());
        while self.eat(",") {
            if self.token.kind == Kind::Number { integers.push(self.number()?) } else { types.push(self.ty()?) }
        }
        self.expect(")")?;
        Ok(Type::Target { name: self.intern(name), types: types.into(), integers: integers.into() })
    }
}
