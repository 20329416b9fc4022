//! Instructions.
//!
//! A shader never unwinds. So `invoke` is read as a call and a branch, which leaves its landing pad unreachable.

use hlslc_base::List;

use super::Reader;
use super::lexer::Kind;
use crate::model::{
    AtomicOperator, Attributes, BinaryOperator, Block, BlockId, Bundle, Cast, Flags, Instruction, Operation, Predicate,
    Type, TypeId, ValueId, ValueKind,
};
use crate::{Error, Result};

/// An instruction while it is read.
#[derive(Default)]
struct Draft {
    flags: Flags,
    operands: Vec<ValueId>,
    targets: Vec<BlockId>,
    bundles: List<Bundle>,
}

impl Reader<'_> {
    /// Returns whether it ends its block.
    pub(super) fn statement(&mut self) -> Result<bool> {
        while self.token.kind == Kind::Hash {
            self.advance();
            self.skip_item()?;
        }
        let offset = Some(self.token.offset);
        let name = (self.token.kind == Kind::Local).then(|| self.advance());
        if name.is_some() {
            self.expect("=")?;
        }
        let _ = self.eat("tail") || self.eat("musttail") || self.eat("notail");
        let opcode = self.take(Kind::Word, "an instruction")?.spelling();
        let mut draft = Draft::default();
        let (mut operation, ty) = self.operation(opcode, &mut draft).map_err(|error| error.at(offset))?;
        let normal_exit = if opcode == "invoke" { Some(self.exits_of_invoke()?) } else { None };
        let (mut location, mut attachments) = (None, Vec::new());
        while self.eat(",") {
            if self.token.kind == Kind::Metadata {
                let is_location = self.token.text == b"dbg";
                let attachment = self.attachment()?;
                if is_location { location = Some(attachment.node) } else { attachments.push(attachment) }
            } else if self.is_at("addrspace") {
                self.address_space()?;
            } else {
                self.expect("align")?;
                let bytes = self.number::<u64>()?.try_into().unwrap_or(0);
                if let Operation::Load { alignment } | Operation::Store { alignment } = &mut operation {
                    *alignment = bytes;
                }
            }
        }
        let result = match ty {
            TypeId::VOID if name.is_some() => return Err(Error::new("this gives no value to name").at(offset)),
            TypeId::VOID => None,
            _ => Some(self.define_local(name, ty, ValueKind::Result(self.body.instructions.next_id()))?),
        };
        self.body.instructions.push(Instruction {
            operation,
            flags: draft.flags,
            result,
            operands: self.module.operands.add(&draft.operands),
            targets: self.module.targets.add(&draft.targets),
            bundles: draft.bundles,
            attachments: self.module.attachments.add(&attachments),
            location,
            offset,
        });
        if let Some(target) = normal_exit {
            let targets = self.module.targets.add(&[target]);
            self.body.instructions.push(Instruction { targets, ..Instruction::new(Operation::Branch, List::EMPTY) });
        }
        Ok(operation.is_terminator() || normal_exit.is_some())
    }

    /// Returns the operation and the type of its result.
    fn operation(&mut self, opcode: &str, draft: &mut Draft) -> Result<(Operation, TypeId)> {
        if let "icmp" | "fcmp" = opcode {
            return self.comparison(opcode, draft);
        }
        let keywords = self.attributes()?;
        draft.flags.is_fast = self.find(&keywords, &["fast", "reassoc"]).is_some();
        draft.flags.is_volatile = self.find(&keywords, &["volatile"]).is_some();
        Ok(match opcode {
            _ if let Some(operator) = BinaryOperator::from_name(opcode) => {
                (Operation::Binary(operator), self.pair(draft)?)
            }
            _ if let Some(cast) = Cast::from_name(opcode) => {
                self.operands::<1>(draft)?;
                self.expect("to")?;
                (Operation::Cast(cast), self.ty()?)
            }
            "fneg" => (Operation::Negate, self.operands::<1>(draft)?[0]),
            "freeze" => (Operation::Freeze, self.operands::<1>(draft)?[0]),
            "select" => (Operation::Select, self.operands::<3>(draft)?[1]),
            "extractelement" => {
                let [vector, _] = self.operands(draft)?;
                (Operation::ExtractElement, self.module.types.lanes(vector).0)
            }
            "insertelement" => (Operation::InsertElement, self.operands::<3>(draft)?[0]),
            "shufflevector" => {
                let [vector, _, mask] = self.operands(draft)?;
                (Operation::ShuffleVector, self.shaped_like(mask, self.module.types.lanes(vector).0))
            }
            "extractvalue" => {
                let [whole] = self.operands(draft)?;
                let (path, part) = self.path(whole)?;
                (Operation::ExtractValue(path), part)
            }
            "insertvalue" => {
                let [whole, _] = self.operands(draft)?;
                (Operation::InsertValue(self.path(whole)?.0), whole)
            }
            "phi" => (Operation::Phi, self.incoming(draft)?),
            "call" | "invoke" => self.call(draft)?,
            "landingpad" => (Operation::Freeze, self.landing_pad(draft)?),
            "br" | "switch" | "ret" | "resume" | "unreachable" => (self.terminator(opcode, draft)?, TypeId::VOID),
            // Some of an atomic's operators have the names of instructions, and the others read as attributes.
            "atomicrmw" => {
                let names = keywords.iter().map(|each| self.module.names.text(each.name));
                let operator = names.chain([self.token.spelling()]).find_map(AtomicOperator::from_name);
                let operator = operator.ok_or_else(|| self.expected("an atomic operation"))?;
                self.eat(operator.name());
                let [_, ty] = self.operands(draft)?;
                self.attributes().map(|_| (Operation::Atomic(operator), ty))?
            }
            _ => {
                let described = self.memory_operation(opcode, draft)?;
                self.attributes().map(|_| described)?
            }
        })
    }

    fn memory_operation(&mut self, opcode: &str, draft: &mut Draft) -> Result<(Operation, TypeId)> {
        Ok(match opcode {
            "alloca" => {
                let ty = self.ty()?;
                if self.has_next_item() && !matches!(self.peek().spelling(), "align" | "addrspace") {
                    self.advance();
                    self.operands::<1>(draft)?;
                }
                let mut space = 0;
                while self.has_next_item() {
                    self.advance();
                    space =
                        if self.eat("align") { self.number::<u64>().map(|_| space)? } else { self.address_space()? };
                }
                (Operation::Alloca { ty }, self.pointer_type(space))
            }
            "getelementptr" => {
                let (source, mut ty) = (self.ty()?, None);
                while self.has_next_item() {
                    self.advance();
                    let [operand] = self.operands(draft)?;
                    let is_vector = matches!(self.module.types[operand], Type::Vector { .. });
                    ty = Some(match ty {
                        Some(base) if is_vector => self.shaped_like(operand, self.module.types.lanes(base).0),
                        _ => ty.unwrap_or(operand),
                    });
                }
                (Operation::ElementPointer { source }, ty.ok_or_else(|| self.expected("a pointer"))?)
            }
            "load" => {
                let ty = self.ty()?;
                self.expect(",")?;
                self.operands::<1>(draft).map(|_| (Operation::Load { alignment: 0 }, ty))?
            }
            "store" => {
                self.operands::<2>(draft)?;
                draft.operands.reverse();
                (Operation::Store { alignment: 0 }, TypeId::VOID)
            }
            "cmpxchg" => {
                let fields = [self.operands::<3>(draft)?[1], TypeId::I1].into();
                let ty = self.module.types.intern(Type::Struct { name: None, fields, is_packed: false });
                (Operation::CompareExchange, ty)
            }
            "fence" => (Operation::Fence, TypeId::VOID),
            _ => return Err(Error::new(format!("'{opcode}' is not an instruction that a shader can have"))),
        })
    }

    fn terminator(&mut self, opcode: &str, draft: &mut Draft) -> Result<Operation> {
        Ok(match opcode {
            "br" if self.is_at("label") => self.target_block(draft).map(|()| Operation::Branch)?,
            "br" => {
                self.operands::<1>(draft)?;
                for _ in 0..2 {
                    self.expect(",")?;
                    self.target_block(draft)?;
                }
                Operation::Branch
            }
            "switch" => loop {
                self.operands::<1>(draft)?;
                self.expect(",")?;
                self.target_block(draft)?;
                if draft.operands.len() == 1 {
                    self.expect("[")?;
                }
                if self.eat("]") {
                    break Operation::Switch;
                }
            },
            "ret" if self.eat("void") => Operation::Return,
            "ret" => self.operands::<1>(draft).map(|_| Operation::Return)?,
            "resume" => self.typed_value().map(|_| Operation::Unreachable)?,
            _ => Operation::Unreachable,
        })
    }

    fn comparison(&mut self, opcode: &str, draft: &mut Draft) -> Result<(Operation, TypeId)> {
        while let flag @ ("samesign" | "fast" | "reassoc" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn") =
            self.token.spelling()
        {
            draft.flags.is_fast |= matches!(flag, "fast" | "reassoc");
            self.advance();
        }
        let (predicate, ty) = (self.predicate(opcode)?, self.pair(draft)?);
        Ok((Operation::Compare(predicate), self.shaped_like(ty, TypeId::I1)))
    }

    pub(super) fn predicate(&mut self, opcode: &str) -> Result<Predicate> {
        let (names, first) = match opcode {
            "icmp" => (&Predicate::INTEGER_NAMES[..], Predicate::FIRST_INTEGER),
            _ => (&Predicate::FLOAT_NAMES[..], 0),
        };
        let position = names.iter().position(|name| self.eat(name)).ok_or_else(|| self.expected("a predicate"))?;
        Ok(Predicate(first + position as u8))
    }

    fn call(&mut self, draft: &mut Draft) -> Result<(Operation, TypeId)> {
        let ty = self.ty()?;
        let result = self.module.types.signature(ty).map_or(ty, |signature| signature.0);
        draft.operands.push(self.value(TypeId::POINTER)?);
        self.expect("(")?;
        let parameters = self.list(")", |this| {
            let (ty, attributes) = (this.ty()?, this.attributes()?);
            draft.operands.push(this.value(ty)?);
            Ok(attributes)
        })?;
        let attributes = Some(self.trailing_attributes(Attributes { parameters, ..Attributes::default() })?);
        if self.eat("[") {
            let bundles = self.list("]", |this| {
                let tag = this.take(Kind::String, "the tag of an operand bundle")?;
                this.expect("(")?;
                let operands = this.list(")", Self::typed_value)?;
                Ok(Bundle { tag: this.intern(tag), operands: this.module.operands.add(&operands) })
            })?;
            draft.bundles = self.module.bundles.add(&bundles);
        }
        Ok((Operation::Call { attributes }, result))
    }

    /// Returns where it goes when the callee returns.
    fn exits_of_invoke(&mut self) -> Result<BlockId> {
        let mut exits = Draft::default();
        for keyword in ["to", "unwind"] {
            self.expect(keyword)?;
            self.target_block(&mut exits)?;
        }
        Ok(exits.targets[0])
    }

    fn landing_pad(&mut self, draft: &mut Draft) -> Result<TypeId> {
        let ty = self.ty()?;
        self.eat("cleanup");
        while self.eat("catch") || self.eat("filter") {
            self.typed_value()?;
        }
        draft.operands.push(self.module.add_value(ty, ValueKind::Undefined));
        Ok(ty)
    }

    fn incoming(&mut self, draft: &mut Draft) -> Result<TypeId> {
        let ty = self.ty()?;
        while self.eat("[") {
            draft.operands.push(self.value(ty)?);
            self.expect(",")?;
            draft.targets.push(self.block()?);
            self.expect("]")?;
            if self.has_next_item() {
                self.advance();
            }
        }
        Ok(ty)
    }

    /// The indices into `whole`, and the type that they lead to.
    fn path(&mut self, whole: TypeId) -> Result<(List<u32>, TypeId)> {
        let (mut path, mut part) = (Vec::new(), whole);
        while self.has_next_item() {
            self.advance();
            let index: u32 = self.number()?;
            part =
                self.module.types.part(part, index.into()).ok_or_else(|| Error::new("the value has no such part"))?;
            path.push(index);
        }
        Ok((self.module.indices.add(&path), part))
    }

    /// Reads operands that each have their type, and returns those.
    fn operands<const N: usize>(&mut self, draft: &mut Draft) -> Result<[TypeId; N]> {
        let mut types = [TypeId::VOID; N];
        for (position, ty) in types.iter_mut().enumerate() {
            if position > 0 {
                self.expect(",")?;
            }
            *ty = self.ty()?;
            draft.operands.push(self.value(*ty)?);
        }
        Ok(types)
    }

    /// Reads two operands that share their type.
    fn pair(&mut self, draft: &mut Draft) -> Result<TypeId> {
        let [ty] = self.operands(draft)?;
        self.expect(",")?;
        draft.operands.push(self.value(ty)?);
        Ok(ty)
    }

    /// Whether there is a comma, and not the one before an attachment.
    fn has_next_item(&self) -> bool {
        self.is_at(",") && self.peek().kind != Kind::Metadata
    }

    fn target_block(&mut self, draft: &mut Draft) -> Result<()> {
        self.expect("label")?;
        draft.targets.push(self.block()?);
        Ok(())
    }

    fn block(&mut self) -> Result<BlockId> {
        let token = self.take(Kind::Local, "a block's name")?;
        let name = self.intern(token);
        Ok(self.labels.refer(name, token.offset, || self.body.blocks.push(Block::default())))
    }

    /// `element`, or a vector of it if `model` is a vector.
    fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match self.module.types[model] {
            Type::Vector { count, .. } => self.module.types.intern(Type::Vector { element, count }),
            _ => element,
        }
    }
}
