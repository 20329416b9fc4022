//! The types of what other shaders and libraries see: payloads, records and the parameters of exported functions.

use hlslc_base::HashMap;
use hlslc_bitcode::dx::tags::{annotation, member, payload};
use hlslc_bitcode::{self as bitcode, FunctionId};
use hlslc_dxil::SCALAR_NAMES;
use hlslc_dxil_tools::Node;
use hlslc_interface::{Linkage, Member, Qualifiers, Scalar, Struct, Type, TypeId, Types, Varying};

use super::Decoded;
use super::buffer_types::{scalar_of, struct_name};
use super::library::Library;
use super::symbols::plain_name;

pub(super) type Qualified = (TypeId, Qualifiers);

/// A struct's name, and each member's type and use as a payload.
type Shape = (String, Vec<(Qualified, u16)>);

#[derive(Default)]
pub(super) struct MemoryTypes {
    native_16bit: bool,
    /// By the library's name for it.
    known: HashMap<(usize, bitcode::TypeId), Qualified>,
    /// Libraries that declare a struct alike get one type for it.
    structs: HashMap<Shape, TypeId>,
}

impl MemoryTypes {
    pub(super) fn new(native_16bit: bool) -> Self {
        Self { native_16bit, ..Self::default() }
    }

    /// LLVM's integers have no sign, so these are unsigned.
    pub(super) fn of(&mut self, library: &Library, ty: bitcode::TypeId, types: &mut Types) -> Decoded<Qualified> {
        if let Some(&known) = self.known.get(&(library.position, ty)) {
            return Ok(known);
        }
        let (llvm, plain) = (&library.code.types, Qualifiers::default());
        let new = match llvm.get(ty) {
            _ if library.objects.contains(&ty) || library.code.type_name(ty).starts_with("dx.types.Handle") => {
                return Err("it holds or passes a resource".into());
            }
            bitcode::Type::Void => (TypeId::VOID, plain),
            bitcode::Type::Vector { element, length } => {
                (types.vector(self.scalar(element)?, length), Qualifiers { single_lane: length == 1, ..plain })
            }
            bitcode::Type::Array { element, length } => {
                let (element, qualifiers) = self.of(library, element, types)?;
                (types.array(element, length), qualifiers)
            }
            bitcode::Type::Struct { .. } if library.code.type_name(ty) == "dx.types.HitObject" => {
                (types.intern(Type::Hit), plain)
            }
            // Whatever its order, a matrix has the type of its rows. As a row-major one, its scalars stay in place.
            bitcode::Type::Struct { .. } => match self.matrix(library, ty) {
                Some(matrix) => (types.intern(matrix), Qualifiers { row_major: true, ..plain }),
                None => (self.structure(library, ty, types)?, plain),
            },
            _ => (TypeId::scalar(self.scalar(ty)?), plain),
        };
        Ok(*self.known.entry((library.position, ty)).or_insert(new))
    }

    fn scalar(&self, ty: bitcode::TypeId) -> Decoded<Scalar> {
        let fits = |each: &Scalar| {
            !each.is_signed() && if self.native_16bit { !each.is_min_precision() } else { each.size() != 2 }
        };
        let mut scalars = Scalar::ALL.into_iter().filter(fits);
        scalars
            .find(|&each| hlslc_dxil::numbers::scalar_type(each) == ty)
            .ok_or_else(|| "it has a type that HLSL has not".into())
    }

    fn matrix(&self, library: &Library, ty: bitcode::TypeId) -> Option<Type> {
        let (llvm, name) = (&library.code.types, library.code.type_name(ty).strip_prefix("class.matrix.")?);
        let &[field] = llvm.members(ty) else { return None };
        let bitcode::Type::Array { element, length: rows @ 1..=4 } = llvm.get(field) else { return None };
        let bitcode::Type::Vector { element, length: columns @ 1..=4 } = llvm.get(element) else { return None };
        let stored = self.scalar(element).ok()?;
        let named =
            SCALAR_NAMES.iter().position(|&each| Some(each) == name.split('.').next()).map(|at| Scalar::ALL[at]);
        let scalar = named.filter(|named| (named.is_float(), named.size()) == (stored.is_float(), stored.size()));
        let scalar = scalar.filter(|named| named.is_min_precision() == stored.is_min_precision()).unwrap_or(stored);
        Some(Type::Matrix { scalar, rows: rows as u8, columns: columns as u8 })
    }

    fn structure(&mut self, library: &Library, ty: bitcode::TypeId, types: &mut Types) -> Decoded<TypeId> {
        let (mut fields, accesses) = (
            Vec::new(),
            annotation_of(library, "dx.dxrPayloadAnnotations", annotation::STRUCTS, |value| {
                library.code.type_of(value) == ty
            })?,
        );
        for (position, &field) in library.code.types.members(ty).iter().enumerate() {
            let access =
                accesses.map(|list| list.node(position, "a payload's member")?.tagged(payload::ACCESS, Node::word));
            fields.push((self.of(library, field, types)?, access.transpose()?.flatten().unwrap_or(0) as u16));
        }
        let shape = (struct_name(library.code.type_name(ty)).to_owned(), fields);
        Ok(*self.structs.entry(shape).or_insert_with_key(|(name, fields)| {
            let members = fields.iter().enumerate().map(|(position, &((ty, qualifiers), payload_access))| Member {
                qualifiers,
                varying: Varying { payload_access, ..Varying::default() },
                ..Member::new(format!("m{position}"), ty)
            });
            types.add_struct(Struct { name: name.clone(), members: members.collect(), gaps: Vec::new() })
        }))
    }

    /// How other libraries call `function`, by the name `symbol`.
    pub(super) fn linkage(
        &mut self,
        library: &Library,
        function: FunctionId,
        symbol: &str,
        types: &mut Types,
    ) -> Decoded<Linkage> {
        let (code, function) = (library.code, &library.code.functions[function]);
        let annotations =
            annotation_of(library, "dx.typeAnnotations", annotation::FUNCTIONS, |value| value == function.value)?;
        let mut passed = Vec::new();
        for (position, &ty) in [function.result].iter().chain(code.types.members(function.ty)).enumerate() {
            let tags =
                annotations.and_then(|list| list.node(position, "").ok()?.node(1, "a parameter's annotation").ok());
            let (own, mut qualifiers) = self.of(library, code.pointee(ty).map_or(ty, |pointer| pointer.0), types)?;
            if code.pointee(ty).is_some() && position > 0 {
                passed.push((types.pointer(own), qualifiers));
                continue;
            }
            let unsigned = types.scalar_of(own);
            if unsigned.is_none() && own != TypeId::VOID || code.pointee(ty).is_some() {
                return Err("it passes what HLSL does not".into());
            }
            let component = tags.map(|tags| tags.tagged(member::COMPONENT_TYPE, Node::word)).transpose()?.flatten();
            let signed = component.and_then(|component| scalar_of(component, self.native_16bit)).map(|each| each.0);
            let signed = signed.filter(|each| {
                each.is_signed() && unsigned.is_some_and(|own| own.is_unsigned() && own.size() == each.size())
            });
            let order = tags.map(|tags| tags.tagged(member::MATRIX, |tags, at| tags.node(at, "a matrix")?.word(2)));
            qualifiers.row_major = order.transpose()?.flatten() == Some(member::ROW_MAJOR);
            passed.push((signed.map_or(own, |scalar| types.with_scalar(own, scalar)), qualifiers));
        }
        Ok(Linkage {
            name: plain_name(symbol).into(),
            symbol: symbol.into(),
            result: passed.remove(0),
            parameters: passed,
        })
    }
}

/// From the lists under `name`, which pair values with their annotations.
fn annotation_of<'a>(
    library: &Library<'a>,
    name: &str,
    kind: u32,
    is_wanted: impl Fn(bitcode::read::ValueId) -> bool,
) -> Decoded<Option<Node<'a>>> {
    for &id in library.code.named(name) {
        let list = Node::new(library.code, Some(id), "a list of annotations")?;
        let found = (1..list.len()).step_by(2).find(|&at| list.value(at).is_some_and(&is_wanted));
        if let Some(at) = found.filter(|_| list.word(0) == Ok(kind)) {
            return list.node(at + 1, "an annotation").map(Some);
        }
    }
    Ok(None)
}
