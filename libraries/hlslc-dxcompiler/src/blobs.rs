//! Blobs that know their encoding, and text from any blob.

use std::ffi::c_void;

use hlslc_com::{Blob, Class, Com, Face, Guid, HResult, IBlob, Interface, Out, WideChar, WideString};

use crate::api::{IDxcBlobEncoding, IDxcBlobUtf8, IDxcBlobWide};

pub(crate) const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF16_BIG_ENDIAN: u32 = 1201;
const UTF32: u32 = 12000;
const WIDE: u32 = if cfg!(windows) { UTF16 } else { UTF32 };

/// The longer mark comes before the one that it begins with.
const BYTE_ORDER_MARKS: [(&[u8], u32); 4] =
    [(b"\xef\xbb\xbf", UTF8), (b"\xff\xfe\0\0", UTF32), (b"\xff\xfe", UTF16), (b"\xfe\xff", UTF16_BIG_ENDIAN)];

/// The text as UTF-8, without a byte order mark or final zeros. Any code page that is not Unicode is taken for UTF-8.
pub(crate) fn decode(bytes: &[u8], code_page: u32) -> Vec<u8> {
    let is_unicode = BYTE_ORDER_MARKS.iter().any(|row| row.1 == code_page);
    let marked = BYTE_ORDER_MARKS.iter().find(|row| bytes.starts_with(row.0) && (!is_unicode || row.1 == code_page));
    let (bytes, code_page) = marked.map_or((bytes, code_page), |&(mark, code_page)| (&bytes[mark.len()..], code_page));
    let pairs = |unit: fn([u8; 2]) -> u16| bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>();
    let letter = |&word| char::from_u32(u32::from_le_bytes(word)).unwrap_or(char::REPLACEMENT_CHARACTER);
    let mut text = match code_page {
        UTF16 => String::from_utf16_lossy(&pairs(u16::from_le_bytes)).into_bytes(),
        UTF16_BIG_ENDIAN => String::from_utf16_lossy(&pairs(u16::from_be_bytes)).into_bytes(),
        UTF32 => bytes.as_chunks().0.iter().map(letter).collect::<String>().into_bytes(),
        _ => bytes.to_vec(),
    };
    while text.pop_if(|last| *last == 0).is_some() {}
    text
}

pub(crate) fn text_of(blob: &Com<dyn IBlob>) -> Vec<u8> {
    let (mut is_known, mut code_page) = (0, 0);
    if let Ok(encoded) = blob.cast::<dyn IDxcBlobEncoding>() {
        _ = encoded.GetEncoding(Out::new(&mut is_known), Out::new(&mut code_page));
    }
    decode(blob.bytes(), if is_known != 0 { code_page } else { 0 })
}

/// It is a string too if it is UTF-8 or wide, and is empty or ends with a zero.
pub(crate) struct Encoded {
    pub(crate) blob: Blob,
    pub(crate) code_page: Option<u32>,
}

impl Encoded {
    pub(crate) fn binary(bytes: Vec<u8>) -> Self {
        Self { blob: Blob::new(bytes), code_page: None }
    }

    /// The size counts the final zero, unless there is no text: hosts look at it to see whether there are messages.
    pub(crate) fn utf8(mut text: Vec<u8>) -> Self {
        text.extend((!text.is_empty()).then_some(0));
        Self { blob: Blob::new(text), code_page: Some(UTF8) }
    }

    pub(crate) fn wide(text: &[u8]) -> Self {
        let wide = WideString::new(&String::from_utf8_lossy(text));
        let letters = if text.is_empty() { &[] } else { wide.terminated() };
        // SAFETY: the letters are the owner's, and do not move with it.
        let blob =
            unsafe { Blob::borrowed(std::slice::from_raw_parts(letters.as_ptr().cast(), size_of_val(letters)), wide) };
        Self { blob, code_page: Some(WIDE) }
    }

    /// With a final zero if it is UTF-8.
    pub(crate) fn copy(bytes: &[u8], code_page: Option<u32>) -> Self {
        match code_page {
            Some(UTF8) if !bytes.ends_with(&[0]) => Self::utf8(bytes.into()),
            _ => Self { blob: Blob::new(bytes.into()), code_page },
        }
    }

    fn is_string_of<Letter>(&self, code_page: u32) -> bool {
        let (bytes, width) = (self.blob.bytes(), size_of::<Letter>());
        let is_whole = bytes.as_ptr().cast::<Letter>().is_aligned() && bytes.len().is_multiple_of(width);
        self.code_page == Some(code_page) && is_whole && bytes.iter().rev().take(width).all(|&byte| byte == 0)
    }
}

impl Class for Encoded {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcBlobUtf8>(), Face::of::<dyn IDxcBlobWide>()];

    fn offers(&self, iid: &Guid) -> bool {
        match Some(*iid) {
            <dyn IDxcBlobUtf8>::IID => self.is_string_of::<u8>(UTF8),
            <dyn IDxcBlobWide>::IID => self.is_string_of::<WideChar>(WIDE),
            _ => true,
        }
    }
}

impl IBlob for Encoded {
    fn GetBufferPointer(&self) -> *mut c_void {
        self.blob.GetBufferPointer()
    }

    fn GetBufferSize(&self) -> usize {
        self.blob.GetBufferSize()
    }
}

impl IDxcBlobEncoding for Encoded {
    fn GetEncoding(&self, is_known: Out<'_, i32>, code_page: Out<'_, u32>) -> HResult {
        is_known.set(self.code_page.is_some().into())?;
        code_page.set(self.code_page.unwrap_or(0))
    }
}

impl IDxcBlobUtf8 for Encoded {
    fn GetStringPointer(&self) -> *const u8 {
        self.GetBufferPointer().cast()
    }

    fn GetStringLength(&self) -> usize {
        self.GetBufferSize().saturating_sub(1)
    }
}

impl IDxcBlobWide for Encoded {
    fn GetStringPointer(&self) -> *const WideChar {
        self.GetBufferPointer().cast()
    }

    fn GetStringLength(&self) -> usize {
        (self.GetBufferSize() / size_of::<WideChar>()).saturating_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_or_a_code_page_tells_the_encoding() {
        let cases: [(&[u8], u32); 7] = [
            (b"a\xc3\xa9\0", 0),
            (b"\xef\xbb\xbfa\xc3\xa9", UTF8),
            (b"\xff\xfea\0\xe9\0", 0),
            (b"\xfe\xff\0a\0\xe9", 1252),
            (b"a\0\xe9\0\0\0", UTF16),
            (b"\xff\xfe\0\0a\0\0\0\xe9\0\0\0", 0),
            (b"a\0\0\0\xe9\0\0\0", UTF32),
        ];
        for (bytes, code_page) in cases {
            assert_eq!(decode(bytes, code_page), "aé".as_bytes(), "{bytes:?}");
        }
    }
}
