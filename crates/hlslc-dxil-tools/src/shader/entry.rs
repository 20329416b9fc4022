//! An entry point's signatures and properties.

use hlslc_base::Stage;
use hlslc_bitcode::FunctionId;
use hlslc_bitcode::dx::tags::{element, entry, port};
use hlslc_bitcode::read::Module;
use hlslc_container::{SignatureRow, system_value_name};
use hlslc_interface::{SystemValue, TessellationDomain};

use crate::node::{Decoded, Node};

/// Far above what is valid. Nodes can be shared, so the size of the file does not bound these.
const MOST_ELEMENTS: usize = 256;
const MOST_ROWS: usize = 256;

pub struct Entry<'a> {
    pub function: Option<FunctionId>,
    pub name: &'a str,
    pub stage: Stage,
    pub flags: u64,
    /// In the order of `SignatureKind`.
    pub signatures: [Vec<Element<'a>>; 3],
    pub state: State<'a>,
    /// The list of tags that `state` is made from, which has more.
    pub properties: Node<'a>,
}

/// What a stage does not have is zero.
#[derive(Default)]
pub struct State<'a> {
    pub group_size: [u32; 3],
    pub input_primitive: u32,
    /// A geometry shader's topology, a tessellator's primitive or a mesh's.
    pub output_primitive: u32,
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub streams: u32,
    pub instances: u32,
    pub domain: u32,
    pub input_points: u32,
    pub output_points: u32,
    pub partitioning: u32,
    pub max_tess_factor: f64,
    pub patch_function: Option<FunctionId>,
    pub payload_size: u32,
    pub attributes_size: u32,
    /// Each tag that sets the wave size, with its node.
    pub wave_sizes: Vec<(u32, Node<'a>)>,
    pub launch: u32,
    pub has_node_properties: bool,
    /// The flags of each input record.
    pub node_inputs: Vec<u32>,
}

pub struct Element<'a> {
    pub id: u32,
    pub name: &'a str,
    pub component_type: u32,
    pub system_value: SystemValue,
    pub indices: Vec<u32>,
    pub interpolation: u32,
    pub rows: u32,
    pub columns: u32,
    /// The first register and lane.
    pub location: Option<(u32, u32)>,
    pub stream: u32,
    pub indexed_columns: u32,
    pub used_columns: u32,
}

impl<'a> Entry<'a> {
    pub(super) fn decode(module: &'a Module, record: Node<'a>, stage: Stage) -> Decoded<Self> {
        let record = record.with_length(5)?;
        let function = record.value(0).and_then(|value| module.function(value));
        let (name, signatures, state) = (record.text(1)?, Default::default(), State::default());
        let properties = record.node(4, "an entry point's list of properties")?;
        let mut this = Self { function, name, stage, flags: 0, signatures, state, properties };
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
        for tag in properties.tags() {
            match tag? {
                (entry::FLAGS, at) => this.flags = properties.integer(at)?,
                (entry::STAGE, at) if stage == Stage::Library => {
                    this.stage =
                        Stage::from_number(properties.word(at)?).ok_or("an entry point has an unknown stage")?;
                }
                (tag, at) => this.state.decode(module, tag, properties, at)?,
            }
        }
        Ok(this)
    }

    /// One of its signatures as the parts and reflection have it, in the order of its elements.
    pub fn rows(&self, kind: usize, has_minimum_precision: bool) -> Vec<SignatureRow<'a>> {
        let domains = [TessellationDomain::Isoline, TessellationDomain::Triangle, TessellationDomain::Quad];
        let domain = domains.get(self.state.domain.wrapping_sub(1) as usize).copied();
        let (is_input, mut rows) = (kind == 0 || kind == 2 && self.stage == Stage::Domain, Vec::new());
        for element in &self.signatures[kind] {
            let used = element.lanes(element.used_columns) as u8;
            rows.extend(element.indices.iter().zip(0..).map(|(&semantic_index, row)| SignatureRow {
                stream: element.stream,
                semantic: element.name,
                semantic_index,
                system_value: system_value_name(element.system_value, domain, row),
                component_type: element.register_type(),
                register: element.location.map_or(u32::MAX, |location| location.0.saturating_add(row)),
                mask: element.lanes(element.column_mask()) as u8,
                usage_mask: if is_input { used } else { !used & 15 },
                minimum_precision: match element.component_type {
                    _ if !has_minimum_precision => 0,
                    8 => 1,
                    2 => 4,
                    3 => 5,
                    _ => 0,
                },
            }));
        }
        rows
    }
}

impl<'a> State<'a> {
    /// The least, the most and the preferred, or zero for each that is not given.
    pub fn wave_size(&self) -> [u32; 3] {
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
    pub fn register_count(elements: &[Self], stream: u32) -> u32 {
        let own = elements.iter().filter(|element| element.stream == stream);
        own.filter_map(|element| Some(element.location?.0.saturating_add(element.rows))).max().unwrap_or(0)
    }

    /// The parts number the types of components differently, and have no number for `snorm` or `unorm`.
    pub fn register_type(&self) -> u32 {
        [0, 1, 5, 4, 2, 1, 8, 7, 6, 3, 9].get(self.component_type as usize).copied().unwrap_or(0)
    }

    pub fn scalar_count(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.columns)
    }

    /// Moves a mask of its columns to their lanes.
    pub fn lanes(&self, columns: u32) -> u32 {
        (columns << self.location.map_or(0, |location| location.1.min(4))) & 15
    }

    pub fn column_mask(&self) -> u32 {
        (1 << self.columns.min(4)) - 1
    }
}
