//! Attributes, and what follows a colon.

use hlslc_base::{Format, List};
use hlslc_syntax::ast::{self, AnnotationKind, Name};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::editor::{Referent, Role};
use crate::{Annotations, Attribute, AttributeKind, ExprId, ExprKind, PayloadAccess, Register, Ty};

impl Checker<'_> {
    pub(in crate::check) fn attributes(&mut self, written: List<ast::Attribute>) -> List<Attribute> {
        if written.is_empty() {
            return List::EMPTY;
        }
        let attributes: SmallVec<[Attribute; 4]> =
            self.ast[written].iter().filter_map(|each| self.attribute(each)).collect();
        self.program.list(&attributes)
    }

    fn attribute(&mut self, written: &ast::Attribute) -> Option<Attribute> {
        let (name, span) = (self.text(written.name.symbol), written.name.span);
        let namespace = written.namespace.map(|namespace| self.text(namespace));
        let is_vulkan = namespace == Some("vk");
        if is_vulkan && self.options.target.format != Format::Spirv {
            return None;
        }
        let Some(kind) = AttributeKind::find(namespace, name) else {
            if is_vulkan {
                return self.refuse(span, format!("the attribute 'vk::{name}' is not supported"));
            }
            if !self.is_console_attribute(name) {
                self.diagnostics.warning("unknown-attributes", span, format!("unknown attribute '{name}' is ignored"));
            }
            return None;
        };
        self.record(|checker| checker.mention(written.name, Referent::Attribute(kind), Role::Use));
        if self.has_open_unroll_count(kind, written) {
            return Some(Attribute { kind, arguments: List::EMPTY, span });
        }
        if kind == AttributeKind::ClipPlanes {
            let planes: SmallVec<[ExprId; 6]> =
                self.ast[written.arguments].iter().map(|&plane| self.expression(plane)).collect();
            return Some(Attribute { kind, arguments: self.program.list(&planes), span });
        }
        let (required, optional) = kind.argument_pattern().split_once('?').unwrap_or((kind.argument_pattern(), ""));
        let (least, most) = (required.len(), required.len() + optional.len());
        if !(least..=most).contains(&written.arguments.len()) {
            let count = if least == most { least.to_string() } else { format!("{least} to {most}") };
            return self.refuse(span, format!("'{name}' takes {count} argument{}", if most == 1 { "" } else { "s" }));
        }
        let letters = required.bytes().chain(optional.bytes());
        let arguments = self.ast[written.arguments]
            .iter()
            .zip(letters)
            .map(|(&argument, letter)| self.attribute_argument(argument, letter));
        let arguments: SmallVec<[ExprId; 4]> = arguments.collect::<Option<_>>()?;
        Some(Attribute { kind, arguments: self.program.list(&arguments), span })
    }

    fn attribute_argument(&mut self, argument: ast::ExprId, letter: u8) -> Option<ExprId> {
        if letter == b'n' {
            let ast::Expr { kind, span } = self.ast[argument];
            let name = if let ast::ExprKind::Name(path) = kind { self.ast.simple_name(path) } else { None };
            let Some(name) = name else { return self.refuse(span, "this argument must be a parameter's name") };
            return Some(self.value(ExprKind::String(name.symbol), Ty::STRING, span));
        }
        let value = self.expression(argument);
        let span = self.span(value);
        if letter == b's' {
            return match self.string_value(value) {
                Some(text) => Some(self.value(ExprKind::String(text), Ty::STRING, span)),
                None if self.ty(value) == Ty::ERROR => None,
                None => self.refuse(span, "this argument must be a string"),
            };
        }
        let ty = if letter == b'f' { Ty::FLOAT } else { Ty::INT };
        if self.dialect().ignores_invalid_attributes() {
            return self.old_attribute_number(value, ty, span);
        }
        let value = self.cast(value, ty, span);
        let constant = self.require_constant(value, "an attribute's argument")?;
        Some(self.value(ExprKind::Constant(constant), ty, span))
    }

    pub(super) fn annotations(&mut self, written: List<ast::Annotation>) -> Annotations {
        let mut annotations = Annotations::default();
        if written.is_empty() {
            return annotations;
        }
        self.check_register_conflicts(written);
        let mut registers = SmallVec::<[Register; 2]>::new();
        let mut accesses = SmallVec::<[PayloadAccess; 4]>::new();
        for &ast::Annotation { kind, span } in &self.ast[written] {
            match kind {
                AnnotationKind::Semantic(symbol) => annotations.semantic = Some(Name { symbol, span }),
                AnnotationKind::Register(register) => {
                    // Of those with one letter, the first in the list counts.
                    let position = match self.options.target.format {
                        Format::Dxil => 0,
                        _ if register.profile.is_some() && self.heeds_register_profiles() => 0,
                        _ => registers.len(),
                    };
                    registers.insert_many(position, self.register(register, span));
                }
                AnnotationKind::PackOffset { register, component } => {
                    annotations.pack_offset = Some(register.saturating_mul(16).saturating_add(component * 4));
                }
                AnnotationKind::PayloadAccess { write, stages } => {
                    accesses.extend(self.ast[stages].iter().map(|&stage| PayloadAccess { write, stage }));
                }
                AnnotationKind::Effect(_) | AnnotationKind::States(_) => self.effect_annotation(kind),
            }
        }
        Annotations {
            registers: self.program.list(&registers),
            payload_accesses: self.program.list(&accesses),
            ..annotations
        }
    }
}
