//! Giving a compile the stack that it needs, whatever the caller's is.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError, mpsc};
use std::thread;

use crate::Includes;
use crate::includes::Inclusion;

/// The bytes of stack that are enough for a compile of any input, up to the limits on nesting. A later release may
/// need another amount.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 64 << 20 } else { 6 << 20 };

type Errand = Box<dyn FnOnce(&dyn Includes) + Send>;

/// Runs `work` on a thread with [`STACK_SIZE`], or here if there can be no such thread. `includes` is called only from
/// this thread.
///
/// A scope, or waiting on a channel, would make Rust allocate a handle for this thread. The main thread of a C program
/// never frees that, and valgrind reports it.
pub(crate) fn with_large_stack<T: Send + 'static>(
    includes: &dyn Includes,
    work: impl Fn(&dyn Includes) -> T + Send + Sync + 'static,
) -> T {
    let (work, inbox) = (Arc::new(work), Arc::<Inbox>::default());
    let (shared_work, messenger) =
        (work.clone(), Messenger { inbox: inbox.clone(), finds_files: includes.finds_files() });
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || shared_work(&messenger));
    let Ok(worker) = worker else { return work(includes) };
    let served = panic::catch_unwind(AssertUnwindSafe(|| inbox.errands().for_each(|errand| errand(includes))));
    // If the caller's code has panicked, the worker is refused its files until it ends.
    if served.is_err() {
        inbox.errands().for_each(drop);
    }
    served.and(worker.join()).unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// It holds one letter, since the worker waits for each answer.
#[derive(Default)]
struct Inbox {
    letter: Mutex<Option<Letter>>,
    arrival: Condvar,
}

enum Letter {
    Errand(Errand),
    Finished,
}

impl Inbox {
    fn post(&self, letter: Letter) {
        *self.letter.lock().unwrap_or_else(PoisonError::into_inner) = Some(letter);
        self.arrival.notify_one();
    }

    fn errands(&self) -> impl Iterator<Item = Errand> {
        std::iter::from_fn(|| {
            match self.arrival.wait_while(self.letter.lock().ok()?, |letter| letter.is_none()).ok()?.take()? {
                Letter::Errand(errand) => Some(errand),
                Letter::Finished => None,
            }
        })
    }
}

/// Stands in for the caller's includes on the other thread.
struct Messenger {
    inbox: Arc<Inbox>,
    finds_files: bool,
}

impl Messenger {
    /// `None` if the caller's code has panicked.
    fn ask<T: Send + 'static>(&self, question: impl FnOnce(&dyn Includes) -> T + Send + 'static) -> Option<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.inbox.post(Letter::Errand(Box::new(move |includes| _ = reply.send(question(includes)))));
        answer.recv().ok()
    }
}

impl Drop for Messenger {
    fn drop(&mut self) {
        self.inbox.post(Letter::Finished);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_callers_includes_reaches_the_caller() {
        let includes = |_: &Path| -> io::Result<Vec<u8>> { panic::resume_unwind(Box::new(7)) };
        let work = |includes: &dyn Includes| ["a", "b"].map(|name| includes.read(Path::new(name)).is_ok());
        let outcome = panic::catch_unwind(|| with_large_stack(&includes, work));
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&7));
    }
}
