//! The values of numbers, characters and strings.

use crate::ast::{ExprKind, FloatSuffix, IntegerSuffix};

/// An [`ExprKind::Integer`] or [`ExprKind::Float`], or what is wrong with `text`.
pub(crate) fn number(text: &str) -> Result<ExprKind, String> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, rest) = split_digits(body, radix.max(10));
    match (radix, rest.as_bytes()) {
        (10, [b'.' | b'e' | b'E', ..]) => decimal_float(text),
        (16, [b'.' | b'p' | b'P', ..]) => hex_float(digits, rest),
        (10, _) if digits.len() > 1 && digits.starts_with('0') => integer(digits, 8, rest),
        _ => integer(digits, radix, rest),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<ExprKind, String> {
    const SUFFIXES: [(&str, IntegerSuffix); 8] = [
        ("", IntegerSuffix::None),
        ("u", IntegerSuffix::Unsigned),
        ("l", IntegerSuffix::Long),
        ("ul", IntegerSuffix::UnsignedLong),
        ("lu", IntegerSuffix::UnsignedLong),
        ("ll", IntegerSuffix::LongLong),
        ("ull", IntegerSuffix::UnsignedLongLong),
        ("llu", IntegerSuffix::UnsignedLongLong),
    ];
    let Some(&(_, suffix)) = SUFFIXES.iter().find(|row| row.0.eq_ignore_ascii_case(suffix)) else {
        return Err(format!("invalid suffix '{suffix}' on an integer"));
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Integer { value, suffix, decimal: radix == 10 }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err("this integer does not fit in 64 bits".into())
        }
        Err(_) => Err(format!("invalid digits for a number in base {radix}")),
    }
}

fn decimal_float(text: &str) -> Result<ExprKind, String> {
    if let Some((_, suffix)) = text.split_once("#INF") {
        return Ok(ExprKind::Float { value: f64::INFINITY, suffix: float_suffix(suffix)? });
    }
    let len = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')).count();
    let (digits, suffix) = (&text[..len], float_suffix(&text[len..])?);
    let value = if suffix == FloatSuffix::Float { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
    value.map(|value| ExprKind::Float { value, suffix }).map_err(|_| "this number's exponent has no digits".into())
}

fn hex_float(whole: &str, rest: &str) -> Result<ExprKind, String> {
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, 16));
    let missing = || "a hexadecimal float needs an exponent".to_owned();
    let rest = rest.strip_prefix(['p', 'P']).ok_or_else(missing)?;
    let suffix = split_digits(rest.trim_start_matches(['+', '-']), 10).1;
    let exponent: i16 = rest[..rest.len() - suffix.len()].parse().map_err(|_| missing())?;
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mut value = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    let exponent = i64::from(exponent) - 4 * fraction.len() as i64;
    for _ in 0..exponent.abs() {
        value *= if exponent < 0 { 0.5 } else { 2.0 };
    }
    let suffix = float_suffix(suffix)?;
    Ok(ExprKind::Float { value: if suffix == FloatSuffix::Float { f64::from(value as f32) } else { value }, suffix })
}

fn float_suffix(text: &str) -> Result<FloatSuffix, String> {
    match text {
        "" => Ok(FloatSuffix::None),
        "f" | "F" => Ok(FloatSuffix::Float),
        "h" | "H" => Ok(FloatSuffix::Half),
        "l" | "L" => Ok(FloatSuffix::Double),
        _ => Err(format!("invalid suffix '{text}' on a floating-point number")),
    }
}

/// The value of `'a'`.
pub(crate) fn character(quoted: &str) -> Result<u64, String> {
    let mut contents = String::new();
    unescape(quoted, &mut contents);
    let mut characters = contents.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) if u32::from(only) < 256 => Ok(u64::from(only)),
        _ => Err("a character literal must hold exactly one character".into()),
    }
}

/// Appends what stands between the quotation marks of a literal.
pub(crate) fn unescape(quoted: &str, out: &mut String) {
    let mut rest = &quoted[1..quoted.len() - 1];
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let Some(letter) = escape.chars().next() else { return };
        let mut code = |digits: &str, radix| {
            out.extend(u32::from_str_radix(digits, radix).ok().and_then(char::from_u32));
            digits.len()
        };
        let len = match letter {
            '0'..='7' => code(&escape[..split_digits(escape, 8).0.len().min(3)], 8),
            'x' => 1 + code(split_digits(&escape[1..], 16).0, 16),
            _ => {
                let control = "abtnvfr".find(letter).map(|index| char::from(7 + index as u8));
                out.push(control.unwrap_or(letter));
                letter.len_utf8()
            }
        };
        rest = &escape[len..];
    }
    out.push_str(rest);
}

/// Appends `text` so that it can stand between quotation marks.
pub(crate) fn escape(text: &str, out: &mut String) {
    for character in text.chars() {
        if matches!(character, '"' | '\\') {
            out.push('\\');
        }
        out.push(character);
    }
}
