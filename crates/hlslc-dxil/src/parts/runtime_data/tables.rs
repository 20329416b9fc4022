//! The form of the part RDAT: tables of records, which point into pools of strings, index lists and bytes.

use hlslc_base::HashMap;
use hlslc_container::PutBytes;

const VERSION: u32 = 0x10;
/// In the place of a reference to nothing.
pub(super) const NONE: u32 = u32::MAX;

/// In the order in which they are written, with their numbers.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Strings = 1,
    Resources = 3,
    Functions = 4,
    Lists = 2,
    Bytes = 5,
    Subobjects = 6,
    NodeIds = 7,
    NodeAttributes = 9,
    PortAttributes = 8,
    Ports = 10,
    Nodes = 11,
    SignatureElements = 13,
    VertexStages = 14,
    PixelStages = 15,
    HullStages = 16,
    DomainStages = 17,
    GeometryStages = 18,
    ComputeStages = 19,
    MeshStages = 20,
    AmplificationStages = 21,
}

const ORDER: [Section; 20] = [
    Section::Strings,
    Section::Resources,
    Section::Functions,
    Section::Lists,
    Section::Bytes,
    Section::Subobjects,
    Section::NodeIds,
    Section::NodeAttributes,
    Section::PortAttributes,
    Section::Ports,
    Section::Nodes,
    Section::SignatureElements,
    Section::VertexStages,
    Section::PixelStages,
    Section::HullStages,
    Section::DomainStages,
    Section::GeometryStages,
    Section::ComputeStages,
    Section::MeshStages,
    Section::AmplificationStages,
];

/// Equal items are stored once.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    offsets: HashMap<Vec<u8>, u32>,
    /// Of a table's records, in bytes.
    stride: Option<u32>,
}

pub(crate) struct Tables {
    /// By number, from 1.
    pools: [Pool; Section::AmplificationStages as usize],
}

impl Tables {
    pub(super) fn new() -> Self {
        let mut tables = Self { pools: Default::default() };
        tables.string("");
        tables
    }

    pub(super) fn string(&mut self, text: &str) -> u32 {
        self.add(Section::Strings, [text.as_bytes(), &[0]].concat())
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) -> u32 {
        self.add(Section::Bytes, bytes.to_vec())
    }

    pub(super) fn list(&mut self, items: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        bytes.put_u32(items.len() as u32);
        bytes.put_u32s(items);
        self.add(Section::Lists, bytes) / 4
    }

    pub(super) fn list_or_none(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    pub(super) fn record(&mut self, table: Section, fields: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        bytes.put_u32s(fields);
        let stride = *self.pools[table as usize - 1].stride.insert(bytes.len() as u32);
        self.add(table, bytes) / stride
    }

    fn add(&mut self, section: Section, item: Vec<u8>) -> u32 {
        let Pool { bytes, offsets, .. } = &mut self.pools[section as usize - 1];
        *offsets.entry(item).or_insert_with_key(|item| {
            bytes.extend_from_slice(item);
            (bytes.len() - item.len()) as u32
        })
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        let sections = ORDER
            .iter()
            .map(|&section| (section, &self.pools[section as usize - 1]))
            .filter(|(_, pool)| !pool.bytes.is_empty());
        let (start, count) = (bytes.len(), sections.clone().count());
        bytes.put_u32s(&[VERSION, count as u32]);
        let first_offset = bytes.len();
        bytes.resize(first_offset + 4 * count, 0);
        for (index, (section, pool)) in sections.enumerate() {
            bytes.set_u32(first_offset + 4 * index, (bytes.len() - start) as u32);
            bytes.put_u32s(&[section as u32, 0]);
            let contents = bytes.len();
            if let Some(stride) = pool.stride {
                bytes.put_u32s(&[pool.bytes.len() as u32 / stride, stride]);
            }
            bytes.extend_from_slice(&pool.bytes);
            bytes.pad_to_word();
            bytes.set_u32(contents - 4, (bytes.len() - contents) as u32);
        }
    }
}
