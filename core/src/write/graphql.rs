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
    head.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').find(|name| !name.is_empty())
}

/// Whether its operation has more than one field. Each mutation is stored by itself, and an error of one can hide the others' results.
pub fn has_several_fields(document: &str) -> bool {
    let (mut rest, mut depth, mut fields) = (document, 0_usize, 0);
    let (mut is_same_field, mut is_fragment) = (false, false);
    while let Some(next) = rest.chars().next() {
        let word =
            rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(rest.len());
        // Only a definition's own braces give an odd depth.
        match next {
            '}' if depth == 1 && !is_fragment => break,
            '}' if depth == 1 => (depth, fields, is_fragment) = (0, 0, false),
            '.' if depth == 1 => fields += 1,
            _ if depth == 0 && &rest[..word] == "fragment" => is_fragment = true,
            '{' | '(' => depth += 2 - usize::from(next == '{' && depth == 0),
            '}' | ')' => depth = depth.saturating_sub(2),
            ':' | '@' if depth == 1 => is_same_field = true,
            _ if word > 0 && depth == 1 => {
                fields += usize::from(!std::mem::take(&mut is_same_field) && !rest.starts_with("__"))
            }
            _ => {}
        }
        let length = match next {
            '#' => rest.find(['\n', '\r']),
            '"' => string_length(rest),
            _ => Some(word.max(next.len_utf8())),
        };
        rest = &rest[length.unwrap_or(rest.len())..];
    }
    fields > 1
}

/// Goes by the word that opens each definition. See <https://spec.graphql.org/October2021/#sec-Document>.
fn has_only_queries(document: &str) -> bool {
    let (mut rest, mut depth, mut is_in_definition, mut has_ended_one) = (document, 0_usize, false, false);
    while let Some(next) = rest.chars().next() {
        let word =
            rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let length = match next {
            '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '"' => match string_length(rest) {
                Some(length) if is_in_definition => length,
                _ => return false,
            },
            '{' | '(' => {
                (depth, is_in_definition) = (depth + 1, true);
                1
            }
            '}' | ')' if depth > 0 => {
                depth -= 1;
                is_in_definition = depth > 0 || next == ')';
                has_ended_one |= !is_in_definition;
                1
            }
            _ if is_in_definition || next.is_whitespace() || next == ',' => word.max(next.len_utf8()),
            _ if matches!(&rest[..word], "query" | "fragment") => {
                is_in_definition = true;
                word
            }
            _ => return false,
        };
        rest = &rest[length..];
    }
    has_ended_one && !is_in_definition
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
