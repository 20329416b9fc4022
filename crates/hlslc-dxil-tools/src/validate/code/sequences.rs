//! Operations that must come once, in order or not together: those of meshes, records and coverage.

use hlslc_base::{HashMap, Stage};
use hlslc_bitcode::TypeId;
use hlslc_bitcode::dx::Opcode;

use super::graph::flood;
use super::{Call, Code};
use crate::validate::stages::LARGEST_PAYLOAD;

impl Code<'_> {
    pub(super) fn check_sequences(&self, calls: &[Call]) {
        let all = |opcode| calls.iter().copied().filter(move |call| call.opcode == opcode);
        if let (Some(_), Some(inner)) = (all(Opcode::Coverage).next(), all(Opcode::InnerCoverage).next()) {
            inner.report("SM.PSCOVERAGEANDINNERCOVERAGE", format_args!("a shader reads both kinds of coverage"));
        }
        for (opcode, rule) in [
            (Opcode::SetMeshOutputCounts, "INSTR.MULTIPLESETMESHOUTPUTCOUNTS"),
            (Opcode::GetMeshPayload, "INSTR.MULTIPLEGETMESHPAYLOAD"),
            (Opcode::DispatchMesh, "INSTR.NOTONCEDISPATCHMESH"),
        ] {
            if let Some(second) = all(opcode).nth(1) {
                second.report(rule, format_args!("{opcode:?} is called a second time"));
            }
        }
        let counts = all(Opcode::SetMeshOutputCounts).next();
        for store in
            [Opcode::StoreVertexOutput, Opcode::StorePrimitiveOutput, Opcode::EmitIndices].into_iter().flat_map(all)
        {
            match counts {
                Some(counts) => require!(
                    store,
                    self.graph.dominates(counts.site.instruction.block, store.site.instruction.block),
                    "INSTR.NONDOMINATINGSETMESHOUTPUTCOUNTS",
                    "the mesh's counts are not set on every path to this output"
                ),
                None => require!(
                    store,
                    self.entry.is_none(),
                    "INSTR.MISSINGSETMESHOUTPUTCOUNTS",
                    "the mesh's counts are never set"
                ),
            };
        }
        if let Some(call) = all(Opcode::GetMeshPayload).next() {
            self.check_payload(
                call,
                call.site.instruction.ty,
                ["SM.MESHSHADERPAYLOADSIZE", "SM.MESHSHADERPAYLOADSIZEDECLARED"],
            );
        }
        if self.stage == Stage::Amplification && self.entry.is_some() {
            self.check_dispatch(all(Opcode::DispatchMesh).next());
        }
        self.check_completed_records(calls);
    }

    fn check_dispatch(&self, call: Option<Call>) {
        let Some(call) = call else {
            return self.place().report("INSTR.NOTONCEDISPATCHMESH", format_args!("DispatchMesh is never called"));
        };
        let mut ends = self.graph.order.iter().filter(|&&block| self.graph.successors[block as usize].is_empty());
        let is_certain = ends.all(|&end| self.graph.dominates(call.site.instruction.block, end));
        require!(call, is_certain, "INSTR.NONDOMINATINGDISPATCHMESH", "DispatchMesh is not called on every path");
        let rules = ["SM.AMPLIFICATIONSHADERPAYLOADSIZE", "SM.AMPLIFICATIONSHADERPAYLOADSIZEDECLARED"];
        self.check_payload(call, self.module.type_of(call.argument(4)), rules);
    }

    /// The rules are those of the limit and of the declared size.
    fn check_payload(&self, call: Call, pointer: TypeId, rules: [&'static str; 2]) {
        let (Some((ty, _)), Some(entry)) = (self.module.pointee(pointer), self.entry) else { return };
        let size = self.validator.layouts.size(ty);
        for (rule, most) in rules.into_iter().zip([LARGEST_PAYLOAD, entry.state.payload_size]) {
            if size > most.into() {
                return call.report(rule, format_args!("the payload takes {size} bytes, but there is room for {most}"));
            }
        }
    }

    fn check_completed_records(&self, calls: &[Call]) {
        if calls.iter().all(|call| call.opcode != Opcode::OutputComplete) {
            return;
        }
        let mut users: HashMap<_, Vec<Call>> = HashMap::default();
        for &call in calls.iter().filter(|call| call.opcode.class().signature().get(2..3) == Some("E")) {
            users.entry(call.argument(1)).or_default().push(call);
        }
        for end in calls.iter().filter(|call| call.opcode == Opcode::OutputComplete) {
            // The block that makes the handle makes a new one each time.
            let (block, origin) = (end.site.instruction.block, end.site.source(end.argument(1)));
            let starts = self.graph.successors[block as usize].clone();
            let follows = flood(&self.graph.successors, starts, origin.map(|origin| origin.instruction.block));
            let late = users[&end.argument(1)].iter().find(|user| {
                let own = user.site.instruction.block;
                follows[own as usize] || own == block && user.site.position > end.site.position
            });
            if let Some(user) = late {
                return user.report(
                    "INSTR.NODERECORDHANDLEUSEAFTERCOMPLETE",
                    format_args!("a record is used after it is complete"),
                );
            }
        }
    }
}
