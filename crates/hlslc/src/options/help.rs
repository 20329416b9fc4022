//! The flag table in words.

use super::flags::{Effect, Flag, GROUPS};

const HELP_COLUMN: usize = 32;
const LINE_WIDTH: usize = 100;

pub(super) fn flag_list() -> String {
    let mut text = String::new();
    for group in GROUPS {
        text += &format!("\n{}:\n", group.title);
        text.extend(group.flags.iter().map(describe));
    }
    text
}

fn describe(flag: &Flag) -> String {
    let (mut text, mut line) = (String::new(), String::from(" "));
    for name in flag.names.split(' ') {
        if line.len() + name.len() > LINE_WIDTH {
            text += &std::mem::replace(&mut line, " ".into());
            text.push('\n');
        }
        line += &format!(" -{name}");
    }
    if !flag.values.is_empty() && !matches!(flag.effect, Effect::Unsupported) {
        line += if line.ends_with('=') || flag.names == "W" { "" } else { " " };
        line += flag.values;
    }
    match flag.help {
        "" => format!("{text}{line}\n"),
        help if line.len() < HELP_COLUMN => format!("{text}{line:HELP_COLUMN$}{help}\n"),
        help => format!("{text}{line}\n{:HELP_COLUMN$}{help}\n", ""),
    }
}

/// The name that `spelling` is likeliest to be a slip for, if any is close.
pub(super) fn nearest_flag(spelling: &str) -> Option<&'static str> {
    let typed = spelling.split_inclusive('=').next()?.to_ascii_lowercase();
    let names = GROUPS.iter().flat_map(|group| group.flags).flat_map(|flag| flag.names.split(' '));
    let distances = names.map(|name| (edit_distance(typed.as_bytes(), name.to_ascii_lowercase().as_bytes()), name));
    let (distance, name) = distances.min_by_key(|each| each.0)?;
    (distance <= typed.len().div_ceil(3)).then_some(name)
}

fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (index, letter) in from.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], index + 1);
        for (column, other) in to.iter().enumerate() {
            let cost = (diagonal + usize::from(letter != other)).min(row[column].min(row[column + 1]) + 1);
            diagonal = std::mem::replace(&mut row[column + 1], cost);
        }
    }
    row[to.len()]
}
