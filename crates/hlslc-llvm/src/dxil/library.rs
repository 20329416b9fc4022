//! One compiled library, as it was read.

use hlslc_base::{HashMap, HashSet};
use hlslc_bitcode::dx::{self, Opcode};
use hlslc_bitcode::read::{Module, ValueId, ValueKind};
use hlslc_bitcode::{Attribute, AttributeSlot, FunctionId, TypeId};
use hlslc_container::{Parts, ShaderFlags};
use hlslc_dxil_tools::runtime_data::Sections;
use hlslc_dxil_tools::shader::{Entry, Shader};
use hlslc_dxil_tools::{Annotations, Node, Program};
use hlslc_interface::Subobject;

use super::Decoded;

/// The parts of a container that a linker needs.
pub(super) struct Contents {
    code: Module,
    /// Only this module has the members of buffers, unless the library is for linking alone.
    reflection: Option<Module>,
    subobjects: Vec<Subobject>,
}

impl Contents {
    pub(super) fn read(bytes: &[u8]) -> Decoded<Self> {
        let parts = Parts::read(bytes).map_err(|error| error.0)?;
        if !parts.is_unsigned() && !parts.is_signed() {
            return Err("the container is damaged: its signature does not fit its contents".into());
        }
        let code = parts.find(&[b"DXIL"]).ok_or("this is no DXIL library; compile one with -T lib_6_3 or later")?;
        let reflection = parts.find(&[b"STAT"]).filter(|part| part.holds_module()).map(Program::read).transpose()?;
        let subobjects = parts.find(&[b"RDAT"]).map(|part| Sections::read(part)?.subobjects());
        Ok(Self {
            code: Program::read(code)?.module,
            reflection: reflection.map(|program| program.module),
            subobjects: subobjects.transpose().map_err(|error| error.0)?.unwrap_or_default(),
        })
    }
}

pub(super) struct Library<'a> {
    /// Among those that are linked.
    pub(super) position: usize,
    /// For messages.
    pub(super) name: &'a str,
    pub(super) code: &'a Module,
    pub(super) shader: Shader<'a>,
    pub(super) reflection: Reflection<'a>,
    pub(super) subobjects: &'a [Subobject],
    /// The position of the resource that each global stands for.
    pub(super) resources: HashMap<ValueId, usize>,
    /// The types whose values are resources.
    pub(super) objects: HashSet<TypeId>,
}

pub(super) struct Reflection<'a> {
    pub(super) module: &'a Module,
    pub(super) shader: Shader<'a>,
    pub(super) annotations: Annotations<'a>,
}

impl<'a> Library<'a> {
    pub(super) fn decode(position: usize, name: &'a str, contents: &'a Contents) -> Decoded<Self> {
        let (code, module) = (&contents.code, contents.reflection.as_ref().unwrap_or(&contents.code));
        let shader = Shader::decode(code)?;
        if !shader.is_library() {
            return Err(format!(
                "this is a {} shader, not a library; compile with -T lib_6_3 or later",
                shader.stage.name()
            ));
        }
        let reflection =
            Reflection { module, shader: Shader::decode(module)?, annotations: Annotations::decode(module)? };
        let global = |symbol: ValueId| code.parts(symbol).first().copied().unwrap_or(symbol);
        let symbols = shader.resources.iter().enumerate().filter_map(|(at, each)| Some((global(each.symbol?), at)));
        let resources = symbols.filter(|each| matches!(code.values[each.0].kind, ValueKind::Variable(_))).collect();
        let maker = format!("dx.op.{}", Opcode::CreateHandleForLib.class().name());
        let makers = code.functions.values().filter(|each| code.name_of(each.value).starts_with(&maker));
        let objects = makers.filter_map(|each| code.types.members(each.ty).get(1).copied());
        let objects = objects.chain(shader.resources.iter().map(|each| each.ty)).collect();
        Ok(Self { position, name, code, shader, reflection, subobjects: &contents.subobjects, resources, objects })
    }

    pub(super) fn symbol(&self, function: FunctionId) -> &'a str {
        self.code.name_of(self.code.functions[function].value)
    }

    pub(super) fn entry_of(&self, function: FunctionId) -> Option<&Entry<'a>> {
        self.shader.entries.iter().find(|entry| entry.function == Some(function))
    }

    pub(super) fn has_native_16bit(&self) -> bool {
        self.code.data_layout == dx::data_layout(true)
    }

    pub(super) fn uses_16bit(&self) -> bool {
        ShaderFlags::from_bits_retain(self.shader.flags).contains(ShaderFlags::LOW_PRECISION)
    }

    /// The value of a function's `"name"="value"`, which is empty if it has only the name.
    pub(super) fn attribute(&self, function: FunctionId, name: &str) -> Option<&'a str> {
        let (code, names) = (self.code, &self.code.names);
        code.attributes(code.functions[function].attributes, AttributeSlot::Function).iter().find_map(
            |each| match *each {
                Attribute::Text { key, value } if names.text(key) == name => {
                    Some(value.map_or("", |value| names.text(value)))
                }
                _ => None,
            },
        )
    }

    /// Whether its own entry points are known to begin with its initializers, as they do from DXC 1.8 on.
    pub(super) fn inlines_initializers(&self) -> bool {
        let validator = Node::named(self.code, "dx.valver").and_then(|version| version.words(0));
        self.shader.model.at_least(6, 8) || validator.is_ok_and(|version| version >= [1, 8])
    }

    /// The functions that give its statics their first values.
    pub(super) fn initializers(&self) -> impl Iterator<Item = FunctionId> {
        let code = self.code;
        let list = code.variables.values().find(|each| code.name_of(each.value) == "llvm.global_ctors");
        let records = list.and_then(|list| list.initializer).map_or(&[][..], |records| code.parts(records));
        records.iter().filter_map(|&record| code.function(*code.parts(record).get(1)?))
    }
}
