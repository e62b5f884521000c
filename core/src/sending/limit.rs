//! What a page may send during and after a recipe's step.

use crate::Origin;
use crate::policy::Policy;
use crate::recipe::expect::Expect;
use crate::write::Write;

/// A shorter value would be found in writes that have nothing to do with it.
const SHORTEST_SOUGHT: usize = 4;

#[derive(Clone, Debug)]
pub struct WriteLimit {
    /// The writes that the step was recorded with.
    pub expect: Expect,
    /// The row's values. A write that the page makes by itself is stopped only if it carries one.
    pub values: Vec<String>,
}

impl WriteLimit {
    pub fn forbids(&self, write: &Write, policy: &Policy, origins: &[Origin]) -> bool {
        let telling = self.values.iter().map(String::as_str).filter(|value| value.len() >= SHORTEST_SOUGHT);
        (write.is_caused || write.content.carries(telling))
            && !self.expect.allows(write)
            && !write.is_harmless(policy, origins)
            && !write.is_aside(policy)
    }
}
