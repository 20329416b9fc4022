//! Loops: kept as one `rep` or two, or unrolled as far as they can possibly run.

use hlslc_interface::TypeId;
use hlslc_ir::{Hint, Label, Op, Value, Values};

use super::{Flattener, Outcome};
use crate::d3d9::loops::{Bound, MAX_ITERATIONS, Trips, bound, counting};

/// No profile has the slots for so many scalar instructions.
const MOST_UNROLLED: u32 = 1 << 18;

impl Flattener<'_> {
    /// Why a loop cannot be a `rep`.
    fn obstacle(&self, label: Label) -> Option<&'static str> {
        let is_counted =
            self.model.has_static_flow() && counting(self.source, label).is_some_and(|each| each.needs_no_test());
        let obstacles = [
            (!self.model.has_dynamic_flow() && !is_counted, "such loops"),
            (
                self.facts[label].has_gradients && !is_counted,
                "loops that take derivatives, or sample a texture with them",
            ),
            (self.facts[label].is_left_for_flattened, "loops that return"),
        ];
        obstacles.iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)
    }

    /// Finds the loops that the optimiser has left because their counts vary, but which cannot stay. A pixel shader
    /// cannot index, so there that includes those that walk through an array.
    pub(super) fn plan_unrolling(&mut self) {
        let (source, mut labels) = (self.source, Vec::new());
        source.walk(source.body, &mut |value| {
            labels.extend((source[value].op == Op::Loop).then(|| source[value].label()))
        });
        for label in labels {
            let is_wanted = self.model.is_pixel && source.controls[label].hint != Hint::Loop;
            let bound = bound(source, label, &mut |access| self.length(access));
            self.bounds.extend(
                bound
                    .filter(|bound| is_wanted && bound.is_by_index || self.obstacle(label).is_some())
                    .map(|bound| (label, bound)),
            );
        }
    }

    /// Each trip runs under the condition that the loop has not ended.
    pub(super) fn unrolled(&mut self, old: Value, bound: Bound) -> Outcome {
        let (source, label) = (self.source, self.source[old].label());
        let ([body, continuing], mut parameters) =
            ([0, 1].map(|index| source.regions_of(label)[index]), self.operands(old));
        for _ in 0..bound.trips {
            self.model.check_at(
                source[old].span,
                self.builder.function.instructions.len() as u32,
                MOST_UNROLLED,
                "scalar operations",
            )?;
            self.set(body.parameters, &parameters);
            self.region(body)?;
            let passed = self.meet(label, continuing.parameters);
            self.set(continuing.parameters, &passed);
            self.region(continuing)?;
            parameters = self.meet(label, body.parameters);
        }
        self.set(body.parameters, &parameters);
        self.jump(bound.exit)?;
        self.arrivals[label] = self.exits.remove(&label).unwrap_or_default();
        let results = self.meet(label, source.controls[label].results);
        self.set(source.controls[label].results, &results);
        Ok(())
    }

    pub(super) fn repetition(&mut self, old: Value) -> Outcome {
        let (label, span) = (self.source[old].label(), self.source[old].span);
        let counting = counting(self.source, label);
        let is_counted = self.model.has_static_flow() && counting.is_some_and(|each| each.needs_no_test());
        let trips = match counting.map(|each| each.trips) {
            Some(Trips::Known(trips)) if !is_counted => trips,
            _ => 0,
        };
        if let Some(what) = self.obstacle(label) {
            return Err(self.model.lacks(span, &format!("{what}, and this one cannot be unrolled; try [unroll(n)]")));
        }
        if trips >= MAX_ITERATIONS * (MAX_ITERATIONS - 1) && counting.is_some_and(|each| each.is_only_exit) {
            let most = MAX_ITERATIONS * (MAX_ITERATIONS - 1) - 1;
            return Err(self.model.lacks(span, &format!("loops that run more than {most} times")));
        }
        self.carry(label)?;
        let mut first = self.operands(old);
        first.extend(self.contents(label));
        let outside = std::mem::replace(&mut self.guards_outside, self.guards.len());
        self.loop_depth += 1;
        let results =
            if trips < MAX_ITERATIONS { self.short_loop(label, &first)? } else { self.long_loop(label, &first)? };
        (self.guards_outside, self.loop_depth) = (outside, self.loop_depth - 1);
        self.adopt(label, self.source.controls[label].results, &results);
        Ok(())
    }

    fn short_loop(&mut self, label: Label, first: &[Value]) -> Outcome<Values> {
        let (new, parameters) = self.begin_loop(first);
        self.kept[label] = Some(new);
        self.iterate(label, &parameters)?;
        self.end_loop(new, first);
        Ok(self.close(label, &[]))
    }

    /// One `rep` cannot run often enough, so an inner one pauses before its last trip, and an outer one resumes it.
    /// The inner loop's jumps pass some more values: its count of trips, or else whether it has ended and its state.
    fn long_loop(&mut self, label: Label, first: &[Value]) -> Outcome<Values> {
        let (outer, resumed) = self.begin_loop(first);
        let counted: Values = resumed.into_iter().chain([self.builder.u32(0)]).collect();
        let (inner, mut parameters) = self.begin_loop(&counted);
        self.kept[label] = Some(inner);
        let (count, one, last) =
            (parameters.remove(first.len()), self.builder.u32(1), self.builder.u32(MAX_ITERATIONS - 1));
        let (pauses, next) =
            (self.builder.test(Op::Equal, &[count, last]), self.builder.arithmetic(Op::Add, &[count, one]));
        let result_types = self.result_types(label);
        let mut paused: Values = result_types.iter().map(|&ty| self.builder.undefined(ty)).collect();
        paused.extend([self.builder.bool(false)].into_iter().chain(parameters.clone()));
        self.break_if(pauses, inner, &paused);
        let types: Vec<TypeId> = paused[result_types.len()..].iter().map(|&each| self.builder.ty(each)).collect();
        let mut ended: Values = types.iter().map(|&ty| self.builder.undefined(ty)).collect();
        ended[0] = self.builder.bool(true);
        self.extras.extend([((label, Op::Exit), ended), ((label, Op::Repeat), Values::from_slice(&[next]))]);
        self.iterate(label, &parameters)?;
        self.end_loop(inner, &counted);

        let passed = self.close(label, &types);
        let (results, state) = passed.split_at(result_types.len());
        self.break_if(state[0], outer, results);
        self.builder.jump(Op::Continue, outer, &state[1..]);
        self.end_loop(outer, first);
        Ok(self.close(label, &[]))
    }

    fn begin_loop(&mut self, first: &[Value]) -> (Label, Values) {
        let types: Vec<TypeId> = first.iter().map(|&each| self.builder.ty(each)).collect();
        let label = self.builder.open(Op::Loop, first, Hint::None);
        let parameters = self.builder.begin_region(&types, &[]);
        (label, self.builder.function.lists[parameters].into())
    }

    /// With its `continue`s flattened, the body runs on into the continuing region.
    fn iterate(&mut self, label: Label, parameters: &[Value]) -> Outcome {
        let [body, continuing] = [0, 1].map(|index| self.source.regions_of(label)[index]);
        self.adopt(label, body.parameters, parameters);
        self.region(body)?;
        let passed = self.meet(label, continuing.parameters);
        self.set(continuing.parameters, &passed);
        self.active = self.builder.bool(true);
        self.region(continuing)
    }

    fn end_loop(&mut self, label: Label, first: &[Value]) {
        self.end_region();
        let types: Vec<TypeId> = first.iter().map(|&each| self.builder.ty(each)).collect();
        let parameters = self.builder.begin_region(&types, &[]);
        self.builder.jump(Op::Repeat, label, &Values::from(&self.builder.function.lists[parameters]));
        self.builder.end_region();
    }
}
