//! Puts a module into words, with types and constants spelled out in place of their ids.

use spirv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, GlslStd450Op, ImageFormat, Op, StorageClass,
};

pub(crate) struct Module {
    instructions: Vec<(Op, Vec<u32>)>,
}

/// The name of one of SPIR-V's enumerated values.
macro_rules! name {
    ($kind:ty, $word:expr) => {
        format!("{:?}", <$kind>::from_u32($word).unwrap())
    };
}

impl Module {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (mut rest, mut instructions) = (&words[5..], Vec::new());
        while let Some(&first) = rest.first() {
            let own;
            (own, rest) = rest.split_at(first as usize >> 16);
            instructions.push((Op::from_u32(first & 0xffff).unwrap(), own[1..].to_vec()));
        }
        Self { instructions }
    }

    pub(crate) fn interface(&self) -> String {
        let line = |(op, words): &(Op, Vec<u32>)| match op {
            Op::Capability if words[0] != Capability::Shader as u32 => Some(name!(Capability, words[0])),
            Op::Extension => Some(text(words)),
            Op::EntryPoint => Some(format!("{} {}", name!(ExecutionModel, words[0]), text(&words[2..]))),
            Op::ExecutionMode if words[1] != ExecutionMode::OriginUpperLeft as u32 => {
                Some(format!("  {}{}", name!(ExecutionMode, words[1]), numbers(&words[2..])))
            }
            Op::SpecConstant => {
                Some(format!("{} = {}{}", self.name(words[1]), words[2], self.decorations(words[1], None)))
            }
            Op::Variable if words[2] != StorageClass::Function as u32 => {
                let (class, ty) = (name!(StorageClass, words[2]), self.ty(words[0]));
                Some(format!("{class} {}: {ty}{}", self.name(words[1]), self.decorations(words[1], None)))
            }
            _ => None,
        };
        self.instructions.iter().filter_map(line).map(|line| line + "\n").collect()
    }

    /// Each block is a line of opcodes, with the values of their constant operands.
    pub(crate) fn code(&self) -> String {
        let mut code = String::new();
        for (op, words) in self.instructions.iter().skip_while(|each| each.0 != Op::Function) {
            let constants: Vec<_> = match op {
                Op::Function | Op::FunctionEnd | Op::Label => continue,
                Op::CompositeExtract => words[3..].iter().map(u32::to_string).collect(),
                Op::VectorShuffle | Op::CompositeInsert => words[4..].iter().map(u32::to_string).collect(),
                Op::ExtInst => words[4..].iter().filter_map(|&id| self.constant(id)).collect(),
                Op::Load | Op::Store | Op::Variable | Op::LoopMerge | Op::SelectionMerge | Op::Switch => Vec::new(),
                _ => words.iter().filter_map(|&id| self.constant(id)).collect(),
            };
            let is_glsl = *op == Op::ExtInst
                && self.all(Op::ExtInstImport).any(|set| set[0] == words[2] && text(&set[1..]) == "GLSL.std.450");
            code += &if is_glsl { name!(GlslStd450Op, words[3]) } else { format!("{op:?}") };
            if !constants.is_empty() {
                code += &format!("({})", constants.join(" "));
            }
            let ends_block =
                matches!(op, Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::Kill | Op::Unreachable);
            code.push(if ends_block { '\n' } else { ' ' });
        }
        code
    }

    fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.instructions.iter().filter(move |each| each.0 == op).map(|each| &each.1[..])
    }

    fn constant(&self, id: u32) -> Option<String> {
        let words = self.all(Op::Constant).find(|words| words[1] == id)?;
        Some(if self.ty(words[0]) == "f32" { f32::from_bits(words[2]).to_string() } else { words[2].to_string() })
    }

    fn name(&self, id: u32) -> String {
        self.all(Op::Name).find(|words| words[0] == id).map_or("_".into(), |words| text(&words[1..]))
    }

    fn ty(&self, id: u32) -> String {
        let is_type =
            |each: &&(Op, Vec<u32>)| each.1.first() == Some(&id) && format!("{:?}", each.0).starts_with("Type");
        let (op, words) = self.instructions.iter().find(is_type).unwrap();
        let own = match op {
            Op::TypeInt => format!("{}{}", if words[2] == 0 { 'u' } else { 'i' }, words[1]),
            Op::TypeFloat => format!("f{}", words[1]),
            Op::TypeVector | Op::TypeMatrix => format!("{}x{}", self.ty(words[1]), words[2]),
            Op::TypeArray => format!("[{}; {}]", self.ty(words[1]), self.constant(words[2]).unwrap()),
            Op::TypeRuntimeArray => format!("[{}]", self.ty(words[1])),
            Op::TypePointer => self.ty(words[2]),
            Op::TypeSampledImage => format!("Sampled{}", self.ty(words[1])),
            Op::TypeImage => {
                format!("{}<{} {}>", name!(Dim, words[2]), self.ty(words[1]), name!(ImageFormat, words[7]))
            }
            Op::TypeStruct => {
                let member = |(&ty, index)| self.ty(ty) + &self.decorations(id, Some(index));
                format!("{{{}}}", words[1..].iter().zip(0..).map(member).collect::<Vec<_>>().join(", "))
            }
            _ => format!("{op:?}")["Type".len()..].into(),
        };
        own + &self.decorations(id, None)
    }

    fn decorations(&self, id: u32, member: Option<u32>) -> String {
        let describe = |(op, words): &(Op, Vec<u32>)| {
            let words = match (op, member) {
                (Op::Decorate | Op::DecorateString | Op::DecorateId, None) => words.strip_prefix(&[id])?,
                (Op::MemberDecorate, Some(member)) => words.strip_prefix(&[id, member])?,
                _ => return None,
            };
            Some(match Decoration::from_u32(words[0]).unwrap() {
                _ if *op == Op::DecorateString => format!(" {:?}", text(&words[1..])),
                other if *op == Op::DecorateId => format!(" {other:?}"),
                Decoration::BuiltIn => format!(" {}", name!(BuiltIn, words[1])),
                Decoration::Offset => format!(" @{}", words[1]),
                Decoration::ArrayStride | Decoration::MatrixStride => format!(" by {}", words[1]),
                Decoration::DescriptorSet => format!(" Set {}", words[1]),
                other => format!(" {other:?}{}", numbers(&words[1..])),
            })
        };
        self.instructions.iter().filter_map(describe).collect()
    }
}

fn text(words: &[u32]) -> String {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).map(char::from).collect()
}

fn numbers(words: &[u32]) -> String {
    words.iter().map(|word| format!(" {word}")).collect()
}
