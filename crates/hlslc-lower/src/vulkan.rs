//! What only Vulkan has: device addresses, the clock, `printf` and inline SPIR-V.

use hlslc_base::List;
use hlslc_interface::{InlineDecoration, Scalar, Type, TypeId, Types};
use hlslc_ir::{InlineInstruction, InlineOperand, InlineType, InlineVariable, Op, Value};
use hlslc_sema::{self as sema, AttributeKind, ExprId, Intrinsic, Object, Program, Ty, VariableId};

use crate::body::{Body, Values};
use crate::{Attributes, Context};

// SPIR-V's numbers.
const INPUT_CLASS: u32 = 1;
const OUTPUT_CLASS: u32 = 3;
const BUILT_IN_DECORATION: u32 = 11;
const DEBUG_PRINTF: (&str, u32) = ("NonSemantic.DebugPrintf", 1);

/// Whether an inline instruction gets the parameter itself, rather than its value.
pub(crate) fn is_inline_reference(program: &Program, parameter: VariableId) -> bool {
    program.attribute(program[parameter].attributes, AttributeKind::VkReference).is_some()
}

impl Context<'_> {
    /// Notes the capabilities and extensions that something in use asks for.
    pub(crate) fn require_inline_features(&mut self, attributes: Attributes) {
        let program = self.program;
        for attribute in &program[attributes] {
            let argument = program[attribute.arguments].first();
            let inline = &mut self.module.inline;
            match (attribute.kind, argument) {
                (AttributeKind::VkCapability, Some(&number)) => {
                    inline.capabilities.extend(program.constant(number).map(|number| number.as_integer() as u32));
                }
                (AttributeKind::VkExtension, Some(&name)) => {
                    inline.extensions.extend(program.string(name).map(|name| self.names.text(name).into()));
                }
                _ => {}
            }
        }
    }

    pub(crate) fn inline_decorations(&mut self, attributes: Attributes) -> Vec<InlineDecoration> {
        let program = self.program;
        let decoration = |attribute: &sema::Attribute| {
            let arguments = program[attribute.arguments].iter();
            let mut words: Vec<_> =
                arguments.clone().filter_map(|&each| Some(program.constant(each)?.as_integer() as u32)).collect();
            match attribute.kind {
                AttributeKind::VkDecorate | AttributeKind::VkDecorateId | AttributeKind::VkDecorateString => {}
                AttributeKind::VkBuiltInInput | AttributeKind::VkBuiltInOutput => words.insert(0, BUILT_IN_DECORATION),
                _ => return None,
            }
            let text =
                arguments.filter_map(|&each| program.string(each)).next().map(|text| self.names.text(text).into());
            Some(InlineDecoration { words, text, takes_ids: attribute.kind == AttributeKind::VkDecorateId })
        };
        let decorations: Vec<_> = program[attributes].iter().filter_map(decoration).collect();
        let operands = decorations.iter().filter(|each| each.takes_ids).flat_map(|each| &each.words[1..]);
        self.module.inline.decoration_operands.extend(operands);
        decorations
    }

    pub(crate) fn convert_inline_type(&mut self, types: &mut Types, index: u32) -> TypeId {
        let source = &self.program.inline_types[index as usize];
        let convert = |&operand: &Ty| match self.program[operand] {
            sema::Type::Object(Object::InlineConstant { ty, value, is_literal }) => {
                let scalar = self.program.numeric(ty).map_or(Scalar::U32, |(base, _)| base.scalar());
                let bits = value as u64 & u64::MAX >> (64 - scalar.bits());
                if is_literal { InlineOperand::Literal(scalar, bits) } else { InlineOperand::Constant(scalar, bits) }
            }
            _ => InlineOperand::Type(self.convert_type(types, operand)),
        };
        let operands = source.operands.iter().map(convert).collect();
        if source.id.is_none() {
            self.define_inline_type(index as usize, InlineType { opcode: source.opcode, operands });
        }
        types.intern(Type::Inline { index, size: source.size, alignment: source.alignment })
    }

    fn define_inline_type(&mut self, index: usize, definition: InlineType) {
        self.module.inline.types.resize_with(self.program.inline_types.len(), InlineType::default);
        self.module.inline.types[index] = definition;
    }
}

impl Body<'_, '_> {
    /// `None` for an intrinsic that is not Vulkan's own.
    pub(crate) fn vulkan_intrinsic(&mut self, intrinsic: Intrinsic, ty: TypeId, arguments: &[ExprId]) -> Option<Value> {
        let (mut instruction, mut arguments) = (InlineInstruction::default(), arguments);
        match intrinsic {
            Intrinsic::VkReadClock => {
                let scope = self.value(arguments[0]);
                return Some(self.emit(Op::ReadClock, ty, &[scope]));
            }
            Intrinsic::VkRawBufferLoad => {
                let pointer = self.raw_address(ty, arguments[0], arguments.get(1));
                return Some(self.load(pointer));
            }
            Intrinsic::VkRawBufferStore => {
                let ty = self.ty(self.program[arguments[1]].ty);
                let (pointer, value) = (self.raw_address(ty, arguments[0], arguments.get(2)), self.value(arguments[1]));
                self.store(pointer, value);
                return Some(Value::ABSENT);
            }
            Intrinsic::Printf if self.context.is_vulkan() => {
                (instruction.set, instruction.opcode) = (Some(DEBUG_PRINTF.0.into()), DEBUG_PRINTF.1);
                instruction.text = self.program.string(arguments[0]).map(|text| self.context.names.text(text).into());
                arguments = &arguments[1..];
            }
            Intrinsic::VkExecutionMode => {
                (instruction.opcode, instruction.literals) = (InlineInstruction::EXECUTION_MODE, u64::MAX)
            }
            Intrinsic::VkExecutionModeId => {
                (instruction.opcode, instruction.literals) = (InlineInstruction::EXECUTION_MODE_ID, 1)
            }
            _ => return None,
        }
        let operands: Values = arguments.iter().map(|&argument| self.value(argument)).collect();
        Some(self.inline(instruction, TypeId::VOID, &operands))
    }

    fn raw_address(&mut self, pointee: TypeId, address: ExprId, alignment: Option<&ExprId>) -> Value {
        let (address, alignment) = (self.value(address), alignment.map(|&alignment| self.value(alignment)));
        let alignment = alignment.map_or(Some(4), |alignment| self.function.constant_bits(alignment));
        let Some(alignment) = alignment.filter(|alignment| alignment.is_power_of_two()) else {
            self.error(TypeId::VOID, "an alignment must be a constant power of two");
            return self.variable(pointee);
        };
        self.at_address(pointee, address, alignment as u32, self.program.row_major_by_default)
    }

    pub(crate) fn at_address(&mut self, pointee: TypeId, address: Value, alignment: u32, row_major: bool) -> Value {
        let pointer = self.types.pointer(pointee);
        self.emit_with(Op::AtAddress, pointer, &[address], u64::from(alignment) << 1 | u64::from(row_major))
    }

    /// A call of a function that stands for an instruction; `None` for any other.
    pub(crate) fn inline_call(&mut self, function: sema::FunctionId, arguments: List<ExprId>) -> Option<Value> {
        let (program, function) = (self.program, &self.program[function]);
        if let Some(id) = self.context.number_argument(function.attributes, AttributeKind::VkTypeDefinition, 0) {
            return Some(self.define_numbered_type(id, function, &program[arguments]));
        }
        let opcode = self.context.number_argument(function.attributes, AttributeKind::VkInstruction, 0)?;
        let set = self
            .context
            .argument(function.attributes, AttributeKind::VkInstruction, 1)
            .and_then(|set| program.string(set));
        let set = set.map(|set| self.context.names.text(set)).filter(|set| !set.is_empty()).map(String::from);
        self.context.require_inline_features(function.attributes);
        let (mut operands, mut literals) = (Values::new(), 0);
        for (&argument, &parameter) in program[arguments].iter().zip(&program[function.parameters]) {
            if self.context.has_attribute(program[parameter].attributes, AttributeKind::VkLiteral) {
                literals |= 1u64.unbounded_shl(operands.len() as u32);
            }
            operands.push(match program[argument].kind {
                sema::ExprKind::Output { place, .. } => self.pointer_to(place),
                _ if is_inline_reference(program, parameter) => {
                    if program[argument].category == sema::Category::Value
                        && program.numeric(program[argument].ty).is_some()
                    {
                        self.error(TypeId::VOID, "a 'vk::ext_reference' parameter needs a variable, not a value");
                    }
                    let place = self.place(argument);
                    place.pointer().unwrap_or_else(|| {
                        let value = self.read(&place);
                        self.temporary(value)
                    })
                }
                _ => self.value(argument),
            });
        }
        let ty = self.ty(program[function.result].ty.ty);
        Some(self.inline(InlineInstruction { opcode, set, text: None, literals }, ty, &operands))
    }

    fn define_numbered_type(&mut self, id: u32, function: &sema::Function, arguments: &[ExprId]) -> Value {
        let program = self.program;
        self.context.require_inline_features(function.attributes);
        let mut operands = Vec::new();
        for (&argument, &parameter) in arguments.iter().zip(&program[function.parameters]) {
            if is_inline_reference(program, parameter) {
                operands.push(InlineOperand::Type(self.ty(program[argument].ty)));
                continue;
            }
            let value = self.value(argument);
            let Some((scalar, bits)) =
                self.types.scalar_of(self.type_of(value)).zip(self.function.constant_bits(value))
            else {
                return self
                    .error(TypeId::VOID, "the operand of a type must be a constant scalar or a 'vk::ext_reference'");
            };
            let is_literal = self.context.has_attribute(program[parameter].attributes, AttributeKind::VkLiteral);
            operands.push(if is_literal {
                InlineOperand::Literal(scalar, bits)
            } else {
                InlineOperand::Constant(scalar, bits)
            });
        }
        let opcode = self.context.number_argument(function.attributes, AttributeKind::VkTypeDefinition, 1).unwrap_or(0);
        if let Some(index) = program.inline_types.iter().position(|each| each.id == Some(id)) {
            self.context.define_inline_type(index, InlineType { opcode, operands });
        }
        Value::ABSENT
    }

    /// What a function's attributes ask for, if it is ever called.
    pub(crate) fn apply_inline_attributes(&mut self, attributes: Attributes) {
        self.context.require_inline_features(attributes);
        let program = self.program;
        for attribute in program[attributes].iter().filter(|each| each.kind == AttributeKind::VkExecutionMode) {
            let mode = self.value(program[attribute.arguments][0]);
            let instruction =
                InlineInstruction { opcode: InlineInstruction::EXECUTION_MODE, literals: 1, ..Default::default() };
            self.inline(instruction, TypeId::VOID, &[mode]);
        }
    }

    /// A pointer to a global whose attributes give it a storage class; `None` for any other variable.
    pub(crate) fn inline_variable(&mut self, id: VariableId) -> Option<Value> {
        let (variable, context) = (&self.program[id], &mut *self.context);
        let class = |attribute: &sema::Attribute| match attribute.kind {
            AttributeKind::VkBuiltInInput => Some(INPUT_CLASS),
            AttributeKind::VkBuiltInOutput => Some(OUTPUT_CLASS),
            AttributeKind::VkStorageClass => context.number_argument(variable.attributes, attribute.kind, 0),
            _ => None,
        };
        let storage_class = self.program[variable.attributes].iter().find_map(class)?;
        let index = context.inline_variables.iter().position(|&other| other == id).unwrap_or_else(|| {
            let (name, decorations) = (context.name_of(id).into(), context.inline_decorations(variable.attributes));
            context.require_inline_features(variable.attributes);
            context.inline_variables.push(id);
            context.module.inline.variables.push(InlineVariable { name, storage_class, decorations }).index()
        });
        let ty = self.ty(variable.ty.ty);
        let pointer = self.types.pointer(ty);
        Some(self.emit_with(Op::InlineVariable, pointer, &[], index as u64))
    }

    fn inline(&mut self, instruction: InlineInstruction, ty: TypeId, operands: &[Value]) -> Value {
        let id = self.context.module.inline.instructions.push(instruction);
        let value = self.emit_with(Op::Inline, ty, operands, id.index() as u64);
        if ty == TypeId::VOID { Value::ABSENT } else { value }
    }
}
