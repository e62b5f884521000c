//! The policy as it stands.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::lock::Mutex;
use webext::storage;
use wu_core::Origin;
use wu_core::policy::Policy;

const KEY: &str = "policy";

#[derive(Default)]
pub struct PolicyStore {
    current: RefCell<Rc<Policy>>,
    /// Held while the policy or what derives from it is changing. True once the policy is loaded.
    pub turn: Mutex<bool>,
    /// Whether this browser is the command's own, not the user's.
    pub is_launched: Cell<bool>,
}

impl PolicyStore {
    /// Every site is off until it is loaded.
    pub fn get(&self) -> Rc<Policy> {
        self.current.borrow().clone()
    }

    /// The site of a URL, if it is on.
    pub fn enabled_origin(&self, url: Option<&str>) -> Option<Origin> {
        self.current.borrow().enabled_origin(url?)
    }

    pub async fn load(&self) -> webext::Result<()> {
        let stored = storage::local().get(KEY).await?;
        self.current.replace(Rc::new(Policy::from_stored(stored.unwrap_or_default())?));
        Ok(())
    }

    /// For this worker's life only.
    pub fn hold(&self, policy: Policy) {
        self.current.replace(Rc::new(policy));
    }

    pub async fn store(&self, policy: Policy) -> webext::Result<()> {
        storage::local().set(KEY, &policy).await?;
        self.current.replace(Rc::new(policy));
        Ok(())
    }
}
