//! Random shaders whose results are known.
//!
//! Each piece is made twice at once: as HLSL, and as a closure that does the same to an array of words. Nothing is
//! recursive, so every variable has a fixed place in that array. Expressions have no effects, every index is in range,
//! and floats hold only small integers, so that any correct compiler must give exactly the closures' results.

mod expressions;
mod statements;
mod types;

use std::fmt::Write;
use std::rc::Rc;

use statements::Function;
use types::Type;

/// lavapipe gives up on a shader after 65,535 turns of its loops.
const MAX_STEPS: u32 = 20_000;
/// Enough for the largest struct.
const BUFFER_WORDS: usize = 1024;
const RAW_WORDS: u32 = 16;

/// A test shader, with its results in its comments.
pub(crate) fn shader(seed: u64) -> String {
    (0..).find_map(|attempt| Generator::new(seed << 8 | attempt).program()).expect("some program is short enough")
}

struct Generator {
    random: u64,
    /// The words given to variables so far.
    words: usize,
    structs: Vec<Type>,
    /// Those in scope.
    variables: Vec<Variable>,
    functions: Vec<Rc<Function>>,
    /// What the function at hand returns, and what `break` and `continue` can leave.
    result: Option<Type>,
    can_break: bool,
    can_continue: bool,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    address: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    ReadOnly,
    /// A local or a static.
    Private,
    /// Group-shared, or in a buffer.
    Shared,
}

#[derive(Default)]
struct Machine {
    words: Vec<u32>,
    raw: [[u32; RAW_WORDS as usize]; 2],
    /// Which of those the static `chosen` stands for.
    chosen: u32,
    /// Of all that the shader has observed.
    hash: u32,
    steps: u32,
}

impl Machine {
    fn observe(&mut self, word: u32) {
        self.hash = self.hash.wrapping_mul(31).wrapping_add(word);
    }
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: seed,
            words: 0,
            structs: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            result: None,
            can_break: false,
            can_continue: false,
        }
    }

    /// `None` if it runs for too long.
    fn program(mut self) -> Option<String> {
        let environment = self.pick(&["vulkan1.0", "vulkan1.3"]);
        let mut text = format!("// hlslc -T cs_6_2 -enable-16bit-types -fspv-target-env={environment}\n");
        text += "// targets: spirv dxil\n#include \"put.hlsli\"\n\n";
        for _ in 0..2 {
            text += &self.define_struct();
        }
        let inputs: Vec<u32> = (0..8).map(|_| self.number()).collect();
        let input = self.declare("input", Type::Array(Rc::new(Type::Vector(4)), 2), Kind::ReadOnly);
        let stored = self.declare("stored", Type::Array(Rc::new(self.structs[1].clone()), 2), Kind::Shared);
        text += &format!("cbuffer Input : register(b0) {{ {}; }};\n", input.ty.declaration(&input.name));
        text += &format!("RWStructuredBuffer<{}> {} : register(u1);\n", self.structs[1].name(), stored.name);
        text += "RWByteAddressBuffer raw0 : register(u2);\nRWByteAddressBuffer raw1 : register(u3);\n";
        text += "static RWByteAddressBuffer chosen = raw0;\n";
        let raw = vec![0; RAW_WORDS as usize];
        for (register, words) in
            [("b0", inputs.clone()), ("u1", vec![0; BUFFER_WORDS]), ("u2", raw.clone()), ("u3", raw)]
        {
            let words: Vec<_> = words.iter().map(u32::to_string).collect();
            text += &format!("// buffer {register} = {}\n", words.join(" "));
        }
        text += "static uint hash = 0;\nvoid observe(uint word) { hash = hash * 31 + word; }\n";
        let mut start = String::new();
        for (storage, kind) in [("static", Kind::Private), ("static", Kind::Private), ("groupshared", Kind::Shared)] {
            let ty = self.any_type(2);
            let global = self.declare("global", ty, kind);
            text += &format!("{storage} {};\n", global.ty.declaration(&global.name));
            for leaf in global.ty.leaves(&global.name).iter().filter(|_| kind == Kind::Shared) {
                start += &format!("    {leaf} = 0;\n");
            }
        }
        for _ in 0..self.below(4) {
            text += &self.define_function(false);
        }
        text += &self.define_function(true);

        let mut machine = Machine { words: vec![0; self.words], ..Machine::default() };
        machine.words[input.address..][..inputs.len()].copy_from_slice(&inputs);
        let root = self.functions.last()?;
        root.run(&mut machine);
        write!(text, "\n[numthreads(1, 1, 1)]\nvoid main() {{\n{start}    {}();\n", root.name).ok()?;
        writeln!(text, "    put(hash); // = {}", machine.hash).ok()?;
        for variable in self.variables.iter().filter(|each| each.kind != Kind::ReadOnly) {
            for (leaf, word) in variable.ty.leaves(&variable.name).iter().zip(&machine.words[variable.address..]) {
                writeln!(text, "    put({leaf}); // = {word}").ok()?;
            }
        }
        for (which, words) in machine.raw.iter().enumerate() {
            for (index, word) in words.iter().enumerate() {
                writeln!(text, "    put(raw{which}.Load({})); // = {word}", index * 4).ok()?;
            }
        }
        (machine.steps < MAX_STEPS).then(|| text + "}\n")
    }

    fn declare(&mut self, stem: &str, ty: Type, kind: Kind) -> Variable {
        let variable = Variable { name: format!("{stem}{}", self.words), address: self.words, ty, kind };
        self.words += variable.ty.size();
        self.variables.push(variable.clone());
        variable
    }

    /// SplitMix64.
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Mostly those that folding rules look for.
    fn number(&mut self) -> u32 {
        match self.below(4) {
            0 => self.below(u32::MAX as usize) as u32,
            1 => self.pick(&[u32::MAX, 1 << 31, i32::MAX as u32, 31, 32, 255, 65536]),
            _ => self.below(5) as u32,
        }
    }
}
