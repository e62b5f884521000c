//! Texts in which `{{name}}` stands for a parameter's value, and `{{{{` for two braces.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::matching::whole_matches;
use crate::text::percent_encoded;

/// By the parameters' names.
pub type Values = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Param(&'a str),
}

pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut rest, mut pieces) = (template, Vec::new());
    while let Some((before, after)) = rest.split_once("{{") {
        let (piece, next) = match (after.strip_prefix("{{"), after.split_once("}}")) {
            (Some(next), _) => (Piece::Text("{{"), next),
            (None, _) if after.starts_with('{') => (Piece::Text("{"), &rest[before.len() + 1..]),
            (None, Some((name, next))) => (Piece::Param(name.trim()), next),
            (None, None) => break,
        };
        pieces.extend([Piece::Text(before), piece]);
        rest = next;
    }
    pieces.push(Piece::Text(rest));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

pub fn params_of(template: &str) -> impl Iterator<Item = &str> {
    pieces(template)
        .into_iter()
        .filter_map(|piece| if let Piece::Param(name) = piece { Some(name) } else { None })
}

pub fn has_params(template: &str) -> bool {
    params_of(template).next().is_some()
}

pub fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

pub fn escaped(text: &str) -> String {
    text.replace("{{", "{{{{")
}

/// A value is put in as it is, and never read as a template itself.
pub fn fill(template: &str, values: &Values) -> String {
    fill_with(template, values, str::to_owned)
}

/// A value cannot add a segment or a parameter to the address.
pub fn fill_address(template: &str, values: &Values) -> String {
    fill_with(template, values, percent_encoded)
}

fn fill_with(template: &str, values: &Values, spell: fn(&str) -> String) -> String {
    let text = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Param(name) => spell(values.get(name).map_or("", String::as_str)),
    };
    pieces(template).into_iter().map(text).collect()
}

/// The template of a text, with a parameter wherever its value stands whole. The longer of two values goes first.
pub fn of_text(text: &str, values: &Values) -> String {
    let mut found: Vec<_> = values
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .flat_map(|(name, value)| whole_matches(text, value).map(move |at| (at, at + value.len(), name)))
        .collect();
    found.sort_by_key(|(start, end, _)| (std::cmp::Reverse(end - start), *start));
    let mut taken: BTreeMap<usize, (usize, &String)> = BTreeMap::new();
    for (start, end, name) in found {
        if taken.range(..end).next_back().is_none_or(|(_, (other_end, _))| *other_end <= start) {
            taken.insert(start, (end, name));
        }
    }
    let (mut template, mut copied) = (String::new(), 0);
    for (start, (end, name)) in taken {
        template.extend([escaped(&text[copied..start]), placeholder(name)]);
        copied = end;
    }
    template + &escaped(&text[copied..])
}

/// The same for an address, where a value stands in a segment of the path, the query or the fragment.
pub fn of_address(address: &str, values: &Values) -> String {
    let path = address.find("://").map_or(0, |scheme| {
        address[scheme + 3..].find('/').map_or(address.len(), |slash| scheme + 3 + slash)
    });
    let (mut template, mut is_query) = (address[..path].to_owned(), false);
    for part in address[path..].split_inclusive(['/', '?', '&', '=', '#']) {
        let segment = part.trim_end_matches(['/', '?', '&', '=', '#']);
        let spaced = if is_query { segment.replace('+', " ") } else { segment.into() };
        let templated = of_text(&percent_decode_str(&spaced).decode_utf8_lossy(), values);
        if has_params(&templated) && !part.ends_with('=') {
            template.extend(pieces(&templated).into_iter().map(|piece| match piece {
                Piece::Text(text) => percent_encoded(text),
                Piece::Param(name) => placeholder(name),
            }));
        } else {
            template.push_str(&escaped(segment));
        }
        template.push_str(&part[segment.len()..]);
        is_query |= part.ends_with('?');
    }
    template
}

/// Changes every string in `json`.
pub fn map_strings(json: &mut Value, change: &mut dyn FnMut(&str) -> String) {
    match json {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_strings(item, change)),
        Value::Object(members) => members.values_mut().for_each(|member| map_strings(member, change)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// A name as it is compared with a column's or a caller's: in any case, with any marks between its words.
pub fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
