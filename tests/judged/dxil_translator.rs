//! dxil-spirv, which lets lavapipe run DXIL. The structs mirror those of `dxil_spirv_c.h`.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use libloading::Library;

use crate::judges::{binding, installed};

type Handle = *mut c_void;

#[repr(C)]
struct Register {
    stage_kind_index_and_space: [u32; 4],
    number: u32,
}

/// Every kind of binding that the translator asks for starts with this.
#[repr(C)]
struct Binding {
    set: u32,
    binding: u32,
    root_constant_and_heap: [u32; 3],
    descriptor_type: u32,
}

const STORAGE_BUFFER: u32 = 1;
const FIRST_BUFFER_KIND: u32 = 10;

/// Each starts with its tag: buffer alignment, packed dot products, scalar layout, and lavapipe's wave size.
const OPTIONS: [[u32; 3]; 4] = [[9, 1, 0], [17, 1, 0], [20, 0x101, 0], [34, 8, 8]];

// SAFETY: the library's initialisers ask nothing of us.
static TRANSLATOR: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(installed("dxil-spirv/libdxil-spirv.so")) }.expect("dxil-spirv loads"));

type Remapper = extern "C" fn(Handle, &Register, &mut Binding) -> u8;

extern "C" fn remap<const LETTER: u8>(_: Handle, register: &Register, out: &mut Binding) -> u8 {
    let Some(binding) = binding(LETTER, register.number) else { return 0 };
    let is_texture = register.stage_kind_index_and_space[1] < FIRST_BUFFER_KIND;
    let descriptor_type = if LETTER == b'b' || is_texture { 0 } else { STORAGE_BUFFER };
    *out = Binding { set: 0, binding, root_constant_and_heap: [0; 3], descriptor_type };
    1
}

/// Calls a function of the library, given with its C signature.
macro_rules! call {
    ($name:ident($($argument:expr => $ty:ty),*) $(-> $result:ty)?) => {
        TRANSLATOR.get::<extern "C" fn($($ty),*) $(-> $result)?>(stringify!($name).as_bytes())?($($argument),*)
    };
}

pub(crate) fn translate(container: &[u8]) -> Result<Vec<u8>> {
    let remappers: [(&str, Remapper); 3] = [("cbv", remap::<b'b'>), ("srv", remap::<b't'>), ("uav", remap::<b'u'>)];
    let (mut blob, mut converter): (Handle, Handle) = (null_mut(), null_mut());
    let mut module: [*const u8; 2] = [null(); 2];
    // SAFETY: each signature is that of the header. The module, a pointer and a size, is copied before it is freed.
    unsafe {
        let parsed = call!(dxil_spv_parse_dxil_blob(container.as_ptr() => *const u8, container.len() => usize, &mut blob => *mut Handle) -> i32);
        ensure!(parsed == 0, "dxil-spirv cannot read the container");
        ensure!(call!(dxil_spv_create_converter(blob => Handle, &mut converter => *mut Handle) -> i32) == 0);
        for option in &OPTIONS {
            ensure!(
                call!(dxil_spv_converter_add_option(converter => Handle, option.as_ptr() => *const u32) -> i32) == 0
            );
        }
        for (class, remapper) in remappers {
            let name = format!("dxil_spv_converter_set_{class}_remapper");
            TRANSLATOR.get::<extern "C" fn(Handle, Remapper, Handle)>(name.as_bytes())?(
                converter,
                remapper,
                null_mut(),
            );
        }
        ensure!(
            call!(dxil_spv_converter_run(converter => Handle) -> i32) == 0,
            "dxil-spirv cannot translate the shader"
        );
        ensure!(
            call!(dxil_spv_converter_get_compiled_spirv(converter => Handle, module.as_mut_ptr() => *mut *const u8) -> i32)
                == 0
        );
        let bytes = std::slice::from_raw_parts(module[0], module[1].addr()).to_vec();
        call!(dxil_spv_converter_free(converter => Handle));
        call!(dxil_spv_parsed_blob_free(blob => Handle));
        Ok(bytes)
    }
}
