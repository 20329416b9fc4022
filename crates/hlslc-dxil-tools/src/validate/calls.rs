//! What an entry point needs together with all that it calls.

use hlslc_base::{IndexVec, Stage};
use hlslc_bitcode::FunctionId;
use hlslc_container::ShaderFlags;
use hlslc_interface::SystemValue;

use super::code::Summary;
use super::stages::{BROADCASTING, THREAD_LAUNCH};
use super::{Place, Validator};
use crate::shader::Entry;

/// The first validator that follows calls.
const FOLLOWS_CALLS: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Needs {
    flags: ShaderFlags,
    excluded_stages: u16,
}

impl Validator<'_> {
    pub(super) fn check_calls(&self, summaries: &IndexVec<FunctionId, Summary>) {
        let needs = self.gather_needs(summaries);
        for entry in &self.shader.entries {
            for id in [entry.function, entry.state.patch_function].into_iter().flatten() {
                if self.written_for >= FOLLOWS_CALLS {
                    self.check_needs(self.at(Some(id)), entry, needs[id].unwrap_or_default());
                }
            }
            self.check_outputs(entry, summaries);
        }
    }

    fn gather_needs(&self, summaries: &IndexVec<FunctionId, Summary>) -> IndexVec<FunctionId, Option<Needs>> {
        let mut needs: IndexVec<FunctionId, Option<Needs>> = IndexVec::filled(None, summaries.len());
        let mut is_entered = IndexVec::filled(false, summaries.len());
        for root in summaries.ids() {
            if std::mem::replace(&mut is_entered[root], true) {
                continue;
            }
            let mut path = vec![(root, summaries[root].callees.iter())];
            while let Some((id, callees)) = path.last_mut() {
                let (id, summary) = (*id, &summaries[*id]);
                match callees.next() {
                    Some(&callee) if !std::mem::replace(&mut is_entered[callee], true) => {
                        path.push((callee, summaries[callee].callees.iter()));
                    }
                    Some(&callee) => {
                        require!(
                            self.at(Some(id)),
                            needs[callee].is_some(),
                            "FLOW.NORECURSION",
                            "a function calls itself, perhaps by way of others"
                        );
                    }
                    None => {
                        let mut all = Needs { flags: summary.flags, excluded_stages: summary.excluded_stages };
                        for other in summary.callees.iter().filter_map(|&callee| needs[callee]) {
                            all.flags |= other.flags;
                            all.excluded_stages |= other.excluded_stages;
                        }
                        needs[id] = Some(all);
                        path.pop();
                    }
                }
            }
        }
        needs
    }

    fn check_needs(&self, place: Place, Entry { stage, state, .. }: &Entry, needs: Needs) {
        let name = stage.name();
        require!(
            place,
            needs.excluded_stages >> *stage as u16 & 1 == 0,
            "SM.INCOMPATIBLESTAGE",
            "a {name} shader reaches an operation that its stage lacks"
        );
        if needs.flags.contains(ShaderFlags::REQUIRES_GROUP) {
            let has_group = stage.has_thread_groups() && state.launch != THREAD_LAUNCH;
            require!(
                place,
                has_group,
                "SM.INCOMPATIBLEREQUIRESGROUP",
                "this {name} shader has no thread group, but reaches a barrier or memory that needs one"
            );
        }
        if needs.flags.contains(ShaderFlags::USES_DERIVATIVES) && stage.has_thread_groups() {
            require!(
                place,
                self.at_least(6),
                "SM.INCOMPATIBLEDERIVINCOMPUTESHADERMODEL",
                "a derivative in a {name} shader needs shader model 6.6"
            );
            require!(
                place,
                *stage != Stage::Node || state.launch == BROADCASTING,
                "SM.INCOMPATIBLEDERIVLAUNCH",
                "a derivative in a node needs a broadcasting launch"
            );
            let has_quads = match state.group_size {
                [x, 1, 1] => x % 4 == 0,
                [x, y, _] => x % 2 == 0 && y % 2 == 0,
            };
            require!(
                place,
                has_quads,
                "SM.INCOMPATIBLETHREADGROUPDIM",
                "a derivative needs a thread group that divides into quads"
            );
        }
    }

    fn check_outputs(&self, entry: &Entry, summaries: &IndexVec<FunctionId, Summary>) {
        let (function, kind) =
            if entry.stage == Stage::Hull { (entry.state.patch_function, 2) } else { (entry.function, 1) };
        let Some(written) = function.map(|id| &summaries[id].written_columns) else { return };
        for (index, element) in entry.signatures[kind].iter().enumerate() {
            let rule = match element.system_value {
                SystemValue::Arbitrary | SystemValue::Target => continue,
                SystemValue::Position => "SM.COMPLETEPOSITION",
                _ => "SM.UNDEFINEDOUTPUT",
            };
            if written.get(&(kind, index)) != Some(&element.column_mask()) {
                self.at(function).report(rule, format_args!("not all of the output '{}' is written", element.name));
            }
        }
    }
}
