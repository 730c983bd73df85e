//! Compiled routines, kept from frame to frame.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// Past this many entries the cache starts again, so that a long suite's memory stays bounded.
const CAPACITY: usize = 1024;

pub(super) struct Cache<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    /// The value for `key`. One thread makes it, while others that want the same one wait.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.len() > CAPACITY {
            entries.clear();
        }
        let entry = entries.entry(key).or_default().clone();
        drop(entries);
        entry.get_or_init(|| Arc::new(make())).clone()
    }
}
