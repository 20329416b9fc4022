//! Global variables, aliases and functions.

use hlslc_base::Symbol;

use super::lexer::{Kind, Token};
use super::{Names, Reader};
use crate::model::{
    Attribute, AttributeValue, Attributes, Block, Function, Global, Linkage, Type, TypeId, Value, ValueId, ValueKind,
};
use crate::{Error, Result};

const LINKAGES: [(&[&str], Linkage); 3] = [
    (&["internal", "private"], Linkage::Internal),
    (&["weak", "weak_odr", "linkonce", "linkonce_odr", "common", "available_externally"], Linkage::Shared),
    (&["appending"], Linkage::Appending),
];

impl<'a> Reader<'a> {
    pub(super) fn global(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect("=")?;
        let keywords = self.attributes()?;
        if self.eat("alias") {
            self.ty()?;
            self.expect(",")?;
            let target = self.typed_value()?;
            self.define_global(name, self.module.type_of(target), ValueKind::Alias(target))?;
            while self.is_in_line() {
                self.advance();
            }
            return Ok(());
        }
        let is_constant = self.eat("constant");
        if !is_constant {
            self.expect("global")?;
        }
        let ty = self.ty()?;
        let is_external = self.find(&keywords, &["external", "extern_weak"]).is_some();
        let initializer = if is_external { None } else { Some(self.value(ty)?) };
        let (mut alignment, mut attachments) = (0, Vec::new());
        while self.eat(",") {
            if self.token.kind == Kind::Metadata {
                attachments.push(self.attachment()?);
            } else if self.eat("align") {
                alignment = self.number()?;
            } else {
                self.attributes()?;
            }
        }
        let attributes = Some(self.trailing_attributes(Attributes::default())?);
        let pointer = match self.find(&keywords, &["addrspace"]) {
            Some(AttributeValue::Integer(space)) => self.pointer_type(space as u32),
            _ => TypeId::POINTER,
        };
        let value = self.define_global(name, pointer, ValueKind::Global(self.module.globals.next_id()))?;
        let (linkage, attachments) = (self.linkage(&keywords), self.module.attachments.add(&attachments));
        let global = Global { value, ty, initializer, linkage, is_constant, alignment, attributes, attachments };
        self.module.globals.push(global);
        Ok(())
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let has_body = self.advance().spelling() == "define";
        let mut attachments = Vec::new();
        while self.token.kind == Kind::Metadata {
            attachments.push(self.attachment()?);
        }
        let mut attributes = Attributes { result: self.attributes()?, ..Attributes::default() };
        let linkage = self.linkage(&attributes.result);
        let is_hidden = self.find(&attributes.result, &["hidden"]).is_some();
        let result = self.ty()?;
        let name = self.take(Kind::Global, "the function's name")?;
        let value = self.define_global(name, TypeId::POINTER, ValueKind::Function(self.module.functions.next_id()))?;
        let ty = self.parameters(result, &mut attributes)?;
        let attributes = Some(self.trailing_attributes(attributes)?);
        while self.eat("personality") || self.eat("prefix") || self.eat("prologue") {
            self.typed_value()?;
        }
        if has_body {
            while self.token.kind == Kind::Metadata {
                attachments.push(self.attachment()?);
            }
            self.blocks()?;
        } else {
            self.body.parameters.clear();
        }
        std::mem::take(&mut self.locals).check_defined(&self.module, '%')?;
        std::mem::take(&mut self.labels).check_defined(&self.module, '%')?;
        let (attachments, body) = (self.module.attachments.add(&attachments), std::mem::take(&mut self.body));
        self.module.functions.push(Function { value, ty, linkage, is_hidden, attributes, attachments, body });
        Ok(())
    }

    /// Returns the function's type.
    fn parameters(&mut self, result: TypeId, attributes: &mut Attributes) -> Result<TypeId> {
        (self.locals, self.next_number) = (Names::default(), 0);
        let (mut types, mut is_variadic) = (Vec::new(), false);
        self.expect("(")?;
        self.list(")", |this| {
            if this.eat("...") {
                is_variadic = true;
                return Ok(());
            }
            let ty = this.ty()?;
            attributes.parameters.push(this.attributes()?);
            let name = (this.token.kind == Kind::Local).then(|| this.advance());
            let parameter = this.define_local(name, ty, ValueKind::Parameter(types.len() as u32))?;
            this.body.parameters.push(parameter);
            types.push(ty);
            Ok(())
        })?;
        Ok(self.module.types.intern(Type::Function { result, parameters: types.into(), is_variadic }))
    }

    fn blocks(&mut self) -> Result<()> {
        self.expect("{")?;
        loop {
            let label = (self.token.kind == Kind::Label).then(|| self.advance());
            let (name, offset) = self.local_name(label);
            let block = self.labels.define(name, offset, || self.body.blocks.push(Block::default()))?;
            let start = self.body.instructions.len();
            while !self.statement()? {}
            self.body.blocks[block].range = start..self.body.instructions.len();
            while self.is_at("uselistorder") {
                self.skip_line();
            }
            if self.eat("}") {
                return Ok(());
            }
        }
    }

    /// The name of a local definition, which is the next number if it is not given, and its place.
    fn local_name(&mut self, given: Option<Token<'a>>) -> (Symbol, u32) {
        let Some(token) = given else {
            let name = self.module.names.intern(&self.next_number.to_string());
            self.next_number = self.next_number.wrapping_add(1);
            return (name, self.token.offset);
        };
        let name = self.intern(token);
        if let Ok(number) = self.module.names.text(name).parse::<u32>() {
            self.next_number = number.wrapping_add(1);
        }
        (name, token.offset)
    }

    pub(super) fn define_local(&mut self, name: Option<Token<'a>>, ty: TypeId, kind: ValueKind) -> Result<ValueId> {
        let (name, offset) = self.local_name(name);
        let value = self.locals.define(name, offset, || self.module.add_value(ty, ValueKind::Undefined))?;
        if self.module.type_of(value) != ty {
            return Err(Error::new("this value has another type where it is used").at(Some(offset)));
        }
        self.module.values[value] = Value { ty, kind, name: Some(name) };
        Ok(value)
    }

    fn define_global(&mut self, token: Token<'a>, ty: TypeId, kind: ValueKind) -> Result<ValueId> {
        let name = self.intern(token);
        let value = self.globals.define(name, token.offset, || self.module.add_value(ty, ValueKind::Undefined))?;
        self.module.values[value] = Value { ty, kind, name: Some(name) };
        Ok(value)
    }

    fn linkage(&self, keywords: &[Attribute]) -> Linkage {
        LINKAGES.iter().find(|row| self.find(keywords, row.0).is_some()).map_or(Linkage::External, |row| row.1)
    }
}
