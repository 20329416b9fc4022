//! Finding a template's arguments by comparing what it says with real types.
//!
//! Deduction only collects candidates. Whether they fit is decided afterwards, by substituting them.

use hlslc_base::{List, Symbol};
use hlslc_interface::ResourceKind;
use hlslc_syntax::ast::{self, DeclKind, Dimension, Modifiers, Path, TemplateArgument, TypeExprId, TypeExprKind};

use super::arguments::Known;
use super::{Argument, ArgumentList, TemplateId, Written};
use crate::builtins::BuiltinType;
use crate::check::Checker;
use crate::check::name::{Builtin, Entity, Want};
use crate::{Object, Qualified, Shape, Ty, Type};

pub(super) struct Deduction {
    pub template: Written,
    pub known: Known,
    /// The parameters before this one are settled, and a different candidate is no conflict.
    pub settled: usize,
}

impl Deduction {
    fn offer(&mut self, index: usize, argument: Argument) -> Option<()> {
        let earlier = *self.known[index].get_or_insert(argument);
        (index < self.settled || earlier.is_like(argument)).then_some(())
    }
}

impl Argument {
    /// Equal, but for the type that a value is written with.
    pub(super) fn is_like(self, other: Argument) -> bool {
        matches!((self, other), (Argument::Value(_, a), Argument::Value(_, b)) if a == b) || self == other
    }
}

impl Checker<'_> {
    pub(super) fn parameter_index(&self, template: Written, name: Symbol) -> Option<usize> {
        self.ast[template.parameters].iter().position(|parameter| parameter.name.symbol == name)
    }

    fn named_parameter(&self, template: Written, path: Path) -> Option<usize> {
        self.parameter_index(template, self.ast.simple_name(path)?.symbol)
    }

    /// `None` if the type cannot have this form.
    pub(super) fn deduce_array(
        &mut self,
        deduction: &mut Deduction,
        element: TypeExprId,
        dimensions: List<Dimension>,
        mut actual: Qualified,
    ) -> Option<()> {
        for &dimension in &self.ast[dimensions] {
            let Type::Array { element, len } = self.program[actual.ty] else { return None };
            if let (Some(written), Some(len)) = (dimension, len) {
                self.deduce(deduction, TemplateArgument::Value(written), Argument::Value(Ty::INT, len.into()))?;
            }
            actual.ty = element;
        }
        self.deduce(deduction, TemplateArgument::Type(element), Argument::Type(actual))
    }

    pub(super) fn deduce(
        &mut self,
        deduction: &mut Deduction,
        written: TemplateArgument,
        mut actual: Argument,
    ) -> Option<()> {
        let path = match written {
            TemplateArgument::Value(value) => match self.ast[value].kind {
                ast::ExprKind::Name(path) => path,
                _ => return Some(()),
            },
            TemplateArgument::Type(id) => match (self.ast[id].kind, &mut actual) {
                (TypeExprKind::Array(element, dimensions), Argument::Type(ty)) => {
                    return self.deduce_array(deduction, element, dimensions, *ty);
                }
                (TypeExprKind::Named(path), Argument::Type(ty)) => {
                    ty.is_const &= !self.ast[id].modifiers.contains(Modifiers::CONST);
                    path
                }
                (TypeExprKind::Named(path), _) => path,
                _ => return Some(()),
            },
        };
        if let Some(index) = self.named_parameter(deduction.template, path) {
            return deduction.offer(index, actual);
        }
        let (last, qualifiers) = self.ast.split_path(path);
        let (Some(patterns), Argument::Type(actual)) = (last.arguments, actual) else { return Some(()) };
        let is_dependent = |segment: &ast::Segment| {
            segment.arguments.is_some() || self.parameter_index(deduction.template, segment.name.symbol).is_some()
        };
        if qualifiers.iter().any(is_dependent) {
            return Some(());
        }
        let arguments = match self.parameter_index(deduction.template, last.name.symbol) {
            Some(index) => {
                let (id, arguments) = self.origin_of(actual.ty, None)?;
                deduction.offer(index, Argument::Template(id))?;
                arguments
            }
            None => match self.in_scope(deduction.template.scope, |c| c.quietly(|c| c.resolve(path, Want::Scope)))? {
                Entity::Builtin(Builtin::Type(builtin)) => self.builtin_arguments(builtin, actual.ty),
                Entity::Template(id) => match self.origin_of(actual.ty, Some(id)) {
                    Some((_, arguments)) => arguments,
                    None => self.alias_arguments(id, actual),
                },
                _ => ArgumentList::new(),
            },
        };
        self.ast[patterns]
            .iter()
            .zip(arguments)
            .try_for_each(|(&written, actual)| self.deduce(deduction, written, actual))
    }

    /// The template and arguments of a struct, or of one of its bases.
    fn origin_of(&self, ty: Ty, wanted: Option<TemplateId>) -> Option<(TemplateId, ArgumentList)> {
        let Type::Struct(id) = self.program[self.contents_type(ty).unwrap_or(ty)] else { return None };
        match self.tables.templates.struct_origins.get(&id) {
            Some(origin) if wanted.is_none_or(|wanted| wanted == origin.template) => {
                Some((origin.template, origin.arguments.clone()))
            }
            _ => self.program[id].bases.iter().find_map(|&base| self.origin_of(self.program[base].ty, wanted)),
        }
    }

    /// The first arguments that would make an alias template mean `actual`.
    fn alias_arguments(&mut self, id: TemplateId, actual: Qualified) -> ArgumentList {
        let template = self.tables.templates[id].primary;
        let mut deduction =
            Deduction { template, known: Known::from_elem(None, template.parameters.len()), settled: 0 };
        if let DeclKind::Typedef { ty, declarators } = self.ast[template.declaration].kind {
            self.instantiating(self.ast[ty].span, |c| {
                c.deduce_array(&mut deduction, ty, c.ast[declarators][0].dimensions, actual)
            });
        }
        deduction.known.into_iter().map_while(|argument| argument).collect()
    }

    /// The arguments with which a built-in template would be `actual`. Empty if there are none.
    fn builtin_arguments(&self, builtin: BuiltinType, actual: Ty) -> ArgumentList {
        let (element, sizes): (Qualified, [Option<u32>; 2]) = match (builtin, self.program[actual]) {
            (BuiltinType::Vector, Type::Numeric(base, Shape::Vector(lanes))) => {
                (Ty::scalar(base).into(), [Some(lanes.into()), None])
            }
            (BuiltinType::Matrix, Type::Numeric(base, Shape::Matrix { rows, columns })) => {
                (Ty::scalar(base).into(), [Some(rows.into()), Some(columns.into())])
            }
            (BuiltinType::Resource(..), Type::Object(Object::Resource(resource))) => match resource.kind {
                ResourceKind::MultisampledTexture { samples, .. } => (resource.element, [Some(samples.into()), None]),
                _ => (resource.element, [None; 2]),
            },
            (BuiltinType::Patch { .. }, Type::Object(Object::Patch { element, len, .. })) => {
                (element.into(), [Some(len), None])
            }
            (BuiltinType::Stream(_), Type::Object(Object::Stream { element, .. })) => (element.into(), [None; 2]),
            (BuiltinType::Node { .. }, Type::Object(Object::Node { record, .. })) => (record.into(), [None; 2]),
            (BuiltinType::RayQuery, Type::Object(Object::RayQuery { flags, .. })) => {
                return smallvec::smallvec![Argument::Value(Ty::UINT, flags.into())];
            }
            _ => return ArgumentList::new(),
        };
        let sizes = sizes.into_iter().flatten().map(|size| Argument::Value(Ty::INT, size.into()));
        std::iter::once(Argument::Type(element)).chain(sizes).collect()
    }

    /// How much a list of patterns pins down. Of two that both match, the more specialised scores higher.
    pub(super) fn specificity(&self, template: Written, patterns: impl Iterator<Item = TemplateArgument>) -> u32 {
        let mut seen = vec![false; template.parameters.len()];
        patterns.map(|pattern| self.pattern_weight(template, pattern, &mut seen)).sum()
    }

    fn pattern_weight(&self, template: Written, pattern: TemplateArgument, seen: &mut [bool]) -> u32 {
        /// More than any pattern with a parameter in it can weigh.
        const FIXED: u32 = 1 << 16;
        let (path, extra) = match pattern {
            TemplateArgument::Type(id) => match self.ast[id].kind {
                TypeExprKind::Named(path) => (path, u32::from(self.ast[id].modifiers.contains(Modifiers::CONST))),
                TypeExprKind::Array(element, dimensions) => {
                    let lengths = self.ast[dimensions].iter().flatten().map(|&len| TemplateArgument::Value(len));
                    return lengths
                        .chain([TemplateArgument::Type(element)])
                        .map(|each| 1 + self.pattern_weight(template, each, seen))
                        .sum();
                }
                _ => return FIXED,
            },
            TemplateArgument::Value(value) => match self.ast[value].kind {
                ast::ExprKind::Name(path) => (path, 0),
                _ => return 1 << 8,
            },
        };
        let (last, qualifiers) = self.ast.split_path(path);
        extra
            + match (self.named_parameter(template, path), last.arguments) {
                (Some(index), _) => std::mem::replace(&mut seen[index], true).into(),
                (None, Some(inner)) => {
                    1 + self.ast[inner]
                        .iter()
                        .map(|&each| self.pattern_weight(template, each, seen) / 4 + 1)
                        .sum::<u32>()
                }
                (None, None) if qualifiers.is_empty() => FIXED,
                (None, None) => 1,
            }
    }

    pub(in crate::check) fn function_specificity(&self, id: TemplateId) -> u32 {
        let template = self.tables.templates[id].primary;
        let DeclKind::Function(function) = self.ast[template.declaration].kind else { return 0 };
        let parameters = &self.ast[self.ast[function].parameters];
        let dimensions: usize = parameters.iter().map(|parameter| parameter.declarator.dimensions.len()).sum();
        self.specificity(template, parameters.iter().map(|parameter| TemplateArgument::Type(parameter.ty)))
            + dimensions as u32
    }
}
