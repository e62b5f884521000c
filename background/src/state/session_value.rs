//! State that outlives the worker, and not the browser.

use std::cell::{Ref, RefCell};

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use webext::storage;

use super::problems::Problems;

pub struct SessionValue<T> {
    key: &'static str,
    value: RefCell<T>,
    problems: Problems,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned + 'static> SessionValue<T> {
    pub fn new(key: &'static str, problems: Problems) -> Self {
        Self { key, value: RefCell::default(), problems }
    }

    pub async fn restore(&self) {
        let stored = storage::session().get::<T>(self.key).await;
        if let Some(Some(value)) = self.problems.check(&format!("read {}", self.key), stored) {
            self.value.replace(value);
        }
    }

    pub fn get(&self) -> Ref<'_, T> {
        self.value.borrow()
    }

    /// The value is stored again if `change` changes it.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.value.borrow_mut();
        let before = value.clone();
        let outcome = change(&mut value);
        if *value != before {
            let (key, stored, problems) =
                (self.key, storage::session().set(self.key, &*value), self.problems.clone());
            spawn_local(async move { _ = problems.check(&format!("store {key}"), stored.await) });
        }
        outcome
    }
}
