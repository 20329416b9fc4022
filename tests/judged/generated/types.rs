//! The types of generated variables. All are made of `uint`s.

use std::rc::Rc;

use super::Generator;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    /// A scalar for one lane.
    Vector(usize),
    Matrix {
        rows: usize,
        columns: usize,
    },
    Array(Rc<Type>, usize),
    Struct(usize, Rc<[Type]>),
}

impl Type {
    pub(super) const SCALAR: Type = Type::Vector(1);

    /// In words.
    pub(super) fn size(&self) -> usize {
        match self {
            Type::Vector(lanes) => *lanes,
            Type::Matrix { rows, columns } => rows * columns,
            Type::Array(element, len) => element.size() * len,
            Type::Struct(_, members) => members.iter().map(Type::size).sum(),
        }
    }

    /// Without any array dimensions.
    pub(super) fn name(&self) -> String {
        match self {
            Type::Vector(lanes) => vector_name("uint", *lanes),
            Type::Matrix { rows, columns } => format!("uint{rows}x{columns}"),
            Type::Array(element, _) => element.name(),
            Type::Struct(index, _) => format!("Struct{index}"),
        }
    }

    pub(super) fn declaration(&self, name: &str) -> String {
        match self {
            Type::Array(element, len) => element.declaration(&format!("{name}[{len}]")),
            _ => format!("{} {name}", self.name()),
        }
    }

    /// The type and number of its lanes, rows or elements.
    pub(super) fn elements(&self) -> Option<(Type, usize)> {
        match self {
            Type::Vector(1) | Type::Struct(..) => None,
            Type::Vector(lanes) => Some((Type::SCALAR, *lanes)),
            Type::Matrix { rows, columns } => Some((Type::Vector(*columns), *rows)),
            Type::Array(element, len) => Some((Type::clone(element), *len)),
        }
    }

    /// Whether it is `other`, or a path or a swizzle leads from it to one.
    pub(super) fn leads_to(&self, other: &Type) -> bool {
        match (self, other) {
            _ if self == other => true,
            (Type::Vector(own), Type::Vector(lanes)) => lanes <= own,
            (Type::Struct(_, members), _) => members.iter().any(|member| member.leads_to(other)),
            _ => self.elements().is_some_and(|(element, _)| element.leads_to(other)),
        }
    }

    /// An expression for each word of `whole`.
    pub(super) fn leaves(&self, whole: &str) -> Vec<String> {
        match (self, self.elements()) {
            (Type::Struct(_, members), _) => {
                members.iter().enumerate().flat_map(|(index, ty)| ty.leaves(&format!("{whole}.m{index}"))).collect()
            }
            (_, Some((element, len))) => {
                (0..len).flat_map(|index| element.leaves(&format!("{whole}[{index}]"))).collect()
            }
            _ => vec![whole.into()],
        }
    }
}

pub(super) fn vector_name(scalar: &str, lanes: usize) -> String {
    if lanes == 1 { scalar.into() } else { format!("{scalar}{lanes}") }
}

impl Generator {
    pub(super) fn any_type(&mut self, depth: u32) -> Type {
        match self.below(if depth == 0 { 5 } else { 8 }) {
            0 | 1 => Type::SCALAR,
            2 | 3 => Type::Vector(2 + self.below(3)),
            4 => Type::Matrix { rows: 2 + self.below(2), columns: 2 + self.below(2) },
            5 if !self.structs.is_empty() => self.pick(&self.structs.clone()),
            _ => Type::Array(Rc::new(self.any_type(depth - 1)), 1 + self.below(3)),
        }
    }

    pub(super) fn define_struct(&mut self) -> String {
        let members: Rc<[Type]> = (0..1 + self.below(3)).map(|_| self.any_type(1)).collect();
        let mut text = format!("struct Struct{} {{", self.structs.len());
        for (index, member) in members.iter().enumerate() {
            let order = if matches!(member, Type::Matrix { .. }) && self.one_in(2) { "row_major " } else { "" };
            text += &format!(" {order}{};", member.declaration(&format!("m{index}")));
        }
        self.structs.push(Type::Struct(self.structs.len(), members));
        text + " };\n"
    }
}
