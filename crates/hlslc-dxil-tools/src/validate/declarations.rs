//! Variables and functions, apart from their code.

use hlslc_base::{HashMap, IndexVec, Stage};
use hlslc_bitcode::dx::{self, Opcode};
use hlslc_bitcode::read::{Function, Module, ValueId, Variable};
use hlslc_bitcode::{self as bitcode, Attribute, AttributeSlot, FunctionId, Type, TypeId};

use super::types::{self, innermost};
use super::{Place, Validator};
use crate::shader::Entry;

pub(super) const SHARED_MEMORY: u32 = 3;
const MOST_SHARED_BYTES: u64 = 32 << 10;
const MOST_SHARED_BYTES_IN_MESH: u64 = 28 << 10;
const OVERLOADS: [(&str, char, TypeId); 8] = [
    ("f16", 'h', TypeId::HALF),
    ("f32", 'f', TypeId::FLOAT),
    ("f64", 'd', TypeId::DOUBLE),
    ("i1", '1', TypeId::I1),
    ("i8", '8', TypeId::I8),
    ("i16", 'w', TypeId::I16),
    ("i32", 'i', TypeId::I32),
    ("i64", 'l', TypeId::I64),
];

/// For each pair of a function and an operation that is called: its overload, or the rule that the pair breaks.
pub(super) type Operations = HashMap<(FunctionId, Opcode), Result<TypeId, types::Fault>>;

impl Validator<'_> {
    pub(super) fn check_declarations(&self) -> Operations {
        let (module, used, holds_resource) =
            (self.module, used_values(self.module), types::holds_resource(self.module));
        module.variables.values().for_each(|variable| self.check_variable(variable, used[variable.value]));
        self.check_shared_memory();
        for (id, function) in module.functions.iter() {
            let (place, name) = (self.at(Some(id)), module.name_of(function.value));
            let is_built_in = name.starts_with("dx.op.") || name.starts_with("llvm.");
            if function.body.blocks.is_empty() {
                let is_allowed =
                    self.shader.is_library() || name.starts_with("dx.op.") || name.starts_with("llvm.lifetime.");
                require!(place, is_allowed, "DECL.DXILFNEXTERN", "only a library may import a function");
                require!(
                    place,
                    used[function.value],
                    "DECL.USEDEXTERNALFUNCTION",
                    "a function is declared but never called"
                );
            } else {
                require!(place, !is_built_in, "DECL.DXILNSRESERVED", "only DXIL's own functions may have this prefix");
                self.check_parameters(place, id, function);
                self.check_attributes(place, function);
            }
            let passes_resource = !is_built_in && holds_resource[function.ty];
            require!(place, !passes_resource, "DECL.RESOURCEINFNSIG", "a function takes or returns a resource");
        }
        self.match_operations()
    }

    fn check_variable(&self, variable: &Variable, is_used: bool) {
        let name = self.module.name_of(variable.value);
        if variable.linkage == "internal" && variable.address_space == 0 || variable.address_space == SHARED_MEMORY {
            require!(self, is_used, "DECL.USEDINTERNAL", "the variable '{name}' is never used");
            self.check_variable_type(self.at(None), variable.ty, &format!("'{name}'"));
        } else if !self.shader.is_library() {
            require!(self, !is_used, "DECL.NOTUSEDEXTERNAL", "the external variable '{name}' is used");
        }
    }

    /// Each of a library's entry points has its own memory, which is only known after linking.
    fn check_shared_memory(&self) {
        let shared = self.module.variables.values().filter(|variable| variable.address_space == SHARED_MEMORY);
        let (sizes, stage) = (shared.map(|variable| self.layouts.size(variable.ty)), self.shader.stage);
        let size = if self.shader.is_library() { sizes.max() } else { sizes.reduce(u64::saturating_add) };
        let Some(size) = size else { return };
        let has_group = stage.has_thread_groups() || self.shader.is_library();
        require!(self, has_group, "SM.TGSMUNSUPPORTED", "a {} shader has no group to share memory", stage.name());
        let most = if stage == Stage::Mesh { MOST_SHARED_BYTES_IN_MESH } else { MOST_SHARED_BYTES };
        require!(self, size <= most, "SM.MAXTGSMSIZE", "shared memory takes {size} bytes, but may take at most {most}");
    }

    fn check_parameters(&self, place: Place, id: FunctionId, function: &Function) {
        let parameters = self.module.types.members(function.ty);
        let pointee = |ty| self.module.pointee(ty).map_or(ty, |pointer| pointer.0);
        let is_struct = |ty| matches!(self.module.types.get(ty), Type::Struct { .. });
        let Some(Entry { stage, state, .. }) = self.owner(id) else {
            let is_flat = self.shader.is_library()
                || !parameters.iter().any(|&ty| is_struct(innermost(self.module, pointee(ty))));
            require!(place, is_flat, "DECL.FNFLATTENPARAM", "outside a library a parameter cannot be a struct");
            return;
        };
        require!(place, function.result == TypeId::VOID, "DECL.SHADERRETURNVOID", "a shader returns a value");
        let payload = ("DECL.PAYLOADSTRUCT", "payload", state.payload_size);
        let expected: &[_] = match stage {
            Stage::AnyHit | Stage::ClosestHit => &[payload, ("DECL.ATTRSTRUCT", "attributes", state.attributes_size)],
            Stage::Miss => &[payload],
            Stage::Callable => &[("DECL.PARAMSTRUCT", "argument", state.payload_size)],
            _ => &[],
        };
        if parameters.len() != expected.len() {
            let rule = match expected.len() {
                0 => "FLOW.FUNCTIONCALL",
                count if count < parameters.len() => "DECL.EXTRAARGS",
                _ => "DECL.SHADERMISSINGARG",
            };
            let (stage, count) = (stage.name(), expected.len());
            place.report(rule, format_args!("a {stage} shader takes {count} parameters, not {}", parameters.len()));
        }
        for (&ty, &(rule, what, declared)) in parameters.iter().zip(expected) {
            let size = self.layouts.size(pointee(ty));
            if !is_struct(pointee(ty)) {
                place.report(rule, format_args!("the parameter for the {what} is not a struct"));
            }
            require!(
                place,
                size <= declared.into(),
                "SM.RAYSHADERPAYLOADSIZE",
                "{declared} bytes are declared for the {what}, which takes {size}"
            );
        }
    }

    fn check_attributes(&self, place: Place, function: &Function) {
        for attribute in self.module.attributes(function.attributes, AttributeSlot::Function) {
            let &Attribute::Text { key, value } = attribute else { continue };
            let (key, value) = (self.module.names.text(key), value.map_or("", |value| self.module.names.text(value)));
            let is_known = matches!(
                (key, value),
                ("fp32-denorm-mode", "any" | "preserve" | "ftz") | ("waveops-include-helper-lanes", "")
            );
            require!(
                place,
                is_known || key.starts_with("exp-"),
                "DECL.FNATTRIBUTE",
                "DXIL has no attribute \"{key}\"=\"{value}\""
            );
        }
    }

    fn match_operations(&self) -> Operations {
        let mut operations = Operations::default();
        let mut writer = (bitcode::Module::new("", ""), dx::Declarations::new(!self.has_minimum_precision()));
        for instruction in self.module.functions.values().flat_map(|function| &function.body.instructions) {
            let Some(opcode) = self.module.opcode(instruction) else { continue };
            if let Some(callee) = self.module.function(self.module.operands[instruction.operands][0]) {
                operations.entry((callee, opcode)).or_insert_with(|| self.match_operation(&mut writer, callee, opcode));
            }
        }
        operations
    }

    /// Compares a declaration with the one that the writer would make. A vector gives its scalar, and a type of the
    /// user's gives `void`.
    fn match_operation(
        &self,
        (expected, declarations): &mut (bitcode::Module, dx::Declarations),
        callee: FunctionId,
        opcode: Opcode,
    ) -> Result<TypeId, types::Fault> {
        const OTHER_FUNCTION: types::Fault = ("INSTR.ILLEGALDXILOPFUNCTION", "belongs to another function");
        const NO_OVERLOAD: types::Fault = ("INSTR.OLOAD", "has no such overload");
        let (function, class, letters) = (&self.module.functions[callee], opcode.class(), opcode.overloads());
        let name = &self.module.name_of(function.value)["dx.op.".len()..];
        let (stem, suffix) = name.split_once('.').unwrap_or((name, ""));
        if stem != class.name() {
            return Err(OTHER_FUNCTION);
        }
        let is_users = letters.contains('u');
        let (scalar, overload) = match suffix.strip_prefix('v') {
            _ if is_users => (TypeId::VOID, TypeId::I32),
            _ if letters.is_empty() && suffix.is_empty() => (TypeId::VOID, TypeId::VOID),
            vector => {
                let name = vector.map_or(suffix, |rest| rest.trim_start_matches(|digit: char| digit.is_ascii_digit()));
                let row = OVERLOADS.iter().find(|row| row.0 == name && letters.contains(row.1)).ok_or(NO_OVERLOAD)?;
                match vector.map(|rest| rest[..rest.len() - name.len()].parse()) {
                    None => (row.2, row.2),
                    Some(Ok(length)) if letters.contains('<') && self.at_least(9) => {
                        (row.2, expected.types.vector(row.2, length))
                    }
                    Some(_) => return Err(NO_OVERLOAD),
                }
            }
        };
        let declaration = declarations.get(expected, class, overload);
        let (wanted, found) = (
            expected.types.members(expected.functions[declaration.function].ty),
            self.module.types.members(function.ty),
        );
        // The colon stands where the opcode does.
        let mut pairs = [(&declaration.result, &function.result)]
            .into_iter()
            .chain(wanted.iter().zip(found))
            .zip(class.signature().chars());
        let fits = wanted.len() == found.len()
            && pairs.all(|((&wanted, &found), letter)| {
                is_users && letter == 'o' || is_same(expected, wanted, self.module, found)
            });
        if fits { Ok(scalar) } else { Err(("INSTR.CALLOLOAD", "does not have the declared result and parameters")) }
    }
}

fn is_same(expected: &bitcode::Module, wanted: TypeId, module: &Module, found: TypeId) -> bool {
    match (expected.types.get(wanted), module.types.get(found)) {
        (Type::Struct { name: Some(name), .. }, Type::Struct { .. }) => {
            let (wanted, members) = (expected.types.members(wanted), module.types.members(found));
            types::built_in_name(expected.names.text(name)) == types::built_in_name(module.type_name(found))
                && wanted.len() == members.len()
                && wanted.iter().zip(members).all(|(&wanted, &found)| is_same(expected, wanted, module, found))
        }
        // Scalars have the same numbers in every module, and these are made of nothing else.
        (wanted, found) => wanted == found,
    }
}

/// Whether code or an initialiser mentions each value.
fn used_values(module: &Module) -> IndexVec<ValueId, bool> {
    let mut used = IndexVec::filled(false, module.values.len());
    let instructions = module.functions.values().flat_map(|function| &function.body.instructions);
    let mut pending: Vec<_> = module.variables.values().filter_map(|variable| variable.initializer).collect();
    pending.extend(instructions.flat_map(|instruction| &module.operands[instruction.operands]));
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut used[value], true) {
            pending.extend(module.parts(value));
        }
    }
    used
}
