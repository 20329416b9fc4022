//! The intrinsics that round tessellation factors as the hull shader's partitioning will.

use hlslc_interface::{Partitioning, Scalar, TypeId};
use hlslc_ir::{Op, Value};
use hlslc_sema::Intrinsic;

use super::Arguments;
use crate::body::{Body, Values};

/// With odd fractional partitioning, an inside factor below this would leave no inside.
const SMALLEST_INSIDE: f64 = 3.0;

impl Body<'_, '_> {
    pub(super) fn tessellation_factors(&mut self, intrinsic: Intrinsic, arguments: &Arguments) -> Option<Value> {
        use Intrinsic as I;
        // `Add` stands for the average.
        let (combine, axes) = match intrinsic {
            I::ProcessIsolineTessFactors => (Op::Add, 0),
            I::ProcessTriTessFactorsAvg | I::ProcessQuadTessFactorsAvg => (Op::Add, 1),
            I::ProcessTriTessFactorsMin | I::ProcessQuadTessFactorsMin => (Op::Min, 1),
            I::ProcessTriTessFactorsMax | I::ProcessQuadTessFactorsMax => (Op::Max, 1),
            I::Process2DQuadTessFactorsAvg => (Op::Add, 2),
            I::Process2DQuadTessFactorsMin => (Op::Min, 2),
            I::Process2DQuadTessFactorsMax => (Op::Max, 2),
            _ => return None,
        };
        let Some(partitioning) = self.context.partitioning else {
            return Some(self.error(TypeId::VOID, format!("'{}' can only be used by a hull shader", intrinsic.name())));
        };
        let (edges, scale) = (arguments.input(0), arguments.input(1));
        if axes == 0 {
            let rounded = [edges, scale].map(|factor| self.settle(factor, partitioning).1);
            return Some(self.give(arguments, &rounded));
        }
        let rounded_edges = self.settle(edges, partitioning).1;
        let edges = self.with_number(Op::Max, edges, 1.0);
        let (inside, scale) = (self.combine_edges(edges, combine, axes), self.arithmetic(Op::Saturate, &[scale]));
        let inside = self.arithmetic(Op::Multiply, &[inside, scale]);
        let (mut clamped, mut rounded) = self.settle(inside, partitioning);
        if partitioning == Partitioning::FractionalOdd {
            let unscaled = self.combine_edges(edges, if combine == Op::Max { Op::Max } else { Op::Add }, axes);
            let fallback = self.settle(unscaled, partitioning).0;
            clamped = self.replace_small(clamped, fallback);
            if axes == 2 {
                let swapped = self.swizzle(clamped, &[1, 0]);
                let larger = self.arithmetic(Op::Max, &[clamped, swapped]);
                clamped = self.replace_small(clamped, larger);
            }
            rounded = clamped;
        }
        Some(self.give(arguments, &[rounded_edges, rounded, clamped]))
    }

    /// One factor for each of `axes` equal runs of the edges.
    fn combine_edges(&mut self, edges: Value, op: Op, axes: usize) -> Value {
        let edges = self.leaves(edges);
        let combine = |run: &[Value]| {
            let all = run[1..].iter().fold(run[0], |so_far, &edge| self.arithmetic(op, &[so_far, edge]));
            if op == Op::Add { self.with_number(Op::Multiply, all, 1.0 / run.len() as f64) } else { all }
        };
        let factors: Values = edges.chunks(edges.len() / axes).map(combine).collect();
        self.vector(&factors)
    }

    fn replace_small(&mut self, factor: Value, fallback: Value) -> Value {
        let smallest = self.like(factor, SMALLEST_INSIDE);
        let (is_small, fallback) =
            (self.test(Op::Less, &[factor, smallest]), self.arithmetic(Op::Min, &[fallback, smallest]));
        self.select(is_small, fallback, factor)
    }

    /// The factor within the partitioning's range, and that rounded up to what the partitioning can make.
    fn settle(&mut self, factor: Value, partitioning: Partitioning) -> (Value, Value) {
        let (low, high) = match partitioning {
            Partitioning::FractionalOdd => (1.0, 63.0),
            Partitioning::FractionalEven => (2.0, 64.0),
            Partitioning::Integer | Partitioning::PowerOfTwo => (1.0, 64.0),
        };
        let raised = self.with_number(Op::Max, factor, low);
        let clamped = self.with_number(Op::Min, raised, high);
        let rounded = match partitioning {
            Partitioning::Integer => self.arithmetic(Op::Ceil, &[clamped]),
            Partitioning::PowerOfTwo => {
                // Any bit of the fraction carries into the exponent.
                let bits = self.bitcast(clamped, Scalar::U32);
                let carried = self.with_number(Op::Add, bits, 0x007f_ffff.into());
                let power = self.with_number(Op::And, carried, 0x7f80_0000.into());
                self.bitcast(power, Scalar::F32)
            }
            Partitioning::FractionalOdd | Partitioning::FractionalEven => clamped,
        };
        (clamped, rounded)
    }
}
