//! What the namespace `vk` has beyond attributes and plain functions: pointers, inline types, and calls whose
//! arguments no signature describes.

use hlslc_base::Span;
use hlslc_syntax::ast::{Segment, TemplateArgument};

use super::Checker;
use super::expression::Arguments;
use crate::builtins::VulkanTemplate;
use crate::{Category, ExprId, ExprKind, InlineType, Intrinsic, Object, Ty, Type};

impl Checker<'_> {
    pub(super) fn vulkan_type(
        &mut self,
        template: VulkanTemplate,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Object> {
        Some(match template {
            VulkanTemplate::BufferPointer => self.device_pointer(arguments, span)?,
            VulkanTemplate::IntegralConstant => {
                let ty = self.type_argument(arguments[0])?.ty;
                Object::InlineConstant { ty, value: self.value_argument(arguments[1])?.1, is_literal: false }
            }
            VulkanTemplate::Literal => {
                let constant = self.type_argument(arguments[0])?.ty;
                let Type::Object(Object::InlineConstant { ty, value, .. }) = self.program[constant] else {
                    return self.refuse(span, "'vk::Literal' takes a 'vk::integral_constant'");
                };
                Object::InlineConstant { ty, value, is_literal: true }
            }
            VulkanTemplate::SpirvType | VulkanTemplate::SpirvOpaqueType => {
                let (written, operands) = arguments.split_at(*template.argument_counts().start());
                let mut numbers = [0; 3];
                for (number, &argument) in numbers.iter_mut().zip(written) {
                    *number = self.value_argument(argument)?.1 as u32;
                }
                let [opcode, size, alignment] = numbers;
                let operands =
                    operands.iter().map(|&each| Some(self.type_argument(each)?.ty)).collect::<Option<_>>()?;
                self.inline_type(InlineType { id: None, opcode, size, alignment, operands })
            }
            VulkanTemplate::NumberedType => {
                let id = Some(self.value_argument(arguments[0])?.1 as u32);
                self.inline_type(InlineType { id, ..InlineType::default() })
            }
        })
    }

    fn inline_type(&mut self, inline: InlineType) -> Object {
        let known = &mut self.program.inline_types;
        let index = known.iter().position(|other| *other == inline).unwrap_or(known.len());
        known.extend((index == known.len()).then_some(inline));
        Object::Inline(index as u32)
    }

    /// The pointee may be incomplete, so that a struct can point to its own kind.
    fn device_pointer(&mut self, arguments: &[TemplateArgument], span: Span) -> Option<Object> {
        let pointee = self.type_argument(*arguments.first()?)?;
        let alignment = arguments.get(1).map_or(Some(0), |&argument| Some(self.value_argument(argument)?.1 as u32))?;
        if alignment != 0 && !alignment.is_power_of_two() {
            return self.refuse(span, "an alignment must be a power of two");
        }
        Some(Object::DevicePointer { pointee: pointee.ty, row_major: self.program.is_row_major(pointee), alignment })
    }

    /// `pointer.Get()`, which is a place.
    pub(super) fn dereference(&mut self, pointer: ExprId, pointee: Ty, span: Span) -> ExprId {
        if !self.require_complete(pointee, span) {
            return self.invalid(span);
        }
        if !self.is_plain_data(pointee) {
            return self.fail(
                span,
                format!("a buffer cannot hold '{}', which is not made of numbers", self.type_name(pointee)),
            );
        }
        self.node(ExprKind::Contents(pointer), pointee, Category::Place, span)
    }

    /// `None` for other intrinsics, and for arguments that do not fit.
    pub(super) fn call_vulkan(
        &mut self,
        intrinsic: Intrinsic,
        segment: &Segment,
        given: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (&first, rest) = given.split_first()?;
        let first = match intrinsic {
            Intrinsic::Printf => {
                let format = self.string_value(first)?;
                self.value(ExprKind::String(format), Ty::STRING, self.span(first))
            }
            Intrinsic::VkExecutionMode | Intrinsic::VkExecutionModeId => self.convert(first, Ty::UINT),
            Intrinsic::VkStaticPointerCast | Intrinsic::VkReinterpretPointerCast if rest.is_empty() => {
                return self.cast_pointer(intrinsic, segment, first, span);
            }
            _ => return None,
        };
        rest.iter().all(|&each| self.program.numeric(self.ty(each)).is_some()).then_some(())?;
        let arguments: Arguments = [first].into_iter().chain(rest.iter().map(|&each| self.concrete(each))).collect();
        let arguments = self.program.list(&arguments);
        Some(self.value(ExprKind::Intrinsic { intrinsic, arguments }, Ty::VOID, span))
    }

    fn cast_pointer(&mut self, intrinsic: Intrinsic, segment: &Segment, pointer: ExprId, span: Span) -> Option<ExprId> {
        let Type::Object(Object::DevicePointer { pointee: from, .. }) = self.program[self.ty(pointer)] else {
            return None;
        };
        let target @ Object::DevicePointer { pointee: to, .. } =
            self.device_pointer(&self.ast[segment.arguments?], span)?
        else {
            return None;
        };
        // A base that comes first lies at the same address.
        let is_upcast = matches!((self.program[from], self.program[to]), (Type::Struct(derived), Type::Struct(base))
            if self.program.base_path(derived, base).is_some_and(|path| path.iter().all(|&part| part == 0)));
        if intrinsic == Intrinsic::VkStaticPointerCast && from != to && !is_upcast {
            return Some(
                self.fail(span, format!("'{}' is not a base of '{}'", self.type_name(to), self.type_name(from))),
            );
        }
        let ty = self.program.types.intern(Type::Object(target));
        Some(self.value(ExprKind::Convert(pointer), ty, span))
    }
}
