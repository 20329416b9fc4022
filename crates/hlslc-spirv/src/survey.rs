//! The few facts about a function that must be known before its first word is written.

use hlslc_base::{HashSet, IndexVec};
use hlslc_interface::{Access, ParameterId, ResourceId, Type, Types};
use hlslc_ir::{Function, GlobalId, Label, Op, Region, Value};
use smallvec::SmallVec;

pub(crate) type MemberPath = SmallVec<[u32; 4]>;

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) left_from_depth: IndexVec<Label, bool>,
    /// The loads and samples whose residency is asked for.
    pub(crate) sparse: HashSet<Value>,
    /// The arrays of resources that are indexed at run time.
    pub(crate) indexed_resources: HashSet<ResourceId>,
    /// The arrays and matrices that a loop indexes at run time.
    pub(crate) indexed_in_loops: HashSet<Value>,
    loop_depth: u32,
    /// The inputs that are read at single vertices.
    pub(crate) per_vertex: Vec<(ParameterId, MemberPath)>,
    /// The group-shared variable that holds a mesh payload.
    pub(crate) mesh_payload: Option<GlobalId>,
    /// The first instruction of the body that uses a rasteriser-ordered view, itself or in its regions.
    pub(crate) first_ordered: Option<Value>,
}

impl Survey {
    pub(crate) fn of(function: &Function, types: &Types) -> Self {
        let mut survey = Self { left_from_depth: hlslc_opt::left_from_depth(function), ..Self::default() };
        survey.region(function, types, function.body, None);
        survey
    }

    fn region(&mut self, function: &Function, types: &Types, region: Region, outermost: Option<Value>) {
        for &value in &function.lists[region.instructions] {
            let instruction = &function[value];
            match instruction.op {
                Op::Block | Op::If | Op::Switch | Op::Loop => {
                    let is_loop = u32::from(instruction.op == Op::Loop);
                    self.loop_depth += is_loop;
                    for &inner in function.regions_of(instruction.label()) {
                        self.region(function, types, inner, outermost.or(Some(value)));
                    }
                    self.loop_depth -= is_loop;
                }
                Op::Index if self.loop_depth > 0 => {
                    let whole = function.operands(value)[0];
                    if matches!(
                        types[function[whole].ty],
                        Type::Array { .. } | Type::Matrix { rows: 2.., columns: 2.., .. }
                    ) {
                        self.indexed_in_loops.insert(whole);
                    }
                }
                Op::Status => _ = self.sparse.insert(function.operands(value)[0]),
                Op::AttributeAtVertex => self.note_inputs(function, types, function.operands(value)[0]),
                Op::DispatchMesh => {
                    let payload = &function[function.operands(value)[3]];
                    self.mesh_payload = (payload.op == Op::Global).then(|| payload.id());
                }
                Op::Resource | Op::HeapResource => {
                    if types.resource(instruction.ty).is_some_and(|ty| ty.access == Access::RasterizerOrdered) {
                        self.first_ordered.get_or_insert(outermost.unwrap_or(value));
                    }
                    let index = function.operands(value)[0].present().filter(|_| instruction.op == Op::Resource);
                    if index.is_some_and(|index| !function.is_constant(index)) {
                        self.indexed_resources.insert(instruction.id());
                    }
                }
                _ => {}
            }
        }
    }

    fn note_inputs(&mut self, function: &Function, types: &Types, value: Value) {
        if let Some(input) = input_path(function, types, value) {
            self.per_vertex.push(input);
        } else if matches!(function[value].op, Op::Construct | Op::Swizzle | Op::Extract | Op::Convert) {
            function.operands(value).iter().for_each(|&operand| self.note_inputs(function, types, operand));
        }
    }
}

/// The parameter and the members in it that `value` points to, or was loaded from.
fn input_path(function: &Function, types: &Types, value: Value) -> Option<(ParameterId, MemberPath)> {
    let (instruction, operands) = (&function[value], function.operands(value));
    let (whole, member) = match instruction.op {
        Op::Parameter => return Some((instruction.id(), MemberPath::new())),
        Op::Load | Op::Index => return input_path(function, types, operands[0]),
        Op::Access => (types.pointee(function[operands[0]].ty), function[operands[1]].immediate),
        Op::Extract => (function[operands[0]].ty, instruction.immediate),
        _ => return None,
    };
    let (parameter, mut members) = input_path(function, types, operands[0])?;
    members.extend(matches!(types[whole], Type::Struct(_)).then_some(member as u32));
    Some((parameter, members))
}
