//! Buffers, their variables, and their types.

use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::{Arc, Weak};

use hlslc_base::HashMap;
use hlslc_reflect::direct3d::{self as file, class};

use super::api::*;
use super::{pointer, text};
use crate::{BareObject, Error, HResult, NarrowStr, Out};

pub(super) static NO_BUFFER: BareObject<Buffer> = BareObject::new::<dyn IShaderReflectionConstantBuffer>(Buffer {
    name: None,
    fields: [0; 3],
    variables: Vec::new(),
});
pub(super) static NO_VARIABLE: BareObject<Variable> = BareObject::new::<dyn IShaderReflectionVariable>(Variable(None));
static NO_TYPE: BareObject<Type> = BareObject::new::<dyn IShaderReflectionType>(Type(None));

/// A number for each distinct type.
pub(super) type Identities<'a> = HashMap<&'a file::Type, usize>;

pub struct Buffer {
    /// `None` in the object that stands for no buffer.
    name: Option<CString>,
    /// Its kind, size and flags.
    fields: [u32; 3],
    variables: Vec<BareObject<Variable>>,
}

pub struct Variable(Option<VariableFacts>);

struct VariableFacts {
    name: CString,
    /// Its offset, size and flags.
    fields: [u32; 3],
    /// In words, since hosts read it as floats.
    default: Option<Vec<u32>>,
    objects: [u32; 4],
    ty: BareObject<Type>,
    owner: Weak<BareObject<Buffer>>,
}

pub struct Type(Option<Box<TypeFacts>>);

struct TypeFacts {
    name: Option<CString>,
    identity: usize,
    shape: [u32; 5],
    offset: u32,
    members: Vec<(CString, BareObject<Type>)>,
    /// The interface of a pointer to one, and the base class.
    relatives: [Option<BareObject<Type>>; 2],
    interfaces: Vec<BareObject<Type>>,
}

impl Buffer {
    pub(super) fn new<'a>(buffer: &'a file::Buffer, identities: &mut Identities<'a>) -> Arc<BareObject<Self>> {
        Arc::new_cyclic(|owner| {
            let variable = |variable: &'a file::Variable| {
                let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
                BareObject::new::<dyn IShaderReflectionVariable>(Variable(Some(VariableFacts {
                    name: text(&variable.member.name),
                    fields: [variable.member.offset, variable.size, variable.flags],
                    default: variable.default.as_ref().map(|bytes| bytes.chunks(4).map(word).collect()),
                    objects: variable.objects,
                    ty: TypeFacts::new(&variable.member.ty, 0, identities).into_object(),
                    owner: owner.clone(),
                })))
            };
            let (fields, variables) =
                ([buffer.kind, buffer.size, buffer.flags], buffer.variables.iter().map(variable).collect());
            BareObject::new::<dyn IShaderReflectionConstantBuffer>(Self {
                name: Some(text(&buffer.name)),
                fields,
                variables,
            })
        })
    }

    pub(super) fn name(&self) -> &CStr {
        self.name.as_deref().unwrap_or_default()
    }

    pub(super) fn variable_named(&self, name: NarrowStr<'_>) -> Option<&BareObject<Variable>> {
        self.variables.iter().find(|each| each.value.0.as_ref().is_some_and(|facts| Some(&*facts.name) == name.get()))
    }
}

impl IShaderReflectionConstantBuffer for Buffer {
    fn GetDesc(&self, out: Out<'_, BufferDescription>) -> HResult {
        let (name, [kind, size, flags]) = (self.name.as_ref().ok_or(Error::FAIL)?.as_ptr(), self.fields);
        out.set(BufferDescription { name, kind, variables: self.variables.len() as u32, size, flags })
    }

    fn GetVariableByIndex(&self, index: u32) -> Owned<Variable> {
        self.variables.get(index as usize).unwrap_or(&NO_VARIABLE)
    }

    fn GetVariableByName(&self, name: NarrowStr<'_>) -> Owned<Variable> {
        self.variable_named(name).unwrap_or(&NO_VARIABLE)
    }
}

impl IShaderReflectionVariable for Variable {
    fn GetDesc(&self, out: Out<'_, VariableDescription>) -> HResult {
        let &VariableFacts { ref name, fields: [offset, size, flags], ref default, objects, .. } =
            self.0.as_ref().ok_or(Error::FAIL)?;
        let default = default.as_ref().map_or(ptr::null(), |words| words.as_ptr().cast());
        out.set(VariableDescription { name: name.as_ptr(), offset, size, flags, default, objects })
    }

    fn GetType(&self) -> Owned<Type> {
        self.0.as_ref().map_or(&NO_TYPE, |facts| &facts.ty)
    }

    fn GetBuffer(&self) -> Owned<Buffer> {
        self.0.as_ref().map_or(&raw const NO_BUFFER, |facts| facts.owner.as_ptr())
    }

    /// A pointer to an interface has its first slot in the place of an offset.
    fn GetInterfaceSlot(&self, index: u32) -> u32 {
        let slot = |facts: &VariableFacts| {
            let [kind, .., elements] = facts.ty.value.0.as_ref()?.shape;
            facts.fields[0].checked_add(index).filter(|_| kind == class::INTERFACE_POINTER && index < elements.max(1))
        };
        self.0.as_ref().and_then(slot).unwrap_or(u32::MAX)
    }
}

impl TypeFacts {
    fn new<'a>(ty: &'a file::Type, offset: u32, identities: &mut Identities<'a>) -> Self {
        let count = identities.len();
        Self {
            name: ty.name.as_deref().map(text),
            identity: *identities.entry(ty).or_insert(count),
            shape: [ty.class, ty.scalar, ty.rows, ty.columns, ty.elements],
            offset,
            members: ty
                .members
                .iter()
                .map(|member| (text(&member.name), Self::of_member(member, identities).into_object()))
                .collect(),
            relatives: ty.relatives.each_ref().map(|each| Some(Self::new(each.as_ref()?, 0, identities).into_object())),
            interfaces: ty.interfaces.iter().map(|each| Self::new(each, 0, identities).into_object()).collect(),
        }
    }

    /// A bit field is a member of the integer that holds it, with its width as its columns and its offset in bits.
    fn of_member<'a>(member: &'a file::Member, identities: &mut Identities<'a>) -> Self {
        let (mut facts, mut offset) = (Self::new(&member.ty, member.offset, identities), 0);
        let [_, scalar, rows, ..] = facts.shape;
        for &(ref name, width) in &member.bit_fields {
            let (shape, members, interfaces) = ([class::BIT_FIELD, scalar, rows, width, 0], Vec::new(), Vec::new());
            let field = Self {
                name: facts.name.clone(),
                identity: facts.identity,
                shape,
                offset,
                members,
                relatives: [None, None],
                interfaces,
            };
            facts.members.push((text(name), field.into_object()));
            offset = offset.saturating_add(width);
        }
        facts
    }

    fn into_object(self) -> BareObject<Type> {
        BareObject::new::<dyn IShaderReflectionType>(Type(Some(Box::new(self))))
    }
}

impl Type {
    fn members(&self) -> &[(CString, BareObject<Type>)] {
        self.0.as_ref().map_or(&[], |facts| &facts.members)
    }

    fn relative(&self, which: usize) -> Owned<Type> {
        self.0
            .as_ref()
            .map_or(&raw const NO_TYPE, |facts| facts.relatives[which].as_ref().map_or(ptr::null(), ptr::from_ref))
    }

    /// `S_FALSE` unless `other` is among the types that `candidates` gives.
    fn finds<'a, I: IntoIterator<Item = &'a Type>>(
        &'a self,
        other: Option<&BareObject<Type>>,
        candidates: impl FnOnce(&'a TypeFacts) -> I,
    ) -> HResult {
        let identity = |ty: &Type| ty.0.as_ref().map(|facts| facts.identity);
        let (facts, wanted) = (self.0.as_ref().ok_or(Error::FAIL)?, other.and_then(|other| identity(&other.value)));
        candidates(facts).into_iter().any(|each| identity(each) == wanted).then_some(()).ok_or(Error::FALSE)
    }
}

impl IShaderReflectionType for Type {
    fn GetDesc(&self, out: Out<'_, TypeDescription>) -> HResult {
        let TypeFacts { name, shape, offset, members, .. } = &**self.0.as_ref().ok_or(Error::FAIL)?;
        out.set(TypeDescription { shape: *shape, members: members.len() as u32, offset: *offset, name: pointer(name) })
    }

    fn GetMemberTypeByIndex(&self, index: u32) -> Owned<Type> {
        self.members().get(index as usize).map_or(&NO_TYPE, |member| &member.1)
    }

    fn GetMemberTypeByName(&self, name: NarrowStr<'_>) -> Owned<Type> {
        self.members().iter().find(|member| Some(&*member.0) == name.get()).map_or(&NO_TYPE, |member| &member.1)
    }

    fn GetMemberTypeName(&self, index: u32) -> Text {
        let otherwise = if self.0.is_some() { ptr::null() } else { c"$Invalid".as_ptr() };
        self.members().get(index as usize).map_or(otherwise, |member| member.0.as_ptr())
    }

    fn IsEqual(&self, other: Option<&BareObject<Type>>) -> HResult {
        self.finds(other, |_| [self])
    }

    fn GetSubType(&self) -> Owned<Type> {
        self.relative(0)
    }

    fn GetBaseClass(&self) -> Owned<Type> {
        self.relative(1)
    }

    fn GetNumInterfaces(&self) -> u32 {
        self.0.as_ref().map_or(0, |facts| facts.interfaces.len() as u32)
    }

    fn GetInterfaceByIndex(&self, index: u32) -> Owned<Type> {
        self.0.as_ref().and_then(|facts| facts.interfaces.get(index as usize)).unwrap_or(&NO_TYPE)
    }

    fn IsOfType(&self, other: Option<&BareObject<Type>>) -> HResult {
        self.finds(other, |_| {
            std::iter::successors(Some(self), |ty| Some(&ty.0.as_ref()?.relatives[1].as_ref()?.value))
        })
    }

    fn ImplementsInterface(&self, other: Option<&BareObject<Type>>) -> HResult {
        self.finds(other, |facts| facts.interfaces.iter().map(|each| &each.value))
    }
}
