//! The tokens of LLVM's assembly.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// A word, a number or a string with a colon after it: a block's name, or a field's.
    Label,
    Number,
    String,
    /// `@name`
    Global,
    /// `%name`
    Local,
    /// `!name`
    Metadata,
    /// `#name`: a group of attributes, or a debug record.
    Hash,
    /// `$name`
    Comdat,
    Punctuation,
    /// A string that does not end.
    Broken,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// Without its sigil, quotes or colon, and still escaped.
    pub(super) text: &'a [u8],
    pub(super) offset: u32,
    pub(super) starts_line: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    position: usize,
}

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_' | b'\\')
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, position: if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 } }
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        let starts_line = self.skip_blanks();
        let start = self.position;
        let (kind, text) = match self.text[start..] {
            [] => (Kind::End, &[][..]),
            [b'@', ..] => self.after_sigil(Kind::Global),
            [b'%', ..] => self.after_sigil(Kind::Local),
            [b'$', ..] => self.after_sigil(Kind::Comdat),
            [b'#', ..] => self.after_sigil(Kind::Hash),
            [b'!', next, ..] if is_name(next) => self.after_sigil(Kind::Metadata),
            [b'"', ..] => self.name(Kind::String),
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => {
                (Kind::Number, self.take_while(|byte| is_name(byte) || byte == b'+'))
            }
            [first, ..] if is_name(first) => self.name(Kind::Word),
            _ => {
                self.position += 1;
                (Kind::Punctuation, &self.text[start..self.position])
            }
        };
        let is_label =
            matches!(kind, Kind::Word | Kind::Number | Kind::String) && self.text.get(self.position) == Some(&b':');
        self.position += usize::from(is_label);
        Token { kind: if is_label { Kind::Label } else { kind }, text, offset: start as u32, starts_line }
    }

    /// Returns whether a line has begun.
    fn skip_blanks(&mut self) -> bool {
        let mut starts_line = self.position == 0;
        loop {
            starts_line |= self.take_while(|byte| byte.is_ascii_whitespace()).contains(&b'\n');
            match &self.text[self.position..] {
                [b';', ..] => _ = self.take_while(|byte| byte != b'\n'),
                [b'/', b'*', rest @ ..] => {
                    self.position += 2 + rest.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |at| at + 2);
                }
                _ => return starts_line,
            }
        }
    }

    fn after_sigil(&mut self, kind: Kind) -> (Kind, &'a [u8]) {
        self.position += 1;
        self.name(kind)
    }

    fn name(&mut self, kind: Kind) -> (Kind, &'a [u8]) {
        if self.text.get(self.position) != Some(&b'"') {
            return (kind, self.take_while(is_name));
        }
        self.position += 1;
        let text = self.take_while(|byte| byte != b'"');
        if self.position == self.text.len() {
            return (Kind::Broken, &[]);
        }
        self.position += 1;
        (kind, text)
    }

    fn take_while(&mut self, goes_on: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.position..];
        let len = rest.iter().position(|&byte| !goes_on(byte)).unwrap_or(rest.len());
        self.position += len;
        &rest[..len]
    }
}

impl<'a> Token<'a> {
    /// The text of a word or of punctuation, and otherwise nothing.
    pub(super) fn spelling(self) -> &'a str {
        match self.kind {
            Kind::Word | Kind::Punctuation => str::from_utf8(self.text).unwrap_or(""),
            _ => "",
        }
    }

    pub(super) fn unescaped(self) -> Vec<u8> {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let (mut bytes, mut rest) = (Vec::with_capacity(self.text.len()), self.text);
        while let [first, ..] = *rest {
            let (byte, len) = match *rest {
                [b'\\', b'\\', ..] => (b'\\', 2),
                [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                    ((high * 16 + low) as u8, 3)
                }
                _ => (first, 1),
            };
            bytes.push(byte);
            rest = &rest[len..];
        }
        bytes
    }

    pub(super) fn to_text(self) -> String {
        String::from_utf8_lossy(&self.unescaped()).into_owned()
    }
}
