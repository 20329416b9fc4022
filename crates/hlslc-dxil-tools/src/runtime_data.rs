//! The tables of a library's part RDAT.

use hlslc_base::{HashMap, Span};
use hlslc_container::{Features, Part, ReadError, read_root_signature};
use hlslc_interface::root_signature::Declared;
use hlslc_interface::{Subobject, SubobjectKind};

const VERSION: u32 = 0x10;
pub(crate) const STRINGS: u32 = 1;
const LISTS: u32 = 2;
pub(crate) const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const BYTES: u32 = 5;
const SUBOBJECTS: u32 = 6;
const NONE: u32 = u32::MAX;
/// Functions can share their lists, so the size of the part does not bound these.
const MOST_USES: usize = 1 << 24;

pub struct Sections<'a> {
    empty: Part<'a>,
    all: HashMap<u32, Part<'a>>,
}

pub struct Function<'a> {
    pub symbol: &'a str,
    pub name: &'a str,
    /// Positions in the table of resources.
    pub resources: Vec<usize>,
    pub features: Features,
    pub(crate) record: Part<'a>,
}

impl<'a> Sections<'a> {
    pub fn read(part: Part<'a>) -> Result<Self, ReadError> {
        let ([version, count], mut all) = (part.words(0)?, HashMap::default());
        if version != VERSION {
            return Err(part.damage("it has an unknown version"));
        }
        for offset in part.records(8, count, 4)? {
            let start = part.words::<1>(offset)?[0] as usize;
            let [kind, size] = part.words(start)?;
            all.insert(kind, Part { bytes: part.slice(start + 8, size as usize)?, ..part });
        }
        Ok(Self { empty: Part { bytes: &[], ..part }, all })
    }

    pub fn functions(&self) -> Result<Vec<Function<'a>>, ReadError> {
        let (strings, mut uses) = (self.get(STRINGS), 0);
        let function = |record: Part<'a>| {
            let [symbol, name, resources, .., low, high] = record.words::<9>(0)?;
            let resources: Vec<_> = self.list(resources)?.map(|position| position as usize).collect();
            uses += resources.len();
            if uses > MOST_USES {
                return Err(record.damage("its functions use absurdly many resources"));
            }
            let features = Features::from_bits_retain(u64::from(high) << 32 | u64::from(low));
            Ok(Function { symbol: strings.text(symbol)?, name: strings.text(name)?, resources, features, record })
        };
        self.records(FUNCTIONS)?.into_iter().map(function).collect()
    }

    pub fn subobjects(&self) -> Result<Vec<Subobject>, ReadError> {
        // Texts and root signatures can be shared, so the size of the part does not bound their copies.
        let copied = std::cell::Cell::new(0);
        let spend = |bytes: usize| {
            copied.set(copied.get() + bytes + 1);
            if copied.get() > MOST_USES { Err(self.empty.damage("its subobjects are absurdly large")) } else { Ok(()) }
        };
        let text = |offset| self.get(STRINGS).text(offset).and_then(|text| spend(text.len()).map(|()| text.to_owned()));
        let subobject = |record: Part<'a>| {
            let [kind, name, a, b, c, d] = record.words(0)?;
            let kind = match kind {
                0 => SubobjectKind::StateObjectConfig { flags: a },
                1 | 2 => {
                    let bytes = self.get(BYTES).slice(a as usize, b as usize)?;
                    spend(bytes.len())?;
                    let declared =
                        Declared::Compiled(read_root_signature(Part { bytes, ..record }).map_err(ReadError)?);
                    SubobjectKind::RootSignature { is_local: kind == 2, declared }
                }
                8 => SubobjectKind::ExportsAssociation {
                    subobject: text(a)?,
                    exports: self.list(b)?.map(text).collect::<Result<_, _>>()?,
                },
                9 => SubobjectKind::ShaderConfig { max_payload_size: a, max_attribute_size: b },
                10 | 12 => SubobjectKind::PipelineConfig { max_recursion_depth: a, flags: (kind == 12).then_some(b) },
                11 => SubobjectKind::HitGroup {
                    any_hit: text(b)?,
                    closest_hit: text(c)?,
                    intersection: (a != 0).then(|| text(d)).transpose()?,
                },
                _ => return Err(record.damage("a subobject is of an unknown kind")),
            };
            Ok(Subobject { name: text(name)?, span: Span::NONE, kind })
        };
        self.records(SUBOBJECTS)?.into_iter().map(subobject).collect()
    }

    pub(crate) fn get(&self, kind: u32) -> Part<'a> {
        self.all.get(&kind).copied().unwrap_or(self.empty)
    }

    pub(crate) fn records(&self, kind: u32) -> Result<Vec<Part<'a>>, ReadError> {
        let Some(&table) = self.all.get(&kind) else { return Ok(Vec::new()) };
        let [count, size] = table.words(0)?;
        let size = (size as usize).max(4);
        table.records(8, count, size)?.map(|offset| Ok(Part { bytes: table.slice(offset, size)?, ..table })).collect()
    }

    pub(crate) fn list(&self, index: u32) -> Result<impl Iterator<Item = u32>, ReadError> {
        let (lists, start) = (self.get(LISTS), (index as usize).saturating_mul(4));
        let bytes = match index {
            NONE => &[],
            _ => lists.slice(start.saturating_add(4), (lists.words::<1>(start)?[0] as usize).saturating_mul(4))?,
        };
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)))
    }
}
