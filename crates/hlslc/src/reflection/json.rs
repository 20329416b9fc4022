//! JSON, as text and as a tree.

use std::fmt::Write;

/// Far above what the deepest type needs.
const DEEPEST: usize = 400;
const LINE_WIDTH: usize = 120;

#[derive(Debug, PartialEq)]
pub(super) enum Json {
    Null,
    Bool(bool),
    /// As it is written.
    Number(String),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text.trim_start_matches('\u{feff}') };
        parser.value(0).filter(|_| parser.rest.trim_ascii().is_empty()).ok_or_else(|| {
            let line = 1 + text[..text.len() - parser.rest.len()].matches('\n').count();
            format!("line {line} is not valid JSON, or is nested too deeply")
        })
    }

    /// `Null` if there is none.
    pub(super) fn get(&self, key: &str) -> &Self {
        let Self::Object(fields) = self else { return &Self::Null };
        fields.iter().find(|field| field.0 == key).map_or(&Self::Null, |field| &field.1)
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(Some(0), &mut text);
        text + "\n"
    }

    /// With no indent, it all goes on one line.
    fn write(&self, indent: Option<usize>, text: &mut String) {
        let (brackets, items): (_, Vec<_>) = match self {
            Self::Null => return text.push_str("null"),
            Self::Bool(truth) => return text.push_str(if *truth { "true" } else { "false" }),
            Self::Number(digits) => return text.push_str(digits),
            Self::Text(own) => return quote(own, text),
            Self::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Self::Object(fields) => (['{', '}'], fields.iter().map(|(key, value)| (Some(key), value)).collect()),
        };
        let indent = indent
            .filter(|indent| !items.is_empty() && self.room_after(LINE_WIDTH.saturating_sub(indent + 16)).is_none());
        text.push(brackets[0]);
        for (index, (key, value)) in items.into_iter().enumerate() {
            text.push_str(if index == 0 { "" } else { "," });
            match indent {
                Some(indent) => _ = write!(text, "\n{:1$}", "", indent + 2),
                None => text.push_str(if index == 0 { "" } else { " " }),
            }
            key.inspect(|key| _ = write!(text, "\"{key}\": "));
            value.write(indent.map(|indent| indent + 2), text);
        }
        indent.inspect(|indent| _ = write!(text, "\n{:indent$}", ""));
        text.push(brackets[1]);
    }

    /// About how much of `room` is left after it, on one line.
    fn room_after(&self, room: usize) -> Option<usize> {
        match self {
            Self::Null | Self::Bool(_) => room.checked_sub(6),
            Self::Number(own) | Self::Text(own) => room.checked_sub(own.len() + 4),
            Self::List(items) => items.iter().try_fold(room.checked_sub(2)?, |room, item| item.room_after(room)),
            Self::Object(fields) => {
                fields.iter().try_fold(room, |room, (key, value)| value.room_after(room.checked_sub(key.len() + 4)?))
            }
        }
    }
}

fn quote(own: &str, text: &mut String) {
    text.push('"');
    for letter in own.chars() {
        match letter {
            '"' | '\\' => text.extend(['\\', letter]),
            ..' ' => _ = write!(text, "\\u{:04x}", letter as u32),
            _ => text.push(letter),
        }
    }
    text.push('"');
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        Some(match () {
            _ if depth > DEEPEST => return None,
            _ if self.take("null") => Json::Null,
            _ if self.take("true") => Json::Bool(true),
            _ if self.take("false") => Json::Bool(false),
            _ if self.take("[") => Json::List(self.items("]", |this| this.value(depth + 1))?),
            _ if self.take("{") => Json::Object(
                self.items("}", |this| Some((this.text().filter(|_| this.take(":"))?, this.value(depth + 1)?)))?,
            ),
            _ if self.rest.starts_with('"') => Json::Text(self.text()?),
            _ => {
                let rest =
                    self.rest.trim_start_matches(|letter| matches!(letter, '0'..='9' | '-' | '+' | '.' | 'e' | 'E'));
                let digits = &self.rest[..self.rest.len() - rest.len()];
                digits.parse::<f64>().ok()?;
                self.rest = rest;
                Json::Number(digits.into())
            }
        })
    }

    fn items<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            (items.is_empty() || self.take(",")).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn text(&mut self) -> Option<String> {
        self.take("\"").then_some(())?;
        let (mut letters, mut units) = (self.rest.chars(), Vec::new());
        loop {
            match letters.next()? {
                '"' => break,
                '\\' => units.push(match letters.next()? {
                    'u' => (0..4).try_fold(0, |unit, _| Some(unit << 4 | letters.next()?.to_digit(16)? as u16))?,
                    letter => u16::from(b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(letter)?]),
                }),
                letter => units.extend(&*letter.encode_utf16(&mut [0; 2])),
            }
        }
        self.rest = letters.as_str();
        String::from_utf16(&units).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_read_back() {
        let json = Json::parse(r#" {"a": ["\u0001\"\n\ud83d\ude00é", -1.5e3, null, true], "b": {}} "#).unwrap();
        assert_eq!(json.to_text(), "{\"a\": [\"\\u0001\\\"\\u000a😀é\", -1.5e3, null, true], \"b\": {}}\n");
    }

    #[test]
    fn mistakes_are_refused() {
        for text in ["", "[1,]", "[1 2]", "{\"a\" 1}", "\"\\x\"", "[] []", "{\"a\":", &"[".repeat(9999)] {
            assert!(Json::parse(text).is_err(), "{text}");
        }
        assert_eq!(Json::parse("[\n1,\n?]").unwrap_err(), "line 3 is not valid JSON, or is nested too deeply");
    }
}
