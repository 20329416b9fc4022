//! What a mangled name says of a function's parameters, as far as HLSL's types go.

use hlslc_interface::Scalar;

const MAX_NESTING: u32 = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Mangled {
    /// With its number of lanes.
    Number(Scalar, u32),
    Array(Box<Mangled>, u32),
    /// With its namespaces, as in `a::b`.
    Named(String),
}

const SCALARS: [(&str, Scalar); 14] = [
    ("b", Scalar::Bool),
    ("s", Scalar::I16),
    ("t", Scalar::U16),
    ("i", Scalar::I32),
    ("j", Scalar::U32),
    ("l", Scalar::I64),
    ("m", Scalar::U64),
    ("x", Scalar::I64),
    ("y", Scalar::U64),
    ("f", Scalar::F32),
    ("d", Scalar::F64),
    ("Dh", Scalar::F16),
    ("DF16_", Scalar::F16),
    ("v", Scalar::U32),
];

/// The name without its namespaces. One that is not mangled stays as it is.
pub(super) fn last_name(symbol: &str) -> &str {
    symbol
        .strip_prefix("_Z")
        .and_then(|rest| Parser { rest, earlier: Vec::new() }.name(false))
        .map_or(symbol, |name| name.1)
}

/// References and qualifiers are dropped. `None` for a template, or another name that is not understood.
pub(super) fn parameters(symbol: &str) -> Option<Vec<Mangled>> {
    let mut parser = Parser { rest: symbol.strip_prefix("_Z")?, earlier: Vec::new() };
    parser.name(false)?;
    let mut types = Vec::new();
    while !parser.rest.is_empty() && parser.rest != "v" {
        types.push(parser.ty(0)?);
    }
    Some(types)
}

struct Parser<'a> {
    rest: &'a str,
    /// What `S_`, `S0_` and so on stand for.
    earlier: Vec<Mangled>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<u32> {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        digits.parse().ok()
    }

    /// The whole name and its last part. Only a type's own name can be referred to again.
    fn name(&mut self, is_type: bool) -> Option<(String, &'a str)> {
        let is_nested = self.eat("N");
        let mut whole = match self.eat("S").then(|| self.substitute()) {
            Some(Some(Mangled::Named(outer))) => outer + "::",
            Some(_) => return None,
            None => String::new(),
        };
        loop {
            self.eat("L");
            let (len, part) = (self.number()?, self.rest);
            let part = part.get(..len as usize)?;
            self.rest = &self.rest[part.len()..];
            whole += part;
            let is_last = !is_nested || self.eat("E");
            if is_type || !is_last {
                self.earlier.push(Mangled::Named(whole.clone()));
            }
            if is_last {
                return Some((whole, part));
            }
            whole += "::";
        }
    }

    fn substitute(&mut self) -> Option<Mangled> {
        let digits;
        (digits, self.rest) = self.rest.split_once('_')?;
        let position = if digits.is_empty() { 0 } else { usize::from_str_radix(digits, 36).ok()?.checked_add(1)? };
        self.earlier.get(position).cloned()
    }

    fn ty(&mut self, depth: u32) -> Option<Mangled> {
        if let Some(row) = SCALARS.iter().find(|row| self.eat(row.0)) {
            return Some(Mangled::Number(row.1, 1));
        }
        let ty = if depth == MAX_NESTING || self.earlier.len() > 1000 {
            return None;
        } else if self.eat("S") {
            return self.substitute();
        } else if self.eat("R") || self.eat("P") || self.eat("K") {
            self.ty(depth + 1)?
        } else if self.eat("Dv") {
            let lanes = self.number().filter(|lanes| (1..=4).contains(lanes) && self.eat("_"))?;
            let Mangled::Number(scalar, 1) = self.ty(depth + 1)? else { return None };
            Mangled::Number(scalar, lanes)
        } else if self.eat("A") {
            let len = self.number().filter(|_| self.eat("_"))?;
            Mangled::Array(Box::new(self.ty(depth + 1)?), len)
        } else {
            return self.name(true).map(|name| Mangled::Named(name.0));
        };
        self.earlier.push(ty.clone());
        Some(ty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitutions_count_every_compound_type() {
        let (named, floats) = (|name: &str| Mangled::Named(name.into()), Mangled::Number(Scalar::F32, 3));
        let array = Mangled::Array(Box::new(Mangled::Number(Scalar::U32, 1)), 2);
        assert_eq!(
            parameters("_Z1fR1PS_RDv3_fS1_A2_j"),
            Some(vec![named("P"), named("P"), floats.clone(), floats, array])
        );
        assert_eq!(parameters("_ZN2ns4drawERNS_3RayES0_"), Some(vec![named("ns::Ray"), named("ns::Ray")]));
        assert_eq!((last_name("_ZN2ns4drawEv"), last_name("plain"), parameters("_Z1fIiEvT_")), ("draw", "plain", None));
    }
}
