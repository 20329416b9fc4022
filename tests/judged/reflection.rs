//! Reflection from a compile against reflection from its output. `docs/reflection.md` lists what a file does not keep.

use std::fmt::Debug;

use anyhow::{Context, Result, ensure};
use hlslc::Reflection;
use hlslc::reflection::{Format, Resource, ResourceKind, Scalar, Type};

pub(crate) fn check(source: &Reflection, object: &[u8]) -> Result<()> {
    let file = hlslc::reflect(object)?;
    agree("the JSON", &Reflection::from_json(&source.to_json())?, source)?;
    agree("features", (&source.features, &source.extensions), (&file.features, &file.extensions))?;
    for constant in &file.specialization_constants {
        ensure!(source.specialization_constants.contains(constant), "only the file has {constant:?}");
    }
    agree("entry points", source.entry_points.len(), file.entry_points.len())?;
    for (own, other) in source.entry_points.iter().zip(&file.entry_points) {
        agree("stages", (own.stage, own.thread_group_size), (other.stage, other.thread_group_size))?;
        agree("signatures", (&own.inputs, &own.outputs), (&other.inputs, &other.outputs))?;
    }
    let mut unmatched: Vec<_> = source.resources.iter().filter(|each| each.used && each.binding.is_some()).collect();
    for other in file.resources.iter().filter(|each| each.used) {
        let own = source.resources.iter().find(|own| own.used && holds(own, other));
        let own = own.with_context(|| format!("only the file has {other:?}"))?;
        check_resource(own, other, file.format).with_context(|| format!("{:?}", own.name))?;
        unmatched.retain(|each| !std::ptr::eq(*each, own));
    }
    ensure!(unmatched.is_empty(), "only the compile has {unmatched:?}");
    Ok(())
}

fn agree<T: PartialEq + Debug>(what: &str, source: T, file: T) -> Result<()> {
    ensure!(source == file, "reflection disagrees on {what}:\nfrom the compile {source:?}\nfrom the file    {file:?}");
    Ok(())
}

/// DXBC lists each element of an array apart, and may leave out the last ones.
fn holds(own: &Resource, other: &Resource) -> bool {
    let [name, whole] = [&own.name, &other.name].map(|name| name.as_deref().unwrap_or(""));
    let is_element = whole.strip_prefix(name).is_some_and(|rest| rest.starts_with('['));
    let is_inside = own.binding.zip(other.binding).is_some_and(|(first, at)| {
        (first.class, first.space) == (at.class, at.space) && at.index.wrapping_sub(first.index) < own.count
    });
    name == whole && (own.binding, own.count) == (other.binding, other.count) || is_element && is_inside
}

fn check_resource(own: &Resource, other: &Resource, format: Format) -> Result<()> {
    let is_vulkan = format == Format::Spirv;
    let kind = match own.kind {
        ResourceKind::ComparisonSampler if is_vulkan => ResourceKind::Sampler,
        ResourceKind::TextureBuffer if is_vulkan => ResourceKind::StorageBuffer,
        kind => kind,
    };
    agree("the kind", (kind, own.writable, own.dimension), (other.kind, other.writable, other.dimension))?;
    agree("the counter", (own.has_counter, own.counter_binding), (other.has_counter, other.counter_binding))?;
    agree("the attachment", own.input_attachment_index, other.input_attachment_index)?;
    agree("the size", own.size, other.size)?;
    if own.size.is_some() {
        let [own, other] = [own, other].map(|each| each.ty.as_ref().map(|ty| numbers(ty, "", 0, is_vulkan)));
        agree("the layout", own, other)?;
    }
    Ok(())
}

/// The name, offset and type of each number.
fn numbers(ty: &Type, path: &str, start: u32, is_vulkan: bool) -> Vec<(String, u32, Scalar)> {
    let number = |scalar, offset| {
        let stored = match scalar {
            Scalar::Bool | Scalar::MinUint16 if is_vulkan => Scalar::Uint32,
            Scalar::MinInt16 if is_vulkan => Scalar::Int32,
            Scalar::MinFloat16 if is_vulkan => Scalar::Float32,
            scalar => scalar,
        };
        (path.to_owned(), start + offset, stored)
    };
    match *ty {
        Type::Scalar { scalar, .. } => vec![number(scalar, 0)],
        Type::Vector { scalar, length, .. } => (0..length).map(|lane| number(scalar, lane * scalar.size())).collect(),
        Type::Matrix { scalar, rows, columns, row_major, stride, .. } => {
            let [down, across] = if row_major { [stride, scalar.size()] } else { [scalar.size(), stride] };
            let mut offsets: Vec<_> =
                (0..rows * columns).map(|at| at / columns * down + at % columns * across).collect();
            // SPIR-V has matrices only of floats, and holds the others as arrays.
            if is_vulkan && !matches!(scalar, Scalar::Float16 | Scalar::MinFloat16 | Scalar::Float32 | Scalar::Float64)
            {
                offsets.sort_unstable();
            }
            offsets.into_iter().map(|offset| number(scalar, offset)).collect()
        }
        Type::Array { length, stride, ref element, .. } => {
            (0..length.max(1)).flat_map(|at| numbers(element, path, start + at * stride, is_vulkan)).collect()
        }
        Type::Struct { ref members, .. } => members
            .iter()
            .flat_map(|each| {
                let path = format!("{path}.{}", each.name.as_deref().unwrap_or(""));
                numbers(&each.ty, &path, start + each.offset, is_vulkan)
            })
            .collect(),
        _ => unreachable!("{ty:?} is new"),
    }
}
