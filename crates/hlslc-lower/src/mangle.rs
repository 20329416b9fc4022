//! The symbols of library functions: Microsoft's C++ decoration, as DXC applies it to HLSL.

use std::fmt::Write;

use hlslc_base::Interner;
use hlslc_sema::{Base, Direction, FunctionId, InstanceArgument, Program, Shape, Storage, StructId, Ty, Type};

/// Only so many names, and so many parameter types, can be referred back to.
const MAX_REFERENCES: usize = 10;
/// Instances that lie deeper in each other lose their arguments, since each level can double the work.
const MAX_DEPTH: u32 = 12;

/// The symbol of `function`, if it were called `name`.
pub(crate) fn symbol(program: &Program, names: &Interner, function: FunctionId, name: &str) -> String {
    let function = &program[function];
    let mut mangler = Mangler { program, text: "\x01?".into(), names: Vec::new(), depth: 0 };
    mangler.name(name);
    for namespace in std::iter::successors(function.namespace, |&inner| program[inner].parent) {
        mangler.name(names.text(program[namespace].name));
    }
    mangler.text += "@YA";
    let result = program[function.result].ty.ty;
    mangler.text += match program[result] {
        Type::Void | Type::Numeric(_, Shape::Scalar) => "",
        Type::Array { .. } => "$$B",
        _ => "?A",
    };
    mangler.ty(result, "");

    let mut earlier = Vec::new();
    for &parameter in &program[function.parameters] {
        let (ty, is_const) = (program[parameter].ty.ty, program[parameter].ty.is_const);
        let is_output = program[parameter].storage != Storage::Parameter(Direction::In);
        let is_reference = is_output && matches!(program[ty], Type::Numeric(..) | Type::Enum(_));
        let key = (ty, is_const, is_output);
        if let Some(index) = earlier.iter().position(|&each| each == key) {
            let _ = write!(mangler.text, "{index}");
            continue;
        }
        let start = mangler.text.len();
        mangler.text += if is_reference { "AIA" } else { "" };
        mangler.ty(
            ty,
            if is_output {
                "$$CA"
            } else if is_const {
                "$$CB"
            } else {
                ""
            },
        );
        if mangler.text.len() > start + 1 && earlier.len() < MAX_REFERENCES {
            earlier.push(key);
        }
    }
    mangler.text + if function.parameters.is_empty() { "XZ" } else { "@Z" }
}

struct Mangler<'a> {
    program: &'a Program,
    text: String,
    names: Vec<String>,
    depth: u32,
}

impl Mangler<'_> {
    fn name(&mut self, name: &str) {
        match self.names.iter().position(|earlier| earlier == name) {
            Some(index) => _ = write!(self.text, "{index}"),
            None => {
                let _ = write!(self.text, "{name}@");
                self.names.extend((self.names.len() < MAX_REFERENCES).then(|| name.to_owned()));
            }
        }
    }

    /// `name` has its namespaces, but no template arguments.
    fn qualified_name(&mut self, tag: &str, name: &str) {
        self.text += tag;
        name.rsplit("::").for_each(|segment| self.name(segment));
        self.text.push('@');
    }

    fn structure(&mut self, id: StructId) {
        let program = self.program;
        self.text.push(if program[id].is_class { 'V' } else { 'U' });
        for each in std::iter::successors(Some(&program[id]), |inner| Some(&program[inner.owner?])) {
            let own = each.owner.and_then(|owner| each.name.get(program[owner].name.len() + 2..)).unwrap_or(&each.name);
            let mut segments = own.split('<').next().unwrap_or(own).rsplit("::");
            let name = segments.next().unwrap_or(own);
            self.name(&if each.arguments.is_empty() { name.into() } else { self.instance(name, &each.arguments) });
            segments.for_each(|namespace| self.name(namespace));
        }
        self.text.push('@');
    }

    /// The name of a template's instance, within which references count from zero again.
    fn instance(&self, template: &str, arguments: &[InstanceArgument]) -> String {
        let mut inner = Mangler { program: self.program, text: "?$".into(), names: Vec::new(), depth: self.depth + 1 };
        inner.name(template);
        for argument in arguments.iter().filter(|_| self.depth < MAX_DEPTH) {
            match argument {
                InstanceArgument::Type(ty) => {
                    let constness = if ty.is_const { "$$CB" } else { "" };
                    let is_array = matches!(self.program[ty.ty], Type::Array { .. });
                    inner.text += if is_array { "$$B" } else { constness };
                    inner.ty(ty.ty, constness);
                }
                InstanceArgument::Value(value) => {
                    let _ =
                        write!(inner.text, "$0{}{}", if *value < 0 { "?" } else { "" }, number(value.unsigned_abs()));
                }
                InstanceArgument::Template(name) => inner.qualified_name("U", name),
            }
        }
        inner.text
    }

    /// `of_elements` goes in front of an array's element type.
    fn ty(&mut self, ty: Ty, of_elements: &str) {
        match self.program[ty] {
            Type::Numeric(base, Shape::Scalar) => self.text += code_of(base),
            Type::Numeric(base, shape) => {
                let (template, sizes) = match shape {
                    Shape::Matrix { rows, columns } => ("matrix", vec![rows.into(), columns.into()]),
                    _ => ("vector", vec![shape.size()]),
                };
                let sizes: String = sizes.into_iter().map(|size| format!("$0{}", number(size))).collect();
                self.qualified_name("V", &format!("?${template}@{}{sizes}", code_of(base)));
            }
            Type::Array { .. } => {
                let (mut lengths, mut element) = (Vec::new(), ty);
                while let Type::Array { element: inner, len } = self.program[element] {
                    lengths.push(number(len.unwrap_or(0)));
                    element = inner;
                }
                let _ = write!(self.text, "Y{}{}{of_elements}", number(lengths.len() as u32), lengths.concat());
                self.ty(element, "");
            }
            Type::Enum(_) => self.qualified_name("W4", &self.program.type_name(ty)),
            Type::Struct(id) => self.structure(id),
            Type::Object(_) => self.qualified_name("U", &self.program.type_name(ty)),
            Type::Void | Type::String | Type::Error => self.text.push('X'),
        }
    }
}

fn code_of(base: Base) -> &'static str {
    match base {
        Base::Bool => "_N",
        Base::Min12Int => "$min12i@",
        Base::Min16Int => "$min16i@",
        Base::Min16Uint => "$min16ui@",
        Base::Int16 | Base::NativeMin12Int | Base::NativeMin16Int => "F",
        Base::Uint16 | Base::NativeMin16Uint => "G",
        Base::Int | Base::LiteralInt => "H",
        Base::Uint => "I",
        Base::PackedInt8 => "$i8_4pk@",
        Base::PackedUint8 => "$ui8_4pk@",
        Base::Int64 => "_J",
        Base::Uint64 => "_K",
        Base::Min10Float => "$min10f@",
        Base::Min16Float => "$min16f@",
        Base::Float16 | Base::NativeMin10Float | Base::NativeMin16Float => "$f16@",
        Base::Half => "$halff@",
        Base::Float | Base::LiteralFloat => "M",
        Base::Double => "N",
    }
}

/// One to ten are a digit less. The rest are hexadecimal, in the letters from `A` to `P`.
fn number(value: impl Into<u64>) -> String {
    let value = value.into();
    if (1..=10).contains(&value) {
        return (value - 1).to_string();
    }
    let digits = format!("{value:x}");
    digits
        .chars()
        .filter_map(|digit| digit.to_digit(16))
        .map(|digit| char::from(b'A' + digit as u8))
        .chain(['@'])
        .collect()
}
