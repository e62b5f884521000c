use serde::{Deserialize, Serialize};

/// JSON to or from the page's own world. The content script passes it on unread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JsonText(pub String);
