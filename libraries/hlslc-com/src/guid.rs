//! The numbers that name interfaces and classes.

/// A `GUID`, `IID` or `CLSID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From the usual form, `01234567-89ab-cdef-0123-456789abcdef`. In a constant, any other does not compile.
    pub const fn parse(text: &str) -> Self {
        let (text, mut number, mut index) = (text.as_bytes(), 0u128, 0);
        assert!(text.len() == 36);
        while index < text.len() {
            if !matches!(index, 8 | 13 | 18 | 23) {
                number = number << 4 | (text[index] as char).to_digit(16).expect("a hexadecimal digit") as u128;
            }
            index += 1;
        }
        Self((number >> 96) as u32, (number >> 80) as u16, (number >> 64) as u16, (number as u64).to_be_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::Guid;

    #[test]
    fn the_fields_are_those_of_the_c_struct() {
        let expected = Guid(0x0123_4567, 0x89ab, 0xcdef, [0x01, 0x23, 0x45, 0x67, 0x89, 0xab, 0xcd, 0xef]);
        assert_eq!(Guid::parse("01234567-89AB-cdef-0123-456789abcdef"), expected);
    }
}
