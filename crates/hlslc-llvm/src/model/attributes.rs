//! Attributes of functions, calls and globals.

use hlslc_base::{Symbol, define_index};

use super::{Module, TypeId};

define_index! { pub struct AttributesId; }

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub function: Vec<Attribute>,
    pub result: Vec<Attribute>,
    /// It may end before the parameters do.
    pub parameters: Vec<Vec<Attribute>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// As assembly spells it, without quotes. A reader may drop those that it has no name for.
    pub name: Symbol,
    pub value: AttributeValue,
}

#[derive(Clone, Copy, Debug)]
pub enum AttributeValue {
    /// Also one whose arguments do not matter here, such as `range` or `memory`.
    None,
    Integer(u64),
    Type(TypeId),
    Text(Symbol),
}

impl Module {
    pub fn function_attribute(&self, attributes: Option<AttributesId>, name: &str) -> Option<AttributeValue> {
        self.find_attribute(&self.attributes[attributes?].function, name)
    }

    /// The value of a function's `"name"="value"`.
    pub fn text_attribute(&self, attributes: Option<AttributesId>, name: &str) -> Option<&str> {
        match self.function_attribute(attributes, name)? {
            AttributeValue::Text(text) => Some(self.names.text(text)),
            _ => None,
        }
    }

    pub fn parameter_attribute(
        &self,
        attributes: Option<AttributesId>,
        position: usize,
        name: &str,
    ) -> Option<AttributeValue> {
        self.find_attribute(self.attributes[attributes?].parameters.get(position)?, name)
    }

    fn find_attribute(&self, attributes: &[Attribute], name: &str) -> Option<AttributeValue> {
        attributes.iter().find(|each| self.names.text(each.name) == name).map(|each| each.value)
    }
}
