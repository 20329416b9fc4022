//! What a runtime is told of a work graph's node. The metadata and the part RDAT both say it.

use hlslc_interface::{Launch, NodeKind, NodeObject, Norm, Placed, Port, TypeId};

use crate::numbers::component_type;
use crate::program::Program;

/// The size and alignment of a record, in bytes.
pub(crate) struct RecordLayout {
    pub(crate) size: u32,
    pub(crate) alignment: u32,
    /// The offset, the component type and the number of components of its `SV_DispatchGrid`.
    pub(crate) grid: Option<[u32; 3]>,
}

pub fn flags(object: NodeObject, globally_coherent: bool) -> u32 {
    const INPUT: u32 = 1;
    const OUTPUT: u32 = 2;
    const WRITABLE: u32 = 4;
    const EMPTY: u32 = 8;
    const ARRAY: u32 = 0x10;
    const PER_THREAD: u32 = 0x20;
    const PER_GROUP: u32 = 0x40;
    const TRACKS_SHARING: u32 = 0x100;
    const GLOBALLY_COHERENT: u32 = 0x200;
    let when = |condition: bool, flag| if condition { flag } else { 0 };
    let is_empty = object.record == TypeId::VOID;
    let kind = match object.kind {
        NodeKind::Input { .. } if is_empty => INPUT,
        NodeKind::Input { launch, writable } => {
            let granularity =
                when(launch != Launch::Coalescing, PER_THREAD) | when(launch != Launch::Thread, PER_GROUP);
            INPUT | granularity | when(writable, WRITABLE) | when(globally_coherent, GLOBALLY_COHERENT)
        }
        NodeKind::Output { is_array } => OUTPUT | when(!is_empty, WRITABLE) | when(is_array, ARRAY),
        NodeKind::OutputRecords { per_thread } => OUTPUT | WRITABLE | if per_thread { PER_THREAD } else { PER_GROUP },
    };
    kind | when(is_empty, EMPTY) | when(object.tracks_sharing, TRACKS_SHARING)
}

pub(crate) fn port_flags(port: &Port) -> u32 {
    flags(port.object, port.globally_coherent)
}

impl Program<'_> {
    /// `None` if the records take no memory.
    pub(crate) fn record_layout(&mut self, record: TypeId) -> Option<RecordLayout> {
        let size = Some(record).filter(|&record| record != TypeId::VOID).map(|record| self.size_of(record))?;
        let alignment = self.natural.alignment(&self.ir.types, Placed::new(record, false));
        (size > 0).then(|| RecordLayout { size, alignment, grid: self.dispatch_grid(record) })
    }

    fn dispatch_grid(&mut self, ty: TypeId) -> Option<[u32; 3]> {
        let types = &self.ir.types;
        types.members(ty).iter().enumerate().find_map(|(index, member)| {
            let offset = self.natural.offsets(types, ty)[index];
            if member.varying.semantic.as_ref().is_some_and(|each| each.name().eq_ignore_ascii_case("SV_DispatchGrid"))
            {
                let component = component_type(types.scalar_of(types.innermost(member.ty))?, Norm::None);
                return Some([offset, component, types.part_count(member.ty).unwrap_or(1)]);
            }
            self.dispatch_grid(member.ty).map(|[inner, component, count]| [offset + inner, component, count])
        })
    }
}
