//! `IDxcUtils`, and `IDxcLibrary`, which is its older form.

use std::ffi::c_void;

use hlslc_com::{Array, Blob, Class, Com, Error, Face, Guid, HResult, IBlob, Out, OutObject, Ref, WideStr};
use hlslc_container::{Parts, read_pdb};

use crate::api::{
    Buffer, CONTAINER_INVALID, Defines, Give, IDxcBlobEncoding, IDxcBlobUtf8, IDxcBlobWide, IDxcCompilerArgs,
    IDxcIncludeHandler, IDxcLibrary, IDxcUtils, IMalloc, MISSING_PART, Strings,
};
use crate::arguments::{Arguments, read_with_defines, with_entry};
use crate::blobs::{Encoded, text_of};
use crate::containers::as_container;
use crate::includes::{DefaultHandler, read_file};

type GiveEncoded<'a> = Give<'a, dyn IDxcBlobEncoding>;

pub(crate) struct Utils;

impl Class for Utils {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcUtils>(), Face::of::<dyn IDxcLibrary>()];
}

/// A block that the host has handed over.
struct HostBlock(Com<dyn IMalloc>, *mut c_void);

impl Drop for HostBlock {
    fn drop(&mut self) {
        self.0.Free(self.1);
    }
}

impl IDxcUtils for Utils {
    fn CreateBlobFromBlob(
        &self,
        blob: Ref<'_, dyn IBlob>,
        offset: u32,
        size: u32,
        out: Give<'_, dyn IBlob>,
    ) -> HResult {
        out.fill(|| {
            let blob = Blob::within(blob.get()?, offset as usize, size as usize).ok_or(Error::INVALID_ARGUMENT)?;
            Ok(Com::new(Encoded { blob, code_page: None }))
        })
    }

    fn CreateBlobFromPinned(&self, start: Array<'_, u8>, size: u32, code_page: u32, out: GiveEncoded<'_>) -> HResult {
        // SAFETY: the size came with the pointer, and the host keeps pinned bytes for as long as the blob lives.
        let blob = || unsafe { start.slice(size as usize).map(|bytes| Blob::borrowed(bytes, ())) };
        out.fill(|| Ok(Com::new(Encoded { blob: blob()?, code_page: Some(code_page) })))
    }

    fn MoveToBlob(
        &self,
        start: Array<'_, u8>,
        allocator: Ref<'_, dyn IMalloc>,
        size: u32,
        code_page: u32,
        out: GiveEncoded<'_>,
    ) -> HResult {
        out.fill(|| {
            // SAFETY: the size came with the pointer.
            let bytes = unsafe { start.slice(size as usize) }?;
            let owner = HostBlock(allocator.get()?.clone(), start.as_ptr().cast_mut().cast());
            // SAFETY: only the owner frees the block.
            Ok(Com::new(Encoded { blob: unsafe { Blob::borrowed(bytes, owner) }, code_page: Some(code_page) }))
        })
    }

    fn CreateBlob(&self, start: Array<'_, u8>, size: u32, code_page: u32, out: GiveEncoded<'_>) -> HResult {
        // SAFETY: the size came with the pointer.
        out.fill(|| Ok(Com::new(Encoded::copy(unsafe { start.slice(size as usize) }?, Some(code_page)))))
    }

    fn LoadFile(&self, name: WideStr<'_>, code_page: Option<&u32>, out: GiveEncoded<'_>) -> HResult {
        out.fill(|| Ok(Com::new(Encoded { blob: Blob::new(read_file(name)?), code_page: code_page.copied() })))
    }

    fn CreateReadOnlyStreamFromBlob(&self, _: Ref<'_, dyn IBlob>, out: OutObject<'_>) -> HResult {
        out.fill(|| Err(Error::NO_INTERFACE))
    }

    fn CreateDefaultIncludeHandler(&self, out: Give<'_, dyn IDxcIncludeHandler>) -> HResult {
        out.fill(|| Ok(Com::new(DefaultHandler)))
    }

    fn GetBlobAsUtf8(&self, blob: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobUtf8>) -> HResult {
        out.fill(|| Ok(Com::new(Encoded::utf8(text_of(blob.get()?)))))
    }

    fn GetBlobAsWide(&self, blob: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobWide>) -> HResult {
        out.fill(|| Ok(Com::new(Encoded::wide(&text_of(blob.get()?)))))
    }

    fn GetDxilContainerPart(
        &self,
        container: Option<&Buffer<'_>>,
        name: u32,
        start: Out<'_, *const u8>,
        size: Out<'_, u32>,
    ) -> HResult {
        start.set(std::ptr::null())?;
        let parts = Parts::read(Buffer::bytes(container)?).map_err(|_| CONTAINER_INVALID)?;
        let part = parts.find(&[&name.to_le_bytes()]).ok_or(MISSING_PART)?;
        size.set(part.bytes.len() as u32)?;
        start.set(part.bytes.as_ptr())
    }

    fn CreateReflection(&self, data: Option<&Buffer<'_>>, iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
        out.set(None)?;
        hlslc_com::reflection::create(&as_container(Buffer::bytes(data)?), iid, out)
    }

    fn BuildArguments(
        &self,
        name: WideStr<'_>,
        entry_point: WideStr<'_>,
        profile: WideStr<'_>,
        arguments: Strings<'_>,
        argument_count: u32,
        defines: Defines<'_>,
        define_count: u32,
        out: Give<'_, dyn IDxcCompilerArgs>,
    ) -> HResult {
        out.fill(|| {
            // SAFETY: each count came with its array.
            let arguments = unsafe { read_with_defines((arguments, argument_count), (defines, define_count)) }?;
            let list = Arguments::default();
            list.add(name.read().into_iter().chain(with_entry(entry_point, profile, arguments)))?;
            Ok(Com::new(list))
        })
    }

    fn GetPDBContents(
        &self,
        pdb: Ref<'_, dyn IBlob>,
        hash: Give<'_, dyn IBlob>,
        container: Give<'_, dyn IBlob>,
    ) -> HResult {
        hash.offer(None);
        container.fill(|| {
            let bytes = read_pdb(pdb.get()?.bytes()).and_then(Result::ok).ok_or(Error::INVALID_ARGUMENT)?;
            let digest = Parts::read(&bytes).ok().and_then(|parts| parts.find(&[b"HASH"])?.slice(4, 16).ok());
            hash.offer(digest.map(|digest| Com::new(Blob::new(digest.into()))));
            Ok(Com::new(Blob::new(bytes)))
        })
    }
}

impl IDxcLibrary for Utils {
    fn SetMalloc(&self, _: Ref<'_, dyn IMalloc>) -> HResult {
        Err(Error::NOT_IMPLEMENTED)
    }

    fn CreateBlobFromBlob(
        &self,
        blob: Ref<'_, dyn IBlob>,
        offset: u32,
        size: u32,
        out: Give<'_, dyn IBlob>,
    ) -> HResult {
        IDxcUtils::CreateBlobFromBlob(self, blob, offset, size, out)
    }

    fn CreateBlobFromFile(&self, name: WideStr<'_>, code_page: Option<&u32>, out: GiveEncoded<'_>) -> HResult {
        self.LoadFile(name, code_page, out)
    }

    fn CreateBlobWithEncodingFromPinned(
        &self,
        start: Array<'_, u8>,
        size: u32,
        code_page: u32,
        out: GiveEncoded<'_>,
    ) -> HResult {
        self.CreateBlobFromPinned(start, size, code_page, out)
    }

    fn CreateBlobWithEncodingOnHeapCopy(
        &self,
        start: Array<'_, u8>,
        size: u32,
        code_page: u32,
        out: GiveEncoded<'_>,
    ) -> HResult {
        self.CreateBlob(start, size, code_page, out)
    }

    fn CreateBlobWithEncodingOnMalloc(
        &self,
        start: Array<'_, u8>,
        allocator: Ref<'_, dyn IMalloc>,
        size: u32,
        code_page: u32,
        out: GiveEncoded<'_>,
    ) -> HResult {
        self.MoveToBlob(start, allocator, size, code_page, out)
    }

    fn CreateIncludeHandler(&self, out: Give<'_, dyn IDxcIncludeHandler>) -> HResult {
        self.CreateDefaultIncludeHandler(out)
    }

    fn CreateStreamFromBlobReadOnly(&self, blob: Ref<'_, dyn IBlob>, out: OutObject<'_>) -> HResult {
        self.CreateReadOnlyStreamFromBlob(blob, out)
    }

    fn GetBlobAsUtf8(&self, blob: Ref<'_, dyn IBlob>, out: GiveEncoded<'_>) -> HResult {
        out.fill(|| Ok(Com::new(Encoded::utf8(text_of(blob.get()?)))))
    }

    fn GetBlobAsWide(&self, blob: Ref<'_, dyn IBlob>, out: GiveEncoded<'_>) -> HResult {
        out.fill(|| Ok(Com::new(Encoded::wide(&text_of(blob.get()?)))))
    }
}
