//! The command line, with its response files read in.

use std::path::PathBuf;

use hlslc::internal::Original;

use crate::input;

const MAX_NESTING: usize = 16;

pub(crate) fn from_environment() -> Result<Vec<String>, String> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os().skip(1) {
        let argument = argument.into_string().map_err(|bad| format!("'{}' is not valid Unicode", bad.display()))?;
        add(argument, 0, &mut arguments)?;
    }
    Ok(arguments)
}

/// The tool whose name the program was started under.
pub(crate) fn original_of_program() -> Option<Original> {
    let program = PathBuf::from(std::env::args_os().next()?);
    let is_named = |name: &str| program.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name));
    [("dxc", Original::Dxc), ("fxc", Original::Fxc)].into_iter().find(|row| is_named(row.0)).map(|row| row.1)
}

fn add(argument: String, nesting: usize, arguments: &mut Vec<String>) -> Result<(), String> {
    let Some(name) = argument.strip_prefix('@') else {
        arguments.push(argument);
        return Ok(());
    };
    if nesting == MAX_NESTING {
        return Err(format!("the response file '{name}' is nested too deeply; does it name itself?"));
    }
    let bytes = input::read(name)?;
    split(&decode(&bytes)).into_iter().try_for_each(|argument| add(argument, nesting + 1, arguments))
}

/// MSBuild writes response files as UTF-16.
fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xff, 0xfe, rest @ ..] => {
            String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>())
        }
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// Splits at white space outside double quotes. A backslash is special only before a quote, so that Windows paths
/// survive, and a line that begins with `#` is a comment.
fn split(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let (mut letters, mut current, mut quoted) = (line.chars().peekable(), None::<String>, false);
        while let Some(letter) = letters.next() {
            match letter {
                '\\' if letters.next_if_eq(&'"').is_some() => current.get_or_insert_default().push('"'),
                '"' => {
                    current.get_or_insert_default();
                    quoted = !quoted;
                }
                _ if letter.is_whitespace() && !quoted => arguments.extend(current.take()),
                _ => current.get_or_insert_default().push(letter),
            }
        }
        arguments.extend(current);
    }
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_group_and_backslashes_survive() {
        let text = "# comment\n-I \"my dir\\inc\"\r\n -DA=\\\"b\\\" \"\"";
        assert_eq!(split(text), ["-I", "my dir\\inc", "-DA=\"b\"", ""]);
        assert_eq!(decode(b"\xff\xfe-\0P\0"), "-P");
    }
}
