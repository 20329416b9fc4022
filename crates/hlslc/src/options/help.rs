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
    let names = GROUPS.iter().flat_map(|group| group.flags).flat_map(|flag| flag.names.split(' '));
    hlslc_base::nearest(spelling.split_inclusive('=').next()?, names)
}
