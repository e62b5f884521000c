//! Tells a GraphQL query, which is posted and changes nothing, from a write.

use serde_json::Value;

/// A persisted query carries no text to judge by, and so is a write.
pub fn is_query(content_type: &str, body: &str) -> bool {
    let is_one = |request: &Value| {
        let is_known =
            |name: &String| ["query", "variables", "operationName", "extensions"].contains(&name.as_str());
        request.as_object().is_some_and(|fields| fields.keys().all(is_known))
            && request["query"].as_str().is_some_and(has_only_queries)
    };
    match serde_json::from_str(body) {
        Ok(Value::Array(requests)) => !requests.is_empty() && requests.iter().all(is_one),
        Ok(request) => is_one(&request),
        Err(_) => content_type.starts_with("application/graphql") && has_only_queries(body),
    }
}

/// The operation's own name, or else that of its first field.
pub fn first_name(document: &str) -> Option<&str> {
    let head = match document.split_once('{')? {
        (head, body) if head.split('(').next()?.split_whitespace().count() < 2 => body,
        (head, _) => head.trim_start().split_once(char::is_whitespace)?.1,
    };
    head.split(|letter| !is_in_name(letter)).find(|name| !name.is_empty())
}

/// Whether its operation has more than one field. Each mutation is stored by itself, and an error of one can hide the others' results.
pub fn has_several_fields(document: &str) -> bool {
    let (mut depth, mut fields) = (0_usize, 0);
    let (mut is_same_field, mut is_fragment) = (false, false);
    for token in tokens(document) {
        // Only a definition's own braces give an odd depth.
        match token {
            "}" if depth == 1 && !is_fragment => break,
            "}" if depth == 1 => (depth, fields, is_fragment) = (0, 0, false),
            "." if depth == 1 => fields += 1,
            "fragment" if depth == 0 => is_fragment = true,
            "{" | "(" => depth += 2 - usize::from(token == "{" && depth == 0),
            "}" | ")" => depth = depth.saturating_sub(2),
            ":" | "@" if depth == 1 => is_same_field = true,
            _ if depth == 1 && token.starts_with(is_in_name) => {
                fields += usize::from(!std::mem::take(&mut is_same_field) && !token.starts_with("__"))
            }
            _ => {}
        }
    }
    fields > 1
}

/// Goes by the word that opens each definition. See <https://spec.graphql.org/October2021/#sec-Document>.
fn has_only_queries(document: &str) -> bool {
    let (mut depth, mut is_in_definition, mut has_ended_one) = (0_usize, false, false);
    for token in tokens(document) {
        match token {
            "{" | "(" => (depth, is_in_definition) = (depth + 1, true),
            "}" | ")" if depth > 0 => {
                depth -= 1;
                is_in_definition = depth > 0 || token == ")";
                has_ended_one |= !is_in_definition;
            }
            "query" | "fragment" => is_in_definition = true,
            _ if is_in_definition => {}
            _ => return false,
        }
    }
    has_ended_one && !is_in_definition
}

/// Its names, strings and marks, without its comments and what only parts them. A string that never ends takes all the rest.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        let length = match rest.chars().next()? {
            '#' => rest.find(['\n', '\r']),
            '"' => string_length(rest),
            first if is_in_name(first) => rest.find(|letter| !is_in_name(letter)),
            mark => Some(mark.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(token)
    });
    all.filter(|token| !token.starts_with(|first: char| first.is_whitespace() || matches!(first, ',' | '#')))
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn string_length(text: &str) -> Option<usize> {
    let (quote, escapes): (&[u8], &[&[u8]]) =
        if text.starts_with("\"\"\"") { (b"\"\"\"", &[b"\\\"\"\""]) } else { (b"\"", &[b"\\\\", b"\\\""]) };
    let mut at = quote.len();
    loop {
        let rest = text.as_bytes().get(at..)?;
        if rest.starts_with(quote) {
            return Some(at + quote.len());
        }
        at += escapes.iter().find(|escape| rest.starts_with(escape)).map_or(1, |escape| escape.len());
    }
}
