//! Questions about a checked program.

use hlslc_base::{Interner, List, Symbol};
use hlslc_interface::Topology;

use super::{Attribute, AttributeKind, Constant, ExprId, ExprKind, FunctionId, NamespaceId, Program, StructId};
use crate::builtins::{node_name, resource_name, subobject_name, typed_sampler_name};
use crate::{Base, Object, Qualified, Shape, Ty, Type};

impl Program {
    /// The base and shape of a number. An enum counts as its underlying scalar.
    #[inline]
    pub fn numeric(&self, ty: Ty) -> Option<(Base, Shape)> {
        match self[ty] {
            Type::Numeric(base, shape) => Some((base, shape)),
            Type::Enum(id) => Some((self[id].underlying, Shape::Scalar)),
            _ => None,
        }
    }

    /// Whether `ty` is a row-major matrix, or an array of them.
    pub fn is_row_major(&self, ty: Qualified) -> bool {
        matches!(self[self.types.innermost(ty.ty)], Type::Numeric(_, Shape::Matrix { .. }))
            && ty.row_major.unwrap_or(self.row_major_by_default)
    }

    /// The types of a struct's bases and fields.
    pub fn parts(&self, id: StructId) -> impl Iterator<Item = Ty> {
        let bases = self[id].bases.iter().map(|&base| self[base].ty);
        bases.chain(self[id].fields.iter().map(|&field| self[field].ty.ty))
    }

    /// The parts that lead from `derived` to `base`, outermost first. Empty if they are the same.
    pub fn base_path(&self, derived: StructId, base: StructId) -> Option<Vec<u32>> {
        if derived == base {
            return Some(Vec::new());
        }
        self[derived].bases.iter().zip(0..).find_map(|(&direct, part)| {
            let mut path = self.base_path(direct, base)?;
            path.insert(0, part);
            Some(path)
        })
    }

    /// Whether a value of `ty` stands for an instance of some class.
    #[inline]
    pub fn is_interface(&self, ty: Ty) -> bool {
        matches!(self[ty], Type::Struct(id) if self[id].is_interface) && self.dialect.has_interface_values()
    }

    /// The stream that `ty` stands for, if it is an array or a struct with nothing else in it.
    #[inline]
    pub fn wrapped_stream(&self, ty: Ty) -> Option<Ty> {
        let only_part = |&ty: &Ty| match self[ty] {
            Type::Array { element, len: Some(1) } => Some(element),
            Type::Struct(id) if self[id].bases.len() + self[id].fields.len() == 1 => self.parts(id).next(),
            _ => None,
        };
        let first = only_part(&ty).filter(|_| self.dialect.unwraps_streams());
        std::iter::successors(first, only_part)
            .last()
            .filter(|&inner| matches!(self[inner], Type::Object(Object::Stream { .. })))
    }

    /// `class`, and each struct that it derives from, nearest first.
    fn lineage(&self, class: StructId) -> impl Iterator<Item = StructId> {
        std::iter::successors(Some(class), |&id| self[id].bases.first().copied())
    }

    pub(crate) fn implements(&self, class: StructId, interface: StructId) -> bool {
        self.lineage(class).any(|id| self[id].interfaces.contains(&interface))
    }

    /// The method that `class` has for one of an interface, and the struct that declares it.
    pub fn implementation(&self, class: StructId, method: FunctionId) -> Option<(StructId, FunctionId)> {
        let types = |id: FunctionId| {
            let variables = self[self[id].parameters].iter().copied().chain([self[id].result]);
            variables.map(|variable| (self[variable].ty.ty, self[variable].storage))
        };
        let fits =
            |id: FunctionId| self[id].name == self[method].name && self[id].takes_this() && types(id).eq(types(method));
        self.lineage(class).find_map(|owner| Some((owner, self[owner].methods.iter().copied().find(|&id| fits(id))?)))
    }

    pub fn attribute(&self, attributes: List<Attribute>, kind: AttributeKind) -> Option<&Attribute> {
        self[attributes].iter().find(|attribute| attribute.kind == kind)
    }

    /// The value of a `Constant` node.
    pub fn constant(&self, expression: ExprId) -> Option<Constant> {
        if let ExprKind::Constant(constant) = self[expression].kind { Some(constant) } else { None }
    }

    /// The contents of a `String` node.
    pub fn string(&self, expression: ExprId) -> Option<Symbol> {
        if let ExprKind::String(text) = self[expression].kind { Some(text) } else { None }
    }

    /// The functions outside structs and templates that have this name, with or without its namespaces.
    pub fn functions_named(&self, names: &Interner, name: &str) -> Vec<FunctionId> {
        let symbol = names.get(name.rsplit("::").next().unwrap_or(name));
        let named = self.functions.iter().filter(|(_, function)| {
            Some(function.name) == symbol && function.owner.is_none() && !function.is_template_instance
        });
        let (exact, others): (Vec<_>, Vec<_>) =
            named.partition(|(_, function)| self.qualified_name(names, function.namespace, function.name) == name);
        let found = if exact.is_empty() && !name.contains("::") { others } else { exact };
        found.into_iter().map(|(id, _)| id).collect()
    }

    pub fn qualified_name(&self, names: &Interner, namespace: Option<NamespaceId>, name: Symbol) -> String {
        match namespace {
            Some(id) => format!("{}::{}", self.qualified_name(names, self[id].parent, self[id].name), names.text(name)),
            None => names.text(name).to_owned(),
        }
    }

    /// The type as HLSL spells it.
    pub fn type_name(&self, ty: Ty) -> String {
        match self[ty] {
            Type::Error => "<error>".into(),
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Numeric(base, Shape::Scalar) => base.name().into(),
            Type::Numeric(base, Shape::Vector(lanes @ ..=4)) => format!("{}{lanes}", base.name()),
            Type::Numeric(base, Shape::Vector(lanes)) => format!("vector<{}, {lanes}>", base.name()),
            Type::Numeric(base, Shape::Matrix { rows, columns }) => format!("{}{rows}x{columns}", base.name()),
            Type::Array { .. } => {
                let (mut name, mut rest) = (self.type_name(self.types.innermost(ty)), ty);
                while let Type::Array { element, len } = self[rest] {
                    name += &len.map_or("[]".into(), |len| format!("[{len}]"));
                    rest = element;
                }
                name
            }
            Type::Struct(id) if self[id].name.is_empty() => "(unnamed struct)".into(),
            Type::Struct(id) => self[id].name.clone(),
            Type::Enum(id) => self[id].name.clone(),
            Type::Object(object) => self.object_name(object),
        }
    }

    fn object_name(&self, object: Object) -> String {
        match object {
            Object::Resource(crate::ResourceObject { sampler_shape: Some(shape), .. }) => {
                typed_sampler_name(shape).into()
            }
            Object::Resource(resource) => match resource.element.ty {
                Ty::VOID => resource_name(resource).into(),
                element => format!("{}<{}>", resource_name(resource), self.type_name(element)),
            },
            Object::Patch { is_output, element, len } => {
                format!("{}Patch<{}, {len}>", if is_output { "Output" } else { "Input" }, self.type_name(element))
            }
            Object::Stream { topology, element } => {
                let primitive = match topology {
                    Topology::Point => "Point",
                    Topology::Line => "Line",
                    _ => "Triangle",
                };
                format!("{primitive}Stream<{}>", self.type_name(element))
            }
            Object::Node { kind, record: Ty::VOID } => node_name(kind, true).into(),
            Object::Node { kind, record } => format!("{}<{}>", node_name(kind, false), self.type_name(record)),
            Object::Hit => "dx::HitObject".into(),
            Object::RayQuery { flags, .. } => format!("RayQuery<{flags}>"),
            Object::Subobject(kind) => subobject_name(kind).into(),
            Object::Heap { .. } => "descriptor heap".into(),
            Object::Descriptor { is_sampler } => {
                if is_sampler { "sampler descriptor" } else { "resource descriptor" }.into()
            }
            Object::DevicePointer { pointee, .. } => format!("vk::BufferPointer<{}>", self.type_name(pointee)),
            Object::Inline(index) => format!("vk::SpirvType<{}>", self.inline_types[index as usize].opcode),
            Object::InlineConstant { ty, value, .. } => {
                format!("vk::integral_constant<{}, {value}>", self.type_name(ty))
            }
            Object::Effect => "effect object".into(),
        }
    }
}
