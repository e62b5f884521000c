//! What a press makes of a toggle.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Toggled {
    On,
    Off,
    /// It chooses an option, and takes the choice from the others.
    Alone,
}
