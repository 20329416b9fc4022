//! Checking the IR's rules of structure, scope and type. A failure is a fault in the compiler, never in the shader.

use hlslc_base::{IndexVec, List};
use hlslc_interface::{Scalar, Type, TypeId};

use crate::{Effect, Function, Instruction, Label, Module, Op, Region, Value};

type Checked = Result<(), &'static str>;

/// The error names the first instruction that breaks a rule.
pub fn verify(module: &Module) -> Result<(), String> {
    for function in module.functions.values() {
        let mut verifier = Verifier {
            module,
            function,
            in_scope: IndexVec::filled(false, function.instructions.len()),
            open_region: IndexVec::filled(None, function.controls.len()),
            current: Value::ABSENT,
        };
        verifier.set_scope(function.body.parameters, true);
        verifier.region(function.body).map_err(|rule| {
            let (instruction, types) = (&function[verifier.current], &module.types);
            let operands: Vec<_> = function.lists[instruction.operands]
                .iter()
                .map(|&each| (function[each].op, types[function[each].ty]))
                .collect();
            let (name, op, ty) = (&function.name, instruction.op.name(), types[instruction.ty]);
            format!(
                "invalid IR in '{name}': {rule}: {op} {operands:?} -> {ty:?}, from position {}",
                instruction.span.start
            )
        })?;
    }
    Ok(())
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    in_scope: IndexVec<Value, bool>,
    /// Which region of each enclosing control instruction is being checked.
    open_region: IndexVec<Label, Option<usize>>,
    current: Value,
}

fn require(condition: bool, rule: &'static str) -> Checked {
    if condition { Ok(()) } else { Err(rule) }
}

impl Verifier<'_> {
    fn region(&mut self, region: Region) -> Checked {
        let function = self.function;
        let instructions = &function.lists[region.instructions];
        require(!instructions.is_empty(), "a region is empty")?;
        for (position, &value) in instructions.iter().enumerate() {
            self.current = value;
            let op = function[value].op;
            require(
                op.is_terminator() == (position + 1 == instructions.len()),
                "a region ends with its only terminator",
            )?;
            require(op.effect() != Effect::Floating, "a floating value is listed")?;
            require(op.operand_counts().contains(&function.operands(value).len()), "wrong number of operands")?;
            require(
                function.operands(value).iter().all(|&operand| self.is_usable(operand)),
                "an operand is out of scope",
            )?;
            if op.is_control() { self.control(value) } else { self.instruction(value) }?;
            self.in_scope[value] = true;
        }
        for &value in instructions {
            self.in_scope[value] = false;
            if function[value].op.is_control() {
                self.set_scope(function.controls[function[value].label()].results, false);
            }
        }
        Ok(())
    }

    fn control(&mut self, value: Value) -> Checked {
        let (function, op, label) = (self.function, self.function[value].op, self.function[value].label());
        let (regions, operands) = (function.regions_of(label), function.operands(value));
        require(function.controls[label].instruction == value, "a label belongs to another instruction")?;
        match op {
            Op::Block => require(regions.len() == 1, "a block has one region")?,
            Op::If => require(
                regions.len() == 2 && function[operands[0]].ty == TypeId::BOOL,
                "an if has a bool and two regions",
            )?,
            Op::Switch => {
                require(!regions.is_empty() && self.is_integer(operands[0]), "a switch has an integer and a default")?
            }
            _ => {
                require(regions.len() == 2, "a loop has two regions")?;
                self.passes(operands, regions[0].parameters)?;
            }
        }
        for (index, &region) in regions.iter().enumerate() {
            self.open_region[label] = Some(index);
            self.set_scope(region.parameters, true);
            self.region(region)?;
        }
        self.open_region[label] = None;
        regions.iter().for_each(|region| self.set_scope(region.parameters, false));
        self.set_scope(function.controls[label].results, true);
        Ok(())
    }

    fn jump(&self, instruction: &Instruction, operands: &[Value]) -> Checked {
        let label = instruction.label();
        let from =
            self.open_region.get(label).copied().flatten().ok_or("a jump goes to a label that is not around it")?;
        let control = &self.function.controls[label];
        let regions = self.function.regions_of(label);
        match (instruction.op, self.function[control.instruction].op == Op::Loop, from) {
            (Op::Exit, false, _) | (Op::Exit, true, 0) => self.passes(operands, control.results),
            (Op::Continue, true, 0) => self.passes(operands, regions[1].parameters),
            (Op::Repeat, true, 1) => self.passes(operands, regions[0].parameters),
            _ => Err("this jump cannot be made from here"),
        }
    }

    fn instruction(&self, value: Value) -> Checked {
        let (function, types) = (self.function, &self.module.types);
        let (instruction @ &Instruction { op, ty, immediate, .. }, operands) =
            (&function[value], function.operands(value));
        let of = |index: usize| function[operands[index]].ty;
        let has_part = |whole, part: u64| types.part_count(whole).is_none_or(|count| part < count.into());
        let indexed = |whole| match (types[whole], function.constant_bits(operands[1])) {
            (Type::Struct(_), None) => TypeId::VOID,
            (_, member) => types.part(whole, member.unwrap_or(0) as u32),
        };
        let fits = match op {
            Op::Exit | Op::Continue | Op::Repeat => return self.jump(instruction, operands),
            Op::Return => of(0) == function.result,
            Op::Call => {
                let callee = self.module.functions.get(instruction.id()).ok_or("the callee does not exist")?;
                let parameters = callee.lists[callee.body.parameters].iter().map(|&parameter| callee[parameter].ty);
                ty == callee.result && parameters.eq((0..operands.len()).map(of))
            }
            Op::Variable => types.pointee(ty) != TypeId::VOID,
            Op::Access => self.is_integer(operands[1]) && types[ty] == Type::Pointer(indexed(types.pointee(of(0)))),
            Op::Index => self.is_integer(operands[1]) && ty == indexed(of(0)),
            Op::Load => types[of(0)] == Type::Pointer(ty),
            Op::Store => types[of(0)] == Type::Pointer(of(1)),
            Op::Construct => {
                types.part_count(ty) == Some(operands.len() as u32)
                    && (0..operands.len()).all(|index| of(index) == types.part(ty, index as u32))
            }
            Op::Extract => has_part(of(0), immediate) && ty == types.part(of(0), immediate as u32),
            Op::Insert => has_part(ty, immediate) && ty == of(0) && of(1) == types.part(ty, immediate as u32),
            Op::Swizzle => {
                let mut lanes = immediate.to_le_bytes().into_iter().take(types.lanes(ty) as usize);
                types.part(ty, 0) == types.part(of(0), 0) && lanes.all(|lane| has_part(of(0), lane.into()))
            }
            Op::Select => {
                let is_lanewise = types[of(0)] == Type::Vector(Scalar::Bool, types.lanes(ty));
                (of(0) == TypeId::BOOL || is_lanewise) && of(1) == ty && of(2) == ty
            }
            _ if op.effect() == Effect::Lanewise => {
                let is_lanes = |ty| matches!(types[ty], Type::Scalar(_) | Type::Vector(..));
                is_lanes(ty)
                    && is_lanes(of(0))
                    && types.lanes(ty) == types.lanes(of(0))
                    && (1..operands.len()).all(|index| of(index) == of(0))
                    && (ty == of(0) || changes_type(op))
            }
            _ => true,
        };
        require(fits, "the types do not fit")
    }

    fn passes(&self, arguments: &[Value], receivers: List<Value>) -> Checked {
        let ty = |&value: &Value| self.function[value].ty;
        let is_pointer = |ty| matches!(self.module.types[ty], Type::Pointer(_));
        require(!arguments.iter().map(ty).any(is_pointer), "a pointer is passed to a label")?;
        require(
            arguments.iter().map(ty).eq(self.function.lists[receivers].iter().map(ty)),
            "the arguments do not fit the label",
        )
    }

    fn is_usable(&self, value: Value) -> bool {
        let op = self.function[value].op;
        self.in_scope[value] || op.effect() == Effect::Floating && !matches!(op, Op::Argument | Op::Result)
    }

    fn is_integer(&self, value: Value) -> bool {
        matches!(self.module.types[self.function[value].ty], Type::Scalar(scalar) if scalar.is_integer())
    }

    fn set_scope(&mut self, values: List<Value>, in_scope: bool) {
        self.function.lists[values].iter().for_each(|&value| self.in_scope[value] = in_scope);
    }
}

fn changes_type(op: Op) -> bool {
    use Op::*;
    matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual | IsNan | IsInfinite | IsFinite)
        || matches!(op, Convert | Bitcast | MakeDouble | SplitDouble | PackHalf | UnpackHalf)
        || matches!(op, Sign | CountBits | FirstBitHigh | FirstBitLow)
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(body: &str, rule: &str) {
        let module = crate::parse(&format!("function @0 f(%c: bool) -> void {{\n{body}\n}}")).unwrap();
        let message = super::verify(&module).unwrap_err();
        assert!(message.contains(rule), "{message}");
    }

    #[test]
    fn broken_rules_are_found() {
        check("block ^0 {\n%1: bool = not %c\n}\ndiscard %1", "out of scope");
        check("%1: f32 = add f32(1), i32(1)", "types do not fit");
        check("%1: f32 = extract f32x2(1, 2) #2", "types do not fit");
        check("%1: f32 = if ^0 %c { exit ^0 f32(1) } { exit ^0 }", "do not fit the label");
        check("block ^0 {}\nexit ^0", "not around it");
        check("loop ^0 { repeat ^0 } {}", "cannot be made from here");
    }
}
