//! From the IR to text. Values and labels are numbered in the order in which they are printed.

use hlslc_base::{HashMap, List};
use hlslc_interface::{Scalar, Type, TypeId, Types};

use super::{ACCESS_PREFIXES, FLAGS, HINTS, RESOURCE_KINDS};
use crate::{Function, Hint, Label, Module, Number, Op, Region, Storage, Value};

pub fn print(module: &Module) -> String {
    let types = &module.types;
    let mut text = String::new();
    for ty in types.ids().filter(|&ty| matches!(types[ty], Type::Struct(_))) {
        let members = join(types.members(ty).iter().map(|member| type_name(types, member.ty)));
        text += &format!("struct {} {{ {members} }}\n", type_name(types, ty));
    }
    for resource in module.resources.values() {
        text += &format!("resource {}: {}\n", resource.name, type_name(types, resource.ty));
    }
    for global in module.globals.values() {
        let (storage, contents) = match &global.storage {
            Storage::Private => ("private", String::new()),
            Storage::Kept => ("kept", String::new()),
            Storage::Shared => ("shared", String::new()),
            Storage::Constant(bits) => ("constant", format!(" = {}", join(bits.iter().map(u64::to_string)))),
        };
        text += &format!("global {storage} {}: {}{contents}\n", global.name, type_name(types, global.ty));
    }
    for entry in &module.entries {
        text += &format!("entry @{}\n", entry.function.index());
        for parameter in entry.point.parameters.values() {
            let role = if parameter.role.is_read_only() { "input" } else { "output" };
            text += &format!("  {role} {}: {}\n", parameter.name, type_name(types, parameter.ty));
        }
    }
    for (id, function) in module.functions.iter() {
        text += &format!("function @{} {}", id.index(), print_function(types, function));
    }
    text
}

pub fn print_function(types: &Types, function: &Function) -> String {
    let mut printer =
        Printer { types, function, text: String::new(), values: HashMap::default(), labels: HashMap::default() };
    let parameters = printer.definitions(function.body.parameters);
    printer.region(function.body, 0);
    format!("{}({parameters}) -> {} {}\n", function.name, type_name(types, function.result), printer.text)
}

fn type_name(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Void => "void".into(),
        Type::Scalar(scalar) => scalar.name().into(),
        Type::Vector(scalar, lanes) => format!("{}x{lanes}", scalar.name()),
        Type::Matrix { scalar, rows, columns } => format!("{}x{rows}x{columns}", scalar.name()),
        Type::Array { element, len } => {
            format!("[{}; {}]", type_name(types, element), len.map_or("?".into(), |len| len.to_string()))
        }
        Type::Struct(id) => types[id].name.clone(),
        Type::Pointer(pointee) => format!("*{}", type_name(types, pointee)),
        Type::Inline { index, .. } => format!("Inline<{index}>"),
        Type::Node(object) => format!("{:?}<{}>", object.kind, type_name(types, object.record)),
        Type::Hit => "HitObject".into(),
        Type::RayQuery { flags, .. } => format!("RayQuery<{flags}>"),
        Type::Resource(resource) => {
            let prefix = ACCESS_PREFIXES.iter().find(|row| row.0 == resource.access).map_or("", |row| row.1);
            let kind = RESOURCE_KINDS.iter().find(|row| row.0 == resource.kind);
            let kind = kind.map_or_else(|| format!("{:?}", resource.kind), |row| row.1.into());
            match resource.element {
                TypeId::VOID => format!("{prefix}{kind}"),
                element => format!("{prefix}{kind}<{}>", type_name(types, element)),
            }
        }
    }
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

struct Printer<'a> {
    types: &'a Types,
    function: &'a Function,
    text: String,
    values: HashMap<Value, usize>,
    labels: HashMap<Label, usize>,
}

impl Printer<'_> {
    fn region(&mut self, region: Region, depth: usize) {
        self.text += "{\n";
        for &value in &self.function.lists[region.instructions] {
            self.text += &"  ".repeat(depth + 1);
            self.instruction(value, depth + 1);
            self.text += "\n";
        }
        self.text += &format!("{}}}", "  ".repeat(depth));
    }

    fn instruction(&mut self, value: Value, depth: usize) {
        let (function, instruction) = (self.function, self.function[value]);
        let op = instruction.op;
        let defined = match instruction.ty {
            _ if op.is_control() => self.definitions(function.controls[instruction.label()].results),
            TypeId::VOID => String::new(),
            _ => self.definition(value),
        };
        let mut words = vec![if defined.is_empty() { op.name().into() } else { format!("{defined} = {}", op.name()) }];
        let has_label = op.is_control() || matches!(op, Op::Exit | Op::Continue | Op::Repeat);
        if has_label {
            let next = self.labels.len();
            words.push(format!("^{}", self.labels.entry(instruction.label()).or_insert(next)));
        }
        words.push(join(function.operands(value).iter().map(|&operand| self.operand(operand))));
        match instruction.immediate {
            pattern if op == Op::Swizzle => words.push(format!("#{pattern:#x}")),
            immediate if immediate != 0 && !has_label => words.push(format!("#{immediate}")),
            _ => {}
        }
        words.extend(FLAGS.iter().filter(|row| instruction.flags.contains(row.0)).map(|row| format!("!{}", row.1)));
        if op.is_control() {
            words.push(match function.controls[instruction.label()].hint {
                Hint::Unroll(Some(count)) => format!("unroll {count}"),
                hint => HINTS.iter().find(|row| row.0 == hint).map_or("", |row| row.1).into(),
            });
        }
        words.retain(|word| !word.is_empty());
        self.text += &words.join(" ");
        if op.is_control() {
            function.regions_of(instruction.label()).iter().for_each(|&region| self.inner_region(region, depth));
        }
    }

    fn inner_region(&mut self, region: Region, depth: usize) {
        if !region.selectors.is_empty() {
            self.text +=
                &format!(" case {}", join(self.function.selectors[region.selectors].iter().map(u64::to_string)));
        }
        if !region.parameters.is_empty() {
            let parameters = self.definitions(region.parameters);
            self.text += &format!(" ({parameters})");
        }
        self.text += " ";
        self.region(region, depth);
    }

    fn definitions(&mut self, values: List<Value>) -> String {
        join(self.function.lists[values].iter().map(|&value| self.definition(value)))
    }

    fn definition(&mut self, value: Value) -> String {
        self.values.insert(value, self.values.len());
        format!("{}: {}", self.operand(value), type_name(self.types, self.function[value].ty))
    }

    fn operand(&self, value: Value) -> String {
        let instruction = &self.function[value];
        match instruction.op {
            Op::Absent => "_".into(),
            Op::Undefined => format!("undefined({})", type_name(self.types, instruction.ty)),
            Op::Constant => format!("{}({})", type_name(self.types, instruction.ty), self.literal(value)),
            Op::Composite => format!("{}{}", type_name(self.types, instruction.ty), self.literal(value)),
            op @ (Op::Specialization | Op::Global | Op::Parameter) => {
                format!("{}({})", op.name(), instruction.immediate)
            }
            op => self
                .values
                .get(&value)
                .map_or_else(|| format!("%unlisted.{}", op.name()), |number| format!("%{number}")),
        }
    }

    fn literal(&self, value: Value) -> String {
        let instruction = &self.function[value];
        let Type::Scalar(scalar) = self.types[instruction.ty] else {
            return format!("({})", join(self.function.operands(value).iter().map(|&part| self.literal(part))));
        };
        let number = Number { scalar, bits: instruction.immediate };
        match scalar {
            Scalar::F64 => number.to_f64().to_string(),
            _ if scalar.is_float() => (number.to_f64() as f32).to_string(),
            _ => number.to_integer().to_string(),
        }
    }
}
