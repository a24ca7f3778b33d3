//! Answers that are worked out once in a run.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// An answer is given by the first thread that needs it, while the others go on with other keys.
#[derive(Default)]
pub(crate) struct Cache<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T: Clone> Cache<T> {
    pub(crate) fn get(&self, key: &str, work: impl FnOnce() -> T) -> T {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default());
        slot.get_or_init(work).clone()
    }
}
