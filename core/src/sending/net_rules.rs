//! The browser's own rules, which stop the writes that get past the shim.
//! See <https://developer.chrome.com/docs/extensions/reference/api/declarativeNetRequest#type-Rule>.

use serde_json::{Value, json};

use crate::Origin;
use crate::policy::Policy;

/// A request that a service worker makes has no tab.
const NO_TAB: i32 = -1;

/// An opening in the rules for one write that has been let go.
#[derive(Clone, Debug)]
pub struct Pass {
    pub tab: i32,
    pub method: String,
    pub url: String,
}

/// `tabs` are those that agents have, each with the sites that it has been on. `rehearsing` are those of them
/// in which no site may write.
pub fn of<'a>(
    policy: &Policy,
    tabs: &[(i32, Vec<Origin>)],
    rehearsing: &[i32],
    passes: impl Iterator<Item = &'a Pass>,
) -> Vec<Value> {
    let rule = |action, priority, mut condition: Value| {
        // With no list of types at all, a rule would leave out a form's post in the top frame.
        condition["excludedResourceTypes"] = json!(["csp_report"]);
        json!({ "priority": priority, "action": { "type": action }, "condition": condition })
    };
    // Only the site's own requests: a sign-in page that is off posts back to it, and the user's input there is never heard of.
    let block = |origin: &Origin| {
        let service_worker = tabs.iter().any(|(_, sites)| sites.contains(origin)).then_some(NO_TAB);
        let condition = json!({
            "tabIds": tabs.iter().map(|(tab, _)| *tab).chain(service_worker).collect::<Vec<_>>(),
            "urlFilter": format!("|{origin}/"),
            "initiatorDomains": [origin.host()],
            "excludedRequestMethods": ["get", "head", "options"],
        });
        rule("block", 1, condition)
    };
    let allow = |Pass { tab, method, url }: &Pass| {
        let known =
            ["post", "put", "patch", "delete"].into_iter().find(|known| known.eq_ignore_ascii_case(method));
        // A server may send the write on to the same path, with or without its slash. These marks would be wildcards in a filter.
        let start = url.split(['?', '#', '*', '|', '^']).next().unwrap_or_default().trim_end_matches('/');
        let condition = json!({ "tabIds": [tab, NO_TAB], "urlFilter": format!("|{start}"), "requestMethods": [known.unwrap_or("other")] });
        rule("allow", 2, condition)
    };
    let mut rules: Vec<_> = policy.holding_sites().filter(|_| !tabs.is_empty()).map(block).collect();
    for (tab, sites) in tabs.iter().filter(|(tab, sites)| rehearsing.contains(tab) && !sites.is_empty()) {
        let hosts: Vec<_> = sites.iter().map(Origin::host).collect();
        let condition = json!({ "tabIds": [tab], "initiatorDomains": hosts, "excludedRequestMethods": ["get", "head", "options"] });
        rules.push(rule("block", 1, condition));
    }
    if !rules.is_empty() {
        rules.extend(passes.filter(|pass| pass.url.is_ascii()).map(allow));
    }
    rules.iter_mut().zip(1..).for_each(|(rule, id)| rule["id"] = json!(id));
    rules
}
