//! An entry point's signatures and properties.

use hlslc_base::Stage;
use hlslc_bitcode::FunctionId;
use hlslc_bitcode::dx::tags::{element, entry, port};
use hlslc_bitcode::read::Module;
use hlslc_interface::SystemValue;

use super::stage_of;
use crate::node::{Decoded, Node};

/// Far above what is valid. Nodes can be shared, so the size of the file does not bound these.
const MOST_ELEMENTS: usize = 256;
const MOST_ROWS: usize = 256;

pub(crate) struct Entry<'a> {
    pub(crate) function: Option<FunctionId>,
    pub(crate) name: &'a str,
    pub(crate) stage: Stage,
    pub(crate) flags: u64,
    /// In the order of `SignatureKind`.
    pub(crate) signatures: [Vec<Element<'a>>; 3],
    pub(crate) state: State<'a>,
}

/// What a stage does not have is zero.
#[derive(Default)]
pub(crate) struct State<'a> {
    pub(crate) group_size: [u32; 3],
    pub(crate) input_primitive: u32,
    /// A geometry shader's topology, a tessellator's primitive or a mesh's.
    pub(crate) output_primitive: u32,
    pub(crate) max_vertices: u32,
    pub(crate) max_primitives: u32,
    pub(crate) streams: u32,
    pub(crate) instances: u32,
    pub(crate) domain: u32,
    pub(crate) input_points: u32,
    pub(crate) output_points: u32,
    pub(crate) partitioning: u32,
    pub(crate) max_tess_factor: f64,
    pub(crate) patch_function: Option<FunctionId>,
    pub(crate) payload_size: u32,
    pub(crate) attributes_size: u32,
    /// Each tag that sets the wave size, with its node.
    pub(crate) wave_sizes: Vec<(u32, Node<'a>)>,
    pub(crate) launch: u32,
    pub(crate) has_node_properties: bool,
    /// The flags of each input record.
    pub(crate) node_inputs: Vec<u32>,
}

pub(crate) struct Element<'a> {
    pub(crate) id: u32,
    pub(crate) name: &'a str,
    pub(crate) component_type: u32,
    pub(crate) system_value: SystemValue,
    pub(crate) indices: Vec<u32>,
    pub(crate) interpolation: u32,
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    /// The first register and lane.
    pub(crate) location: Option<(u32, u32)>,
    pub(crate) stream: u32,
    pub(crate) indexed_columns: u32,
    pub(crate) used_columns: u32,
}

impl<'a> Entry<'a> {
    pub(super) fn decode(module: &'a Module, record: Node<'a>, stage: Stage) -> Decoded<Self> {
        let record = record.with_length(5)?;
        let function = record.value(0).and_then(|value| module.function(value));
        let (name, signatures, state) = (record.text(1)?, Default::default(), State::default());
        let mut this = Self { function, name, stage, flags: 0, signatures, state };
        let signatures = record.node(2, "an entry point's list of signatures")?;
        if signatures.len() > 0 {
            for (list, node) in this.signatures.iter_mut().zip(signatures.with_length(3)?.nodes("a signature")) {
                let node = node?;
                if node.len() > MOST_ELEMENTS {
                    return Err(format!("a signature has {} elements", node.len()));
                }
                *list =
                    node.nodes("a signature's element").map(|each| Element::decode(each?)).collect::<Decoded<_>>()?;
            }
        }
        let properties = record.node(4, "an entry point's list of properties")?;
        for tag in properties.tags() {
            match tag? {
                (entry::FLAGS, at) => this.flags = properties.integer(at)?,
                (entry::STAGE, at) if stage == Stage::Library => {
                    this.stage = stage_of(properties.word(at)?).ok_or("an entry point has an unknown stage")?;
                }
                (tag, at) => this.state.decode(module, tag, properties, at)?,
            }
        }
        Ok(this)
    }
}

impl<'a> State<'a> {
    /// The least, the most and the preferred, or zero for each that is not given.
    pub(crate) fn wave_size(&self) -> [u32; 3] {
        [0, 1, 2].map(|index| self.wave_sizes.first().and_then(|(_, node)| node.word(index).ok()).unwrap_or(0))
    }

    fn decode(&mut self, module: &Module, tag: u32, list: Node<'a>, at: usize) -> Decoded<()> {
        let state = |length| list.node(at, "a stage's state")?.with_length(length);
        let group_size = |node: Node, at| node.node(at, "a thread group's size")?.with_length(3)?.words(0);
        match tag {
            entry::GEOMETRY_STATE => {
                [self.input_primitive, self.max_vertices, self.streams, self.output_primitive, self.instances] =
                    state(5)?.words(0)?;
            }
            entry::DOMAIN_STATE => [self.domain, self.input_points] = state(2)?.words(0)?,
            entry::HULL_STATE => {
                let state = state(7)?;
                self.patch_function = state.value(0).and_then(|value| module.function(value));
                [self.input_points, self.output_points, self.domain, self.partitioning, self.output_primitive] =
                    state.words(1)?;
                self.max_tess_factor = state.float(6)?;
            }
            entry::THREAD_GROUP_SIZE => self.group_size = group_size(list, at)?,
            entry::PAYLOAD_SIZE => self.payload_size = list.word(at)?,
            entry::ATTRIBUTES_SIZE => self.attributes_size = list.word(at)?,
            entry::MESH_STATE => {
                self.group_size = group_size(state(5)?, 0)?;
                [self.max_vertices, self.max_primitives, self.output_primitive, self.payload_size] =
                    state(5)?.words(1)?;
            }
            entry::AMPLIFICATION_STATE => {
                (self.group_size, self.payload_size) = (group_size(state(2)?, 0)?, state(2)?.word(1)?);
            }
            entry::WAVE_SIZE | entry::WAVE_SIZE_RANGE => self.wave_sizes.push((tag, list.node(at, "a wave size")?)),
            entry::LAUNCH => self.launch = list.word(at)?,
            entry::INPUTS => {
                for input in list.node(at, "a node's list of inputs")?.nodes("a node's input").take(MOST_ELEMENTS) {
                    let input = input?;
                    let flags = input.tags().flatten().find(|tag| tag.0 == port::FLAGS);
                    self.node_inputs.push(input.word(flags.ok_or("a node's input has no flags")?.1)?);
                }
            }
            _ => {}
        }
        self.has_node_properties |= (entry::LAUNCH..=entry::MAX_DISPATCH_GRID).contains(&tag);
        Ok(())
    }
}

impl<'a> Element<'a> {
    fn decode(record: Node<'a>) -> Decoded<Self> {
        let record = record.with_length(11)?;
        let ([component_type, kind], [interpolation, rows, columns, register, lane]) =
            (record.words(2)?, record.words(5)?);
        let indices = record.node(4, "a list of semantic indices")?;
        if indices.len() > MOST_ROWS || rows as usize > MOST_ROWS {
            return Err("a signature's element has too many rows".into());
        }
        let mut this = Self {
            id: record.word(0)?,
            name: record.text(1)?,
            component_type,
            system_value: SystemValue::from_number(kind).ok_or_else(|| format!("there is no system value {kind}"))?,
            indices: (0..indices.len()).map(|index| indices.word(index)).collect::<Decoded<_>>()?,
            interpolation,
            rows,
            columns,
            location: (register != u32::MAX && lane as u8 != u8::MAX).then_some((register, lane)),
            stream: 0,
            indexed_columns: 0,
            used_columns: 0,
        };
        let tags = record.node(10, "an element's list of tags")?;
        for tag in tags.tags() {
            match tag? {
                (element::STREAM, at) => this.stream = tags.word(at)?,
                (element::INDEXED_COLUMNS, at) => this.indexed_columns = tags.word(at)?,
                (element::USED_COLUMNS, at) => this.used_columns = tags.word(at)?,
                _ => {}
            }
        }
        Ok(this)
    }

    /// Up to the last one that a stream uses.
    pub(crate) fn register_count(elements: &[Self], stream: u32) -> u32 {
        let own = elements.iter().filter(|element| element.stream == stream);
        own.filter_map(|element| Some(element.location?.0.saturating_add(element.rows))).max().unwrap_or(0)
    }

    pub(crate) fn scalar_count(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.columns)
    }

    /// Moves a mask of its columns to their lanes.
    pub(crate) fn lanes(&self, columns: u32) -> u32 {
        (columns << self.location.map_or(0, |location| location.1.min(4))) & 15
    }

    pub(crate) fn column_mask(&self) -> u32 {
        (1 << self.columns.min(4)) - 1
    }
}
