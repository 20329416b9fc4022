//! The registers of inputs and outputs, and their declarations.

use hlslc_base::{Diagnostic, IndexVec};
use hlslc_interface::{Element, ElementId, InterpolationModifiers, Signature, SystemValue};
use hlslc_ir::{Function, Op, SignatureLane};

use super::model::Model;
use super::tokens::{IDENTITY, Name, Step, USAGES, declare, file};

const POSITION: u32 = 0;
const POINT_SIZE: u32 = 4;
const TEXCOORD: u32 = 5;
const COLOR: u32 = 10;
const FOG: u32 = 11;
/// Older names for a semantic, with the index that they stand for.
const ALIASES: [(&str, u32, u32); 2] = [("DIFFUSE", COLOR, 0), ("SPECULAR", COLOR, 1)];

const CENTROID: u32 = 4 << 4;
const CENTROID_SUFFIX: &str = "_CENTROID";

#[derive(Clone, Copy)]
struct Row {
    register: Name,
    /// Where each of its numbers is.
    lanes: [u8; 4],
    /// The word that declares it, if it is declared.
    usage: Option<u32>,
    is_centroid: bool,
}

pub(super) struct Varyings<'a> {
    model: Model,
    signature: &'a Signature,
    /// `None` for a row that the profile has no register for, which is an error only if the code uses it.
    rows: IndexVec<ElementId, Vec<Option<Row>>>,
}

impl<'a> Varyings<'a> {
    pub(super) fn new(model: Model, signature: &'a Signature, function: &Function) -> Self {
        let mut is_used = IndexVec::filled(false, signature.elements.len());
        function.walk(function.body, &mut |value| {
            if matches!(function[value].op, Op::LoadInput | Op::StoreOutput) {
                is_used[SignatureLane::from_immediate(function[value].immediate).element] = true;
            }
        });
        let mut general = [Vec::new(), Vec::new()];
        let rows = signature.elements.iter().map(|(id, element)| {
            let general = &mut general[usize::from(element.point.is_input())];
            element.indices.iter().map(|&index| is_used[id].then(|| row(model, element, index, general))?).collect()
        });
        Self { model, signature, rows: rows.collect() }
    }

    /// In a `level_9` program, each register of Direct3D 10's signatures but the position's is a texture coordinate.
    pub(super) fn of_level9(
        model: Model,
        signature: &'a Signature,
        location: &dyn Fn(ElementId, u32) -> Option<(u32, u8)>,
    ) -> Self {
        let row = |id: ElementId, element: &Element, row: u32| {
            let is_input = element.point.is_input();
            let special = |register| Some(Row { register, lanes: IDENTITY, usage: None, is_centroid: false });
            let (number, column) = match element.system_value {
                SystemValue::Target => {
                    return special((file::COLOR_OUTPUT, element.indices[row as usize]))
                        .filter(|row| row.register.1 < 4);
                }
                SystemValue::Depth => return special((file::DEPTH, 0)),
                SystemValue::Position if !model.is_pixel => return special((file::RASTERIZER, 0)),
                SystemValue::Arbitrary => location(id, row)?,
                _ => return None,
            };
            let is_skipped = |(other, each): (ElementId, &Element)| {
                (each.point, each.system_value) == (element.point, SystemValue::Position)
                    && location(other, 0).is_some_and(|place| place.0 < number)
            };
            let number = number - u32::from(signature.elements.iter().any(is_skipped));
            let (file, usage, limit) = match (model.is_pixel, is_input) {
                (true, _) => (file::COORDINATE, Some(0), 8),
                (false, true) => (file::INPUT, Some(TEXCOORD | number << 16), 16),
                (false, false) => (file::OUTPUT, None, 8),
            };
            // A vector that ends a register runs backwards, since `.wzyx` is one of `ps_2_0`'s few swizzles.
            let is_reversed = column > 0 && column + element.columns == 4;
            let lanes = IDENTITY.map(|lane| if is_reversed { 3 - lane } else { column + lane });
            let is_centroid = model.is_pixel && element.modifiers.contains(InterpolationModifiers::CENTROID);
            (number < limit).then_some(Row { register: (file, number), lanes, usage, is_centroid })
        };
        let rows =
            signature.elements.iter().map(|(id, each)| (0..each.rows()).map(|index| row(id, each, index)).collect());
        Self { model, signature, rows: rows.collect() }
    }

    /// The register and the lane of one number.
    pub(super) fn register(&self, id: ElementId, row: usize, column: u8) -> Result<(Name, u8), Diagnostic> {
        let element = &self.signature.elements[id];
        let is_full = self.model.major == 3
            && element.system_value == SystemValue::Arbitrary
            && usage(&element.name.to_ascii_uppercase()).is_some();
        let left = if is_full { " left" } else { "" };
        let what = || format!("register{left} for '{}' on {}", element.spelling, element.point.description());
        let row = self.rows[id].get(row).copied().flatten();
        row.map(|row| (row.register, row.lanes[usize::from(column)]))
            .ok_or_else(|| self.model.lacks(element.span, &what()))
    }

    /// Declares the lanes that the code uses.
    pub(super) fn declare(&self, steps: &mut [Step], words: &mut Vec<u32>) {
        let mut rows: Vec<Row> = self.rows.values().flatten().flatten().copied().collect();
        rows.sort_by_key(|row| (row.register, !row.is_centroid));
        rows.dedup_by_key(|row| row.register);
        for Row { register, usage, is_centroid, .. } in rows {
            let reads = steps.iter().flat_map(|step| &step.sources).map(|each| (each.register, each.lanes_read()));
            let writes = steps.iter().filter_map(|step| step.target).map(|each| (each.register, each.mask));
            let mask = reads.chain(writes).filter(|each| each.0 == register).fold(0, |mask, each| mask | each.1);
            let Some(usage) = usage.filter(|_| mask != 0) else { continue };
            let mask = match register {
                (file::PIXEL, 0) => 3,
                (file::PIXEL, _) => 15,
                (file::INPUT, _) if !self.model.is_pixel => 15,
                (file::OUTPUT, _) if usage == POINT_SIZE => {
                    // It has one lane, which the format wants written as four.
                    let targets = steps.iter_mut().filter_map(|step| step.target.as_mut());
                    targets.filter(|target| target.register == register).for_each(|target| target.mask = 15);
                    15
                }
                _ => (2 << mask.ilog2()) - 1,
            };
            declare(self.model, words, usage, register, mask | if is_centroid { CENTROID } else { 0 });
        }
    }
}

/// `general` has the usages of the numbered registers that are taken in the element's direction.
fn row(model: Model, element: &Element, index: u32, general: &mut Vec<u32>) -> Option<Row> {
    let (is_input, name) = (element.point.is_input(), element.name.to_ascii_uppercase());
    let special = |register, usage| Some(Row { register, lanes: IDENTITY, usage, is_centroid: false });
    match element.system_value {
        SystemValue::Target => {
            return special((file::COLOR_OUTPUT, index), None).filter(|_| index < if model.major == 1 { 1 } else { 4 });
        }
        SystemValue::Depth => return special((file::DEPTH, 0), None).filter(|_| model.major > 1),
        SystemValue::Position if model.is_pixel => {
            return special((file::PIXEL, 0), Some(0)).filter(|_| model.major == 3);
        }
        SystemValue::IsFrontFace => return special((file::PIXEL, 1), Some(0)).filter(|_| model.major == 3),
        SystemValue::Arbitrary if model.is_pixel && name == "VFACE" => {
            return special((file::PIXEL, 1), Some(0)).filter(|_| model.major == 3);
        }
        SystemValue::Position | SystemValue::Arbitrary => {}
        _ => return None,
    }
    let (usage, first) = usage(name.strip_suffix(CENTROID_SUFFIX).unwrap_or(&name))?;
    let index = Some(first + index).filter(|&index| index < 16)?;
    let asks_centroid = name.ends_with(CENTROID_SUFFIX) || element.modifiers.contains(InterpolationModifiers::CENTROID);
    let is_centroid = model.is_pixel && asks_centroid;
    let (register, usage) = match (model.is_pixel, is_input, usage, index) {
        (true, _, POSITION, 0) => return None,
        _ if model.major == 3 || !model.is_pixel && is_input => {
            let (file, limit) = if !is_input {
                (file::OUTPUT, 11 + usize::from(usage == POINT_SIZE || general.contains(&POINT_SIZE)))
            } else {
                (file::INPUT, if model.is_pixel { 10 } else { 16 })
            };
            let usage = usage | index << 16;
            general.extend(Some(usage).filter(|usage| !general.contains(usage)));
            let number = general.iter().take(limit).position(|&each| each == usage)?;
            ((file, number as u32), Some(usage))
        }
        (true, _, COLOR, 0..2) => ((file::INPUT, index), Some(0)),
        (true, _, TEXCOORD, 0..8) if model.major > 1 || index < model.samplers => ((file::COORDINATE, index), Some(0)),
        (false, _, POSITION, 0) => ((file::RASTERIZER, 0), None),
        (false, _, FOG, 0) if element.columns == 1 => ((file::RASTERIZER, 1), None),
        (false, _, POINT_SIZE, 0) if element.columns == 1 => ((file::RASTERIZER, 2), None),
        (false, _, COLOR, 0..2) => ((file::VERTEX_COLOR, index), None),
        (false, _, TEXCOORD, 0..8) => ((file::OUTPUT, index), None),
        _ => return None,
    };
    Some(Row { register, lanes: IDENTITY, usage, is_centroid })
}

/// The number of a semantic, and the index that is part of its name.
fn usage(name: &str) -> Option<(u32, u32)> {
    let name = name.strip_prefix("SV_").unwrap_or(name);
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let index = name[stem.len()..].parse().unwrap_or(0).min(16);
    let alias = ALIASES.iter().find(|alias| alias.0 == stem).map(|alias| (alias.1, alias.2));
    alias.or_else(|| USAGES.iter().position(|&usage| usage == stem).map(|number| (number as u32, index)))
}
