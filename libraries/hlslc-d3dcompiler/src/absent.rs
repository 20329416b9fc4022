//! The functions that only fail. They are here because Windows does not start a program that imports a missing one.

use std::ffi::c_void;

use hlslc_com::{Error, HResult};

type Pointer = *const c_void;

macro_rules! absent {
    ($($name:ident($($parameter:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        extern "system" fn $name($(_: $parameter),*) -> HResult {
            Err(Error::NOT_IMPLEMENTED)
        }
    )*};
}

absent! {
    D3DAssemble(Pointer, usize, Pointer, Pointer, Pointer, u32, Pointer, Pointer);
    D3DCompressShaders(u32, Pointer, u32, Pointer);
    D3DCreateFunctionLinkingGraph(u32, Pointer);
    D3DCreateLinker(Pointer);
    D3DDecompressShaders(Pointer, usize, u32, u32, Pointer, u32, Pointer, Pointer);
    D3DDisassemble10Effect(Pointer, u32, Pointer);
    D3DDisassemble11Trace(Pointer, usize, Pointer, u32, u32, u32, Pointer);
    D3DDisassembleRegion(Pointer, usize, u32, Pointer, usize, usize, Pointer, Pointer);
    D3DGetTraceInstructionOffsets(Pointer, usize, u32, usize, usize, Pointer, Pointer);
    D3DLoadModule(Pointer, usize, Pointer);
    D3DReturnFailure1(u32, u32, u32);
    DebugSetMute();
}
