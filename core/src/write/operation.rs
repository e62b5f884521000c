//! A write's operation: its method and path, with the fields that choose what is done there. A preview and a save at one
//! address are two operations, such as `POST /edit?preview=1` and `POST /edit?save=1`.

use url::Url;

use super::Write;
use super::content::Content;
use super::graphql;
use crate::{Origin, mask, text};

const ACTS: [&str; 10] =
    ["action", "_action", "intent", "_method", "method", "op", "do", "cmd", "task", "operationName"];
const ROUTES: [&str; 2] = ["route", "rest_route"];
const VALUE_CHARS: usize = 80;
const OPERATION_CHARS: usize = 500;

pub fn names_act(field: &str) -> bool {
    ACTS.contains(&field)
}

impl Write {
    /// Works out `operation`, `only_reads` and `is_compound`, and gives every named value of the query and the body.
    pub(super) fn read(&mut self, content: &Content) -> Vec<(String, String)> {
        let Ok(url) = Url::parse(&self.url) else { return content.values() };
        let values: Vec<_> = url.query_pairs().into_owned().chain(content.values()).collect();
        // A text that is being saved can look like a query, so the address must say GraphQL too.
        let is_graphql = ["graphql", "gql"].iter().any(|name| url.path().to_ascii_lowercase().contains(name))
            || content.kind.starts_with("application/graphql");
        self.only_reads =
            is_graphql && self.method == "POST" && graphql::is_query(&content.kind, &content.body);

        let mut chosen: Vec<_> = values
            .iter()
            .filter(|(name, _)| names_act(name) || ROUTES.contains(&name.as_str()))
            .cloned()
            .collect();
        let document = values.iter().find(|(name, _)| is_graphql && name == "query");
        let is_document = |name: &str| is_graphql && name.rsplit('.').next() == Some("query");
        self.is_compound =
            values.iter().any(|(name, document)| is_document(name) && graphql::has_several_fields(document));
        if let Some((_, document)) =
            document.filter(|_| chosen.iter().all(|(name, value)| name != "operationName" || value == "null"))
        {
            chosen.retain(|(name, _)| name != "operationName");
            chosen.extend(graphql::first_name(document).map(|name| ("operationName".into(), name.into())));
        }
        let carried = self.button.clone().filter(|pressed| values.contains(pressed));
        chosen.extend(
            content
                .submitter
                .clone()
                .or(carried)
                .filter(|pressed| !pressed.0.is_empty() && !chosen.contains(pressed)),
        );
        chosen.dedup();
        let spell = |text: &str| {
            text::cut(text, VALUE_CHARS).replace('%', "%25").replace('&', "%26").replace('+', "%2B")
        };
        let fields: Vec<_> =
            chosen.iter().map(|(name, value)| format!("{}={}", spell(name), spell(value))).collect();
        let origin =
            if self.address().starts_with('/') { String::new() } else { url.origin().ascii_serialization() };
        let query = if fields.is_empty() { String::new() } else { format!("?{}", fields.join("&")) };
        let operation = format!("{} {origin}{}{query}", self.method, url.path());
        self.operation = text::cut(&mask::urls(&operation), OPERATION_CHARS).into();
        values
    }

    /// What the user is offered to let through for good. Some sites preview, poll and save through one operation, so
    /// what was allowed for a write that no press caused covers no write that one did.
    pub fn exemption(&self, site: &Origin) -> String {
        if self.commits() || self.is_late_carrier() {
            self.rule(site)
        } else {
            with_field(self.rule(site), "unpressed=*")
        }
    }

    /// Its operation, as the policy of `site` names it. A heartbeat that has begun to carry what an agent entered is
    /// another thing than the heartbeat that the user let through.
    pub fn rule(&self, site: &Origin) -> String {
        let rule = match self.operation.split_once(" /") {
            Some((method, path)) if self.from != site.as_str() && !method.contains(' ') => {
                format!("{method} {}/{path}", self.from)
            }
            _ => self.operation.clone(),
        };
        if self.is_late_carrier() { with_field(rule, "entered=*") } else { rule }
    }

    /// Whether the page began it by itself, with something in it that an agent entered.
    fn is_late_carrier(&self) -> bool {
        self.cause.is_none() && self.is_actions
    }
}

fn with_field(operation: String, field: &str) -> String {
    format!("{operation}{}{field}", if operation.contains('?') { '&' } else { '?' })
}
