//! `IDxcValidator`, which also signs, as the one in `dxil.dll` does.

use hlslc_com::{Blob, Class, Com, Error, Face, HResult, IBlob, Ref};

use crate::api::{
    Buffer, CONTAINER_INVALID, Give, IDxcOperationResult, IDxcValidator, IDxcValidator2, IDxcVersionInfo2,
    VERIFICATION_FAILED, kind,
};
use crate::result::Outcome;

const IN_PLACE_EDIT: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub(crate) struct Validator;

impl Class for Validator {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcValidator2>(), Face::of::<dyn IDxcVersionInfo2>()];
}

impl IDxcValidator for Validator {
    fn Validate(&self, object: Ref<'_, dyn IBlob>, flags: u32, out: Give<'_, dyn IDxcOperationResult>) -> HResult {
        out.fill(|| match flags {
            MODULE_ONLY => Err(Error::NOT_IMPLEMENTED),
            _ if flags & !(IN_PLACE_EDIT | ROOT_SIGNATURE_ONLY) != 0 => Err(Error::INVALID_ARGUMENT),
            _ => Ok(Com::new(validate(object.get()?, flags & IN_PLACE_EDIT != 0))),
        })
    }
}

impl IDxcValidator2 for Validator {
    /// The debug module would only add source lines to the messages.
    fn ValidateWithDebug(
        &self,
        object: Ref<'_, dyn IBlob>,
        flags: u32,
        _: Option<&Buffer<'_>>,
        out: Give<'_, dyn IDxcOperationResult>,
    ) -> HResult {
        self.Validate(object, flags, out)
    }
}

fn validate(object: &Com<dyn IBlob>, edits_in_place: bool) -> Outcome {
    let signed = match hlslc::sign(object.bytes()) {
        Ok(signed) => signed,
        Err(error) => {
            let is_container = hlslc_container::Parts::read(object.bytes()).is_ok();
            return Outcome::failure(
                if is_container { VERIFICATION_FAILED } else { CONTAINER_INVALID },
                &error.to_string(),
            );
        }
    };
    if !edits_in_place {
        return Outcome::success(kind::OBJECT, Com::new(Blob::new(signed)));
    }
    if !object.bytes().starts_with(&signed) {
        // SAFETY: the flag says that the blob may be written to, and signing makes no container longer.
        unsafe { object.GetBufferPointer().cast::<u8>().copy_from_nonoverlapping(signed.as_ptr(), signed.len()) };
    }
    Outcome::success(kind::OBJECT, object.clone())
}
