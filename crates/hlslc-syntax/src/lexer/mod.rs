//! From the text of one file to tokens.

pub(crate) mod lexemes;
mod replay;

use std::sync::Arc;

use hlslc_base::search::{memchr, memchr2, memchr3};
use hlslc_base::{Interner, Span};

pub(crate) use self::replay::Recording;
use self::replay::Replay;
use crate::names;
use crate::token::{Flags, Kind, Token};

pub(crate) struct Lexer {
    text: Arc<String>,
    at: usize,
    /// The position of the first byte.
    base: u32,
    at_line_start: bool,
    replay: Option<Replay>,
    /// Where a comment starts that runs into the end of the file.
    pub(crate) unclosed_comment: Option<Span>,
}

impl Lexer {
    pub(crate) fn new(text: Arc<String>, base: u32) -> Self {
        Self { text, at: 0, base, at_line_start: true, replay: None, unclosed_comment: None }
    }

    pub(crate) fn replaying(self, recording: Option<Arc<Recording>>) -> Self {
        Self { replay: recording.map(Replay::new), ..self }
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, names: &mut Interner) -> Token {
        self.token::<false>(names)
    }

    #[inline]
    pub(crate) fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Appends recorded tokens for as long as `keep` takes them.
    #[inline]
    pub(crate) fn copy_while(
        &mut self,
        names: &mut Interner,
        output: &mut Vec<Token>,
        keep: impl FnMut(Token) -> Option<Token>,
    ) {
        if let Some(replay) = &mut self.replay
            && replay.after(self.at as u32).is_some()
        {
            self.at = replay.copy_while(self.base, names, output, keep) as usize;
        }
    }

    /// Gives [`Kind::End`] at the end of the line, and stays there.
    pub(crate) fn next_in_line(&mut self, names: &mut Interner) -> Token {
        self.token::<true>(names)
    }

    #[inline(always)]
    fn token<const IN_LINE: bool>(&mut self, names: &mut Interner) -> Token {
        if let Some(replay) = &mut self.replay
            && let Some(token) = replay.after(self.at as u32)
            && !(IN_LINE && token.flags.contains(Flags::LINE_START))
        {
            self.at = token.span.end as usize;
            return replay.take(token, self.base, names);
        }
        let (flags, more) = self.skip_space::<IN_LINE>();
        let start = self.at;
        if !more {
            return Token::end(self.span(start, start));
        }
        let bytes = self.text.as_bytes();
        let (kind, end) = scan(bytes, start);
        if bytes.get(end) == Some(&b'\\') || kind == Kind::String {
            return self.spliced_token(flags, names);
        }
        self.at = end;
        let symbol = if has_text(kind) { names.intern(&self.text[start..end]) } else { names::EMPTY };
        Token { kind, flags, symbol, span: self.span(start, end) }
    }

    /// A token that may have a backslash and a line break in its middle.
    #[cold]
    fn spliced_token(&mut self, flags: Flags, names: &mut Interner) -> Token {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let (kind, mut end) = scan(bytes, start);
        while let Some(next) = after_splice(bytes, end).filter(|_| kind != Kind::String) {
            end = next + bytes[next..].iter().take_while(|&&byte| byte.is_ascii_graphic() && byte != b'\\').count();
        }
        let (mut joined, mut ends, mut at) = (Vec::new(), Vec::new(), start);
        while at < end {
            at = after_splice(bytes, at).unwrap_or_else(|| {
                joined.push(bytes[at]);
                ends.push(at + 1);
                at + 1
            });
        }
        let (kind, len) = scan(&joined, 0);
        self.at = ends[len - 1];
        let symbol = if has_text(kind) { names.intern(&String::from_utf8_lossy(&joined[..len])) } else { names::EMPTY };
        Token { kind, flags, symbol, span: self.span(start, self.at) }
    }

    /// Returns what was skipped, and whether a token follows.
    #[inline(always)]
    fn skip_space<const IN_LINE: bool>(&mut self) -> (Flags, bool) {
        let bytes = self.text.as_bytes();
        let mut flags = if std::mem::take(&mut self.at_line_start) { Flags::LINE_START } else { Flags::empty() };
        let mut at = self.at;
        let more = loop {
            let Some(&byte) = bytes.get(at) else { break false };
            if !MAY_BE_SPACE[byte as usize] {
                break true;
            }
            match byte {
                b' ' | b'\t' => at += 1,
                b'\n' | b'\r' if IN_LINE => break false,
                b'\n' | b'\r' => {
                    flags |= Flags::LINE_START;
                    at += 1;
                }
                b'/' => match bytes.get(at + 1) {
                    Some(b'/') => at = end_of_line(bytes, at),
                    Some(b'*') => {
                        at = end_of_comment(bytes, at).unwrap_or_else(|| {
                            self.unclosed_comment = Some(Span::new(self.base + at as u32, self.base + at as u32 + 2));
                            bytes.len()
                        });
                    }
                    _ => break true,
                },
                b'\\' => {
                    let Some(next) = after_splice(bytes, at) else { break true };
                    at = next;
                    continue;
                }
                _ => match self.text[at..].chars().next().filter(|&each| is_unusual_space(each)) {
                    Some(space) => at += space.len_utf8(),
                    None => break true,
                },
            }
            flags |= Flags::SPACE_BEFORE;
        };
        self.at = at;
        (flags, more)
    }

    /// The name between `"` or `<` and `>` after `#include`, where a backslash is no escape, and whether it is quoted.
    pub(crate) fn header_name(&mut self) -> Option<(String, bool, Span)> {
        self.skip_space::<true>();
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let close = match bytes.get(start)? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let end = start + 1 + memchr3(close, b'\n', b'\r', &bytes[start + 1..])?;
        (bytes[end] == close).then(|| {
            self.at = end + 1;
            (self.text[start + 1..end].to_owned(), close == b'"', self.span(start, end + 1))
        })
    }

    pub(crate) fn position(&self) -> u32 {
        self.base + self.at as u32
    }

    /// The position at which the next line starts. The lexer must be at the end of a line.
    pub(crate) fn next_line_position(&self) -> u32 {
        let ending = if self.text[self.at..].starts_with("\r\n") { 2 } else { 1 };
        self.base + (self.at + ending).min(self.text.len()) as u32
    }

    /// Moves past the next `#` that starts a line, making no tokens on the way. `false` at the end of the file.
    pub(crate) fn skip_to_directive(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        // The end of a comment that had nothing before it on its line.
        let mut blank_until = None;
        while let Some(offset) = memchr3(b'#', b'/', b'"', &bytes[at..]) {
            let found = at + offset;
            let starts_line = || {
                let blanks =
                    bytes[..found].iter().rev().take_while(|&&byte| matches!(byte, b' ' | b'\t' | 0xc)).count();
                let start = found - blanks;
                blank_until == Some(start)
                    || start
                        .checked_sub(1)
                        .is_some_and(|at| matches!(bytes[at], b'\n' | b'\r') && !is_spliced(bytes, at))
            };
            at = match (bytes[found], bytes.get(found + 1)) {
                (b'#', _) if starts_line() => {
                    self.at = found + 1;
                    return true;
                }
                (b'"', _) => end_of_quoted(bytes, found).unwrap_or(found + 1),
                (b'/', Some(b'/')) => end_of_line(bytes, found),
                (b'/', Some(b'*')) => {
                    let end = end_of_comment(bytes, found).unwrap_or(bytes.len());
                    blank_until = starts_line().then_some(end);
                    end
                }
                _ => found + 1,
            };
        }
        self.at = bytes.len();
        false
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start as u32, self.base + end as u32)
    }
}

/// The token that `text` is, if it is exactly one.
pub(crate) fn single_token(text: &str, span: Span, names: &mut Interner) -> Option<Token> {
    let (kind, end) = scan(text.as_bytes(), 0);
    (end == text.len()).then(|| Token::new(kind, if has_text(kind) { names.intern(text) } else { names::EMPTY }, span))
}

#[inline]
fn has_text(kind: Kind) -> bool {
    kind as u8 <= Kind::Stray as u8
}

/// The kind and the end of the token at `start`.
#[inline(always)]
pub(crate) fn scan(bytes: &[u8], start: usize) -> (Kind, usize) {
    use Kind::*;
    let at = |offset: usize| bytes.get(start + offset).copied().unwrap_or(0);
    let first = bytes[start];
    if IN_NAME[first as usize] && !first.is_ascii_digit() {
        let mut end = start + 1;
        while end < bytes.len() && IN_NAME[bytes[end] as usize] {
            end += 1;
        }
        return (Identifier, if end < bytes.len() && bytes[end] >= 0x80 { end_of_wide_name(bytes, end) } else { end });
    }
    let or_assign = |plain, assign| if at(1) == b'=' { (assign, 2) } else { (plain, 1) };
    let or_doubled = |plain, assign, doubled| if at(1) == first { (doubled, 2) } else { or_assign(plain, assign) };
    let (kind, len) = match first {
        b'0'..=b'9' => return (Number, end_of_number(bytes, start)),
        b'.' if at(1).is_ascii_digit() => return (Number, end_of_number(bytes, start)),
        b'"' => return end_of_quoted(bytes, start).map_or((Stray, start + 1), |end| (String, end)),
        b'\'' => return end_of_quoted(bytes, start).map_or((Stray, start + 1), |end| (Character, end)),
        b'(' => (OpenParen, 1),
        b')' => (CloseParen, 1),
        b'[' => (OpenBracket, 1),
        b']' => (CloseBracket, 1),
        b'{' => (OpenBrace, 1),
        b'}' => (CloseBrace, 1),
        b',' => (Comma, 1),
        b';' => (Semicolon, 1),
        b'?' => (Question, 1),
        b'~' => (Tilde, 1),
        b'.' if at(1) == b'.' && at(2) == b'.' => (Ellipsis, 3),
        b'.' => (Dot, 1),
        b':' if at(1) == b':' => (ColonColon, 2),
        b':' => (Colon, 1),
        b'#' if at(1) == b'#' => (HashHash, 2),
        b'#' => (Hash, 1),
        b'+' => or_doubled(Plus, PlusEqual, PlusPlus),
        b'-' if at(1) == b'>' => (Arrow, 2),
        b'-' => or_doubled(Minus, MinusEqual, MinusMinus),
        b'&' => or_doubled(Amp, AmpEqual, AmpAmp),
        b'|' => or_doubled(Pipe, PipeEqual, PipePipe),
        b'<' if at(1) == b'<' && at(2) == b'=' => (ShiftLeftEqual, 3),
        b'<' => or_doubled(Less, LessEqual, ShiftLeft),
        b'>' if at(1) == b'>' && at(2) == b'=' => (ShiftRightEqual, 3),
        b'>' => or_doubled(Greater, GreaterEqual, ShiftRight),
        b'*' => or_assign(Star, StarEqual),
        b'/' => or_assign(Slash, SlashEqual),
        b'%' => or_assign(Percent, PercentEqual),
        b'^' => or_assign(Caret, CaretEqual),
        b'!' => or_assign(Bang, BangEqual),
        b'=' => or_assign(Equal, EqualEqual),
        0x80.. if end_of_wide_name(bytes, start) > start => return (Identifier, end_of_wide_name(bytes, start)),
        _ => (Stray, first.leading_ones().max(1) as usize),
    };
    (kind, start + len)
}

/// The end of a name that goes on at `at`, and may have letters of any script.
#[cold]
fn end_of_wide_name(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&first) = bytes.get(at) {
        let len = first.leading_ones().max(1) as usize;
        let is_letter = |text: &str| text.starts_with(char::is_alphanumeric);
        if !IN_NAME[first as usize]
            && !bytes.get(at..at + len).is_some_and(|each| str::from_utf8(each).is_ok_and(is_letter))
        {
            break;
        }
        at += len;
    }
    at
}

/// C's preprocessing number, except that it takes `1.#INF` and leaves the swizzle in `1.xxx` and `1.0.rg`.
fn end_of_number(bytes: &[u8], start: usize) -> usize {
    let is_hex = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let (mut at, mut has_point) = (start, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'.' if has_point || matches!(bytes.get(at + 1), Some(b'x' | b'r')) => break,
            b'.' => has_point = true,
            b'+' | b'-' if bytes[at - 1] | 0x20 == if is_hex { b'p' } else { b'e' } => {}
            b'#' if bytes[at + 1..].starts_with(b"INF") => {}
            _ if IN_NAME[byte as usize] => {}
            _ => break,
        }
        at += 1;
    }
    at
}

fn end_of_quoted(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        match *bytes.get(at)? {
            b'\\' => at = after_splice(bytes, at).unwrap_or(at + 2),
            b'\n' | b'\r' => return None,
            byte if byte == bytes[start] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

fn end_of_line(bytes: &[u8], mut at: usize) -> usize {
    while let Some(offset) = memchr2(b'\n', b'\r', &bytes[at..]) {
        if !is_spliced(bytes, at + offset) {
            return at + offset;
        }
        at += offset + 1;
    }
    bytes.len()
}

fn end_of_comment(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 3;
    loop {
        at += memchr(b'/', bytes.get(at..)?)? + 1;
        if bytes[at - 2] == b'*' {
            return Some(at);
        }
    }
}

/// If a backslash at `at` joins its line to the next, where that line starts.
fn after_splice(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes.get(at..)?.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => Some(at + blanks + 3),
        [b'\r' | b'\n', ..] => Some(at + blanks + 2),
        _ => None,
    }
}

/// Whether the line ending that `at` is part of follows a backslash.
fn is_spliced(bytes: &[u8], at: usize) -> bool {
    let line = &bytes[..at];
    let line = if bytes[at] == b'\n' { line.strip_suffix(b"\r").unwrap_or(line) } else { line };
    line.iter().rev().find(|&&byte| byte != b' ' && byte != b'\t') == Some(&b'\\')
}

/// What editors and old tools leave in files, and nobody sees.
fn is_unusual_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}

macro_rules! byte_set {
    ($pattern:pat) => {{
        let (mut set, mut byte) = ([false; 256], 0);
        while byte < 256 {
            set[byte] = matches!(byte as u8, $pattern);
            byte += 1;
        }
        set
    }};
}

static IN_NAME: [bool; 256] = byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$');
static MAY_BE_SPACE: [bool; 256] = byte_set!(0..=b' ' | b'/' | b'\\' | 0x80..);
