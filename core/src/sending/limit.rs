//! What a page may send during and after a recipe's step.

use super::ruling::Ruling;
use crate::Origin;
use crate::policy::Policy;
use crate::recipe::pattern;
use crate::write::Write;

#[derive(Clone, Debug)]
pub enum WriteLimit {
    /// The step saved nothing when it was recorded, or its element has a new name.
    Recorded {
        /// The operations that it may send.
        operations: Vec<String>,
        /// Whether a later step of the row saves, so that no draft is needed.
        is_before_save: bool,
    },
    /// The row has stopped. What is said of it must stay true, so its page sends nothing more.
    Sealed,
}

impl WriteLimit {
    /// `Block` stops the row. A form's refresh after a choice may come or not, and so goes.
    pub fn ruling(&self, write: &Write, policy: &Policy, origins: &[Origin]) -> Ruling {
        let Self::Recorded { operations, is_before_save } = self else {
            return if write.only_reads { Ruling::Go } else { Ruling::Drop };
        };
        match () {
            () if !write.is_actions || write.may_be_analytics() || write.is_let_through(policy, origins) => {
                Ruling::Go
            }
            () if operations.iter().any(|operation| pattern::is_operation(operation, write)) => Ruling::Go,
            () if write.commits() => Ruling::Block,
            () if write.cause.is_none() && *is_before_save => Ruling::Drop,
            () => Ruling::Go,
        }
    }
}
