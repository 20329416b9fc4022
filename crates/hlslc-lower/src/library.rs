//! What a library exports and imports, and its subobjects.

use hlslc_base::{Diagnostic, Span};
use hlslc_interface::root_signature::Declared;
use hlslc_interface::{ImportId, Linkage, Qualifiers, Subobject, SubobjectKind, Type, TypeId, Types};
use hlslc_ir::{Export, Function, Op, Value};
use hlslc_sema::{self as sema, AttributeKind, ExprKind, FunctionId, Global, Object, VariableId};
use hlslc_syntax::ast::Modifiers;

use crate::body::{Body, Values};
use crate::call::is_pointer;
use crate::{Context, mangle};

#[derive(Clone, Copy, Debug, Default)]
pub struct LibraryOptions<'a> {
    /// If there are any, only these are exported. Each is a list such as `a;b;new1,new2=old`.
    pub exports: &'a [String],
    pub exports_shaders_only: bool,
    /// Functions that are neither `static` nor `inline` are exported without saying so.
    pub external_by_default: bool,
    /// The target has no linking, as Vulkan has not, so it is a mistake to export a function.
    pub cannot_link: bool,
}

impl<'a> Context<'a> {
    /// The shaders and functions that the library shows, each with the name that it shows them by.
    pub(crate) fn exported(&mut self) -> Vec<(FunctionId, &'a str)> {
        let (program, options) = (self.program, self.options.library);
        let defined =
            || program.functions.iter().filter(|(_, function)| function.body.is_some() && function.owner.is_none());
        let mut exported = Vec::new();
        if options.exports.is_empty() {
            for (id, function) in defined() {
                let is_private = function.is_template_instance
                    || function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE);
                let is_external =
                    function.modifiers.contains(Modifiers::EXPORT) || (options.external_by_default && !is_private);
                if self.has_attribute(function.attributes, AttributeKind::Shader)
                    || self.implied_stage(id).is_some()
                    || (is_external && !options.exports_shaders_only)
                {
                    exported.push((id, self.names.text(function.name)));
                }
            }
            return exported;
        }
        for (new_names, old) in hlslc_interface::export_items(options.exports) {
            let matches = |&(id, function): &(FunctionId, &sema::Function)| {
                let name = self.names.text(function.name);
                name == old
                    || (old.contains('?')
                        && mangle::symbol(program, self.names, id, name).ends_with(old.trim_start_matches("\\01")))
            };
            let found: Vec<_> = defined().filter(matches).collect();
            if found.is_empty() {
                self.diagnostics.error(Span::NONE, format!("-exports names '{old}', but no such function is defined"));
            }
            for (id, function) in found {
                let own = self.names.text(function.name);
                exported.extend(new_names.split(',').map(|name| (id, if name == old { own } else { name })));
            }
        }
        exported.sort_unstable();
        exported.dedup();
        exported
    }

    /// Adds a function that other libraries can call, and that calls `function`.
    pub(crate) fn export(&mut self, types: &mut Types, function: FunctionId, name: &str) {
        let (program, source) = (self.program, &self.program[function]);
        if self.options.library.cannot_link {
            let message =
                format!("Vulkan cannot link, so '{name}' is exported only with -fspv-target-env=universal1.5");
            return match self.module.entries.len() {
                0 => self.diagnostics.error(source.span, message),
                _ if source.modifiers.contains(Modifiers::EXPORT) => {
                    self.diagnostics.warning("ignored-export", source.span, message);
                }
                _ => {}
            };
        }
        let (linkage, callee) = (self.linkage(types, function, name), self.require(function, source.span));
        if self.module.exports.iter().any(|earlier| earlier.linkage.symbol == linkage.symbol) {
            return self.diagnostics.error(source.span, format!("two functions are exported as '{name}'"));
        }
        let parameters: Vec<_> = linkage.parameters.iter().map(|parameter| parameter.0).collect();
        let mut body =
            Body::new(self, types, Function::new(&linkage.symbol, linkage.result.0, source.span), &parameters);
        body.enter_function(function);
        body.initialize_statics();
        let mut arguments = Values::from_slice(&body.function.lists[body.function.body.parameters]);
        let result_pointer = (arguments.len() > source.parameters.len()).then(|| arguments.remove(0));
        for (argument, &parameter) in arguments.iter_mut().zip(&program[source.parameters]) {
            if !is_pointer(program, parameter) && matches!(body.types[body.type_of(*argument)], Type::Pointer(_)) {
                *argument = body.load(*argument);
            }
        }
        let ty = body.ty(program[source.result].ty.ty);
        let result = body.emit_with(Op::Call, ty, &arguments, callee.index() as u64);
        match result_pointer {
            Some(pointer) => body.store(pointer, result),
            None if ty != TypeId::VOID => _ = body.void(Op::Return, &[result]),
            None => {}
        }
        let wrapper = body.builder.finish();
        self.module.exports.push(Export { linkage, function: self.module.functions.push(wrapper) });
    }

    /// The code of a function that another library defines: a call to that.
    pub(crate) fn import(&mut self, types: &mut Types, function: FunctionId, parameters: &[TypeId]) -> Function {
        let source = &self.program[function];
        let linkage = self.linkage(types, function, self.names.text(source.name));
        let result = self.convert_type(types, self.program[source.result].ty.ty);
        let (stub, returns) = (Function::new(&linkage.name, result, source.span), linkage.result.0);
        let id: ImportId = self.module.imports.push(linkage);

        let mut body = Body::new(self, types, stub, parameters);
        let result_pointer = (returns != result).then(|| body.variable(result));
        let mut operands: Values = result_pointer.into_iter().collect();
        for argument in Values::from_slice(&body.function.lists[body.function.body.parameters]) {
            operands.push(if is_aggregate(body.types, body.type_of(argument)) {
                body.temporary(argument)
            } else {
                argument
            });
        }
        let value = body.emit_with(Op::CallImport, returns, &operands, id.index() as u64);
        let value = result_pointer
            .map_or(if result == TypeId::VOID { Value::ABSENT } else { value }, |pointer| body.load(pointer));
        body.void(Op::Return, &[value]);
        body.builder.finish()
    }

    fn linkage(&mut self, types: &mut Types, function: FunctionId, name: &str) -> Linkage {
        let (program, source) = (self.program, &self.program[function]);
        let is_export = source.body.is_some();
        let mut describe = |id: VariableId, by_pointer: bool| {
            let ty = self.convert_type(types, program[id].ty.ty);
            let holds_objects = self.type_map.summary(types, ty).has_resources
                || matches!(program[program.types.innermost(program[id].ty.ty)], sema::Type::Object(_));
            if holds_objects && (is_export || !self.is_vulkan()) {
                let message = format!("'{name}' is shared between libraries, so it cannot take or return an object");
                self.diagnostics.report(Diagnostic::error(source.span, message).with_note(program[id].span, "here"));
            }
            // In SPIR-V every parameter is a pointer, and no result is.
            let by_pointer = if self.is_vulkan() { id != source.result } else { by_pointer || is_aggregate(types, ty) };
            ((if by_pointer { types.pointer(ty) } else { ty }, self.qualifiers(program[id].ty)), by_pointer)
        };
        let (result, by_pointer) = describe(source.result, false);
        let declared = program[source.parameters].iter().map(|&each| describe(each, is_pointer(program, each)).0);
        Linkage {
            name: name.into(),
            parameters: by_pointer.then_some(result).into_iter().chain(declared).collect(),
            result: if by_pointer { (TypeId::VOID, Qualifiers::default()) } else { result },
            symbol: if self.is_vulkan() { name.into() } else { mangle::symbol(program, self.names, function, name) },
        }
    }

    pub(crate) fn declare_subobjects(&mut self, types: &mut Types) {
        for &global in &self.program.globals {
            if let Global::Variable(id) = global
                && let sema::Type::Object(Object::Subobject(kind)) = self.program[self.program[id].ty.ty]
            {
                let (name, span) = (self.name_of(id).to_owned(), self.program[id].span);
                match self.subobject(types, id, kind) {
                    Some(kind) => self.module.subobjects.push(Subobject { name, span, kind }),
                    None => {
                        self.diagnostics.error(span, format!("'{name}' needs a list of constants as its initializer"))
                    }
                }
            }
        }
    }

    fn subobject(&mut self, types: &mut Types, id: VariableId, kind: sema::SubobjectKind) -> Option<SubobjectKind> {
        use sema::SubobjectKind as Written;
        let (program, names) = (self.program, self.names);
        let ExprKind::Aggregate(fields) = program[program[id].initializer?].kind else { return None };
        let mut number = |index| Some(*self.constant_bits(types, *program[fields].get(index)?)?.first()? as u32);
        let text = |index| {
            let follow = |&field: &sema::ExprId| match program[field].kind {
                ExprKind::Variable(variable) => program[variable].initializer,
                _ => None,
            };
            let literal = std::iter::successors(program[fields].get(index).copied(), follow).take(64).last()?;
            Some(names.text(program.string(literal)?).to_owned())
        };
        Some(match kind {
            Written::StateObjectConfig => SubobjectKind::StateObjectConfig { flags: number(0)? },
            Written::GlobalRootSignature => {
                SubobjectKind::RootSignature { is_local: false, declared: Declared::Text(text(0)?) }
            }
            Written::LocalRootSignature => {
                SubobjectKind::RootSignature { is_local: true, declared: Declared::Text(text(0)?) }
            }
            Written::ExportsAssociation => {
                let exports =
                    text(1)?.split(';').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
                SubobjectKind::ExportsAssociation { subobject: text(0)?, exports }
            }
            Written::ShaderConfig => {
                SubobjectKind::ShaderConfig { max_payload_size: number(0)?, max_attribute_size: number(1)? }
            }
            Written::PipelineConfig | Written::PipelineConfig1 => {
                SubobjectKind::PipelineConfig { max_recursion_depth: number(0)?, flags: number(1) }
            }
            Written::TriangleHitGroup | Written::ProceduralHitGroup => {
                SubobjectKind::HitGroup { any_hit: text(0)?, closest_hit: text(1)?, intersection: text(2) }
            }
        })
    }
}

fn is_aggregate(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Struct(_) | Type::Array { .. })
}
