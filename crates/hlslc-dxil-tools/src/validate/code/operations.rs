//! Calls to `dx.op` functions: their declarations, stages and models, and the operations that touch no data.

use hlslc_base::Stage;
use hlslc_bitcode::TypeId;
use hlslc_bitcode::dx::{Class, Opcode};
use hlslc_container::ShaderFlags;

use super::{Call, Site, Summary};
use crate::validate::declarations::Operations;
use crate::validate::stages::{BROADCASTING, THREAD_LAUNCH};
use crate::validate::types::built_in_name;

/// The bits of a barrier's mode.
const DEVICE_FENCE: i64 = 2;
const GROUP_FENCE: i64 = 4;
const SHARED_FENCE: i64 = 8;
/// The kinds of memory of the newer barriers.
const SHARED_MEMORY: i64 = 2;
const NODE_MEMORY: i64 = 4 | 8;
const ALL_MEMORY: i64 = 15;
/// Their scopes.
const GROUP_SCOPES: i64 = 1 | 2;

impl<'a> Site<'a> {
    /// Gives the operation, if this is a sound call to one.
    pub(super) fn check_call(self, operations: &Operations, summary: &mut Summary) -> Option<Call<'a>> {
        let callee = self.module.function(*self.operands.first().filter(|_| self.is_call())?);
        require!(self, callee.is_some(), "INSTR.ALLOWED", "a function is called through a pointer");
        if !self.module.name_of(self.operands[0]).starts_with("dx.op.") {
            summary.callees.push(callee?);
            return None;
        }
        let Some(opcode) = self.opcode() else {
            match self.operands.get(1).and_then(|&number| self.module.integer(number)) {
                Some(number) => self.report("INSTR.ILLEGALDXILOPCODE", format_args!("there is no operation {number}")),
                None => self.report("INSTR.OPCONST", format_args!("the opcode is not a constant")),
            }
            return None;
        };
        let overload = operations.get(&(callee?, opcode))?;
        let overload =
            overload.inspect_err(|(rule, fault)| self.report(rule, format_args!("{opcode:?} {fault}"))).ok()?;
        Some(Call { site: self, opcode, overload })
    }
}

impl Call<'_> {
    pub(super) fn check_operation(self, summary: &mut Summary) {
        let (Self { opcode, site, .. }, stage) = (self, self.site.code.stage);
        let (minor, has_stage) = (opcode.first_model().minor, opcode.stages() >> stage as u16 & 1 != 0);
        require!(self, self.validator().at_least(minor), "SM.OPCODE", "{opcode:?} needs shader model 6.{minor}");
        if require!(self, has_stage, "SM.OPCODE", "a {} shader cannot use {opcode:?}", stage.name()) {
            summary.excluded_stages |= !opcode.stages();
        }
        for &operand in site.operands.iter().filter(|&&operand| site.module.is_undefined(operand)) {
            let name = built_in_name(site.module.type_name(site.module.type_of(operand)));
            require!(
                self,
                !matches!(name, Some("Handle" | "NodeHandle" | "NodeRecordHandle" | "HitObject")),
                "INSTR.NOREADINGUNINITIALIZED",
                "a handle is undefined"
            );
        }
        match opcode {
            Opcode::Asin => self.check_finite("INSTR.NOINDEFINITEASIN"),
            Opcode::Acos => self.check_finite("INSTR.NOINDEFINITEACOS"),
            Opcode::Log => self.check_finite("INSTR.NOINDEFINITELOG"),
            Opcode::DerivCoarseX | Opcode::DerivCoarseY | Opcode::DerivFineX | Opcode::DerivFineY => {
                self.check_finite("INSTR.NOINDEFINITEDSXY");
            }
            Opcode::ThreadId | Opcode::GroupId | Opcode::ThreadIdInGroup | Opcode::FlattenedThreadIdInGroup => {
                self.check_thread()
            }
            Opcode::Barrier => self.check_barrier(summary),
            Opcode::BarrierByMemoryType | Opcode::BarrierByMemoryHandle | Opcode::BarrierByNodeRecordHandle => {
                self.check_scoped_barrier(summary);
            }
            Opcode::AllocateRayQuery | Opcode::AllocateRayQuery2 => {
                let are_constant = site.operands[1..].iter().all(|&flags| site.module.integer(flags).is_some());
                require!(
                    self,
                    are_constant,
                    "DECL.ALLOCATERAYQUERYFLAGSARECONST",
                    "a ray query's flags are not constant"
                );
            }
            _ => {}
        }
        let is_wide = matches!(self.overload, TypeId::I64 | TypeId::DOUBLE);
        match opcode.class() {
            Class::RawBufferLoad | Class::RawBufferStore if is_wide => {
                require!(
                    self,
                    self.validator().at_least(3),
                    "SM.64BITRAWBUFFERLOADSTORE",
                    "64-bit values in a raw buffer need shader model 6.3"
                );
            }
            Class::AtomicBinOp | Class::AtomicCompareExchange if is_wide => {
                require!(
                    self,
                    self.validator().at_least(6),
                    "SM.OPCODEININVALIDFUNCTION",
                    "a 64-bit atomic operation needs shader model 6.6"
                );
            }
            _ => {}
        }
    }

    fn check_finite(self, rule: &'static str) {
        if self.site.module.float(self.argument(1)).is_some_and(f64::is_infinite) {
            self.report(rule, format_args!("{:?} of infinity has no value", self.opcode));
        }
    }

    fn check_thread(self) {
        if self.opcode != Opcode::FlattenedThreadIdInGroup {
            self.check_index(1, 3, "the component");
        }
        if let Some(entry) = self.site.code.entry.filter(|entry| entry.stage == Stage::Node) {
            let is_known = match self.opcode {
                Opcode::ThreadId | Opcode::GroupId => entry.state.launch == BROADCASTING,
                _ => entry.state.launch != THREAD_LAUNCH,
            };
            require!(
                self,
                is_known,
                "INSTR.SVCONFLICTINGLAUNCHMODE",
                "a node with this kind of launch has no {:?}",
                self.opcode
            );
        }
    }

    fn check_barrier(self, summary: &mut Summary) {
        let (Some(mode), stage) = (self.constant(1, "a barrier's mode"), self.site.code.stage) else { return };
        if !stage.has_thread_groups() && stage != Stage::Library {
            require!(
                self,
                mode == DEVICE_FENCE,
                "INSTR.BARRIERMODEFORNONCS",
                "a {} shader has no group, so its barrier can only be for the device",
                stage.name()
            );
            return;
        }
        let both = DEVICE_FENCE | GROUP_FENCE;
        require!(
            self,
            mode & both != both,
            "INSTR.BARRIERMODEUSELESSUGROUP",
            "a barrier is for both the group and the device"
        );
        require!(self, mode & (both | SHARED_FENCE) != 0, "INSTR.BARRIERMODENOMEMORY", "a barrier is for no memory");
        if mode != DEVICE_FENCE {
            summary.flags |= ShaderFlags::REQUIRES_GROUP;
        }
    }

    fn check_scoped_barrier(self, summary: &mut Summary) {
        let memory = if self.opcode == Opcode::BarrierByMemoryType { self.integer(1) } else { Some(0) };
        let (Some(memory), Some(scopes)) = (memory, self.integer(2)) else {
            return self
                .report("INSTR.BARRIERNONCONSTANTFLAGARGUMENT", format_args!("a barrier's flags are not constant"));
        };
        let all_scopes = if self.validator().at_least(9) { 15 } else { 7 };
        require!(
            self,
            memory & !ALL_MEMORY == 0 && scopes & !all_scopes == 0,
            "INSTR.BARRIERFLAGINVALID",
            "a barrier has an unknown flag"
        );
        // All memory means all that the stage has.
        let named = if memory == ALL_MEMORY { 0 } else { memory };
        if named & NODE_MEMORY != 0 {
            require!(
                self,
                matches!(self.site.code.stage, Stage::Node | Stage::Library),
                "INSTR.BARRIERREQUIRESNODE",
                "only a node has records for a barrier"
            );
            summary.excluded_stages |= !(1 << Stage::Node as u16);
        }
        if named & SHARED_MEMORY != 0 || scopes & GROUP_SCOPES != 0 {
            summary.flags |= ShaderFlags::REQUIRES_GROUP;
        }
    }
}
