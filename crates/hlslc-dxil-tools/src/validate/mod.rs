//! The validator. Each file holds one group of rules, which have the names that DXIL's specification gives them.

/// Reports `rule` at `place` unless the condition holds, and gives the condition.
macro_rules! require {
    ($place:expr, $condition:expr, $rule:literal, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $place.report($rule, format_args!($($message)+));
        }
        holds
    }};
}

mod calls;
mod code;
mod declarations;
mod flags;
mod metadata;
mod parts;
mod resources;
mod signatures;
mod stages;
mod types;

use std::cell::RefCell;
use std::fmt;

use hlslc_base::{HashMap, IndexVec, Stage};
use hlslc_bitcode::listing::Printer;
use hlslc_bitcode::read::{Module, ValueId};
use hlslc_bitcode::{FunctionId, TypeId};
use hlslc_container::{Part, Parts, ShaderFlags};

use crate::layout::Layouts;
use crate::program::Program;
use crate::shader::{Entry, Shader};

/// One fault often breaks the same rule throughout a file.
const MOST_VIOLATIONS: usize = 20;

/// A line for each rule that the container breaks, with its function and instruction. It need not be signed.
pub fn validate(bytes: &[u8]) -> Vec<String> {
    check(bytes).unwrap_or_else(|(rule, message)| vec![format!("{message} [{rule}]")])
}

/// The error is a fault that leaves nothing else to check.
fn check(bytes: &[u8]) -> Result<Vec<String>, (&'static str, String)> {
    let parts = Parts::read(bytes).map_err(|error| ("CONTAINER.CONTENTINVALID", error.0))?;
    if !parts.is_unsigned() && !parts.is_signed() {
        return Err(("CONTAINER.SIGNATURE", "the container's signature does not match its contents".into()));
    }
    if let &[part @ Part { name: [b'R', b'T', b'S', b'0'], .. }] = parts.all() {
        return hlslc_container::read_root_signature(part)
            .map(|_| Vec::new())
            .map_err(|message| ("CONTAINER.CONTENTINVALID", message));
    }
    let code = parts.find(&[b"DXIL"]).ok_or(("CONTAINER.PARTMISSING", "the container has no part 'DXIL'".into()))?;
    let Program { version, module } = Program::read(code).map_err(|message| ("BITCODE.VALID", message))?;
    let validator = Validator::new(&module).map_err(|message| ("META.WELLFORMED", message))?;
    validator.check_metadata();
    validator.check_resources();
    for entry in &validator.shader.entries {
        validator.check_stage(entry);
        validator.check_signatures(entry);
    }
    let operations = validator.check_declarations();
    let summaries = module.functions.ids().map(|id| code::check(&validator, &operations, id)).collect();
    validator.check_calls(&summaries);
    validator.check_flags(&summaries);
    // The parts are made from the module, so they only mean something if it is sound.
    if validator.violations.borrow().is_empty() {
        validator.check_parts(&parts, version);
    }
    Ok(validator.messages())
}

struct Validator<'a> {
    module: &'a Module,
    shader: Shader<'a>,
    flags: ShaderFlags,
    /// The minor version of the validator that the module was written for.
    written_for: u32,
    layouts: Layouts,
    type_faults: IndexVec<TypeId, Option<types::Fault>>,
    /// The entry point that a function is, or whose patch constants it computes.
    owners: HashMap<FunctionId, usize>,
    /// By class and number.
    resource_ids: HashMap<(u32, u32), usize>,
    /// A library's resources, by their variables.
    resource_symbols: HashMap<ValueId, usize>,
    violations: RefCell<Vec<Violation>>,
}

struct Violation {
    rule: &'static str,
    message: String,
    function: Option<FunctionId>,
    instruction: Option<usize>,
}

/// Where a violation is reported.
#[derive(Clone, Copy)]
struct Place<'a> {
    violations: &'a RefCell<Vec<Violation>>,
    function: Option<FunctionId>,
    instruction: Option<usize>,
}

impl Place<'_> {
    fn report(self, rule: &'static str, message: fmt::Arguments) {
        let (Self { function, instruction, .. }, mut violations) = (self, self.violations.borrow_mut());
        if violations.len() < MOST_VIOLATIONS {
            violations.push(Violation { rule, message: message.to_string(), function, instruction });
        }
    }
}

impl<'a> Validator<'a> {
    fn new(module: &'a Module) -> Result<Self, String> {
        let shader = Shader::decode(module)?;
        let mut owners = HashMap::default();
        for (index, entry) in shader.entries.iter().enumerate() {
            owners.extend([entry.function, entry.state.patch_function].into_iter().flatten().map(|id| (id, index)));
        }
        let (mut resource_ids, mut resource_symbols) = (HashMap::default(), HashMap::default());
        for (index, resource) in shader.resources.iter().enumerate() {
            resource_ids.insert((resource.class as u32, resource.id), index);
            resource_symbols.extend(resource.symbol.map(|symbol| (constant_root(module, symbol), index)));
        }
        let flags = ShaderFlags::from_bits_retain(shader.flags);
        Ok(Self {
            module,
            flags,
            written_for: metadata::version(module, "dx.valver")?.map_or(0, |[_, minor]| minor),
            layouts: Layouts::of(module, flags.contains(ShaderFlags::NATIVE_16BIT)),
            type_faults: types::faults(module, &shader),
            shader,
            owners,
            resource_ids,
            resource_symbols,
            violations: RefCell::default(),
        })
    }

    fn at(&self, function: Option<FunctionId>) -> Place<'_> {
        Place { violations: &self.violations, function, instruction: None }
    }

    fn report(&self, rule: &'static str, message: fmt::Arguments) {
        self.at(None).report(rule, message);
    }

    fn at_least(&self, minor: u8) -> bool {
        self.shader.model.at_least(6, minor)
    }

    fn has_minimum_precision(&self) -> bool {
        !self.flags.contains(ShaderFlags::NATIVE_16BIT)
    }

    fn owner(&self, function: FunctionId) -> Option<&Entry<'a>> {
        self.owners.get(&function).map(|&index| &self.shader.entries[index])
    }

    fn stage_of(&self, function: FunctionId) -> Stage {
        self.owner(function).map_or(self.shader.stage, |entry| entry.stage)
    }

    fn messages(&self) -> Vec<String> {
        let violations = self.violations.take();
        if violations.is_empty() {
            return Vec::new();
        }
        let printer = Printer::new(self.module);
        let message = |Violation { rule, message, function, instruction }| {
            let mut text = format!("{} [{rule}]", printable(&message));
            if let Some(id) = function {
                let function = &self.module.functions[id];
                text += &format!("\n  in function '{}'", printable(self.module.name_of(function.value)));
                if let Some(position) = instruction {
                    text += &format!(", at: {}", printer.quote(id, &function.body.instructions[position]));
                }
            }
            text
        };
        violations.into_iter().map(message).collect()
    }
}

/// A name from the file may hold anything.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "")
}

/// The variable that a constant address leads into.
fn constant_root(module: &Module, mut value: ValueId) -> ValueId {
    while let Some(&base) = module.parts(value).first() {
        value = base;
    }
    value
}
