//! The browser's own rules, which stop the writes that get past the shim.
//! See <https://developer.chrome.com/docs/extensions/reference/api/declarativeNetRequest#type-Rule>.

use serde_json::{Value, json};

use crate::Origin;
use crate::policy::Policy;

/// `tabs` are those that agents have, and `passes` the starts of the addresses that have just been let go.
pub fn of(policy: &Policy, tabs: &[i32], passes: &[&String]) -> Vec<Value> {
    let rule = |action, priority, mut condition: Value| {
        // With no list of types at all, a rule would leave out a form's post in the top frame.
        condition["excludedResourceTypes"] = json!(["csp_report"]);
        condition["excludedRequestMethods"] = json!(["get", "head", "options"]);
        json!({ "priority": priority, "action": { "type": action }, "condition": condition })
    };
    // Only the site's own requests: a sign-in page that is off posts back to it, and the user's input there is never heard of.
    let block = |origin: &Origin| {
        let own = json!({ "tabIds": tabs, "urlFilter": format!("|{origin}/"), "initiatorDomains": [origin.host()] });
        rule("block", 1, own)
    };
    let mut rules: Vec<_> = policy.holding_sites().filter(|_| !tabs.is_empty()).map(block).collect();
    rules.extend(passes.iter().map(|start| rule("allow", 2, json!({ "urlFilter": format!("|{start}") }))));
    rules.iter_mut().zip(1..).for_each(|(rule, id)| rule["id"] = json!(id));
    rules
}
