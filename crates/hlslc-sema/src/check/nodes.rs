//! The objects of work graphs.

use hlslc_base::{Format, Span};
use hlslc_interface::{NodeKind, Scalar};

use super::Checker;
use crate::{Category, ExprId, ExprKind, Method, Object, Qualified, Shape, Ty, Type, Variable};

impl Checker<'_> {
    pub(super) fn node_object(&mut self, kind: NodeKind, record: Option<Qualified>, span: Span) -> Option<Object> {
        let record = record.map_or(Ty::VOID, |record| record.ty);
        let is_record = matches!(self.program[record], Type::Struct(_)) && self.is_plain_data(record);
        if self.options.target.format != Format::Dxil {
            self.refuse(span, "work graphs can only be compiled to DXIL")
        } else if record != Ty::VOID && !is_record {
            self.refuse(span, format!("a record must be a struct of numbers, and '{}' is not", self.type_name(record)))
        } else if is_record && self.leaf_count(record) == 0 {
            self.refuse(span, "a record cannot be empty; use EmptyNodeInput or EmptyNodeOutput")
        } else if let Type::Struct(id) = self.program[record]
            && let Some(&field) =
                self.program[id].fields.iter().find(|&&field| self.is_misshapen_grid(&self.program[field]))
        {
            self.refuse(
                self.program[field].span,
                "SV_DispatchGrid must be one to three unsigned integers of 16 or 32 bits",
            )
        } else {
            Some(Object::Node { kind, record })
        }
    }

    fn is_misshapen_grid(&self, field: &Variable) -> bool {
        let is_grid = field
            .annotations
            .semantic
            .is_some_and(|name| self.text(name.symbol).eq_ignore_ascii_case("SV_DispatchGrid"));
        let element = self.program.numeric(self.program.types.innermost(field.ty.ty));
        let is_unsigned = element.is_some_and(|(base, shape)| {
            matches!(base.scalar(), Scalar::U16 | Scalar::U32) && !matches!(shape, Shape::Matrix { .. })
        });
        is_grid && !(is_unsigned && (1..=3).contains(&self.leaf_count(field.ty.ty)))
    }

    /// `object[index]` or `object.Get(index)`: a record, or one of an array of outputs.
    pub(super) fn node_element(&mut self, object: ExprId, index: Option<ExprId>, span: Span) -> Option<ExprId> {
        let Type::Object(Object::Node { kind, record }) = self.program[self.ty(object)] else { return None };
        let (ty, category) = match kind {
            NodeKind::Output { is_array: true } if index.is_some() => {
                let output = Object::Node { kind: NodeKind::Output { is_array: false }, record };
                (self.program.types.intern(Type::Object(output)), Category::Value)
            }
            NodeKind::Output { .. } => return None,
            _ if record == Ty::VOID => return None,
            NodeKind::Input { launch, .. } if index.is_some() && launch != hlslc_interface::Launch::Coalescing => {
                return None;
            }
            NodeKind::Input { writable: false, .. } => (record, Category::ReadOnlyPlace),
            _ if matches!(self.program[object].kind, ExprKind::Variable(id) if self.program[id].ty.is_const) => {
                (record, Category::ReadOnlyPlace)
            }
            _ => (record, Category::Place),
        };
        let coordinate = match index {
            Some(index) => self.convert(index, Ty::UINT),
            None => self.value(ExprKind::Constant(crate::Constant::Integer(0)), Ty::UINT, span),
        };
        Some(self.node(ExprKind::Element { resource: object, coordinate, level: None }, ty, category, span))
    }

    /// What a method of `object` gives, if that is a handle to new records.
    pub(super) fn allocated_records(&mut self, method: Method, object: Object) -> Option<Ty> {
        let (Method::GetThreadNodeOutputRecords | Method::GetGroupNodeOutputRecords, Object::Node { record, .. }) =
            (method, object)
        else {
            return None;
        };
        let kind = NodeKind::OutputRecords { per_thread: method == Method::GetThreadNodeOutputRecords };
        Some(self.program.types.intern(Type::Object(Object::Node { kind, record })))
    }
}
