//! Gives the elements of a DXIL signature their registers and lanes.
//!
//! Stages link by position, so these choices must be the ones that other compilers make for the same declarations.

use std::cmp::Reverse;
use std::ops::Range;

use hlslc_base::Diagnostic;

use super::{Element, ElementId, Interpolation, Interpretation, Signature, SignatureKind, SignaturePoint};

const REGISTERS: usize = 32;
const STREAMS: u8 = 4;
/// Clip and cull distances share this many registers.
const DISTANCE_REGISTERS: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    /// Adding elements at the end moves none of the earlier ones.
    #[default]
    PrefixStable,
    /// Fewer registers, for stages whose signatures match in full.
    Optimized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub register: u8,
    pub column: u8,
}

/// An entry in a signature: a whole element, or one render target of an array of them.
#[derive(Clone, Debug)]
pub struct PackedElement {
    pub element: ElementId,
    pub rows: Range<usize>,
    /// `None` for a value that takes no register.
    pub location: Option<Location>,
}

impl Signature {
    pub fn pack(&self, kind: SignatureKind, packing: Packing) -> Result<Vec<PackedElement>, Diagnostic> {
        let mut packed = Vec::new();
        let mut next_input = 0;
        for (id, element) in self.listed(kind) {
            let rows = element.indices.len();
            let at = |register| (register < REGISTERS).then_some(Location { register: register as u8, column: 0 });
            if element.interpretation == Interpretation::Target {
                let targets = element.indices.iter().enumerate();
                packed.extend(targets.map(|(row, &index)| PackedElement {
                    element: id,
                    rows: row..row + 1,
                    location: at(index as usize),
                }));
            } else if element.point == SignaturePoint::VertexIn {
                // The input assembler fills a register with each attribute.
                packed.push(PackedElement {
                    element: id,
                    rows: 0..rows,
                    location: at(next_input + rows - 1).and(at(next_input)),
                });
                next_input += rows;
            } else {
                packed.push(PackedElement { element: id, rows: 0..rows, location: None });
            }
        }
        for stream in 0..STREAMS {
            let mut items: Vec<_> = (packed.iter_mut().map(|each| (&self.elements[each.element], &mut each.location)))
                .filter(|(element, _)| element.stream == stream && element.point != SignaturePoint::VertexIn)
                .filter_map(|(element, location)| Some(Item { shape: Shape::of(element)?, location }))
                .collect();
            match packing {
                _ if items.is_empty() => {}
                Packing::PrefixStable => pack_in_order(&mut items),
                Packing::Optimized => pack_by_size(&mut items),
            }
        }
        packed.iter_mut().for_each(|each| each.location = self.elements[each.element].packed_at.or(each.location));
        let mut unplaced =
            packed.iter().filter(|each| each.location.is_none()).map(|each| &self.elements[each.element]);
        match unplaced.find(|element| Shape::of(element).is_some()) {
            Some(element) => Err(no_room(element)),
            None => Ok(packed),
        }
    }
}

fn no_room(element: &Element) -> Diagnostic {
    let limit = match element.interpretation {
        Interpretation::ClipCull => format!("clip and cull distances share {DISTANCE_REGISTERS} registers"),
        _ => format!("a signature has {REGISTERS} registers"),
    };
    let (name, index, place) = (&element.name, element.indices[0], element.point.description());
    Diagnostic::error(element.span, format!("there is no room for '{name}{index}' in {place}: {limit}"))
}

struct Item<'a> {
    shape: Shape,
    location: &'a mut Option<Location>,
}

fn pack_in_order(items: &mut [Item]) {
    let mut registers = [Register::default(); REGISTERS];
    // Distances get whole registers to themselves, which is their best chance of fitting in two.
    let mut distances = [Register::default(); DISTANCE_REGISTERS];
    let mut reserved: Vec<u8> = Vec::new();
    for Item { shape, location } in items {
        if shape.interpretation != Interpretation::ClipCull {
            **location = place(&mut registers, *shape);
            continue;
        }
        let Some(within) = place(&mut distances, *shape) else { continue };
        let missing = (usize::from(within.register) + shape.rows).saturating_sub(reserved.len());
        if missing > 0 {
            let first = if shape.rows > 1 { reserved.first().map_or(0, |first| first + 1) } else { 0 };
            let whole = Shape { rows: missing, columns: 4, ..*shape };
            let Some(found) = place(&mut registers[first.into()..], whole) else { continue };
            reserved.extend((first + found.register..).take(missing));
        }
        if shape.rows == 1 || reserved[1] == reserved[0] + 1 {
            **location = Some(Location { register: reserved[usize::from(within.register)], ..within });
        }
    }
}

fn pack_by_size(items: &mut [Item]) {
    const DISTANCES: u8 = 4;
    let turn = |shape: Shape| match shape.interpretation {
        Interpretation::Arbitrary | Interpretation::SystemValue if shape.columns == 4 => 0,
        Interpretation::TessFactor if shape.rows > 1 => 1,
        Interpretation::Arbitrary => 2,
        Interpretation::ClipCull => DISTANCES,
        Interpretation::SystemGenerated => 5,
        _ => 3,
    };
    items.sort_by_key(|&Item { shape, .. }| (turn(shape), shape.interpolation, Reverse((shape.rows, shape.columns))));
    let mut registers = [Register::default(); REGISTERS];
    for group in items.chunk_by_mut(|a, b| turn(a.shape) == turn(b.shape)) {
        match turn(group[0].shape) {
            DISTANCES if group.iter().any(|item| item.shape.rows > 1) => pack_distance_arrays(&mut registers, group),
            DISTANCES => pack_distances(&mut registers, group),
            _ => group.iter_mut().for_each(|item| *item.location = place(&mut registers, item.shape)),
        }
    }
}

/// Sorts the distances into two groups, and places each group as one.
fn pack_distances(registers: &mut [Register], items: &mut [Item]) {
    let mut groups = [Register::default(); DISTANCE_REGISTERS];
    let within: Vec<_> = items.iter().map(|item| place(&mut groups, item.shape)).collect();
    for (index, group) in (0..).zip(groups) {
        let mut start = None;
        for (item, within) in items.iter_mut().zip(&within) {
            let Some(within) = within.filter(|within| within.register == index) else { continue };
            let columns = group.lanes.iter().flatten().count();
            let start = *start.get_or_insert_with(|| place(registers, Shape { columns, ..item.shape }));
            *item.location = start.map(|start| Location { column: start.column + within.column, ..start });
        }
    }
}

/// Finds the first two neighbouring registers that take them all.
fn pack_distance_arrays(registers: &mut [Register], items: &mut [Item]) {
    for first in 0..registers.len() - 1 {
        let mut pair = [registers[first], registers[first + 1]];
        for item in &mut *items {
            *item.location =
                place(&mut pair, item.shape).map(|at| Location { register: at.register + first as u8, ..at });
        }
        if items.iter().all(|item| item.location.is_some()) {
            return registers[first..first + 2].copy_from_slice(&pair);
        }
    }
}

/// Takes the first place that fits.
fn place(registers: &mut [Register], shape: Shape) -> Option<Location> {
    // An array of tessellation factors keeps to the last lane, which leaves the most room for others.
    let first_column = if shape.interpretation == Interpretation::TessFactor && shape.rows > 1 { 3 } else { 0 };
    let (register, column) = registers.windows(shape.rows).enumerate().find_map(|(register, window)| {
        let fits = |column| window.iter().enumerate().all(|(row, each)| each.fits(shape, row, column));
        Some((register, (first_column..=4 - shape.columns).find(|&column| fits(column))?))
    })?;
    for (row, each) in registers[register..][..shape.rows].iter_mut().enumerate() {
        each.take(shape, row, column);
    }
    Some(Location { register: register as u8, column: column as u8 })
}

#[derive(Clone, Copy)]
struct Shape {
    rows: usize,
    columns: usize,
    interpretation: Interpretation,
    interpolation: Interpolation,
    is_16bit: bool,
}

impl Shape {
    /// `None` if the element is not packed with others.
    fn of(element: &Element) -> Option<Self> {
        let &Element { interpretation, interpolation, .. } = element;
        let (rows, columns, is_16bit) = (element.indices.len(), element.columns.into(), element.scalar.size() == 2);
        let is_packed =
            !matches!(interpretation, Interpretation::NotPacked | Interpretation::Shadow | Interpretation::Target);
        is_packed.then_some(Self { rows, columns, interpretation, interpolation, is_16bit })
    }

    /// A register's lanes are in order of rank.
    fn rank(self) -> u8 {
        match self.interpretation {
            Interpretation::Arbitrary => 0,
            Interpretation::SystemGenerated => 2,
            _ => 1,
        }
    }

    /// A bit each for whether the array goes on above and below its row `row`.
    fn links(self, row: usize) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }

    /// A system value shares its registers with no array that reaches beyond it.
    fn forbids_more_links(self) -> bool {
        !matches!(self.interpretation, Interpretation::Arbitrary | Interpretation::ClipCull)
    }
}

#[derive(Clone, Copy, Default)]
struct Register {
    /// The rank of what is in each lane.
    lanes: [Option<u8>; 4],
    /// The interpolation and width that all its lanes share.
    format: Option<(Interpolation, bool)>,
    links: u8,
    links_are_final: bool,
}

impl Register {
    fn fits(&self, shape: Shape, row: usize, column: usize) -> bool {
        let (links, end) = (shape.links(row), column + shape.columns);
        self.lanes[column..end].iter().all(Option::is_none)
            && self.lanes[..column].iter().flatten().all(|&rank| rank <= shape.rank())
            && self.lanes[end..].iter().flatten().all(|&rank| rank >= shape.rank())
            && self.format.is_none_or(|format| format == (shape.interpolation, shape.is_16bit))
            && !(self.links_are_final && links & !self.links != 0)
            && !(shape.forbids_more_links() && self.links & !links != 0)
    }

    fn take(&mut self, shape: Shape, row: usize, column: usize) {
        self.lanes[column..column + shape.columns].fill(Some(shape.rank()));
        self.format = Some((shape.interpolation, shape.is_16bit));
        self.links |= shape.links(row);
        self.links_are_final |= shape.forbids_more_links();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Interpretation::*;

    /// Each element is (meaning, rows, columns), and lands at (register, column).
    fn check(pack: fn(&mut [Item]), elements: &[(Interpretation, usize, usize)], expected: &[(u8, u8)]) {
        let mut locations = vec![None; elements.len()];
        let items = elements.iter().zip(&mut locations).map(|(&(interpretation, rows, columns), location)| Item {
            shape: Shape { rows, columns, interpretation, interpolation: Interpolation::Linear, is_16bit: false },
            location,
        });
        pack(&mut items.collect::<Vec<_>>());
        assert_eq!(locations.iter().flatten().map(|at| (at.register, at.column)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn later_elements_fill_gaps_but_never_follow_a_system_value() {
        let elements =
            [(Arbitrary, 1, 3), (SystemValue, 1, 1), (SystemValue, 1, 1), (Arbitrary, 2, 2), (Arbitrary, 1, 2)];
        check(pack_in_order, &elements, &[(0, 0), (0, 3), (1, 0), (2, 0), (2, 2)]);
    }

    #[test]
    fn distances_keep_to_two_registers() {
        let elements = [(ClipCull, 1, 2), (Arbitrary, 1, 1), (ClipCull, 1, 3), (ClipCull, 1, 2), (ClipCull, 1, 2)];
        check(pack_in_order, &elements, &[(0, 0), (1, 0), (2, 0), (0, 2)]);
    }

    #[test]
    fn tessellation_factors_take_the_last_lane() {
        check(pack_in_order, &[(TessFactor, 3, 1), (TessFactor, 1, 1), (Arbitrary, 1, 3)], &[(0, 3), (3, 0), (0, 0)]);
    }

    #[test]
    fn optimised_packing_places_the_widest_first() {
        let elements = [(Arbitrary, 1, 1), (ClipCull, 1, 1), (Arbitrary, 1, 2), (SystemValue, 1, 4)];
        check(pack_by_size, &elements, &[(1, 2), (1, 3), (1, 0), (0, 0)]);
    }
}
