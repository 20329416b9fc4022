//! Strings that end with a zero.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use crate::{Error, HResult};

/// `wchar_t`.
#[cfg(windows)]
pub type WideChar = u16;
/// `wchar_t`.
#[cfg(not(windows))]
pub type WideChar = u32;

/// What is not Unicode becomes U+FFFD.
pub fn from_wide(letters: &[WideChar]) -> String {
    #[cfg(windows)]
    return String::from_utf16_lossy(letters);
    #[cfg(not(windows))]
    return letters.iter().map(|&letter| char::from_u32(letter).unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
}

/// Wide text that we own.
pub struct WideString(Vec<WideChar>);

impl WideString {
    pub fn new(text: &str) -> Self {
        #[cfg(windows)]
        let letters = text.encode_utf16();
        #[cfg(not(windows))]
        let letters = text.chars().map(u32::from);
        Self(letters.chain([0]).collect())
    }

    /// The letters and the zero.
    pub fn terminated(&self) -> &[WideChar] {
        &self.0
    }

    pub fn borrow(&self) -> WideStr<'_> {
        WideStr(self.0.as_ptr(), PhantomData)
    }
}

/// An `LPCWSTR`, which may be null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct WideStr<'a>(*const WideChar, PhantomData<&'a [WideChar]>);

impl WideStr<'_> {
    pub const NULL: Self = Self(ptr::null(), PhantomData);

    pub fn read(self) -> Option<String> {
        // SAFETY: it is readable up to its zero.
        (!self.0.is_null()).then(|| unsafe {
            let len = (0..).take_while(|&index| *self.0.add(index) != 0).count();
            from_wide(std::slice::from_raw_parts(self.0, len))
        })
    }
}

/// An `LPCSTR`, which may be null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct NarrowStr<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> NarrowStr<'a> {
    pub const NULL: Self = Self(ptr::null(), PhantomData);

    pub const fn new(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }

    pub fn get(self) -> Option<&'a CStr> {
        // SAFETY: it is readable up to its zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// What is not UTF-8 becomes U+FFFD.
    pub fn read(self) -> Option<String> {
        self.get().map(|text| text.to_string_lossy().into_owned())
    }
}

#[cfg(windows)]
#[link(name = "ole32")]
unsafe extern "system" {
    #[link_name = "CoTaskMemAlloc"]
    safe fn allocate(size: usize) -> *mut c_void;
    #[link_name = "CoTaskMemFree"]
    fn free(block: *mut c_void);
}

#[cfg(not(windows))]
unsafe extern "C" {
    #[link_name = "malloc"]
    safe fn allocate(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

/// A string that the host frees with `CoTaskMemFree`, which off Windows is `free`.
#[repr(transparent)]
pub struct TaskString<T>(NonNull<T>);

impl<T: Copy> TaskString<T> {
    fn copy(terminated: &[T]) -> HResult<Self> {
        let block = NonNull::new(allocate(size_of_val(terminated)).cast::<T>()).ok_or(Error::OUT_OF_MEMORY)?;
        // SAFETY: the block is new and has that size.
        unsafe { block.copy_from_nonoverlapping(NonNull::from(terminated).cast(), terminated.len()) };
        Ok(Self(block))
    }
}

impl TaskString<u8> {
    pub fn narrow(text: &CStr) -> HResult<Self> {
        Self::copy(text.to_bytes_with_nul())
    }

    pub fn as_narrow(&self) -> NarrowStr<'_> {
        NarrowStr(self.0.as_ptr().cast(), PhantomData)
    }
}

impl TaskString<WideChar> {
    pub fn wide(text: &str) -> HResult<Self> {
        Self::copy(WideString::new(text).terminated())
    }

    pub fn as_wide(&self) -> WideStr<'_> {
        WideStr(self.0.as_ptr(), PhantomData)
    }
}

impl<T> Drop for TaskString<T> {
    fn drop(&mut self) {
        // SAFETY: the block came from `allocate`.
        unsafe { free(self.0.as_ptr().cast()) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back() {
        assert_eq!(TaskString::wide("aé🦀").unwrap().as_wide().read().unwrap(), "aé🦀");
        assert_eq!(TaskString::narrow(c"aé").unwrap().as_narrow().read().unwrap(), "aé");
        assert_eq!((WideStr::NULL.read(), NarrowStr::NULL.read()), (None, None));
    }
}
