//! A module that was read, as LLVM 3.7 assembly.

mod instructions;
mod metadata;
mod values;

use std::fmt::{self, Write};

use hlslc_base::{HashMap, IndexVec};

use crate::read::{Function, Instruction, Module, ValueId, Variable};
use crate::{Attribute, AttributeSlot, AttributesId, FunctionId, MetadataId, Type, TypeId};

/// A message quotes no more than this.
const LONGEST_QUOTATION: usize = 240;

/// Text with a limit, since types and constants that share their parts can be exponentially long.
pub struct Text {
    text: String,
    limit: usize,
}

impl Text {
    pub fn with_limit(limit: usize) -> Self {
        Self { text: String::new(), limit }
    }

    pub fn into_string(self) -> String {
        self.text
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() + text.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.push_str(text);
        Ok(())
    }
}

/// Knows the numbers of all that has no name.
pub struct Printer<'a> {
    module: &'a Module,
    values: IndexVec<ValueId, u32>,
    blocks: IndexVec<FunctionId, Vec<u32>>,
    nodes: IndexVec<MetadataId, Option<u32>>,
    node_order: Vec<MetadataId>,
    /// Of each list's attributes for the function itself.
    attributes: HashMap<AttributesId, usize>,
    attribute_order: Vec<AttributesId>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut printer = Self {
            module,
            values: IndexVec::filled(0, module.values.len()),
            blocks: IndexVec::new(),
            nodes: IndexVec::filled(None, module.metadata.len()),
            node_order: Vec::new(),
            attributes: HashMap::default(),
            attribute_order: Vec::new(),
        };
        let mut next = 0;
        let variables = module.variables.values().map(|variable| variable.value);
        for value in variables.chain(module.functions.values().map(|function| function.value)) {
            printer.number(value, &mut next);
        }
        module.functions.values().for_each(|function| printer.number_locals(function));
        printer.number_nodes();
        printer.number_attributes();
        printer
    }

    fn number(&mut self, value: ValueId, next: &mut u32) {
        self.values[value] = *next;
        *next += u32::from(self.module.values[value].name.is_none());
    }

    fn number_locals(&mut self, function: &Function) {
        let (mut next, mut blocks) = (0, Vec::new());
        function.body.parameters.iter().for_each(|&parameter| self.number(parameter, &mut next));
        for block in &function.body.blocks {
            blocks.push(next);
            next += u32::from(block.name.is_none());
            for result in function.body.instructions[block.range.clone()].iter().filter_map(|each| each.result) {
                self.number(result, &mut next);
            }
        }
        self.blocks.push(blocks);
    }

    fn number_attributes(&mut self) {
        let module = self.module;
        let mut of_group = HashMap::default();
        for (list, groups) in module.attribute_lists.iter() {
            let own = groups.iter().find(|&&group| module.attribute_groups[group].slot == AttributeSlot::Function);
            let Some(&group) = own else { continue };
            let number = *of_group.entry(group).or_insert_with(|| {
                self.attribute_order.push(list);
                self.attribute_order.len() - 1
            });
            self.attributes.insert(list, number);
        }
    }

    /// Fails if `out` reaches its limit.
    pub fn module(&self, out: &mut Text) -> fmt::Result {
        let module = self.module;
        for (name, text) in [("datalayout", &module.data_layout), ("triple", &module.triple)] {
            write!(out, "target {name} = ")?;
            values::quoted(out, text.as_bytes())?;
            out.write_char('\n')?;
        }
        let types = (0..module.types.iter().len()).map(TypeId::new).filter(|&ty| !module.type_name(ty).is_empty());
        section(out, types, |out, ty| self.type_definition(out, ty))?;
        section(out, module.variables.values(), |out, variable| self.variable(out, variable))?;
        module.functions.ids().try_for_each(|id| self.function(out, id))?;
        section(out, self.attribute_order.iter().enumerate(), |out, (number, &list)| {
            write!(out, "attributes #{number} = {{ ")?;
            self.attribute_list(out, Some(list), AttributeSlot::Function)?;
            out.write_char('}')
        })?;
        self.all_metadata(out)
    }

    /// An instruction on one line, shortened for a message.
    pub fn quote(&self, function: FunctionId, instruction: &Instruction) -> String {
        let mut out = Text::with_limit(LONGEST_QUOTATION);
        if self.instruction(&mut out, function, instruction).is_err() {
            out.text.push_str("...");
        }
        out.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn type_definition(&self, out: &mut Text, ty: TypeId) -> fmt::Result {
        self.ty(out, ty)?;
        out.write_str(" = type ")?;
        match self.module.types.get(ty) {
            Type::Struct { packed, .. } => self.members(out, ty, packed),
            _ => out.write_str("opaque"),
        }
    }

    fn variable(&self, out: &mut Text, variable: &Variable) -> fmt::Result {
        self.value(out, variable.value)?;
        out.write_str(" = ")?;
        if variable.linkage != "external" || variable.initializer.is_none() {
            write!(out, "{} ", variable.linkage)?;
        }
        word_if(out, variable.unnamed_address, "unnamed_addr ")?;
        if variable.address_space != 0 {
            write!(out, "addrspace({}) ", variable.address_space)?;
        }
        out.write_str(if variable.is_constant { "constant " } else { "global " })?;
        match variable.initializer {
            Some(initializer) => self.typed(out, initializer)?,
            None => self.ty(out, variable.ty)?,
        }
        alignment(out, variable.alignment)
    }

    fn function(&self, out: &mut Text, id: FunctionId) -> fmt::Result {
        let function = &self.module.functions[id];
        let body = &function.body;
        out.write_str(if body.blocks.is_empty() { "\ndeclare " } else { "\ndefine " })?;
        if function.linkage != "external" {
            write!(out, "{} ", function.linkage)?;
        }
        self.call_head(out, function.convention, function.attributes, function.result, function.value)?;
        // LLVM 3.7 numbers a parameter that has no name, but its assembler refuses that number here.
        let named = |index| body.parameters.get(index).copied().filter(|&each| self.module.values[each].name.is_some());
        self.arguments(out, function.attributes, self.module.types.members(function.ty), named)?;
        word_if(out, function.unnamed_address, " unnamed_addr")?;
        self.attribute_number(out, function.attributes)?;
        if function.alignment != 0 {
            write!(out, " align {}", function.alignment)?;
        }
        if body.blocks.is_empty() {
            return out.write_char('\n');
        }
        self.attachments(out, &body.attachments, " ")?;
        out.write_str(" {\n")?;
        for (index, block) in body.blocks.iter().enumerate() {
            word_if(out, index > 0, "\n")?;
            match block.name {
                Some(name) => values::name(out, self.module.names.text(name)).and_then(|()| out.write_str(":\n"))?,
                None if index > 0 => writeln!(out, "; <label>:{}", self.blocks[id][index])?,
                None => {}
            }
            for instruction in &body.instructions[block.range.clone()] {
                out.write_str("  ")?;
                self.instruction(out, id, instruction)?;
                if let Some(opcode) = self.module.opcode(instruction) {
                    write!(out, "  ; {opcode:?}")?;
                }
                out.write_char('\n')?;
            }
        }
        out.write_str("}\n")
    }

    fn call_head(
        &self,
        out: &mut Text,
        convention: u32,
        attributes: Option<AttributesId>,
        result: TypeId,
        function: ValueId,
    ) -> fmt::Result {
        match convention {
            0 => {}
            8 => out.write_str("fastcc ")?,
            _ => write!(out, "cc {convention} ")?,
        }
        self.attribute_list(out, attributes, AttributeSlot::Result)?;
        self.ty(out, result)?;
        out.write_char(' ')?;
        self.value(out, function)
    }

    /// A declaration has no `values`.
    fn arguments(
        &self,
        out: &mut Text,
        list: Option<AttributesId>,
        types: &[TypeId],
        value_at: impl Fn(usize) -> Option<ValueId>,
    ) -> fmt::Result {
        out.write_char('(')?;
        separated(out, types.iter().enumerate(), |out, (index, &ty)| {
            self.ty(out, ty)?;
            out.write_char(' ')?;
            self.attribute_list(out, list, AttributeSlot::Parameter(index as u32))?;
            match value_at(index) {
                Some(value) => self.value(out, value)?,
                None => _ = out.text.pop(),
            }
            Ok(())
        })?;
        out.write_char(')')
    }

    fn attribute_number(&self, out: &mut Text, list: Option<AttributesId>) -> fmt::Result {
        list.and_then(|list| self.attributes.get(&list)).map_or(Ok(()), |number| write!(out, " #{number}"))
    }

    /// A space follows each attribute.
    fn attribute_list(&self, out: &mut Text, list: Option<AttributesId>, slot: AttributeSlot) -> fmt::Result {
        for &attribute in self.module.attributes(list, slot) {
            let keyword = attribute.keyword().unwrap_or_default();
            match attribute {
                Attribute::Flag(_) => out.write_str(keyword)?,
                Attribute::Integer(_, value) if slot == AttributeSlot::Function => write!(out, "{keyword}={value}")?,
                Attribute::Integer(_, value) if keyword == "align" => write!(out, "align {value}")?,
                Attribute::Integer(_, value) => write!(out, "{keyword}({value})")?,
                Attribute::Text { key, value } => {
                    values::quoted(out, self.module.names.text(key).as_bytes())?;
                    if let Some(value) = value {
                        out.write_char('=')?;
                        values::quoted(out, self.module.names.text(value).as_bytes())?;
                    }
                }
            }
            out.write_char(' ')?;
        }
        Ok(())
    }
}

/// A line for each item, after an empty one.
fn section<T>(
    out: &mut Text,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Text, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        word_if(out, index == 0, "\n")?;
        write(out, item)?;
        out.write_char('\n')
    })
}

fn separated<T>(
    out: &mut Text,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Text, T) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        word_if(out, index > 0, ", ")?;
        write(out, item)?;
    }
    Ok(())
}

fn word_if(out: &mut Text, condition: bool, word: &str) -> fmt::Result {
    if condition { out.write_str(word) } else { Ok(()) }
}

fn alignment(out: &mut Text, bytes: u32) -> fmt::Result {
    if bytes == 0 { Ok(()) } else { write!(out, ", align {bytes}") }
}
