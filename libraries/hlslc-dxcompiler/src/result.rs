//! What an operation came to: `IDxcResult`, which extends `IDxcOperationResult`.

use hlslc_com::{Class, Com, Error, Face, Guid, HResult, IBlob, Out, OutObject};

use crate::api::{Give, IDxcBlobEncoding, IDxcBlobWide, IDxcOperationResult, IDxcResult, kind};
use crate::blobs::Encoded;

pub(crate) struct Outcome {
    pub(crate) status: HResult,
    pub(crate) primary: u32,
    outputs: Vec<Output>,
}

pub(crate) struct Output {
    kind: u32,
    pub(crate) blob: Com<dyn IBlob>,
    /// The file that the arguments name for it.
    pub(crate) name: Option<String>,
}

impl Outcome {
    /// There are always messages, even if they are empty.
    pub(crate) fn new(status: HResult, messages: Encoded) -> Self {
        let mut outcome = Self { status, primary: kind::NONE, outputs: Vec::new() };
        outcome.add(kind::ERRORS, Com::new(messages), None);
        outcome
    }

    pub(crate) fn failure(error: Error, message: &str) -> Self {
        Self::new(Err(error), Encoded::utf8(format!("error: {message}\n").into_bytes()))
    }

    pub(crate) fn success(kind: u32, blob: Com<dyn IBlob>) -> Self {
        let mut outcome = Self { primary: kind, ..Self::new(Ok(()), Encoded::utf8(Vec::new())) };
        outcome.add(kind, blob, None);
        outcome
    }

    pub(crate) fn add(&mut self, kind: u32, blob: Com<dyn IBlob>, name: Option<String>) {
        self.outputs.insert(self.outputs.partition_point(|output| output.kind < kind), Output { kind, blob, name });
    }

    pub(crate) fn find(&self, kind: u32) -> Option<&Output> {
        self.outputs.iter().find(|output| output.kind == kind)
    }
}

impl Class for Outcome {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcResult>()];
}

impl IDxcOperationResult for Outcome {
    fn GetStatus(&self, status: Out<'_, HResult>) -> HResult {
        status.set(self.status)
    }

    fn GetResult(&self, out: Give<'_, dyn IBlob>) -> HResult {
        out.set(self.find(self.primary).map(|output| output.blob.clone()))
    }

    fn GetErrorBuffer(&self, out: Give<'_, dyn IDxcBlobEncoding>) -> HResult {
        out.set(self.find(kind::ERRORS).and_then(|output| output.blob.cast().ok()))
    }
}

impl IDxcResult for Outcome {
    fn HasOutput(&self, kind: u32) -> i32 {
        self.find(kind).is_some().into()
    }

    fn GetOutput(
        &self,
        kind: u32,
        iid: Option<&Guid>,
        out: OutObject<'_>,
        name: Give<'_, dyn IDxcBlobWide>,
    ) -> HResult {
        name.offer(None);
        out.set(None)?;
        let output = self.find(kind).ok_or(Error::INVALID_ARGUMENT)?;
        output.blob.query(iid, out)?;
        name.offer(output.name.as_ref().map(|name| Com::new(Encoded::wide(name.as_bytes()))));
        Ok(())
    }

    fn GetNumOutputs(&self) -> u32 {
        self.outputs.len() as u32
    }

    fn GetOutputByIndex(&self, index: u32) -> u32 {
        self.outputs.get(index as usize).map_or(kind::NONE, |output| output.kind)
    }

    fn PrimaryOutput(&self) -> u32 {
        self.primary
    }
}
