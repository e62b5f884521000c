//! The patterns by which a recipe knows an address or a write from one run to the next. A path has `*` for each segment
//! that differs, as in `POST /orders/*?action=save`.

use url::{Position, Url};

use super::template::{self, Values};
use crate::write::Write;

/// The pattern of a write's operation. It leaves out the origin, so that the recipe fits another deployment.
pub fn of_operation(write: &Write, values: &Values) -> String {
    let field = |(name, value): (&str, &str)| {
        let is_data = write.carried.iter().chain(values.values()).any(|entered| entered == value);
        format!("{name}={}", if is_data { "*".into() } else { with_wildcards(value, values) })
    };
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
    with_wildcards(&path_of(address), values)
}

pub fn is_path(pattern: &str, address: &str) -> bool {
    fits(pattern.split('?').next().unwrap_or_default(), &path_of(address))
}

/// A path's pattern with the names in its query, since a server often tells of an error by one.
pub fn of_redirect(url: &str, values: &Values) -> String {
    let names = query_names(url).join("&");
    format!("{}{}{names}", of_path(url, values), if names.is_empty() { "" } else { "?" })
}

pub fn is_redirect(pattern: &str, url: &str) -> bool {
    let known: Vec<_> = pattern.split_once('?').into_iter().flat_map(|(_, names)| names.split('&')).collect();
    is_path(pattern, url) && query_names(url).iter().all(|name| known.contains(&name.as_str()))
}

fn query_names(url: &str) -> Vec<String> {
    Url::parse(url).iter().flat_map(Url::query_pairs).map(|(name, _)| name.into_owned()).collect()
}

fn fits(pattern: &str, path: &str) -> bool {
    let [wanted, found] =
        [pattern, path].map(|path| path.split('/').filter(|segment| !segment.is_empty()).collect::<Vec<_>>());
    wanted.len() == found.len()
        && wanted.iter().zip(&found).all(|(wanted, found)| *wanted == "*" || wanted == found)
}

/// An address's path, with a fragment that a router reads as one.
pub fn path_of(address: &str) -> String {
    let Ok(url) = Url::parse("http://site/").and_then(|base| base.join(address)) else {
        return String::new();
    };
    let route = url
        .fragment()
        .filter(|fragment| fragment.starts_with(['/', '!']))
        .and_then(|route| route.split('?').next());
    format!(
        "{}{}",
        &url[Position::BeforePath..Position::AfterPath],
        route.map(|route| format!("/#{route}")).unwrap_or_default()
    )
    .replace("//", "/")
}

fn with_wildcards(path: &str, values: &Values) -> String {
    let varies = |segment: &str| {
        let key = template::key(&percent_encoding::percent_decode_str(segment).decode_utf8_lossy());
        // A server may have made a slug of a value.
        let is_of_value = |value: &String| {
            Some(template::key(value)).is_some_and(|value| {
                !value.is_empty() && (key == value || (value.len() > 3 && key.contains(&value)))
            })
        };
        let is_random = segment.len() > 7 && segment.chars().filter(char::is_ascii_uppercase).count() > 2;
        segment.contains(|digit: char| digit.is_ascii_digit())
            || is_random
            || values.values().any(is_of_value)
    };
    path.split('/').map(|segment| if varies(segment) { "*" } else { segment }).collect::<Vec<_>>().join("/")
}
