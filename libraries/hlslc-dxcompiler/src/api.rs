//! The interfaces, structures and numbers that hosts were compiled against.

use std::ffi::c_void;

use hlslc_com::{
    Array, Com, Error, Guid, HResult, IBlob, IUnknown, NarrowStr, Out, OutObject, Ref, TaskString, WideChar, WideStr,
    interface,
};

pub(crate) mod class {
    use hlslc_com::Guid;

    pub(crate) const COMPILER: Guid = Guid::parse("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0");
    pub(crate) const COMPILER_ARGS: Guid = Guid::parse("3e56ae82-224d-470f-a1a1-fe3016ee9f9d");
    /// Also known as `CLSID_DxcLibrary`.
    pub(crate) const UTILS: Guid = Guid::parse("6245d6af-66e0-48fd-80b4-4d271796748c");
    pub(crate) const LINKER: Guid = Guid::parse("ef6a8087-b0ea-4d56-9e45-d07e1a8b7806");
    pub(crate) const VALIDATOR: Guid = Guid::parse("8ca3e215-f728-4cf3-8cdd-88af917587a1");
    pub(crate) const CONTAINER_REFLECTION: Guid = Guid::parse("b9f54489-55b8-400c-ba3a-1675e4728b91");
    pub(crate) const CONTAINER_BUILDER: Guid = Guid::parse("94134294-411f-4574-b4d0-8741e25240d2");
}

/// `DXC_OUT_KIND`.
pub(crate) mod kind {
    pub(crate) const NONE: u32 = 0;
    pub(crate) const OBJECT: u32 = 1;
    pub(crate) const ERRORS: u32 = 2;
    pub(crate) const PDB: u32 = 3;
    pub(crate) const SHADER_HASH: u32 = 4;
    pub(crate) const DISASSEMBLY: u32 = 5;
    pub(crate) const HLSL: u32 = 6;
    pub(crate) const TEXT: u32 = 7;
    pub(crate) const REFLECTION: u32 = 8;
    pub(crate) const ROOT_SIGNATURE: u32 = 9;
    pub(crate) const REMARKS: u32 = 11;
    pub(crate) const TIME_REPORT: u32 = 12;
}

pub(crate) const VERIFICATION_FAILED: Error = Error::new(0x80aa_0009);
pub(crate) const CONTAINER_INVALID: Error = Error::new(0x80aa_000d);
pub(crate) const DUPLICATE_PART: Error = Error::new(0x80aa_0011);
pub(crate) const MISSING_PART: Error = Error::new(0x80aa_0012);

/// `DxcBuffer`.
#[repr(C)]
pub(crate) struct Buffer<'a> {
    pub(crate) start: Array<'a, u8>,
    pub(crate) size: usize,
    pub(crate) code_page: u32,
}

impl<'a> Buffer<'a> {
    pub(crate) fn bytes(buffer: Option<&Self>) -> HResult<&'a [u8]> {
        let buffer = buffer.ok_or(Error::INVALID_ARGUMENT)?;
        // SAFETY: the two belong together.
        unsafe { buffer.start.slice(buffer.size) }
    }
}

/// `DxcDefine`.
#[repr(C)]
pub(crate) struct Define<'a> {
    pub(crate) name: WideStr<'a>,
    pub(crate) value: WideStr<'a>,
}

pub(crate) type Give<'a, I> = Out<'a, Option<Com<I>>>;
pub(crate) type Strings<'a> = Array<'a, WideStr<'a>>;
pub(crate) type Defines<'a> = Array<'a, Define<'a>>;

interface! {
    /// Only as much of it as we call.
    pub(crate) trait IMalloc: IUnknown = "00000002-0000-0000-c000-000000000046" {
        fn Alloc(&self, size: usize) -> *mut c_void;
        fn Realloc(&self, block: *mut c_void, size: usize) -> *mut c_void;
        fn Free(&self, block: *mut c_void);
    }

    pub(crate) trait IDxcBlobEncoding: IBlob = "7241d424-2646-4191-97c0-98e96e42fc68" {
        fn GetEncoding(&self, is_known: Out<'_, i32>, code_page: Out<'_, u32>) -> HResult;
    }

    pub(crate) trait IDxcBlobWide: IDxcBlobEncoding = "a3f84eab-0faa-497e-a39c-ee6ed60b2d84" {
        fn GetStringPointer(&self) -> *const WideChar;
        fn GetStringLength(&self) -> usize;
    }

    pub(crate) trait IDxcBlobUtf8: IDxcBlobEncoding = "3da636c9-ba71-4024-a301-30cbf125305b" {
        fn GetStringPointer(&self) -> *const u8;
        fn GetStringLength(&self) -> usize;
    }

    pub(crate) trait IDxcIncludeHandler: IUnknown = "7f61fc7d-950d-467f-b3e3-3c02fb49187c" {
        fn LoadSource(&self, name: WideStr<'_>, source: Give<'_, dyn IBlob>) -> HResult;
    }

    pub(crate) trait IDxcCompilerArgs: IUnknown = "73effe2a-70dc-45f8-9690-eff64c02429d" {
        fn GetArguments(&self) -> *const *const WideChar;
        fn GetCount(&self) -> u32;
        fn AddArguments(&self, arguments: Strings<'_>, count: u32) -> HResult;
        fn AddArgumentsUTF8(&self, arguments: Array<'_, NarrowStr<'_>>, count: u32) -> HResult;
        fn AddDefines(&self, defines: Defines<'_>, count: u32) -> HResult;
    }

    pub(crate) trait IDxcLibrary: IUnknown = "e5204dc7-d18c-4c3c-bdfb-851673980fe7" {
        fn SetMalloc(&self, allocator: Ref<'_, dyn IMalloc>) -> HResult;
        fn CreateBlobFromBlob(&self, blob: Ref<'_, dyn IBlob>, offset: u32, size: u32, out: Give<'_, dyn IBlob>) -> HResult;
        fn CreateBlobFromFile(&self, name: WideStr<'_>, code_page: Option<&u32>, out: Give<'_, dyn IDxcBlobEncoding>)
            -> HResult;
        fn CreateBlobWithEncodingFromPinned(
            &self, start: Array<'_, u8>, size: u32, code_page: u32, out: Give<'_, dyn IDxcBlobEncoding>,
        ) -> HResult;
        fn CreateBlobWithEncodingOnHeapCopy(
            &self, start: Array<'_, u8>, size: u32, code_page: u32, out: Give<'_, dyn IDxcBlobEncoding>,
        ) -> HResult;
        fn CreateBlobWithEncodingOnMalloc(
            &self, start: Array<'_, u8>, allocator: Ref<'_, dyn IMalloc>, size: u32, code_page: u32,
            out: Give<'_, dyn IDxcBlobEncoding>,
        ) -> HResult;
        fn CreateIncludeHandler(&self, out: Give<'_, dyn IDxcIncludeHandler>) -> HResult;
        fn CreateStreamFromBlobReadOnly(&self, blob: Ref<'_, dyn IBlob>, out: OutObject<'_>) -> HResult;
        fn GetBlobAsUtf8(&self, blob: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult;
        fn GetBlobAsWide(&self, blob: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult;
    }

    pub(crate) trait IDxcUtils: IUnknown = "4605c4cb-2019-492a-ada4-65f20bb7d67f" {
        fn CreateBlobFromBlob(&self, blob: Ref<'_, dyn IBlob>, offset: u32, size: u32, out: Give<'_, dyn IBlob>) -> HResult;
        fn CreateBlobFromPinned(
            &self, start: Array<'_, u8>, size: u32, code_page: u32, out: Give<'_, dyn IDxcBlobEncoding>,
        ) -> HResult;
        fn MoveToBlob(
            &self, start: Array<'_, u8>, allocator: Ref<'_, dyn IMalloc>, size: u32, code_page: u32,
            out: Give<'_, dyn IDxcBlobEncoding>,
        ) -> HResult;
        fn CreateBlob(&self, start: Array<'_, u8>, size: u32, code_page: u32, out: Give<'_, dyn IDxcBlobEncoding>)
            -> HResult;
        fn LoadFile(&self, name: WideStr<'_>, code_page: Option<&u32>, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult;
        fn CreateReadOnlyStreamFromBlob(&self, blob: Ref<'_, dyn IBlob>, out: OutObject<'_>) -> HResult;
        fn CreateDefaultIncludeHandler(&self, out: Give<'_, dyn IDxcIncludeHandler>) -> HResult;
        fn GetBlobAsUtf8(&self, blob: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobUtf8>) -> HResult;
        fn GetBlobAsWide(&self, blob: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobWide>) -> HResult;
        fn GetDxilContainerPart(
            &self, container: Option<&Buffer<'_>>, name: u32, start: Out<'_, *const u8>, size: Out<'_, u32>,
        ) -> HResult;
        fn CreateReflection(&self, data: Option<&Buffer<'_>>, iid: Option<&Guid>, out: OutObject<'_>) -> HResult;
        fn BuildArguments(
            &self, name: WideStr<'_>, entry_point: WideStr<'_>, profile: WideStr<'_>, arguments: Strings<'_>,
            argument_count: u32, defines: Defines<'_>, define_count: u32, out: Give<'_, dyn IDxcCompilerArgs>,
        ) -> HResult;
        fn GetPDBContents(&self, pdb: Ref<'_, dyn IBlob>, hash: Give<'_, dyn IBlob>, container: Give<'_, dyn IBlob>)
            -> HResult;
    }

    pub(crate) trait IDxcOperationResult: IUnknown = "cedb484a-d4e9-445a-b991-ca21ca157dc2" {
        fn GetStatus(&self, status: Out<'_, HResult>) -> HResult;
        fn GetResult(&self, out: Give<'_, dyn IBlob>) -> HResult;
        fn GetErrorBuffer(&self, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult;
    }

    pub(crate) trait IDxcResult: IDxcOperationResult = "58346cda-dde7-4497-9461-6f87af5e0659" {
        fn HasOutput(&self, kind: u32) -> i32;
        fn GetOutput(&self, kind: u32, iid: Option<&Guid>, out: OutObject<'_>, name: Give<'_, dyn IDxcBlobWide>) -> HResult;
        fn GetNumOutputs(&self) -> u32;
        fn GetOutputByIndex(&self, index: u32) -> u32;
        fn PrimaryOutput(&self) -> u32;
    }

    pub(crate) trait IDxcCompiler: IUnknown = "8c210bf3-011f-4422-8d70-6f9acb8db617" {
        fn Compile(
            &self, source: Ref<'_, dyn IBlob>, name: WideStr<'_>, entry_point: WideStr<'_>, profile: WideStr<'_>,
            arguments: Strings<'_>, argument_count: u32, defines: Defines<'_>, define_count: u32,
            includes: Ref<'_, dyn IDxcIncludeHandler>, out: Give<'_, dyn IDxcOperationResult>,
        ) -> HResult;
        fn Preprocess(
            &self, source: Ref<'_, dyn IBlob>, name: WideStr<'_>,
            arguments: Strings<'_>, argument_count: u32, defines: Defines<'_>, define_count: u32,
            includes: Ref<'_, dyn IDxcIncludeHandler>, out: Give<'_, dyn IDxcOperationResult>,
        ) -> HResult;
        fn Disassemble(&self, object: Ref<'_, dyn IBlob>, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult;
    }

    pub(crate) trait IDxcCompiler2: IDxcCompiler = "a005a9d9-b8bb-4594-b5c9-0e633bec4d37" {
        fn CompileWithDebug(
            &self, source: Ref<'_, dyn IBlob>, name: WideStr<'_>, entry_point: WideStr<'_>, profile: WideStr<'_>,
            arguments: Strings<'_>, argument_count: u32, defines: Defines<'_>, define_count: u32,
            includes: Ref<'_, dyn IDxcIncludeHandler>, out: Give<'_, dyn IDxcOperationResult>,
            pdb_name: Out<'_, Option<TaskString<WideChar>>>, pdb: Give<'_, dyn IBlob>,
        ) -> HResult;
    }

    pub(crate) trait IDxcCompiler3: IUnknown = "228b4687-5a6a-4730-900c-9702b2203f54" {
        fn Compile(
            &self, source: Option<&Buffer<'_>>, arguments: Strings<'_>, argument_count: u32,
            includes: Ref<'_, dyn IDxcIncludeHandler>, iid: Option<&Guid>, out: OutObject<'_>,
        ) -> HResult;
        fn Disassemble(&self, object: Option<&Buffer<'_>>, iid: Option<&Guid>, out: OutObject<'_>) -> HResult;
    }

    pub(crate) trait IDxcLinker: IUnknown = "f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6" {
        fn RegisterLibrary(&self, name: WideStr<'_>, library: Ref<'_, dyn IBlob>) -> HResult;
        fn Link(
            &self, entry_point: WideStr<'_>, profile: WideStr<'_>, names: Strings<'_>, name_count: u32,
            arguments: Strings<'_>, argument_count: u32, out: Give<'_, dyn IDxcOperationResult>,
        ) -> HResult;
    }

    pub(crate) trait IDxcValidator: IUnknown = "a6e82bd2-1fd7-4826-9811-2857e797f49a" {
        fn Validate(&self, object: Ref<'_, dyn IBlob>, flags: u32, out: Give<'_, dyn IDxcOperationResult>) -> HResult;
    }

    pub(crate) trait IDxcValidator2: IDxcValidator = "458e1fd1-b1b2-4750-a6e1-9c10f03bed92" {
        fn ValidateWithDebug(
            &self, object: Ref<'_, dyn IBlob>, flags: u32, debug: Option<&Buffer<'_>>, out: Give<'_, dyn IDxcOperationResult>,
        ) -> HResult;
    }

    pub(crate) trait IDxcContainerBuilder: IUnknown = "334b1f50-2292-4b35-99a1-25588d8c17fe" {
        fn Load(&self, container: Ref<'_, dyn IBlob>) -> HResult;
        fn AddPart(&self, name: u32, contents: Ref<'_, dyn IBlob>) -> HResult;
        fn RemovePart(&self, name: u32) -> HResult;
        fn SerializeContainer(&self, out: Give<'_, dyn IDxcOperationResult>) -> HResult;
    }

    pub(crate) trait IDxcContainerReflection: IUnknown = "d2c21b26-8350-4bdc-976a-331ce6f4c54c" {
        fn Load(&self, container: Ref<'_, dyn IBlob>) -> HResult;
        fn GetPartCount(&self, count: Out<'_, u32>) -> HResult;
        fn GetPartKind(&self, index: u32, name: Out<'_, u32>) -> HResult;
        fn GetPartContent(&self, index: u32, out: Give<'_, dyn IBlob>) -> HResult;
        fn FindFirstPartKind(&self, name: u32, index: Out<'_, u32>) -> HResult;
        fn GetPartReflection(&self, index: u32, iid: Option<&Guid>, out: OutObject<'_>) -> HResult;
    }

    pub(crate) trait IDxcVersionInfo: IUnknown = "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e" {
        fn GetVersion(&self, major: Out<'_, u32>, minor: Out<'_, u32>) -> HResult;
        fn GetFlags(&self, flags: Out<'_, u32>) -> HResult;
    }

    pub(crate) trait IDxcVersionInfo2: IDxcVersionInfo = "fb6904c4-42f0-4b62-9c46-983af7da7c83" {
        fn GetCommitInfo(&self, count: Out<'_, u32>, hash: Out<'_, Option<TaskString<u8>>>) -> HResult;
    }

    pub(crate) trait IDxcVersionInfo3: IUnknown = "5e13e843-9d25-473c-9ad2-03b2d0b44b1e" {
        fn GetCustomVersionString(&self, text: Out<'_, Option<TaskString<u8>>>) -> HResult;
    }
}
