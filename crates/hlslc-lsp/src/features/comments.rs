//! The comment that documents a declaration.

use crate::analysis::Place;

const MAX_LINES: usize = 60;

/// The comment on the lines just above `name`, or else the one that ends its line. What stands inside another
/// declaration's brackets on that line takes neither, unless it `is_function`.
pub(super) fn documentation(name: &Place, is_function: bool) -> Option<String> {
    let (text, line) = (&name.text, name.text.line_of(name.range.start));
    let range = text.line_range(line);
    let before = text.content.get(range.start..name.range.start)?;
    if before.matches(['(', '{']).count() > before.matches([')', '}']).count() && !is_function {
        return None;
    }
    let is_preamble = |line: &&str| {
        line.starts_with('[') && line.ends_with(']') || line.starts_with("template") && line.ends_with('>')
    };
    let mut above =
        (0..line).rev().take(MAX_LINES).map(|line| text.line(line).trim()).skip_while(is_preamble).peekable();
    let mut lines: Vec<&str> = if above.peek().is_some_and(|line| line.ends_with("*/")) {
        let block: Vec<&str> = above.collect();
        let start = block.iter().position(|line| line.contains("/*")).filter(|&start| block[start].starts_with("/*"));
        start.map_or(Vec::new(), |start| block[..=start].to_vec())
    } else {
        above.take_while(|line| line.starts_with("//")).collect()
    };
    if lines.is_empty() || before.contains(';') {
        let rest = text.content.get(name.range.end..range.end)?;
        let is_quoted = |&start: &usize| rest[..start].matches('"').count() % 2 == 1;
        lines = rest.find("//").filter(|start| !is_quoted(start)).map(|start| &rest[start..]).into_iter().collect();
    }
    let words = |line: &&str| {
        let line = line.trim_end_matches("*/").trim_start_matches(['/', '*']).trim_start_matches(['!', '<']).trim();
        // A rule of dashes is no text.
        if line.contains(char::is_alphanumeric) { line.to_owned() } else { String::new() }
    };
    let comment = lines.iter().rev().map(words).collect::<Vec<_>>().join("\n");
    Some(comment.trim().to_owned()).filter(|comment| !comment.is_empty())
}
