//! The string language of root signatures.

use smallvec::SmallVec;

use super::keywords::{self, Keywords};
use super::{
    APPEND, DescriptorRange, Parameter, ParameterKind, RangeFlags, Register, RootFlags, RootSignature, Scope,
    StaticSampler, UNBOUNDED, Version, Visibility,
};
use crate::RegisterClass;

type Result<T> = std::result::Result<T, String>;

pub(super) fn parse(text: &str, version: Version, scope: Scope) -> Result<RootSignature> {
    let mut parser = Parser { token: "", rest: text, version };
    parser.next();
    let mut flags = None;
    let (mut parameters, mut static_samplers) = (Vec::new(), Vec::new());
    while !parser.peek().is_empty() {
        let word = parser.next();
        if is(word, "RootFlags") {
            parser.expect("(")?;
            if flags.replace(parser.flags(RootFlags::all(), "a root flag")?).is_some() {
                return Err("RootFlags is given more than once".into());
            }
            parser.expect(")")?;
        } else if is(word, "RootConstants") {
            parameters.push(parser.constants()?);
        } else if is(word, "DescriptorTable") {
            parameters.push(parser.table()?);
        } else if is(word, "StaticSampler") {
            static_samplers.push(parser.static_sampler()?);
        } else if let Some(class) = keywords::CLASSES.find(word).filter(|&class| class != RegisterClass::Sampler) {
            parameters.push(parser.descriptor(word, class)?);
        } else {
            return Err(unexpected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler", word));
        }
        if !parser.peek().is_empty() {
            parser.expect(",")?;
        }
    }
    let mut flags = flags.unwrap_or_default();
    if scope == Scope::Global && flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
        return Err("a global root signature cannot have the flag LOCAL_ROOT_SIGNATURE".into());
    }
    if scope == Scope::Local {
        flags |= RootFlags::LOCAL_ROOT_SIGNATURE;
    }
    Ok(RootSignature { version, flags, parameters, static_samplers })
}

struct Parser<'a> {
    token: &'a str,
    rest: &'a str,
    version: Version,
}

impl<'a> Parser<'a> {
    fn constants(&mut self) -> Result<Parameter> {
        let (mut count, mut visibility) = (None, Visibility::All);
        let register = self.arguments("RootConstants", RegisterClass::ConstantBuffer, |parser, name| {
            match name {
                "num32bitconstants" => count = Some(parser.integer()?),
                "visibility" => visibility = parser.keyword(&keywords::VISIBILITIES)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let count = count.ok_or("RootConstants needs 'num32BitConstants'")?;
        Ok(Parameter { visibility, kind: ParameterKind::Constants { register, count } })
    }

    fn descriptor(&mut self, clause: &str, class: RegisterClass) -> Result<Parameter> {
        let (mut flags, mut visibility) = (RangeFlags::empty(), Visibility::All);
        let register = self.arguments(clause, class, |parser, name| {
            match name {
                "flags" => flags = parser.range_flags(RangeFlags::DATA, "a root descriptor flag")?,
                "visibility" => visibility = parser.keyword(&keywords::VISIBILITIES)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(Parameter { visibility, kind: ParameterKind::Descriptor { register, flags } })
    }

    fn table(&mut self) -> Result<Parameter> {
        let (mut ranges, mut visibility) = (Vec::new(), None);
        self.expect("(")?;
        loop {
            let word = self.next();
            if let Some(class) = keywords::CLASSES.find(word) {
                ranges.push(self.range(word, class)?);
            } else if is(word, "visibility") {
                self.expect("=")?;
                if visibility.replace(self.keyword(&keywords::VISIBILITIES)?).is_some() {
                    return Err("'visibility' is given more than once in DescriptorTable".into());
                }
            } else {
                return Err(unexpected("CBV, SRV, UAV, Sampler or 'visibility'", word));
            }
            if self.list_ends()? {
                let visibility = visibility.unwrap_or(Visibility::All);
                return Ok(Parameter { visibility, kind: ParameterKind::Table(ranges) });
            }
        }
    }

    fn range(&mut self, clause: &str, class: RegisterClass) -> Result<DescriptorRange> {
        let (mut count, mut flags, mut offset) = (1, RangeFlags::empty(), APPEND);
        let first = self.arguments(clause, class, |parser, name| {
            match name {
                "numdescriptors" => count = if parser.eat("unbounded") { UNBOUNDED } else { parser.integer()? },
                "flags" => flags = parser.range_flags(RangeFlags::all(), "a descriptor range flag")?,
                "offset" if parser.eat("DESCRIPTOR_RANGE_OFFSET_APPEND") => {}
                "offset" => offset = parser.integer()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(DescriptorRange { first, count, flags, offset })
    }

    fn static_sampler(&mut self) -> Result<StaticSampler> {
        let mut sampler = StaticSampler {
            register: Register { class: RegisterClass::Sampler, space: 0, number: 0 },
            visibility: Visibility::All,
            filter: keywords::ANISOTROPIC,
            address_modes: [keywords::WRAP; 3],
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison: keywords::LESS_EQUAL,
            border_color: keywords::OPAQUE_WHITE,
            min_lod: 0.0,
            max_lod: f32::MAX,
        };
        sampler.register = self.arguments("StaticSampler", RegisterClass::Sampler, |parser, name| {
            match name {
                "filter" => {
                    let word = parser.next();
                    sampler.filter = keywords::filter(word).ok_or_else(|| unexpected("a FILTER_ value", word))?;
                }
                "addressu" => sampler.address_modes[0] = parser.keyword(&keywords::ADDRESS_MODES)?,
                "addressv" => sampler.address_modes[1] = parser.keyword(&keywords::ADDRESS_MODES)?,
                "addressw" => sampler.address_modes[2] = parser.keyword(&keywords::ADDRESS_MODES)?,
                "miplodbias" => sampler.mip_lod_bias = parser.float()?,
                "maxanisotropy" => sampler.max_anisotropy = parser.integer()?,
                "comparisonfunc" => sampler.comparison = parser.keyword(&keywords::COMPARISONS)?,
                "bordercolor" => sampler.border_color = parser.keyword(&keywords::BORDER_COLORS)?,
                "minlod" => sampler.min_lod = parser.float()?,
                "maxlod" => sampler.max_lod = parser.float()?,
                "visibility" => sampler.visibility = parser.keyword(&keywords::VISIBILITIES)?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(sampler)
    }

    /// Reads a bracketed list that holds one register and any `name = value` pairs. `value_of` gets each name but
    /// `space`, in lower case, and reads its value or answers that it knows no such name.
    fn arguments(
        &mut self,
        clause: &str,
        class: RegisterClass,
        mut value_of: impl FnMut(&mut Self, &str) -> Result<bool>,
    ) -> Result<Register> {
        let (mut number, mut space) = (None, 0);
        let mut seen = SmallVec::<[&str; 12]>::new();
        let letter = class.letter();
        self.expect("(")?;
        loop {
            let word = self.next();
            if self.eat("=") {
                if seen.iter().any(|other| is(word, other)) {
                    return Err(format!("'{word}' is given more than once in {clause}"));
                }
                seen.push(word);
                if is(word, "space") {
                    space = self.integer()?;
                } else if !value_of(self, &word.to_ascii_lowercase())? {
                    return Err(format!("{clause} has no parameter named '{word}'"));
                }
            } else {
                let written = word.strip_prefix(letter).and_then(|digits| digits.parse().ok());
                let written = written.ok_or_else(|| unexpected(&format!("a register {letter}# in {clause}"), word))?;
                if number.replace(written).is_some() {
                    return Err(format!("{clause} has more than one register"));
                }
            }
            if self.list_ends()? {
                let number = number.ok_or_else(|| format!("{clause} needs a register {letter}#"))?;
                return Ok(Register { class, space, number });
            }
        }
    }

    fn list_ends(&mut self) -> Result<bool> {
        match self.next() {
            ")" => Ok(true),
            "," => Ok(false),
            other => Err(unexpected("',' or ')'", other)),
        }
    }

    fn range_flags(&mut self, allowed: RangeFlags, what: &str) -> Result<RangeFlags> {
        if self.version == Version::V1_0 {
            return Err("'flags' needs root signature version 1.1".into());
        }
        self.flags(allowed, what)
    }

    fn flags<F: bitflags::Flags + Copy>(&mut self, allowed: F, what: &str) -> Result<F> {
        let mut flags = F::empty();
        if self.eat("0") {
            return Ok(flags);
        }
        loop {
            let word = self.next();
            let named = allowed.iter_names().find(|(name, _)| is(word, name));
            flags.insert(named.ok_or_else(|| unexpected(what, word))?.1);
            if !self.eat("|") {
                return Ok(flags);
            }
        }
    }

    fn keyword<T: Copy>(&mut self, keywords: &Keywords<T>) -> Result<T> {
        let word = self.next();
        keywords.find(word).ok_or_else(|| unexpected(&format!("a {} value", keywords.prefix), word))
    }

    fn integer(&mut self) -> Result<u32> {
        let word = self.next();
        word.parse().map_err(|_| unexpected("an unsigned 32-bit integer", word))
    }

    fn float(&mut self) -> Result<f32> {
        let word = self.next();
        let number = word.strip_suffix(['f', 'F']).unwrap_or(word).parse::<f64>().ok();
        let number = number.filter(|number| number.abs() <= f64::from(f32::MAX));
        number.map(|number| number as f32).ok_or_else(|| unexpected("a number that fits a float", word))
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(unexpected(&format!("'{token}'"), self.peek())) }
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = is(self.peek(), token);
        if found {
            self.next();
        }
        found
    }

    /// One punctuation mark, or everything up to the next mark or blank. Empty at the end.
    fn peek(&self) -> &'a str {
        self.token
    }

    fn next(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || matches!(c, ',' | '=' | '|' | '(' | ')'));
        let (token, rest) = rest.split_at(end.map_or(rest.len(), |end| end.max(1)));
        self.rest = rest;
        std::mem::replace(&mut self.token, token)
    }
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn unexpected(wanted: &str, found: &str) -> String {
    match found {
        "" => format!("expected {wanted}, but the root signature ends"),
        _ => format!("expected {wanted}, found '{found}'"),
    }
}
