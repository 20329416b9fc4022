//! The object as a C array, for `-Fh`.

use std::fmt::Write;

const BYTES_PER_LINE: usize = 12;

fn continues_identifier(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(continues_identifier)
}

/// The entry point's name may have a namespace.
pub(crate) fn default_variable(entry_point: &str) -> String {
    format!("g_{}", entry_point.replace(|letter| !continues_identifier(letter), "_"))
}

pub(crate) fn c_header(byte_type: &str, variable: &str, object: &[u8]) -> String {
    let mut text = format!("const {byte_type} {variable}[] = {{\n");
    for line in object.chunks(BYTES_PER_LINE) {
        text.push(' ');
        for byte in line {
            let _ = write!(text, " 0x{byte:02x},");
        }
        text.push('\n');
    }
    text + "};\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_bytes_are_listed_in_order() {
        assert_eq!(
            super::c_header("unsigned char", "g_main", &[0x44, 7]),
            "const unsigned char g_main[] = {\n  0x44, 0x07,\n};\n"
        );
    }
}
