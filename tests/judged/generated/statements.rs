//! Random statements and functions.

use std::rc::Rc;

use super::expressions::{ASSIGNMENTS, ATOMICS, Expression, Place};
use super::types::Type;
use super::{Generator, Kind, MAX_STEPS, Machine, Variable};

/// Why the statements after one are not run.
enum Jump {
    Break,
    Continue,
    Return(Vec<u32>),
}

type Flow = Result<(), Jump>;

struct Statement {
    text: String,
    run: Box<dyn Fn(&mut Machine) -> Flow>,
}

pub(super) struct Function {
    pub(super) name: String,
    result: Option<Type>,
    /// Each with whether it is `inout`.
    parameters: Vec<(Variable, bool)>,
    body: Statement,
}

impl Statement {
    fn new(text: String, run: impl Fn(&mut Machine) -> Flow + 'static) -> Self {
        Self { text, run: Box::new(run) }
    }

    fn simple(text: String, run: impl Fn(&mut Machine) + 'static) -> Self {
        Self::new(text + ";\n", move |machine| {
            run(machine);
            Ok(())
        })
    }

    fn sequence(statements: Vec<Statement>) -> Self {
        let text = statements.iter().flat_map(|each| each.text.lines()).map(|line| format!("    {line}\n")).collect();
        Self::new(text, move |machine| statements.iter().try_for_each(|each| (each.run)(machine)))
    }
}

impl Function {
    pub(super) fn run(&self, machine: &mut Machine) -> Vec<u32> {
        if let Err(Jump::Return(words)) = (self.body.run)(machine) { words } else { Vec::new() }
    }
}

fn store(machine: &mut Machine, addresses: &[usize], words: &[u32]) {
    addresses.iter().zip(words).for_each(|(&at, &word)| machine.words[at] = word);
}

impl Generator {
    /// The root function takes and returns nothing.
    pub(super) fn define_function(&mut self, is_root: bool) -> String {
        let outer = self.variables.len();
        let name = format!("function{}", self.functions.len());
        let result = (!is_root && !self.one_in(4)).then(|| Type::Vector(1 + self.below(4)));
        let parameter = |generator: &mut Self| {
            let ty = generator.any_type(1);
            (generator.declare("parameter", ty, Kind::Private), generator.one_in(2))
        };
        let parameters: Vec<_> = (0..if is_root { 0 } else { self.below(4) }).map(|_| parameter(self)).collect();
        self.result = result.clone();
        let mut statements = vec![self.declaration()];
        statements.extend((0..if is_root { 7 } else { 3 }).map(|_| self.statement(3)));
        let own = self.variables[outer..].to_vec();
        for variable in own {
            let whole = Place::of(&variable).value();
            let text =
                variable.ty.leaves(&variable.name).iter().map(|leaf| format!("observe({leaf})")).collect::<Vec<_>>();
            let observe =
                move |machine: &mut Machine| whole.get(machine).into_iter().for_each(|word| machine.observe(word));
            statements.extend(self.one_in(2).then(|| Statement::simple(text.join(", "), observe)));
        }
        statements.push(self.return_());
        self.variables.truncate(outer);

        let declare = |(variable, is_inout): &(Variable, bool)| {
            format!("{}{}", if *is_inout { "inout " } else { "" }, variable.ty.declaration(&variable.name))
        };
        let (list, body) =
            (parameters.iter().map(declare).collect::<Vec<_>>().join(", "), Statement::sequence(statements));
        let text =
            format!("\n{} {name}({list}) {{\n{}}}\n", result.as_ref().map_or("void".into(), Type::name), body.text);
        self.functions.push(Rc::new(Function { name, result, parameters, body }));
        text
    }

    fn block(&mut self, depth: u32) -> Statement {
        let outer = self.variables.len();
        let mut statements: Vec<_> = (0..self.below(4)).map(|_| self.statement(depth)).collect();
        statements.extend(self.one_in(5).then(|| self.jump()));
        self.variables.truncate(outer);
        Statement::sequence(statements)
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let made = match self.below(if depth == 0 { 9 } else { 16 }) {
            0..=2 => self.assignment(),
            3 => Some(self.declaration()),
            4 | 5 => self.call(),
            6 => match self.below(4) {
                0 => Some(self.choose_buffer()),
                1 => self.atomic(),
                _ => Some(self.raw_store()),
            },
            7 => {
                let (condition, jump) = (self.condition(1), self.jump());
                let text = format!("if ({}) {}", condition.text, jump.text);
                Some(Statement::new(
                    text,
                    move |machine| if condition.get(machine)[0] != 0 { (jump.run)(machine) } else { Ok(()) },
                ))
            }
            9..=11 => Some(self.branch(depth - 1)),
            12..=14 => Some(self.loop_(depth - 1)),
            15 => Some(self.switch(depth - 1)),
            _ => None,
        };
        made.unwrap_or_else(|| {
            let word = self.vector(1, 2);
            Statement::simple(format!("observe({})", word.text), move |machine| machine.observe(word.get(machine)[0]))
        })
    }

    fn declaration(&mut self) -> Statement {
        let ty = self.any_type(2);
        let value = self.initializer(&ty);
        let variable = self.declare("local", ty, Kind::Private);
        let (text, place) =
            (format!("{} = {}", variable.ty.declaration(&variable.name), value.text), Place::of(&variable));
        Statement::simple(text, move |machine| store(machine, &place.get(machine), &value.get(machine)))
    }

    fn assignment(&mut self) -> Option<Statement> {
        let ty = if self.one_in(3) { self.pick(&self.variables.clone()).ty } else { self.any_type(0) };
        let (place, value) = (self.place(&ty, 2, |kind| kind != Kind::ReadOnly)?, self.value(&ty, 2)?);
        let is_update = matches!(ty, Type::Vector(_) | Type::Matrix { .. }) && self.one_in(2);
        let (operator, apply) =
            if is_update { self.pick(ASSIGNMENTS) } else { ("=", (|_, new| new) as fn(u32, u32) -> u32) };
        Some(Statement::simple(format!("{} {operator} {}", place.text, value.text), move |machine| {
            let addresses = place.get(machine);
            let words: Vec<_> =
                addresses.iter().zip(value.get(machine)).map(|(&at, new)| apply(machine.words[at], new)).collect();
            store(machine, &addresses, &words);
        }))
    }

    fn raw_store(&mut self) -> Statement {
        let lanes = 1 + self.below(4);
        let (buffer, offset, value) = (self.raw_buffer(), self.raw_offset(1), self.vector(lanes, 2));
        let text = format!("{}.Store<{}>({}, {})", buffer.text, Type::Vector(lanes).name(), offset.text, value.text);
        Statement::simple(text, move |machine| {
            let (first, words) = (offset.get(machine)[0] as usize / 4, value.get(machine));
            let which = buffer.get(machine)[0] as usize;
            machine.raw[which][first..][..lanes].copy_from_slice(&words);
        })
    }

    fn choose_buffer(&mut self) -> Statement {
        let (condition, [a, b]) = (self.condition(0), [(); 2].map(|()| self.raw_buffer()));
        Statement::simple(format!("chosen = {} ? {} : {}", condition.text, a.text, b.text), move |machine| {
            machine.chosen = if condition.get(machine)[0] != 0 { &a } else { &b }.get(machine)[0];
        })
    }

    fn atomic(&mut self) -> Option<Statement> {
        let (place, value) = (self.place(&Type::SCALAR, 1, |kind| kind == Kind::Shared)?, self.vector(1, 1));
        let (name, apply) = self.pick(ATOMICS);
        let old = self.declare("old", Type::SCALAR, Kind::Private);
        let text = format!("uint {0}; Interlocked{name}({1}, {2}, {0})", old.name, place.text, value.text);
        Some(Statement::simple(text, move |machine| {
            let (at, word) = (place.get(machine)[0], value.get(machine)[0]);
            machine.words[old.address] = machine.words[at];
            machine.words[at] = apply(machine.words[at], word);
        }))
    }

    /// Arguments are copied in, and back out from left to right, so they may overlap each other and the statics.
    fn call(&mut self) -> Option<Statement> {
        self.functions.first()?;
        let function = self.pick(&self.functions.clone());
        let mut arguments = Vec::<(Expression, Option<Place>)>::new();
        for (parameter, is_inout) in &function.parameters {
            let place =
                if *is_inout { Some(self.place(&parameter.ty, 1, |kind| kind == Kind::Private)?) } else { None };
            arguments.push((place.clone().map(Place::value).or_else(|| self.value(&parameter.ty, 1))?, place));
        }
        let list = arguments.iter().map(|each| &*each.0.text).collect::<Vec<_>>().join(", ");
        let kept = function.result.clone().map(|ty| self.declare("result", ty, Kind::Private));
        let start = kept.as_ref().map_or(String::new(), |kept| format!("{} = ", kept.ty.declaration(&kept.name)));
        Some(Statement::simple(format!("{start}{}({list})", function.name), move |machine| {
            let targets: Vec<_> =
                arguments.iter().map(|each| each.1.as_ref().map_or(Vec::new(), |place| place.get(machine))).collect();
            let parameters = || function.parameters.iter().map(|each| Place::of(&each.0));
            for (parameter, argument) in parameters().zip(&arguments) {
                store(machine, &parameter.get(machine), &argument.0.get(machine));
            }
            let result = function.run(machine);
            for (parameter, target) in parameters().zip(targets) {
                store(machine, &target, &parameter.value().get(machine));
            }
            kept.iter().for_each(|kept| store(machine, &Place::of(kept).get(machine), &result));
        }))
    }

    fn jump(&mut self) -> Statement {
        match self.below(5) {
            0 | 1 if self.can_break => Statement::new("break;\n".into(), |_| Err(Jump::Break)),
            2 | 3 if self.can_continue => Statement::new("continue;\n".into(), |_| Err(Jump::Continue)),
            // The root should mostly reach its end.
            _ if self.result.is_none() && !self.one_in(4) => Statement::simple(String::new(), |_| {}),
            _ => self.return_(),
        }
    }

    fn return_(&mut self) -> Statement {
        let value = self.result.clone().and_then(|ty| self.value(&ty, 1));
        Statement::new(format!("return {};\n", value.as_ref().map_or("", |value| &value.text)), move |machine| {
            Err(Jump::Return(value.as_ref().map_or(Vec::new(), |value| value.get(machine))))
        })
    }

    fn branch(&mut self, depth: u32) -> Statement {
        let (hint, condition) = (self.pick(&["", "", "[branch] ", "[flatten] "]), self.condition(1));
        let [then, otherwise] = [(); 2].map(|()| self.block(depth));
        let text = format!("{hint}if ({}) {{\n{}}} else {{\n{}}}\n", condition.text, then.text, otherwise.text);
        Statement::new(text, move |machine| {
            (if condition.get(machine)[0] != 0 { &then } else { &otherwise }.run)(machine)
        })
    }

    fn loop_(&mut self, depth: u32) -> Statement {
        let (outer, jumps) = (self.variables.len(), (self.can_break, self.can_continue));
        let (is_fixed, turns, tests_last) = (self.one_in(2), self.below(4) as u32, self.one_in(4));
        let counter = self.declare("counter", Type::SCALAR, Kind::ReadOnly);
        let limit =
            if is_fixed { Expression::new(format!("{turns}u"), move |_| vec![turns]) } else { self.bounded(5, 1) };
        let hint = self.pick(&["", "[loop] ", if is_fixed { "[unroll] " } else { "" }]);
        (self.can_break, self.can_continue) = (true, true);
        let body = self.block(depth);
        (self.can_break, self.can_continue) = jumps;
        self.variables.truncate(outer);
        let (name, bound, inside) = (&counter.name, &limit.text, &body.text);
        let text = match tests_last {
            true => format!("uint {name} = 0;\n{hint}do {{\n{inside}}} while (({name} += 1, {name} < {bound}));\n"),
            false => format!("{hint}for (uint {name} = 0; {name} < {bound}; {name}++) {{\n{inside}}}\n"),
        };
        Statement::new(text, move |machine| {
            for turn in 0.. {
                machine.words[counter.address] = turn;
                machine.steps += 1;
                if machine.steps >= MAX_STEPS || (turn > 0 || !tests_last) && turn >= limit.get(machine)[0] {
                    break;
                }
                match (body.run)(machine) {
                    Err(Jump::Break) => break,
                    Ok(()) | Err(Jump::Continue) => {}
                    returned => return returned,
                }
            }
            Ok(())
        })
    }

    fn switch(&mut self, depth: u32) -> Statement {
        let (selector, could_break) = (self.bounded(5, 1), std::mem::replace(&mut self.can_break, true));
        let mut unused = vec![Some(0), Some(1), Some(2), Some(3), None];
        let (mut text, mut cases) = (format!("switch ({}) {{\n", selector.text), Vec::new());
        for _ in 0..1 + self.below(4) {
            let (label, body, falls) = (unused.remove(self.below(unused.len())), self.block(depth), self.one_in(3));
            let name = label.map_or("default".into(), |number: u32| format!("case {number}"));
            text += &format!("{name}: {{\n{}}}{}\n", body.text, if falls { "" } else { " break;" });
            cases.push((label, body, falls));
        }
        self.can_break = could_break;
        Statement::new(text + "}\n", move |machine| {
            let find = |label| cases.iter().position(|case| case.0 == label);
            let first = find(Some(selector.get(machine)[0])).or(find(None)).unwrap_or(cases.len());
            let run = |(_, body, falls): &(_, Statement, bool)| {
                (body.run)(machine).and(if *falls { Ok(()) } else { Err(Jump::Break) })
            };
            match cases[first..].iter().try_for_each(run) {
                Err(Jump::Break) => Ok(()),
                flow => flow,
            }
        })
    }
}
