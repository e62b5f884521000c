//! The patterns by which a recipe knows an address or a write from one run to the next. A path has `*` for each segment
//! that differs, as in `POST /orders/*?action=save`.

use url::Url;

use super::template::{self, Values};
use crate::write::{Write, operation};

/// A server that redirects to `/users/7` after a save may redirect to `/users/new` after a refusal.
const NUMBER: &str = "<n>";

/// The pattern of a write's operation. It leaves out the origin, so that the recipe fits another deployment.
pub fn of_operation(write: &Write, values: &Values) -> String {
    let field = |(name, value): (&str, &str)| {
        let is_data = write.carried.iter().chain(values.values()).any(|entered| entered == value);
        match name {
            _ if is_data => format!("{name}=*"),
            "operationName" => format!("{name}={value}"),
            _ => format!("{name}={}", with_wildcards(value, values, "*")),
        }
    };
    with_fields(write, values, field)
}

/// What one yes to all like this write covers. Only a record's number may differ, in an address or in a button's value.
pub fn of_like_writes(write: &Write) -> String {
    let none = Values::new();
    with_fields(write, &none, |(name, value)| match operation::names_act(name) {
        true => format!("{name}={value}"),
        false => format!("{name}={}", with_wildcards(value, &none, "*")),
    })
}

fn with_fields(write: &Write, values: &Values, field: impl Fn((&str, &str)) -> String) -> String {
    let fields: Vec<_> = fields_of(&write.operation).map(field).collect();
    let query = if fields.is_empty() { String::new() } else { format!("?{}", fields.join("&")) };
    format!("{} {}{query}", write.method, of_path(&write.url, values))
}

/// A write may have fields that the pattern does not name.
pub fn is_operation(pattern: &str, write: &Write) -> bool {
    let has_field = |(name, wanted): (&str, &str)| {
        fields_of(&write.operation)
            .any(|(other, value)| other == name && (wanted == "*" || fits(wanted, value)))
    };
    pattern.split_once(' ').is_some_and(|(method, rest)| {
        method.eq_ignore_ascii_case(&write.method)
            && is_path(rest.trim(), &write.url)
            && fields_of(rest).all(has_field)
    })
}

fn fields_of(operation: &str) -> impl Iterator<Item = (&str, &str)> {
    operation
        .split_once('?')
        .into_iter()
        .flat_map(|(_, query)| query.split('&'))
        .filter_map(|field| field.split_once('='))
}

pub fn of_path(address: &str, values: &Values) -> String {
    with_wildcards(&path_of(address), values, "*")
}

/// The same for the page to which a key has led. Its query may name a record, unless that has one of the values, as a search's does.
pub fn of_opened(address: &str, values: &Values) -> String {
    let (path, query) = (of_path(address, values), query_of(address));
    let is_search = query.iter().any(|(_, given)| {
        values
            .values()
            .any(|own| !own.trim().is_empty() && given.to_lowercase().contains(&own.trim().to_lowercase()))
    });
    let id = query.iter().find(|(_, given)| !is_search && given.contains(|each: char| each.is_ascii_digit()));
    id.map_or_else(|| path.clone(), |(name, _)| format!("{path}?{name}=*"))
}

pub fn is_path(pattern: &str, address: &str) -> bool {
    is_routed_path(pattern, &path_of(address))
}

/// The same for a [`routed_path`], so that the content script carries no parser of addresses.
pub fn is_routed_path(pattern: &str, path: &str) -> bool {
    fits(pattern.split('?').next().unwrap_or_default(), path)
}

/// A path's pattern with its query, since a server often tells of an error there. Only a value that is a word is kept.
pub fn of_redirect(url: &str, values: &Values) -> String {
    let field = |(name, value): (String, String)| {
        let is_word = value.chars().all(|letter| letter.is_ascii_alphabetic() || "_-".contains(letter));
        let is_fixed = is_word && !value.is_empty() && with_wildcards(&value, values, "*") == value;
        if is_fixed { format!("{name}={value}") } else { name }
    };
    let query = query_of(url).into_iter().map(field).collect::<Vec<_>>().join("&");
    let path = with_wildcards(&path_of(url), values, NUMBER);
    format!("{path}{}{query}", if query.is_empty() { "" } else { "?" })
}

/// A pattern with a wildcard for each segment that has one of these values. In its query, `any` follows a field's name.
pub fn without_values(pattern: &str, values: &Values, any: &str) -> String {
    let (method, rest) = pattern.split_at(pattern.find('/').unwrap_or_default());
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let field = |field: &str| match field.split_once('=') {
        Some((name, value)) if values.values().any(|own| own == value) => format!("{name}{any}"),
        _ => field.to_owned(),
    };
    format!(
        "{method}{}{}",
        with_wildcards(path, values, "*"),
        query.split('&').map(field).collect::<Vec<_>>().join("&")
    )
}

pub fn is_redirect(pattern: &str, url: &str) -> bool {
    let (path, query) = pattern.split_once('?').unwrap_or((pattern, ""));
    let found = query_of(url);
    let is_known = |name: &str| query.split('&').any(|field| field.split('=').next() == Some(name));
    is_path(pattern, url)
        && segments(path)
            .zip(segments(&path_of(url)))
            .all(|(wanted, found)| wanted != NUMBER || is_number(found))
        && found.iter().all(|(name, _)| is_known(name))
        && fields_of(pattern).all(|(name, value)| found.contains(&(name.into(), value.into())))
}

fn query_of(url: &str) -> Vec<(String, String)> {
    Url::parse(url).iter().flat_map(|url| url.query_pairs().into_owned()).collect()
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn is_number(segment: &str) -> bool {
    !segment.is_empty() && segment.bytes().all(|digit| digit.is_ascii_digit())
}

fn fits(pattern: &str, path: &str) -> bool {
    segments(pattern).count() == segments(path).count()
        && segments(pattern).zip(segments(path)).all(|(wanted, found)| ["*", NUMBER, found].contains(&wanted))
}

/// An address's path, with a fragment that a router reads as one.
pub fn path_of(address: &str) -> String {
    let Ok(url) = Url::parse("http://site/").and_then(|base| base.join(address)) else {
        return String::new();
    };
    routed_path(url.path(), url.fragment().unwrap_or_default())
}

pub fn routed_path(path: &str, fragment: &str) -> String {
    let route = fragment.split('?').next().filter(|route| route.starts_with(['/', '!']));
    format!("{path}{}", route.map(|route| format!("/#{route}")).unwrap_or_default()).replace("//", "/")
}

/// `number` stands for a segment of digits that no value has given.
fn with_wildcards(path: &str, values: &Values, number: &str) -> String {
    let pattern = |segment: &str| {
        let key = template::key(&percent_encoding::percent_decode_str(segment).decode_utf8_lossy());
        // A server may have made a slug of a value.
        let is_of_value = |value: &String| {
            Some(template::key(value)).is_some_and(|value| {
                !value.is_empty()
                    && (key == value
                        || (value.len() > 3 && key.contains(&value))
                        || is_transliteration(&key, &value))
            })
        };
        match () {
            () if values.values().any(is_of_value) => "*".into(),
            () if is_number(segment) => number.into(),
            () if segment.contains(|digit: char| digit.is_ascii_digit()) || is_random(segment) => "*".into(),
            () => segment.to_owned(),
        }
    };
    path.split('/').map(pattern).collect::<Vec<_>>().join("/")
}

/// Whether `plain` is `accented` with up to two letters in the place of each that is not ASCII.
fn is_transliteration(plain: &str, accented: &str) -> bool {
    let (kept, replaced): (Vec<_>, Vec<_>) = accented.chars().partition(char::is_ascii);
    let mut rest = plain.chars();
    kept.len() > 2
        && plain.len() <= kept.len() + 2 * replaced.len()
        && kept.iter().all(|letter| rest.any(|other| other == *letter))
}

/// Letters of both cases that spell no word, as they do in `DeleteUserAccount`.
fn is_random(segment: &str) -> bool {
    let has_word = segment.split(|letter: char| !letter.is_ascii_lowercase()).any(|run| run.len() > 3);
    segment.len() > 7 && segment.chars().filter(char::is_ascii_uppercase).count() > 2 && !has_word
}
