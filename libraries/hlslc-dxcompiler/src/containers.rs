//! Looking into containers and editing them: `IDxcContainerReflection` and `IDxcContainerBuilder`.

use std::borrow::Cow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc_com::{Blob, Class, Com, Error, Face, Guid, HResult, IBlob, Out, OutObject, Ref};
use hlslc_container::{Container, Part, Parts, read_pdb};

use crate::api::{
    DUPLICATE_PART, Give, IDxcContainerBuilder, IDxcContainerReflection, IDxcOperationResult, MISSING_PART, kind,
};
use crate::result::Outcome;

/// What DXC's `FindFirstPartKind` gives when there is none.
const NO_SUCH_PART: Error = Error::new(0x8007_005f);
const INCORRECT_ROOT_SIGNATURE: Error = Error::new(0x80aa_0014);

/// The other parts describe the code, and cannot change without it.
const EDITABLE: [&[u8; 4]; 5] = [b"ILDB", b"ILDN", b"RTS0", b"STAT", b"PRIV"];

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parts_of(container: &Com<dyn IBlob>) -> HResult<Parts<'_>> {
    Parts::read(container.bytes()).map_err(|_| Error::INVALID_ARGUMENT)
}

/// In place of a container, DXC also takes a PDB, the parts that it gives as reflection, or the contents of a `DXIL` part.
pub(crate) fn as_container(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [b'D', b'X', b'B', b'C', ..] => bytes.into(),
        [b'S', b'T', b'A', b'T', ..] => Container::of(&bare_parts(bytes)).into(),
        _ if bytes.get(8..12) == Some(b"DXIL") => Container::of(&[Part { name: *b"DXIL", bytes }]).into(),
        _ => read_pdb(bytes).and_then(Result::ok).map_or(bytes.into(), Cow::from),
    }
}

fn bare_parts(mut rest: &[u8]) -> Vec<Part<'_>> {
    let part = || {
        let (&name, after) = rest.split_first_chunk()?;
        let (&size, after) = after.split_first_chunk()?;
        let bytes;
        (bytes, rest) = after.split_at_checked(u32::from_le_bytes(size) as usize)?;
        Some(Part { name, bytes })
    };
    std::iter::from_fn(part).collect()
}

#[derive(Default)]
pub(crate) struct Reader(Mutex<Option<Com<dyn IBlob>>>);

impl Reader {
    fn container(&self) -> HResult<Com<dyn IBlob>> {
        lock(&self.0).clone().ok_or(Error::INVALID_STATE)
    }
}

fn part_at(container: &Com<dyn IBlob>, index: u32) -> HResult<Part<'_>> {
    parts_of(container)?.all().get(index as usize).copied().ok_or(Error::BOUNDS)
}

impl Class for Reader {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcContainerReflection>()];
}

impl IDxcContainerReflection for Reader {
    /// A PDB stands for the container in it, and null unloads.
    fn Load(&self, container: Ref<'_, dyn IBlob>) -> HResult {
        let container = container.get().ok().map(|blob| match read_pdb(blob.bytes()) {
            Some(Ok(inside)) => Com::new(Blob::new(inside)),
            _ => blob.clone(),
        });
        container.as_ref().map(parts_of).transpose()?;
        *lock(&self.0) = container;
        Ok(())
    }

    fn GetPartCount(&self, count: Out<'_, u32>) -> HResult {
        count.set(parts_of(&self.container()?)?.all().len() as u32)
    }

    fn GetPartKind(&self, index: u32, name: Out<'_, u32>) -> HResult {
        name.set(u32::from_le_bytes(part_at(&self.container()?, index)?.name))
    }

    fn GetPartContent(&self, index: u32, out: Give<'_, dyn IBlob>) -> HResult {
        out.fill(|| Ok(Com::new(Blob::new(part_at(&self.container()?, index)?.bytes.into()))))
    }

    fn FindFirstPartKind(&self, name: u32, index: Out<'_, u32>) -> HResult {
        index.set(0)?;
        let found = parts_of(&self.container()?)?.all().iter().position(|part| part.name == name.to_le_bytes());
        index.set(found.ok_or(NO_SUCH_PART)? as u32)
    }

    fn GetPartReflection(&self, index: u32, iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
        out.set(None)?;
        let container = self.container()?;
        match &part_at(&container, index)?.name {
            b"DXIL" | b"ILDB" | b"STAT" => hlslc_com::reflection::create(container.bytes(), iid, out),
            _ => Err(Error::NOT_IMPLEMENTED),
        }
    }
}

#[derive(Default)]
pub(crate) struct Builder(Mutex<Draft>);

#[derive(Default)]
struct Draft {
    is_loaded: bool,
    was_unsigned: bool,
    has_new_root_signature: bool,
    parts: Vec<([u8; 4], Vec<u8>)>,
}

fn editable(name: u32) -> HResult<[u8; 4]> {
    Some(name.to_le_bytes()).filter(|name| EDITABLE.contains(&name)).ok_or(Error::INVALID_ARGUMENT)
}

impl Class for Builder {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcContainerBuilder>()];
}

impl IDxcContainerBuilder for Builder {
    fn Load(&self, container: Ref<'_, dyn IBlob>) -> HResult {
        let (parts, mut draft) = (parts_of(container.get()?)?, lock(&self.0));
        if std::mem::replace(&mut draft.is_loaded, true) {
            return Err(Error::INVALID_ARGUMENT);
        }
        draft.was_unsigned = !parts.is_signed();
        draft.parts.extend(parts.all().iter().map(|part| (part.name, part.bytes.into())));
        Ok(())
    }

    fn AddPart(&self, name: u32, contents: Ref<'_, dyn IBlob>) -> HResult {
        let (name, contents, mut draft) = (editable(name)?, contents.get()?.bytes(), lock(&self.0));
        if draft.parts.iter().any(|part| part.0 == name) {
            return Err(DUPLICATE_PART);
        }
        // Private data may have any size, so it stays last.
        let place = draft.parts.iter().position(|part| &part.0 == b"PRIV").unwrap_or(draft.parts.len());
        draft.parts.insert(place, (name, contents.into()));
        draft.has_new_root_signature |= &name == b"RTS0";
        Ok(())
    }

    fn RemovePart(&self, name: u32) -> HResult {
        let (name, mut draft) = (editable(name)?, lock(&self.0));
        let place = draft.parts.iter().position(|part| part.0 == name).ok_or(MISSING_PART)?;
        draft.parts.remove(place);
        Ok(())
    }

    fn SerializeContainer(&self, out: Give<'_, dyn IDxcOperationResult>) -> HResult {
        let (draft, mut container) = (lock(&self.0), Container::default());
        for (name, contents) in &draft.parts {
            container.part(name, |bytes| bytes.extend_from_slice(contents));
        }
        let mut bytes = container.sign();
        // A signature says that the code was validated, and editing does not earn one.
        if draft.was_unsigned {
            bytes[4..20].fill(0);
        }
        let must_validate = draft.has_new_root_signature && draft.parts.iter().any(|part| &part.0 == b"DXIL");
        let outcome = match must_validate.then(|| hlslc::validate(&bytes)) {
            Some(Err(error)) => Outcome::failure(INCORRECT_ROOT_SIGNATURE, &error.to_string()),
            _ => Outcome::success(kind::OBJECT, Com::new(Blob::new(bytes))),
        };
        out.set(Some(Com::new(outcome)))
    }
}
