//! State that outlives the worker.

use std::cell::{Ref, RefCell};

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use webext::storage;

use super::problems::Problems;

pub struct StoredValue<T> {
    area: fn() -> storage::Area,
    key: &'static str,
    value: RefCell<T>,
    problems: Problems,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned + 'static> StoredValue<T> {
    /// It ends with the browser.
    pub fn new(key: &'static str, problems: Problems) -> Self {
        Self { area: storage::session, key, value: RefCell::default(), problems }
    }

    /// It outlives the browser too.
    pub fn lasting(key: &'static str, problems: Problems) -> Self {
        Self { area: storage::local, ..Self::new(key, problems) }
    }

    pub async fn restore(&self) {
        let stored = (self.area)().get::<T>(self.key).await;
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
                (self.key, (self.area)().set(self.key, &*value), self.problems.clone());
            spawn_local(async move { _ = problems.check(&format!("store {key}"), stored.await) });
        }
        outcome
    }
}
