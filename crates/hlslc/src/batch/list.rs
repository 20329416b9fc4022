//! The text of a list: comments, conditions, and braces that stand for several lines.

/// Far above the largest builds. Twenty pairs of braces in one line would otherwise ask for any amount of memory.
const MAX_LINES: usize = 1 << 20;

/// A line's number, and what is wrong with it.
pub(super) type Fault = (usize, String);

/// One permutation of a line.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) words: Vec<String>,
}

/// `#ifdef` looks for its name among the `-D` flags in `arguments`.
pub(super) fn parse(text: &str, arguments: &[String]) -> Result<Vec<Line>, Fault> {
    let mut lines = Vec::new();
    // For each open condition: its line, and whether its group is taken.
    let mut conditions: Vec<(usize, bool)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let fault = |message: &str| (number, message.to_owned());
        let words = split(line).ok_or_else(|| fault("a quotation mark is never closed"))?;
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => {}
            ["#if", value @ ("0" | "1")] => conditions.push((number, value == "1")),
            [test @ ("#ifdef" | "#ifndef"), name] => {
                conditions.push((number, is_defined(name, arguments) == (test == "#ifdef")))
            }
            ["#else"] => conditions.last_mut().ok_or_else(|| fault("#else without #if"))?.1 ^= true,
            ["#endif"] => _ = conditions.pop().ok_or_else(|| fault("#endif without #if"))?,
            [first, ..] if first.starts_with('#') => {
                return Err(fault("expected #if 0, #if 1, #ifdef NAME, #ifndef NAME, #else or #endif"));
            }
            _ if conditions.iter().any(|condition| !condition.1) => {}
            _ => {
                let permutations = permutations(&words, MAX_LINES - lines.len()).map_err(fault)?;
                lines.extend(permutations.into_iter().map(|words| Line { number, words }));
            }
        }
    }
    conditions.pop().map_or(Ok(lines), |(number, _)| Err((number, "this condition has no #endif".into())))
}

fn is_defined(name: &str, arguments: &[String]) -> bool {
    let separate = arguments.windows(2).filter(|pair| pair[0] == "-D").map(|pair| &*pair[1]);
    let joined = arguments.iter().filter_map(|argument| argument.strip_prefix("-D"));
    separate.chain(joined).any(|define| define.split('=').next() == Some(name))
}

/// Splits at white space outside quotation marks and braces, up to a word that begins with `//`.
fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut current) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut is_braced) = (false, false);
    for (index, letter) in line.char_indices() {
        match letter {
            '/' if current.is_none() && line[index..].starts_with("//") => break,
            '"' => (is_quoted, _) = (!is_quoted, current.get_or_insert_default()),
            _ if letter.is_whitespace() && !is_quoted && is_braced => {}
            _ if letter.is_whitespace() && !is_quoted => words.extend(current.take()),
            _ => {
                is_braced = letter == '{' || is_braced && letter != '}';
                current.get_or_insert_default().push(letter);
            }
        }
    }
    words.extend(current);
    (!is_quoted).then_some(words)
}

/// The last pair of braces changes fastest.
fn permutations(words: &[String], room: usize) -> Result<Vec<Vec<String>>, &'static str> {
    // Each piece has its choices, and says whether it ends a word.
    let mut pieces: Vec<(Vec<&str>, bool)> = Vec::new();
    for word in words {
        let mut rest = word.as_str();
        while let Some((before, inside)) = rest.split_once('{') {
            let (choices, after) = inside.split_once('}').ok_or("a '{' is never closed")?;
            pieces.extend([(vec![before], false), (choices.split(',').collect(), false)]);
            rest = after;
        }
        pieces.push((vec![rest], true));
    }
    let count =
        pieces.iter().try_fold(1usize, |count, piece| count.checked_mul(piece.0.len()).filter(|&all| all <= room));
    let count = count.ok_or("the list has more than 1,048,576 permutations")?;
    let permutation = |index: usize| {
        let (mut words, mut word, mut stride) = (Vec::new(), String::new(), count);
        for (choices, ends_word) in &pieces {
            stride /= choices.len();
            word += choices[index / stride % choices.len()];
            words.extend((*ends_word && !word.is_empty()).then(|| std::mem::take(&mut word)));
        }
        words
    };
    Ok((0..count).map(permutation).collect())
}

#[cfg(test)]
mod tests {
    fn parse(text: &str) -> Result<Vec<String>, super::Fault> {
        let lines = super::parse(text, &["-D".into(), "FAST=1".into()])?;
        Ok(lines.iter().map(|line| format!("{} {}", line.number, line.words.join("|"))).collect())
    }

    #[test]
    fn braces_multiply() {
        let expected = ["2 a b.hlsl|-DA=0x", "2 a b.hlsl|-DA=0x|-Zpr", "2 a b.hlsl|-DA=1x", "2 a b.hlsl|-DA=1x|-Zpr"];
        assert_eq!(parse("// list\n\"a b.hlsl\" -DA={0, 1}x {,-Zpr} // why").unwrap(), expected);
    }

    #[test]
    fn conditions_nest() {
        let text = "#ifdef FAST\na\n#if 0\nb\n#else\nc\n#endif\n#else\nd\n#if 1\ne\n#endif\n#endif";
        assert_eq!(parse(text).unwrap(), ["2 a", "6 c"]);
    }

    #[test]
    fn mistakes_have_their_line() {
        assert_eq!(parse("a\nb -D {0"), Err((2, "a '{' is never closed".into())));
        assert_eq!(parse("\n#if 1\na"), Err((2, "this condition has no #endif".into())));
        assert!(parse(&"{0,1}".repeat(80)).unwrap_err().1.contains("permutations"));
    }
}
