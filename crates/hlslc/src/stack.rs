//! Giving a compile the stack that it needs, whatever the caller's is.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use crate::Includes;
use crate::includes::Inclusion;

/// The bytes of stack that are enough for a compile of any input, up to the limits on nesting.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 64 << 20 } else { 6 << 20 };

type Errand = Box<dyn FnOnce(&dyn Includes) + Send>;

/// Runs `work` on a thread with [`STACK_SIZE`], or here if there can be no such thread. `includes` is called only from
/// this thread.
pub(crate) fn with_large_stack<T: Send>(includes: &dyn Includes, work: impl Fn(&dyn Includes) -> T + Sync) -> T {
    let ((errands, inbox), finds_files) = (mpsc::channel(), includes.finds_files());
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, || work(&Messenger { errands, finds_files }));
        let Ok(worker) = worker else { return work(includes) };
        inbox.into_iter().for_each(|errand: Errand| errand(includes));
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Stands in for the caller's includes on the other thread.
struct Messenger {
    errands: mpsc::Sender<Errand>,
    finds_files: bool,
}

impl Messenger {
    /// `None` if the caller's code has panicked.
    fn ask<T: Send + 'static>(&self, question: impl FnOnce(&dyn Includes) -> T + Send + 'static) -> Option<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.errands.send(Box::new(move |includes| _ = reply.send(question(includes)))).ok()?;
        answer.recv().ok()
    }
}

impl Includes for Messenger {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = path.to_owned();
        self.ask(move |includes| includes.read(&path)).unwrap_or_else(|| Err(io::ErrorKind::BrokenPipe.into()))
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        let path = path.to_owned();
        self.ask(move |includes| includes.other_spellings(&path)).unwrap_or_default()
    }

    fn finds_files(&self) -> bool {
        self.finds_files
    }

    fn find(&self, inclusion: &Inclusion) -> Option<(String, Vec<u8>)> {
        let inclusion = inclusion.clone();
        self.ask(move |includes| includes.find(&inclusion))?
    }
}
