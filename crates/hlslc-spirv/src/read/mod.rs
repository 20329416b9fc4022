//! Reading a module that anyone may have written, or damaged.

mod grammar;
mod listing;
mod names;

use hlslc_base::{HashMap, HashSet};
use spirv::{MAGIC_NUMBER, Op};

pub use self::listing::disassemble;

const HEADER_WORDS: usize = 5;

/// A module whose instructions all lie inside it.
pub struct Binary {
    words: Vec<u32>,
    /// For each type of number, and each value of one.
    numbers: HashMap<u32, Number>,
    sets: HashMap<u32, InstructionSet>,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub opcode: u32,
    /// Those after the first.
    pub words: &'a [u32],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Number {
    Integer { bits: u32, is_signed: bool },
    Float { bits: u32 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum InstructionSet {
    Glsl,
    ShaderDebugInfo,
    OpenClDebugInfo,
    DebugPrintf,
    /// Any other whose instructions take only ids, and can be written as numbers.
    NonSemantic,
}

#[derive(Clone)]
enum Operand {
    Result(u32),
    Id(u32),
    Literal(u32),
    Typed(Number, u64),
    Text(String),
    /// With the grammar's letter for its kind.
    Enumerated(u8, u32),
    Extended(InstructionSet, u32),
}

impl Instruction<'_> {
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.opcode)
    }
}

/// The text that `words` begin with, and the words after it.
pub fn text(words: &[u32]) -> Option<(String, &[u32])> {
    let (own, rest) = words.split_at(words.iter().position(|word| word.to_le_bytes().contains(&0))? + 1);
    let bytes = own.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    Some((String::from_utf8(bytes.collect()).ok()?, rest))
}

impl Binary {
    /// Takes either byte order.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let (words, []) = bytes.as_chunks() else { return Err("the module is cut short inside a word".into()) };
        let is_swapped = words.first() == Some(&MAGIC_NUMBER.to_be_bytes());
        let words =
            words.iter().map(|&word| if is_swapped { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) });
        let mut this = Self { words: words.collect(), numbers: HashMap::default(), sets: HashMap::default() };
        if this.words.first() != Some(&MAGIC_NUMBER) {
            return Err("this is not SPIR-V, as it does not begin with the magic number".into());
        }
        let mut position = HEADER_WORDS;
        while let Some(first) = this.words.get(position) {
            match first >> 16 {
                0 => {
                    return Err(format!(
                        "the module is damaged: the instruction at byte {} has no length",
                        4 * position
                    ));
                }
                length => position += length as usize,
            }
        }
        if position > this.words.len() {
            return Err(format!("the module is cut short: it has {} of {} bytes", bytes.len(), 4 * position));
        }
        this.check_whole()?;
        this.note_context();
        Ok(this)
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let mut rest = &self.words[HEADER_WORDS..];
        std::iter::from_fn(move || {
            let own = rest.split_off(..*rest.first()? as usize >> 16)?;
            Some(Instruction { opcode: own[0] & 0xffff, words: &own[1..] })
        })
    }

    /// The ids that an instruction uses. If its grammar is not known, any word may be one.
    pub fn uses(&self, instruction: Instruction) -> Vec<u32> {
        let id = |operand| if let Operand::Id(id) = operand { Some(id) } else { None };
        self.operands(instruction)
            .map_or_else(|| instruction.words.to_vec(), |all| all.into_iter().filter_map(id).collect())
    }

    /// Nothing records a module's length, so only what is missing shows that it was cut between two instructions.
    fn check_whole(&self) -> Result<(), String> {
        let (mut has_model, mut is_in_function, mut awaited) = (false, false, HashSet::default());
        for instruction in self.instructions() {
            match (instruction.op(), instruction.words) {
                (Some(Op::MemoryModel), _) => has_model = true,
                (Some(Op::EntryPoint), &[_, function, ..]) => _ = awaited.insert(function),
                (Some(Op::Function), [_, id, ..]) => (is_in_function, _) = (true, awaited.remove(id)),
                (Some(Op::FunctionEnd), _) => is_in_function = false,
                _ => {}
            }
        }
        let lacks = [
            (!has_model, "a memory model"),
            (is_in_function, "the end of a function"),
            (!awaited.is_empty(), "an entry point's function"),
        ];
        lacks
            .iter()
            .find(|row| row.0)
            .map_or(Ok(()), |row| Err(format!("the module is cut short or damaged: it lacks {}", row.1)))
    }

    /// Gathers what the operands of later instructions depend on.
    fn note_context(&mut self) {
        let (mut numbers, mut sets) = (HashMap::default(), HashMap::default());
        for instruction in self.instructions() {
            match (instruction.op(), instruction.words) {
                (Some(Op::TypeInt), &[id, bits @ 1..=64, sign]) => {
                    _ = numbers.insert(id, Number::Integer { bits, is_signed: sign != 0 })
                }
                (Some(Op::TypeFloat), &[id, bits @ (16 | 32 | 64)]) => _ = numbers.insert(id, Number::Float { bits }),
                (Some(Op::ExtInstImport), [id, name @ ..]) => {
                    let set = match text(name).unwrap_or_default().0.as_str() {
                        "GLSL.std.450" => InstructionSet::Glsl,
                        "NonSemantic.Shader.DebugInfo.100" => InstructionSet::ShaderDebugInfo,
                        "OpenCL.DebugInfo.100" => InstructionSet::OpenClDebugInfo,
                        "NonSemantic.DebugPrintf" => InstructionSet::DebugPrintf,
                        name if name.starts_with("NonSemantic.") => InstructionSet::NonSemantic,
                        _ => continue,
                    };
                    sets.insert(*id, set);
                }
                (Some(op), [ty, id, ..]) if grammar::of_instruction(op).is_some_and(|form| form.starts_with("tr")) => {
                    numbers.extend(numbers.get(ty).map(|&number| (*id, number)));
                }
                _ => {}
            }
        }
        (self.numbers, self.sets) = (numbers, sets);
    }

    /// `None` if the grammar lacks the instruction or one of its operands, or if its words do not fit.
    fn operands(&self, instruction: Instruction) -> Option<Vec<Operand>> {
        let mut reader = Reader { binary: self, all: instruction.words, rest: instruction.words, operands: Vec::new() };
        reader.read_to_end(grammar::of_instruction(instruction.op()?)?)?;
        Some(reader.operands)
    }
}

struct Reader<'a> {
    binary: &'a Binary,
    all: &'a [u32],
    rest: &'a [u32],
    operands: Vec<Operand>,
}

impl Reader<'_> {
    fn read_to_end(&mut self, form: &str) -> Option<()> {
        let mut letters = form.bytes().chain(form.bytes().last().into_iter().cycle());
        while !self.rest.is_empty() {
            self.read(letters.next()?)?;
        }
        Some(())
    }

    fn word(&mut self) -> Option<u32> {
        self.rest.split_off_first().copied()
    }

    fn read(&mut self, letter: u8) -> Option<()> {
        let operand = match letter {
            b'r' => Operand::Result(self.word()?),
            b't' | b'i' => Operand::Id(self.word()?),
            b'n' => Operand::Literal(self.word()?),
            b's' => {
                let own;
                (own, self.rest) = text(self.rest)?;
                Operand::Text(own)
            }
            b'c' => match *self.binary.numbers.get(&self.all[0])? {
                number @ (Number::Integer { bits: 33.., .. } | Number::Float { bits: 64 }) => {
                    Operand::Typed(number, u64::from(self.word()?) | u64::from(self.word()?) << 32)
                }
                number => Operand::Typed(number, self.word()?.into()),
            },
            b'p' => return self.read(b'c').and_then(|()| self.read(b'i')),
            b'q' => return self.read(b'i').and_then(|()| self.read(b'n')),
            b'x' => {
                let (set, number) = (*self.binary.sets.get(&self.all[2])?, self.word()?);
                self.operands.push(Operand::Extended(set, number));
                let has_literals = set == InstructionSet::OpenClDebugInfo;
                return self.read_to_end(if has_literals { grammar::of_debug_instruction(number)? } else { "i" });
            }
            _ => {
                let word = self.word()?;
                self.operands.push(Operand::Enumerated(letter, word));
                return match grammar::mask(letter) {
                    Some(bits) => {
                        let mut own = bits.split(' ').zip(0..).filter(|bit| word >> bit.1 & 1 != 0);
                        (word >> bits.split(' ').count() == 0).then_some(())?;
                        own.try_for_each(|(bit, _)| {
                            bit.bytes().skip_while(|&each| each != b':').skip(1).try_for_each(|each| self.read(each))
                        })
                    }
                    None => match grammar::of_parameters(letter, word)? {
                        "" => Some(()),
                        form => self.read_to_end(form),
                    },
                };
            }
        };
        self.operands.push(operand);
        Some(())
    }
}
