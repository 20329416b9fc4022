//! Collects instructions as a format selects them, most with a single lane, and the blocks that they are in.

use hlslc_base::{HashMap, IndexVec, Span};
use smallvec::SmallVec;

use super::instruction::{Bank, Block, Bundle, Instruction, RegisterId, Registers};
use super::{DotTokens, Lane, Modifiers, Opcode, Operand, Place, Register, Role, Temporary, Traits, Usage};

pub(crate) struct Code {
    pub(super) instructions: Vec<Instruction>,
    /// For half of a double: 0 if it must be in an even lane, or 1 for the odd one after it, which is the next temporary.
    pub(super) halves: IndexVec<Temporary, Option<u8>>,
    pub(super) registers: Registers,
    pub(super) blocks: IndexVec<Block, BlockInfo>,
    pub(super) move_opcode: Opcode,
    /// The files of fixed registers that anything writes, a bit each.
    pub(super) written_files: u64,
    /// Tells an opcode's traits from its token.
    pub traits: fn(u32) -> Traits,
    pub dot_tokens: Option<DotTokens>,
    /// Some instruction takes the outputs away, as a geometry shader's `emit` does.
    pub consumes_outputs: bool,
    /// For a machine with few swizzles: how many registers may be spent on keeping values in their lanes.
    pub straight_lanes_within: u32,
    /// Where the next instructions come from.
    pub span: Span,
    pub(super) block: Block,
    family: u32,
    families: u32,
    segment: Segment,
    register_ids: HashMap<Register, RegisterId>,
    /// The copies that this block has made for vectors.
    gathered: HashMap<SmallVec<[Lane; 4]>, Operand>,
}

#[derive(Clone, Default)]
pub(super) struct BlockInfo {
    pub predecessors: SmallVec<[Block; 2]>,
    /// The first block of the outermost loop around it.
    pub outermost_loop: Option<Block>,
}

/// What the current segment has done with fixed registers. Files are a bit each.
#[derive(Default)]
struct Segment {
    number: u32,
    read_files: u64,
    written_files: u64,
    indexed_files: u64,
    /// The last segment that wrote each lane.
    writes: HashMap<(RegisterId, u32), u32>,
}

impl Segment {
    fn end(&mut self) {
        self.number += 1;
        (self.read_files, self.written_files, self.indexed_files) = (0, 0, 0);
    }

    /// Notes an operand. Returns whether its order matters, against those that the segment has had.
    fn clashes(&mut self, operand: &Bundle, registers: &Registers) -> bool {
        let Bank::Fixed(id) = operand.bank else { return false };
        let file = registers[id].file_bit();
        if operand.usage != Usage::Written {
            self.read_files |= file;
            return self.written_files & file != 0;
        }
        let indexed = if registers[id].addresses().next().is_some() { file } else { 0 };
        let mut clashes = (self.read_files | self.indexed_files) & file | self.written_files & indexed != 0;
        for &lane in operand.lanes() {
            clashes |= self.writes.insert((id, lane), self.number) == Some(self.number);
        }
        self.written_files |= file;
        self.indexed_files |= indexed;
        clashes
    }
}

impl Code {
    pub(crate) fn new(move_opcode: Opcode) -> Self {
        Self {
            instructions: Vec::new(),
            halves: IndexVec::new(),
            registers: IndexVec::new(),
            blocks: IndexVec::filled(BlockInfo::default(), 1),
            move_opcode,
            written_files: 0,
            traits: |_| Traits::default(),
            dot_tokens: None,
            consumes_outputs: false,
            straight_lanes_within: 0,
            span: Span::NONE,
            block: Block::new(0),
            family: 0,
            families: 0,
            segment: Segment::default(),
            register_ids: HashMap::default(),
            gathered: HashMap::default(),
        }
    }

    pub(crate) fn temporary(&mut self) -> Temporary {
        self.halves.push(None)
    }

    /// Computes one lane with an instruction whose lanes are independent. Returns where the result is.
    pub(crate) fn lanewise(&mut self, opcode: Opcode, target: Option<Place>, sources: &[Lane]) -> Lane {
        let target = target.unwrap_or_else(|| Place::Temporary(self.temporary()));
        let mut operands = smallvec::smallvec![self.bundle(Usage::Written, Modifiers::default(), &[target])] as Bundles;
        operands.extend(sources.iter().map(|source| self.bundle(Usage::PerLane, source.modifiers, &[source.place])));
        self.append(opcode, Role::Computes, (self.traits)(opcode.token).is_derivative, operands);
        target.into()
    }

    /// Appends any instruction. If it only computes, and some source is read by lane, it can still be merged with one
    /// whose other sources are the same.
    pub(crate) fn push(&mut self, opcode: Opcode, role: Role, operands: impl IntoIterator<Item = Operand>) {
        let operands: Bundles =
            operands.into_iter().map(|each| self.bundle(each.usage, each.modifiers, &each.places)).collect();
        let may_read_memory = operands.iter().any(|each| matches!(each.usage, Usage::PerLane | Usage::Object));
        self.append(opcode, role, role != Role::Computes || may_read_memory, operands);
    }

    fn bundle(&mut self, usage: Usage, modifiers: Modifiers, places: &[Place]) -> Bundle {
        let bank = match places[0] {
            Place::Temporary(_) => Bank::Temporaries,
            Place::Immediate(_) => Bank::Immediates,
            Place::Fixed(register, _) => {
                Bank::Fixed(*self.register_ids.entry(register).or_insert_with(|| self.registers.push(register)))
            }
        };
        let lanes = places.iter().map(|&place| match place {
            Place::Temporary(temporary) => temporary.index() as u32,
            Place::Fixed(_, lane) => lane.into(),
            Place::Immediate(bits) => bits,
        });
        Bundle::new(usage, modifiers, bank, lanes)
    }

    fn append(&mut self, opcode: Opcode, role: Role, is_pinned: bool, operands: Bundles) {
        let (segment, registers) = (&mut self.segment, &self.registers);
        if role != Role::Computes || operands.iter().any(|operand| segment.clashes(operand, registers)) {
            segment.end();
            operands.iter().for_each(|operand| _ = segment.clashes(operand, registers));
        }
        self.written_files |= segment.written_files;
        let (block, family, span) = (self.block, self.family, self.span);
        let instruction =
            Instruction { opcode, role, is_pinned, block, segment: segment.number, family, span, operands };
        self.instructions.push(instruction);
        if role != Role::Computes {
            segment.end();
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.instructions.len()
    }

    pub(crate) fn tokens_from(&self, first: usize) -> impl Iterator<Item = u32> {
        self.instructions[first..].iter().map(|instruction| instruction.opcode.token)
    }

    /// What comes next belongs to another operation of the source.
    pub(super) fn begin_family(&mut self) {
        self.families += 1;
        self.family = self.families;
    }

    /// A block to be entered later, in the same loop as the current one.
    pub(super) fn new_block(&mut self) -> Block {
        self.blocks.push(BlockInfo { predecessors: SmallVec::new(), ..self.blocks[self.block] })
    }

    pub(super) fn link(&mut self, from: Block, to: Block) {
        self.blocks[to].predecessors.push(from);
    }

    pub(super) fn enter(&mut self, block: Block) {
        self.block = block;
        self.segment.end();
        if !self.gathered.is_empty() {
            self.gathered = HashMap::default();
        }
    }

    /// Enters a new block that `from` leads to.
    pub(super) fn follow(&mut self, from: Block) {
        let block = self.blocks.push(BlockInfo { predecessors: smallvec::smallvec![from], ..self.blocks[from] });
        self.enter(block);
    }

    /// Keeps what comes next from joining or passing any earlier instruction.
    pub(crate) fn fence(&mut self) {
        self.follow(self.block);
    }

    /// New temporaries, to be written by one instruction.
    pub(crate) fn results(&mut self, lanes: u32) -> Operand {
        let places = (0..lanes).map(|_| Place::Temporary(self.temporary())).collect();
        Operand { usage: Usage::Written, places, modifiers: Modifiers::default() }
    }

    /// Two new temporaries that can hold a double, to be written.
    pub(crate) fn pair(&mut self) -> Operand {
        let places = (0..2).map(|half| Place::Temporary(self.halves.push(Some(half)))).collect();
        Operand { usage: Usage::Written, places, modifiers: Modifiers::default() }
    }

    /// The source operand for a double, given as its low and high words.
    pub(crate) fn double(&mut self, words: &[Lane]) -> Operand {
        let is_pair = match (words[0].place, words[1].place) {
            (Place::Fixed(a, low), Place::Fixed(b, high)) => a == b && low % 2 == 0 && low + 1 == high,
            (Place::Temporary(low), Place::Temporary(high)) => {
                self.halves[low] == Some(0) && low.index() + 1 == high.index()
            }
            _ => false,
        };
        let mut places: SmallVec<[Place; 4]> = words.iter().map(|word| word.place).collect();
        if !is_pair {
            places = self.pair().places;
            for (&place, &word) in places.iter().zip(words) {
                self.lanewise(self.move_opcode, Some(place), &[word]);
            }
        }
        Operand { usage: Usage::Vector, places: places.repeat(2).into(), modifiers: Modifiers::default() }
    }

    /// One operand that holds all of `lanes`. Those that cannot be in its register are copied there.
    pub(crate) fn vector(&mut self, lanes: &[Lane]) -> Operand {
        let is_alike = |lane: &Lane| {
            lane.modifiers == lanes[0].modifiers
                && match (lanes[0].place, lane.place) {
                    (Place::Fixed(a, _), Place::Fixed(b, _)) => a == b,
                    (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
                }
        };
        if lanes.iter().all(is_alike) {
            let places = lanes.iter().map(|lane| lane.place).collect();
            return Operand { usage: Usage::Vector, places, modifiers: lanes[0].modifiers };
        }
        if let Some(known) = self.gathered.get(lanes) {
            return known.clone();
        }
        let operand = self.gather(lanes, |lane| lane.place.temporary().is_none() || lane != lane.place.into());
        self.gathered.insert(lanes.into(), operand.clone());
        operand
    }

    /// Copies the lanes that `must_move`, each only once.
    fn gather(&mut self, lanes: &[Lane], must_move: impl Fn(Lane) -> bool) -> Operand {
        let family = self.family;
        self.begin_family();
        let mut places = SmallVec::<[Place; 4]>::new();
        for (index, &lane) in lanes.iter().enumerate() {
            let earlier = lanes[..index].iter().position(|&other| other == lane).map(|other| places[other]);
            places.push(earlier.unwrap_or_else(|| if must_move(lane) { self.copy(lane).place } else { lane.place }));
        }
        self.family = family;
        Operand { usage: Usage::Vector, places, modifiers: Modifiers::default() }
    }

    pub(crate) fn copy(&mut self, lane: Lane) -> Lane {
        self.lanewise(self.move_opcode, None, &[lane])
    }

    /// For an instruction that would misread a float's modifiers.
    pub(crate) fn unmodified(&mut self, lane: Lane) -> Lane {
        if lane.modifiers == Modifiers::default() { lane } else { self.copy(lane) }
    }

    /// For an address.
    pub(crate) fn in_temporary(&mut self, lane: Lane) -> Temporary {
        let plain = lane.place.temporary().filter(|_| lane.modifiers == Modifiers::default());
        plain.unwrap_or_else(|| {
            let key = SmallVec::from_slice(&[lane]);
            let copy = self.gathered.get(&key).cloned().unwrap_or_else(|| {
                let copy = self.copy(lane);
                Operand::one(Usage::Scalar, copy)
            });
            let temporary = copy.places[0].temporary().expect("a copy is in a temporary");
            self.gathered.insert(key, copy);
            temporary
        })
    }

    pub(super) fn is_plain_move(&self, instruction: &Instruction) -> bool {
        instruction.opcode == self.move_opcode && instruction.operands[1].modifiers == Modifiers::default()
    }
}

type Bundles = SmallVec<[Bundle; 4]>;
