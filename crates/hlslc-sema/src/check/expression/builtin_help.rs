//! The built-in table's signatures, spelled for an editor.

use hlslc_interface::{Access, ResourceKind, TextureShape};

use super::builtin_calls::{Bindings, receivers};
use crate::builtins::pattern::{Element, Form, Pattern, Signature};
use crate::check::Checker;
use crate::editor::{BuiltinSignature, Referent};
use crate::{Method, Object, ResourceObject, Type};

pub(in crate::check) fn methods_of(object: Object) -> impl Iterator<Item = Method> {
    let receivers = receivers(object);
    Method::all().filter(move |method| method.row().receivers.intersects(receivers))
}

impl Checker<'_> {
    pub(in crate::check) fn builtin_signatures(&mut self, referent: Referent) -> Vec<BuiltinSignature> {
        match referent {
            Referent::Intrinsic(first) => {
                let rows =
                    first.namesakes().flat_map(|row| row.signatures.iter().map(|each| (each, row.documentation)));
                rows.map(|(signature, text)| self.spell_signature(signature, &Bindings::default(), text)).collect()
            }
            Referent::Method(method, ty) => {
                let Type::Object(object) = self.program[ty] else { return Vec::new() };
                if let (Method::GetDimensions, Object::Resource(resource)) = (method, object) {
                    return dimension_signatures(resource);
                }
                let (bindings, records) = (Bindings::of(object), self.allocated_records(method, object));
                let spell = |signature| {
                    let spelled = self.spell_signature(signature, &bindings, method.documentation());
                    BuiltinSignature { result: records.map_or(spelled.result, |ty| self.type_name(ty)), ..spelled }
                };
                method.row().signatures.iter().map(spell).collect()
            }
            _ => Vec::new(),
        }
    }

    fn spell_signature(
        &mut self,
        signature: &Signature,
        bindings: &Bindings,
        documentation: &'static str,
    ) -> BuiltinSignature {
        let patterns = signature.required.iter().chain(signature.optional).copied().enumerate();
        let written = patterns.filter(|&(_, each)| bindings.has_parameter(each) && !bindings.supplies(each));
        let parameters: Vec<_> =
            written.map(|(position, each)| (position, self.spell_pattern(bindings, each))).collect();
        BuiltinSignature {
            result: self.spell_pattern(bindings, signature.result),
            required: parameters.iter().filter(|each| each.0 < signature.required.len()).count(),
            arity: signature.required.len() + signature.optional.len(),
            parameters,
            documentation,
        }
    }

    fn spell_pattern(&mut self, bindings: &Bindings, pattern: Pattern) -> String {
        let name = match pattern {
            Pattern::Number(Element::Texel, _) if let Some(ty) = self.pattern_type(bindings, pattern) => {
                return self.type_name(ty);
            }
            Pattern::Number(Element::Is(base), Form::Any) => return format!("{}N", base.name()),
            Pattern::Out(Element::Is(base), Form::Any) => return format!("out {}N", base.name()),
            Pattern::Destination => "inout T",
            Pattern::Record => "Struct",
            Pattern::RecordInOut => "inout Struct",
            Pattern::RecordOut => "out Struct",
            Pattern::AnySampler => "SamplerState",
            Pattern::PairedTexture => "Texture",
            Pattern::Query => "RayQuery",
            Pattern::Fenced => "Resource",
            _ => return self.pattern_name(bindings, pattern),
        };
        name.into()
    }
}

/// These parameters depend on the object, and so come with their names.
fn dimension_signatures(resource: ResourceObject) -> Vec<BuiltinSignature> {
    let mut outputs = match resource.kind.shape() {
        None if resource.kind == ResourceKind::RawBuffer => vec!["bytes"],
        None => vec!["elements"],
        Some(TextureShape::D1 | TextureShape::D1Array) => vec!["width"],
        Some(TextureShape::D3) => vec!["width", "height", "depth"],
        Some(_) => vec!["width", "height"],
    };
    outputs.extend(resource.kind.shape().is_some_and(TextureShape::is_arrayed).then_some("layers"));
    outputs.extend(resource.kind.is_structured().then_some("stride"));
    outputs.extend(matches!(resource.kind, ResourceKind::MultisampledTexture { .. }).then_some("samples"));
    let plain: Vec<String> = outputs.iter().map(|name| format!("out uint {name}")).collect();
    let has_levels = matches!(resource.kind, ResourceKind::Texture(_)) && resource.access == Access::Read;
    let of_level = has_levels.then(|| [&["uint level".into()], &plain[..], &["out uint levels".into()]].concat());
    let signature = |parameters: Vec<String>| BuiltinSignature {
        result: "void".into(),
        required: parameters.len(),
        arity: parameters.len(),
        parameters: parameters.into_iter().enumerate().collect(),
        documentation: Method::GetDimensions.documentation(),
    };
    [plain].into_iter().chain(of_level).map(signature).collect()
}
