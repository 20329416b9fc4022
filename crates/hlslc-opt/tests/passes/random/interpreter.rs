//! Running the IR directly.

use hlslc_base::{HashMap, List};
use hlslc_interface::{Type, TypeId};
use hlslc_ir::{Effect, Function, GlobalId, Label, Module, Number, Op, Region, Storage, Value, evaluate};

/// Every value that the entry point stores to a parameter, when each load of one gives `input`.
pub(super) fn run(module: &Module, input: u64) -> Vec<Data> {
    let mut machine = Machine { module, input, memory: Vec::new(), outputs: Vec::new() };
    for global in module.globals.values() {
        let bits = if let Storage::Constant(bits) = &global.storage { &bits[..] } else { &[] };
        machine.memory.push(machine.filled(global.ty, &mut bits.iter().copied()));
    }
    machine.call(&module.functions[module.entries[0].function], Vec::new());
    machine.outputs
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Data {
    Scalar(Number),
    Parts(Vec<Data>),
    /// A place in memory, and a path from it.
    Pointer(usize, Vec<usize>),
    Nothing,
}

impl Data {
    fn part(&self, index: usize) -> Data {
        if let Data::Parts(parts) = self { parts[index].clone() } else { self.clone() }
    }

    fn at(&mut self, path: &[usize]) -> &mut Data {
        path.iter().fold(self, |data, &index| if let Data::Parts(parts) = data { &mut parts[index] } else { data })
    }

    fn number(&self) -> Number {
        if let Data::Scalar(number) = self { *number } else { panic!("{self:?} is no scalar") }
    }
}

struct Machine<'a> {
    module: &'a Module,
    input: u64,
    memory: Vec<Data>,
    outputs: Vec<Data>,
}

struct Call<'a> {
    function: &'a Function,
    values: HashMap<Value, Data>,
}

struct Jump(Op, Label, Vec<Data>);

impl Call<'_> {
    fn receive(&mut self, receivers: List<Value>, arguments: Vec<Data>) {
        self.values.extend(self.function.lists[receivers].iter().copied().zip(arguments));
    }
}

impl Machine<'_> {
    fn call(&mut self, function: &Function, arguments: Vec<Data>) -> Data {
        let Jump(op, _, mut results) =
            self.region(&mut Call { function, values: HashMap::default() }, function.body, arguments);
        assert_eq!(op, Op::Return);
        results.remove(0)
    }

    fn region(&mut self, call: &mut Call<'_>, region: Region, arguments: Vec<Data>) -> Jump {
        let function = call.function;
        call.receive(region.parameters, arguments);
        for &value in &function.lists[region.instructions] {
            let (op, label) = (function[value].op, function[value].label());
            if op.is_terminator() {
                return Jump(op, label, self.operands(call, value));
            }
            if !op.is_control() {
                let data = self.instruction(call, value);
                call.values.insert(value, data);
                continue;
            }
            match self.control(call, value) {
                Jump(Op::Exit, target, results) if target == label => {
                    call.receive(function.controls[label].results, results)
                }
                jump => return jump,
            }
        }
        unreachable!("a region has a terminator")
    }

    fn control(&mut self, call: &mut Call<'_>, value: Value) -> Jump {
        let (function, label, operands) = (call.function, call.function[value].label(), self.operands(call, value));
        let regions = function.regions_of(label);
        let chosen = match function[value].op {
            Op::If => usize::from(operands[0].number().bits == 0),
            Op::Switch => {
                let is_case =
                    |region: &Region| function.selectors[region.selectors].contains(&operands[0].number().bits);
                regions.iter().position(is_case).unwrap_or(regions.len() - 1)
            }
            _ => 0,
        };
        let mut jump = self.region(call, regions[chosen], operands);
        while matches!(jump, Jump(Op::Continue | Op::Repeat, target, _) if target == label) {
            jump = self.region(call, regions[usize::from(jump.0 == Op::Continue)], jump.2);
        }
        jump
    }

    fn operands(&mut self, call: &Call<'_>, value: Value) -> Vec<Data> {
        let operands = call.function.operands(value).iter();
        operands
            .map(|operand| call.values.get(operand).cloned().unwrap_or_else(|| self.instruction(call, *operand)))
            .collect()
    }

    fn instruction(&mut self, call: &Call<'_>, value: Value) -> Data {
        let (instruction, types, mut operands) =
            (&call.function[value], &self.module.types, self.operands(call, value));
        let (ty, immediate) = (instruction.ty, instruction.immediate);
        match (instruction.op, &mut operands[..]) {
            (Op::Absent | Op::Parameter | Op::Barrier, _) => Data::Nothing,
            (Op::Constant | Op::Undefined, _) => {
                self.filled(ty, &mut (instruction.op == Op::Constant).then_some(immediate).into_iter())
            }
            (Op::Composite | Op::Construct, _) => Data::Parts(operands),
            (Op::Global, _) => Data::Pointer(instruction.id::<GlobalId>().index(), Vec::new()),
            (Op::Variable, _) => {
                self.memory.push(self.filled(types.pointee(ty), &mut std::iter::empty()));
                Data::Pointer(self.memory.len() - 1, Vec::new())
            }
            (Op::Call, _) => self.call(&self.module.functions[instruction.id()], operands),
            (Op::Access, [Data::Pointer(root, path), index]) => {
                Data::Pointer(*root, [path, &[index.number().bits as usize][..]].concat())
            }
            (Op::Load, [Data::Pointer(root, path)]) => self.memory[*root].at(path).clone(),
            (Op::Load, _) => self.filled(ty, &mut std::iter::once(self.input)),
            (Op::Store, [pointer, data]) => {
                match pointer {
                    Data::Pointer(root, path) => *self.memory[*root].at(path) = data.clone(),
                    _ => self.outputs.push(data.clone()),
                }
                Data::Nothing
            }
            (Op::Extract, [whole]) => whole.part(immediate as usize),
            (Op::Index, [whole, index]) => whole.part(index.number().bits as usize),
            (Op::Swizzle, [whole]) => Data::Parts(
                (0..types.lanes(ty)).map(|lane| whole.part((immediate >> (8 * lane) & 3) as usize)).collect(),
            ),
            (Op::Insert, [whole, part]) => {
                *whole.at(&[immediate as usize]) = part.clone();
                whole.clone()
            }
            (Op::Select, [Data::Scalar(condition), a, b]) => if condition.bits != 0 { a } else { b }.clone(),
            (op, operands) if op.effect() == Effect::Lanewise => {
                let lane = |lane| {
                    let numbers: Vec<_> = operands.iter().map(|operand| operand.part(lane).number()).collect();
                    Data::Scalar(evaluate(op, types.scalar_of(ty).unwrap(), &numbers, immediate).unwrap())
                };
                types
                    .part_count(ty)
                    .map_or_else(|| lane(0), |count| Data::Parts((0..count as usize).map(lane).collect()))
            }
            (op, _) => panic!("{op:?} is not generated"),
        }
    }

    /// Where `bits` runs out, a pattern stands for the undefined.
    fn filled(&self, ty: TypeId, bits: &mut dyn Iterator<Item = u64>) -> Data {
        let types = &self.module.types;
        match types[ty] {
            Type::Scalar(scalar) => Data::Scalar(Number::new(scalar, bits.next().unwrap_or(0xdead_beef))),
            _ => Data::Parts(
                (0..types.part_count(ty).unwrap()).map(|index| self.filled(types.part(ty, index), bits)).collect(),
            ),
        }
    }
}
