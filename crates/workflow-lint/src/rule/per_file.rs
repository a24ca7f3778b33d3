//! What several rules read from one file, worked out once in a run.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Filled by the first thread that needs it, while the others go on with other files.
type Slot<T> = Arc<OnceLock<Option<Arc<T>>>>;

pub(crate) struct PerFile<T>(Mutex<HashMap<String, Slot<T>>>);

impl<T> Default for PerFile<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> PerFile<T> {
    pub(crate) fn get(&self, path: &str, read: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        let slot =
            Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_default());
        slot.get_or_init(|| read().map(Arc::new)).clone()
    }
}
