//! Reads a server's verdict in the JSON of its answer.

use serde_json::Value;

use super::content::words;

/// It stands for the members of an answer that is a list. Recipes store it.
pub const LIST: &str = "a list";
/// In an object this small, a flag or a message is the server's verdict, and no field of a record.
const VERDICT_MEMBERS: usize = 2;
const VERDICT_NAMES: [&str; 5] = ["status", "result", "code", "errcode", "ret"];
const ID_NAMES: [&str; 3] = ["id", "_id", "uuid"];
/// A protocol may wrap a verdict in this many objects.
const MOST_WRAPPERS: usize = 3;

pub fn may_refuse(json: &Value) -> bool {
    let is_no = |name: &&str| json[name] == false || (json[name] == 0 && is_flag_name(name));
    let is_error_code = |name: &&str| json[name].as_u64().is_some_and(|code| (400..600).contains(&code));
    let says_no =
        ["ok", "success", "status", "result"].iter().any(is_no) || VERDICT_NAMES.iter().any(is_error_code);
    (says_no && !is_record(json))
        || *json == false
        || json.as_i64().is_some_and(|number| number <= 0)
        || wrapped(json, "", 0).iter().any(|member| member.ends_with("=false"))
        || hints_at_error(json, 0)
}

/// The same for a text.
pub fn may_refuse_in_text(text: &str) -> bool {
    begins_like_error(text) || objects_in_lines(text).any(|json| hints_at_error(&json, 0))
}

/// A streamed answer has one result in each line, perhaps after a number.
pub fn objects_in_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().filter_map(|line| serde_json::from_str(&line[line.find('{')?..]).ok())
}

/// A record's own fields say nothing of its save.
fn hints_at_error(json: &Value, depth: usize) -> bool {
    match json {
        Value::String(text) => begins_like_error(text),
        Value::Object(members) if depth <= MOST_WRAPPERS && id_of(json).is_none() => {
            error_in(json, 2).is_some()
                || json["error"]["code"] == 0
                || is_type_of_error(json)
                || members.values().any(|inner| hints_at_error(inner, depth + 1))
        }
        Value::Array(items) => items.iter().any(is_listed_error),
        _ => false,
    }
}

/// GraphQL may answer a mutation with a type of error in the place of its record. That is named so, or has only a message.
fn is_type_of_error(json: &Value) -> bool {
    let Some(kind) = json["__typename"].as_str() else { return false };
    let has_any = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    let is_result = |member: &Value| member.is_object() || *member == true;
    let only_says =
        json["message"].is_string() && json.as_object().is_some_and(|all| !all.values().any(is_result));
    has_any(&["Error", "Exception", "Failure", "Problem"])
        || (only_says && !has_any(&["Success", "Payload", "Response", "Result"]))
}

/// A list often holds data, so only an item that is nothing but a worded error counts. serde_json bounds the depth.
fn is_listed_error(item: &Value) -> bool {
    match item {
        Value::Array(items) => items.iter().any(is_listed_error),
        Value::Object(members) => {
            members.len() == 1 && item["error"].is_object() && message_in(&item["error"]).is_some()
        }
        _ => false,
    }
}

fn begins_like_error(text: &str) -> bool {
    let text = text.trim_start();
    ["error:", "failed to ", "could not ", "unable to "]
        .iter()
        .any(|start| text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)))
}

fn is_flag_name(name: &str) -> bool {
    ["ok", "success"].iter().any(|flag| flag.eq_ignore_ascii_case(name))
}

/// What the objects inside an answer say of its success, by their paths: their flags, and the one result that each may hold.
fn wrapped(json: &Value, path: &str, depth: usize) -> Vec<String> {
    let members = match json {
        Value::Array(batch) if depth == 0 && batch.len() == 1 && !is_record(&batch[0]) => {
            return wrapped(&batch[0], path, 0);
        }
        Value::Object(members) if depth <= MOST_WRAPPERS && (depth > 0 || !is_record(json)) => members,
        _ => return Vec::new(),
    };
    let of_member = |(name, value): (&String, &Value)| {
        // A result may stand under its record's id.
        let name = if name.contains(|digit: char| digit.is_ascii_digit()) { "*" } else { name };
        let own = match value {
            Value::Bool(flag) if depth > 0 && is_flag_name(name) => Some(format!("{path}{name}={flag}")),
            Value::Object(_) if path == "data." && members.len() == 1 => Some(format!("{path}{name}")),
            // A mutation may answer with another type of result where it refuses.
            Value::String(kind) if name == "__typename" && depth == 2 => {
                Some(format!("{path}{name}={}", words(kind).join(" ")))
            }
            _ if name == "id" && depth == 2 && path.starts_with("data.") && is_set(value) => {
                Some(format!("{path}{name}"))
            }
            _ => None,
        };
        own.into_iter().chain(wrapped(value, &format!("{path}{name}."), depth + 1))
    };
    members.iter().flat_map(of_member).collect()
}

pub fn members_of(json: &Value) -> Vec<String> {
    let names_record = has_id(json, 0);
    let member = |(name, value): (&String, &Value), is_small: bool| {
        let is_verdict = (is_small || !is_record(json)) && VERDICT_NAMES.contains(&name.as_str());
        match value {
            Value::Bool(flag) if is_small || !names_record || is_flag_name(name) => format!("{name}={flag}"),
            Value::Number(code) if is_verdict => format!("{name}={code}"),
            Value::String(said)
                if is_verdict || (is_small && ["message", "msg", "detail"].contains(&name.as_str())) =>
            {
                format!("{name}={}", words(said).join(" "))
            }
            _ => name.clone(),
        }
    };
    let top = match json {
        Value::Object(all) => all
            .iter()
            .filter(|(name, id)| !ID_NAMES.contains(&name.as_str()) || is_set(id))
            .map(|each| member(each, all.len() <= VERDICT_MEMBERS))
            .collect(),
        Value::Array(items) if items.len() == 1 && is_record(&items[0]) => {
            vec![LIST.into(), "a record".into()]
        }
        Value::Array(_) => vec![LIST.into()],
        Value::Number(number) if number.as_f64() > Some(0.0) => vec!["a positive number".into()],
        Value::String(said) => words(said).into_iter().take(1).collect(),
        other => vec![other.to_string()],
    };
    [top, wrapped(json, "", 0)].concat()
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Number(number) => number.as_f64() != Some(0.0),
        // A stream of server components spells a missing value so.
        Value::String(text) => !text.is_empty() && text != "$undefined",
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        Value::Bool(true) => true,
    }
}

/// Some servers always send an error, with a word or a code that stands for none.
fn says_none(error: &Value) -> bool {
    let is_none =
        |word: &str| ["0", "false", "none", "null"].iter().any(|none| none.eq_ignore_ascii_case(word));
    error.as_str().is_some_and(is_none) || error["code"] == 0
}

/// GraphQL puts a mutation's own errors two levels down, under `data`, and a batch has one answer for each item.
pub fn error_in(json: &Value, depth: usize) -> Option<String> {
    let Value::Object(members) = json else {
        return json.as_array().filter(|_| depth == 0)?.iter().find_map(|item| error_in(item, 2));
    };
    let marks_error = |(name, value): &(&String, &Value)| match name.to_ascii_lowercase().as_str() {
        "error" | "errors" | "usererrors" | "exception" => is_set(value) && !says_none(value),
        "ok" | "success" => *value == false,
        "status" | "result" | "type" => value.as_str().is_some_and(|word| {
            ["error", "fail", "failed", "failure"].contains(&word.to_lowercase().as_str())
        }),
        _ => false,
    };
    match members.iter().find(marks_error) {
        Some((name, value)) => {
            let own = name.to_ascii_lowercase().contains("error").then(|| message_in(value)).flatten();
            Some(
                own.or_else(|| message_in(members.get("message").or(members.get("data"))?))
                    .unwrap_or_default(),
            )
        }
        None if depth == 0 => error_in(members.get("data")?, 1),
        None if depth == 1 => members.values().find_map(|inner| error_in(inner, 2)),
        None => None,
    }
}

fn message_in(json: &Value) -> Option<String> {
    match json {
        Value::String(message) => Some(message.clone()),
        Value::Array(items) => items.iter().find_map(message_in),
        Value::Object(members) => ["message", "info"]
            .iter()
            .filter_map(|name| members.get(*name))
            .chain(members.values())
            .find_map(message_in),
        _ => None,
    }
}

/// Whether an answer that marks an error says that something succeeded too.
pub fn has_data(json: &Value) -> bool {
    let is_result = |inner: &Value| is_set(inner) && error_in(inner, 2).is_none();
    match json {
        Value::Array(items) => items.iter().any(is_result),
        _ if json["ok"] == true || json["success"] == true => true,
        _ if json["ok"] == false || json["success"] == false => false,
        Value::Object(members) if !has_id(json, 0) && members.iter().any(lists_results) => true,
        _ => json["data"].as_object().is_some_and(|data| {
            data.values().any(|inner| {
                if error_in(inner, 2).is_some() {
                    has_id(inner, 0)
                } else {
                    inner.is_object() || *inner == true
                }
            })
        }),
    }
}

/// Whether its error is the server's own, which GraphQL and JSON-RPC send with status 200. Like a 5xx, that may come after
/// storing. An error below a mutation's field is about its result: <https://spec.graphql.org/October2021/#sec-Handling-Field-Errors>.
pub fn is_servers_fault(json: &Value) -> bool {
    const INTERNAL_ERROR: i32 = -32603;
    let is_of_result = |error: &Value| {
        error["path"].as_array().is_some_and(|path| path.len() > 1 && json.get("data").is_some())
            || error["extensions"]["code"] == "INTERNAL_SERVER_ERROR"
            || error["message"].as_str().is_some_and(|said| said.starts_with("Cannot return null"))
    };
    json.as_array().is_some_and(|batch| batch.iter().any(is_servers_fault))
        || json["error"]["code"] == INTERNAL_ERROR
        || json["errors"].as_array().is_some_and(|all| all.iter().any(is_of_result))
}

/// Whether a member beside the error lists or counts something, as `invited` or `imported` does after a part has succeeded.
fn lists_results((name, value): (&String, &Value)) -> bool {
    let name = name.to_ascii_lowercase();
    let is_about_error = ["err", "message", "detail", "code", "status", "warning", "field", "time"]
        .iter()
        .any(|word| name.contains(word));
    !is_about_error && (value.is_array() || value.is_u64()) && is_set(value)
}

/// Whether what marks the error may be one of the write's own fields, given back, such as a test's status "failed".
pub fn may_echo(json: &Value, names: &[String]) -> bool {
    let mut rest = json.clone();
    for name in names {
        rest.as_object_mut().map(|members| members.remove(name.rsplit('.').next().unwrap_or(name)));
    }
    error_in(&rest, 0).is_none() && json.get("message").is_none() && !has_id(json, 0)
}

pub fn id_of(json: &Value) -> Option<&Value> {
    ID_NAMES.iter().filter_map(|name| json.get(name)).find(|id| is_set(id))
}

/// Whether what marks its error is a field of the record that it gives back, such as a test's status "failed".
pub fn is_error_of_record(json: &Value) -> bool {
    let mut outside = json.clone();
    outside.as_object_mut().into_iter().for_each(|members| members.retain(|_, inner| !has_id(inner, 1)));
    let says_no = members_of(json)
        .iter()
        .filter_map(|member| member.strip_suffix("=false")?.rsplit('.').next())
        .any(is_flag_name);
    !says_no && !has_data(json) && (is_record(json) || (has_id(json, 0) && error_in(&outside, 0).is_none()))
}

/// The `id` of JSON-RPC, and of a message on a socket, names the request.
fn is_record(json: &Value) -> bool {
    json.as_object().is_some_and(|members| {
        members.len() > 2
            && !members.contains_key("jsonrpc")
            && id_of(json).is_some()
            && error_in(json, 2).is_none_or(|_| members.len() > 3)
    })
}

pub fn has_id(json: &Value, depth: usize) -> bool {
    let Some(members) = json.as_object().filter(|members| !members.contains_key("jsonrpc")) else {
        return false;
    };
    is_record(json)
        || (depth > 0
            && members.iter().any(|(name, value)| (name == "id" || name.ends_with("_id")) && is_set(value)))
        || (depth == 0 && members.iter().any(|(name, inner)| !name.starts_with("error") && has_id(inner, 1)))
}
