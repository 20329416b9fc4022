//! The streams that a geometry shader uses. One that it only declares does not count.

use hlslc_base::{Diagnostic, Span};
use hlslc_interface::{ParameterId, Role, Topology};
use hlslc_ir::{Module, Op};

#[derive(Clone, Copy)]
pub(super) struct Stream {
    pub index: u8,
    topology: Topology,
    /// One that is only cut has no outputs.
    pub emits: bool,
    span: Span,
}

impl Stream {
    /// In Direct3D's numbers.
    pub(super) fn topology(self) -> u32 {
        match self.topology {
            Topology::Point => 1,
            Topology::Line => 3,
            _ => 5,
        }
    }
}

/// In the order of their indices.
pub(super) fn used(module: &Module) -> Result<Vec<Stream>, Diagnostic> {
    let (entry, profile, mut streams) = (&module.entries[0], module.target.profile, Vec::<Stream>::new());
    if !entry.point.parameters.values().any(|parameter| matches!(parameter.role, Role::Stream { .. })) {
        return Ok(streams);
    }
    let function = &module.functions[entry.function];
    function.walk(function.body, &mut |value| {
        let op @ (Op::EmitVertex | Op::EndPrimitive) = function[value].op else { return };
        let parameter = &entry.point.parameters[function[function.operands(value)[0]].id::<ParameterId>()];
        let Role::Stream { index, topology } = parameter.role else { return };
        let position = streams.binary_search_by_key(&index, |stream| stream.index).unwrap_or_else(|position| {
            streams.insert(position, Stream { index, topology, emits: false, span: parameter.span });
            position
        });
        streams[position].emits |= op == Op::EmitVertex;
    });
    let most = if profile.model.major >= 5 { 4 } else { 1 };
    if let Some(stream) = streams.iter().find(|stream| stream.index >= most) {
        return Err(Diagnostic::error(
            stream.span,
            format!("this is stream {}, and {profile} has {most}", u32::from(stream.index) + 1),
        ));
    }
    match streams.iter().find(|stream| streams.len() > 1 && stream.topology != Topology::Point) {
        Some(stream) => {
            Err(Diagnostic::error(stream.span, "this is one of several streams, which must all be of points"))
        }
        None => Ok(streams),
    }
}
