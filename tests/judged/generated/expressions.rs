//! Random expressions and places.

use std::rc::Rc;

use super::types::{Type, vector_name};
use super::{Generator, Kind, Machine, RAW_WORDS, Variable};

/// An expression that gives words, or a place that gives their addresses.
#[derive(Clone)]
pub(super) struct Piece<T> {
    pub(super) text: String,
    evaluate: Rc<Evaluate<T>>,
}

type Evaluate<T> = dyn Fn(&Machine) -> Vec<T>;
pub(super) type Expression = Piece<u32>;
pub(super) type Place = Piece<usize>;

/// HLSL in terms of `A` and `B`, and what it does to a lane. The other capitals are types of their shape.
type Operation = (&'static str, fn(u32, u32) -> u32);

pub(super) const ASSIGNMENTS: &[Operation] = &[
    ("+=", u32::wrapping_add),
    ("-=", u32::wrapping_sub),
    ("*=", u32::wrapping_mul),
    ("^=", |a, b| a ^ b),
    ("|=", |a, b| a | b),
    (">>=", u32::wrapping_shr),
];

pub(super) const ATOMICS: &[Operation] = &[("Add", u32::wrapping_add), ("Max", u32::max), ("Exchange", |_, new| new)];

const ARITHMETIC: &[Operation] = &[
    ("(A + B)", u32::wrapping_add),
    ("(A - B)", u32::wrapping_sub),
    ("(A * B)", u32::wrapping_mul),
    ("(A / (B | 1u))", |a, b| a / (b | 1)),
    ("(A % (B | 2u))", |a, b| a % (b | 2)),
    ("(A / 4u + B % 8u)", |a, b| a / 4 + b % 8),
    ("(U)((I)A / 4 + (I)(B & 63u) % 5)", |a, b| (a as i32 / 4 + (b & 63) as i32 % 5) as u32),
    ("(A & B)", |a, b| a & b),
    ("(A | B)", |a, b| a | b),
    ("(A ^ ~B)", |a, b| a ^ !b),
    ("(-A + B)", |a, b| b.wrapping_sub(a)),
    ("(A << B)", u32::wrapping_shl),
    ("(A >> B)", u32::wrapping_shr),
    ("(U)((I)A >> (I)B)", |a, b| (a as i32).wrapping_shr(b) as u32),
    ("(U)((L)A * (L)B >> 32)", |a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32),
    ("(U)(((L)A << 32 | (L)B) >> (L)A)", |a, b| (u64::from(a) << 32 | u64::from(b)).wrapping_shr(a) as u32),
    ("(U)((S)A + (S)B)", |a, b| (a as i16).wrapping_add(b as i16) as u32),
    ("(U)max((S)A, (S)B >> (S)A)", |a, b| (a as i16).max((b as i16).wrapping_shr(a)) as u32),
    ("(U)((I)(A | 1u) % ((I)(B & 15u) - 20))", |a, b| ((a | 1) as i32 % ((b & 15) as i32 - 20)) as u32),
    ("(U)sign((I)(A - B))", |a, b| (a.wrapping_sub(b) as i32).signum() as u32),
    ("min(A, B)", u32::min),
    ("max(A, B)", u32::max),
    ("(U)min((I)A, (I)B)", |a, b| (a as i32).min(b as i32) as u32),
    ("(U)clamp((I)(A ^ B), -3, 9)", |a, b| ((a ^ b) as i32).clamp(-3, 9) as u32),
    ("((U)abs((I)A >> 1) + B)", |a, b| (a as i32 >> 1).unsigned_abs().wrapping_add(b)),
    ("mad(A, 3u, B)", |a, b| a.wrapping_mul(3).wrapping_add(b)),
    ("(countbits(A) + reversebits(B))", |a, b| a.count_ones().wrapping_add(b.reverse_bits())),
    ("(firstbithigh(A) ^ B)", |a, b| a.checked_ilog2().unwrap_or(u32::MAX) ^ b),
    ("(firstbitlow(A) ^ B)", |a, b| if a == 0 { !b } else { a.trailing_zeros() ^ b }),
    ("(U)((F)(A & 255u) * (F)(B & 255u) + 1.0)", |a, b| (a & 255) * (b & 255) + 1),
    ("(U)(I)floor(((F)(A & 255u) - (F)(B & 255u)) * 0.5)", |a, b| (((a & 255) as i32 - (b & 255) as i32) >> 1) as u32),
    ("(U)step((F)(A & 7u), (F)(B & 7u))", |a, b| u32::from(b & 7 >= a & 7)),
];

/// These give bools.
const COMPARISONS: &[Operation] = &[
    ("(A < B)", |a, b| u32::from(a < b)),
    ("(A >= B)", |a, b| u32::from(a >= b)),
    ("(A == B)", |a, b| u32::from(a == b)),
    ("!(A <= B)", |a, b| u32::from(a > b)),
    ("((I)A > (I)B)", |a, b| u32::from(a as i32 > b as i32)),
    ("((I)A <= (I)B)", |a, b| u32::from(a as i32 <= b as i32)),
    ("((A & 1u) != (B & 1u))", |a, b| (a ^ b) & 1),
    ("((F)(A & 3u) < (F)(B & 3u))", |a, b| u32::from(a & 3 < b & 3)),
];

impl<T> Piece<T> {
    pub(super) fn new(text: String, evaluate: impl Fn(&Machine) -> Vec<T> + 'static) -> Self {
        Self { text, evaluate: Rc::new(evaluate) }
    }

    pub(super) fn get(&self, machine: &Machine) -> Vec<T> {
        (self.evaluate)(machine)
    }
}

impl Place {
    pub(super) fn of(variable: &Variable) -> Self {
        let addresses = variable.address..variable.address + variable.ty.size();
        Self::new(variable.name.clone(), move |_| addresses.clone().collect())
    }

    pub(super) fn value(self) -> Expression {
        Expression::new(self.text.clone(), move |machine| {
            self.get(machine).into_iter().map(|at| machine.words[at]).collect()
        })
    }
}

impl Generator {
    /// `None` for an aggregate that no variable in scope holds.
    pub(super) fn value(&mut self, ty: &Type, depth: u32) -> Option<Expression> {
        match ty {
            Type::Vector(lanes) => Some(self.vector(*lanes, depth)),
            Type::Matrix { rows, columns } if self.one_in(2) => {
                let rows = (0..*rows).map(|_| self.vector(*columns, depth.saturating_sub(1))).collect();
                Some(list(&format!("{}(", ty.name()), rows, ")"))
            }
            Type::Struct(..) if self.one_in(4) => {
                let (word, size) = (self.vector(1, 0), ty.size());
                Some(Expression::new(format!("({}){}", ty.name(), word.text), move |machine| {
                    word.get(machine).repeat(size)
                }))
            }
            _ => Some(self.place(ty, depth, |_| true)?.value()),
        }
    }

    pub(super) fn initializer(&mut self, ty: &Type) -> Expression {
        self.value(ty, 2).filter(|_| matches!(ty, Type::Vector(_)) || self.one_in(2)).unwrap_or_else(|| {
            let is_table = self.one_in(3);
            let words = (0..ty.size()).map(|_| if is_table { self.constant(1) } else { self.vector(1, 0) }).collect();
            list("{ ", words, " }")
        })
    }

    pub(super) fn vector(&mut self, lanes: usize, depth: u32) -> Expression {
        let (ty, name) = (Type::Vector(lanes), vector_name("uint", lanes));
        let Some(depth) = depth.checked_sub(1) else {
            let place = self.place(&ty, 0, |_| true).filter(|_| !self.one_in(4));
            return place.map_or_else(|| self.constant(lanes), Place::value);
        };
        match self.below(14) {
            0..=4 => self.operation(ARITHMETIC, lanes, depth),
            5 => {
                let test = self.operation(COMPARISONS, lanes, depth);
                Expression { text: format!("({name}){}", test.text), ..test }
            }
            6 | 7 => {
                let is_whole = self.one_in(2);
                let test = if is_whole { self.condition(depth) } else { self.operation(COMPARISONS, lanes, depth) };
                let [a, b] = [(); 2].map(|()| self.vector(lanes, depth));
                let (t, x, y) = (&test.text, &a.text, &b.text);
                let text = if is_whole { format!("({t} ? {x} : {y})") } else { format!("select({t}, {x}, {y})") };
                Expression::new(text, move |machine| {
                    let pairs = a.get(machine).into_iter().zip(b.get(machine));
                    pairs
                        .zip(test.get(machine).iter().cycle())
                        .map(|((a, b), &test)| if test == 0 { b } else { a })
                        .collect()
                })
            }
            8 if lanes > 1 => {
                let first = 1 + self.below(lanes - 1);
                list(&format!("{name}("), vec![self.vector(first, depth), self.vector(lanes - first, depth)], ")")
            }
            8 | 9 => {
                let source_lanes = 1 + self.below(4);
                let (source, picks) =
                    (self.vector(source_lanes, depth), (0..lanes).map(|_| self.below(source_lanes)).collect());
                swizzle(Expression { text: format!("({})", source.text), ..source }, picks)
            }
            10 => self.product(lanes, depth),
            11 => {
                let (buffer, offset) = (self.raw_buffer(), self.raw_offset(depth));
                Expression::new(format!("{}.Load<{name}>({})", buffer.text, offset.text), move |machine| {
                    machine.raw[buffer.get(machine)[0] as usize][offset.get(machine)[0] as usize / 4..][..lanes]
                        .to_vec()
                })
            }
            _ => self.place(&ty, depth + 1, |_| true).map_or_else(|| self.constant(lanes), Place::value),
        }
    }

    /// A scalar bool.
    pub(super) fn condition(&mut self, depth: u32) -> Expression {
        match self.below(6) {
            0 | 1 if depth > 0 => {
                let (is_and, [a, b]) = (self.one_in(2), [(); 2].map(|()| self.condition(depth - 1)));
                Expression::new(
                    format!("({} {} {})", a.text, if is_and { "&&" } else { "||" }, b.text),
                    move |machine| {
                        let (a, b) = (a.get(machine)[0], b.get(machine)[0]);
                        vec![if is_and { a & b } else { a | b }]
                    },
                )
            }
            2 => {
                let (is_all, lanes) = (self.one_in(2), 2 + self.below(3));
                let tests = self.operation(COMPARISONS, lanes, depth);
                Expression::new(format!("{}({})", if is_all { "all" } else { "any" }, tests.text), move |machine| {
                    let tests = tests.get(machine);
                    vec![u32::from(if is_all { !tests.contains(&0) } else { tests.contains(&1) })]
                })
            }
            _ => self.operation(COMPARISONS, 1, depth),
        }
    }

    /// A scalar below `limit`.
    pub(super) fn bounded(&mut self, limit: usize, depth: u32) -> Expression {
        let word = self.vector(1, depth);
        Expression::new(format!("{} % {limit}u", word.text), move |machine| vec![word.get(machine)[0] % limit as u32])
    }

    /// Gives the buffer's number.
    pub(super) fn raw_buffer(&mut self) -> Expression {
        match self.below(3) as u32 {
            2 => Expression::new("chosen".into(), |machine| vec![machine.chosen]),
            which => Expression::new(format!("raw{which}"), move |_| vec![which]),
        }
    }

    /// With room for four words.
    pub(super) fn raw_offset(&mut self, depth: u32) -> Expression {
        let index = self.bounded(RAW_WORDS as usize - 3, depth);
        Expression::new(format!("{} * 4u", index.text), move |machine| vec![index.get(machine)[0] * 4])
    }

    fn constant(&mut self, lanes: usize) -> Expression {
        let words: Vec<_> = (0..lanes).map(|_| self.number()).collect();
        let text = words.iter().map(|word| format!("{word}u")).collect::<Vec<_>>().join(", ");
        Expression::new(if lanes == 1 { text } else { format!("uint{lanes}({text})") }, move |_| words.clone())
    }

    fn operation(&mut self, operations: &[Operation], lanes: usize, depth: u32) -> Expression {
        let ((pattern, apply), a) = (self.pick(operations), self.vector(lanes, depth));
        let b = if self.one_in(8) { a.clone() } else { self.vector(lanes, depth) };
        let expand = |letter| match letter {
            'A' => format!("({})", a.text),
            'B' => format!("({})", b.text),
            'I' => vector_name("int", lanes),
            'L' => vector_name("uint64_t", lanes),
            'S' => vector_name("int16_t", lanes),
            'U' => vector_name("uint", lanes),
            'F' => vector_name("float", lanes),
            _ => letter.into(),
        };
        Expression::new(pattern.chars().map(expand).collect(), move |machine| {
            a.get(machine).into_iter().zip(b.get(machine)).map(|(a, b)| apply(a, b)).collect()
        })
    }

    /// A vector times a matrix, or a dot product, in floats or in integers.
    fn product(&mut self, columns: usize, depth: u32) -> Expression {
        let (rows, scalar) = (2 + self.below(2), self.pick(&["float", "uint"]));
        let (ty, cast) = match columns {
            1 => (Type::Vector(rows), vector_name(scalar, rows)),
            _ => (Type::Matrix { rows, columns }, format!("{scalar}{rows}x{columns}")),
        };
        let (left, Some(right)) = (self.vector(rows, depth), self.value(&ty, depth)) else {
            return self.constant(columns);
        };
        let (name, a, b) = (vector_name("uint", columns), &left.text, &right.text);
        Expression::new(format!("({name})mul(({scalar}{rows})({a} & 63u), ({cast})({b} & 63u))"), move |machine| {
            let (left, right) = (left.get(machine), right.get(machine));
            (0..columns)
                .map(|at| (0..rows).map(|row| (left[row] & 63) * (right[row * columns + at] & 63)).sum())
                .collect()
        })
    }

    /// A part of a variable whose kind `suits`. With no `depth`, its indices are constant.
    pub(super) fn place(&mut self, wanted: &Type, depth: u32, suits: impl Fn(Kind) -> bool) -> Option<Place> {
        // The buffer stands in for an array, but is not one.
        let fits = |each: &&Variable| {
            suits(each.kind) && each.ty.leads_to(wanted) && !(each.name.starts_with("stored") && each.ty == *wanted)
        };
        let candidates: Vec<_> = self.variables.iter().filter(fits).cloned().collect();
        candidates.first()?;
        let variable = self.pick(&candidates);
        let (mut place, mut ty) = (Place::of(&variable), variable.ty);
        while ty != *wanted {
            (place, ty) = match (&ty, wanted) {
                (&Type::Vector(own), &Type::Vector(lanes)) if lanes > 1 || self.one_in(2) => {
                    let mut unused: Vec<_> = (0..own).collect();
                    (
                        swizzle(place, (0..lanes).map(|_| unused.remove(self.below(unused.len()))).collect()),
                        wanted.clone(),
                    )
                }
                (Type::Struct(_, members), _) => {
                    let index =
                        self.pick(&(0..members.len()).filter(|&at| members[at].leads_to(wanted)).collect::<Vec<_>>());
                    let (start, size) = (members[..index].iter().map(Type::size).sum::<usize>(), members[index].size());
                    let text = format!("{}.m{index}", place.text);
                    (
                        Place::new(text, move |machine| place.get(machine)[start..][..size].to_vec()),
                        members[index].clone(),
                    )
                }
                _ => {
                    let (element, len) = ty.elements()?;
                    let (fixed, size) = (self.below(len) as u32, element.size());
                    let index = match depth > 0 && self.one_in(2) {
                        true => self.bounded(len, depth - 1),
                        false => Expression::new(fixed.to_string(), move |_| vec![fixed]),
                    };
                    let text = format!("{}[{}]", place.text, index.text);
                    let part = move |machine: &Machine| {
                        place.get(machine)[index.get(machine)[0] as usize * size..][..size].to_vec()
                    };
                    (Place::new(text, part), element)
                }
            };
        }
        Some(place)
    }
}

fn swizzle<T: Copy + 'static>(source: Piece<T>, picks: Vec<usize>) -> Piece<T> {
    let letters: String = picks.iter().map(|&lane| ['x', 'y', 'z', 'w'][lane]).collect();
    Piece::new(format!("{}.{letters}", source.text), move |machine| {
        let lanes = source.get(machine);
        picks.iter().map(|&lane| lanes[lane]).collect()
    })
}

fn list(open: &str, parts: Vec<Expression>, close: &str) -> Expression {
    let text = parts.iter().map(|part| &*part.text).collect::<Vec<_>>().join(", ");
    Expression::new(format!("{open}{text}{close}"), move |machine| {
        parts.iter().flat_map(|part| part.get(machine)).collect()
    })
}
