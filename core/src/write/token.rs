//! Anti-forgery tokens, by their names.

use url::Url;

const LOOSE_NAMES: [&str; 7] =
    ["token", "nonce", "sectok", "formtoken", "securitytoken", "actiontoken", "requesttoken"];

/// Whether the address has an anti-forgery token, which is how an application marks a link that changes things. A name
/// such as `token` is as often a key to read with, so it counts only from a page of its own site. `content-script/shim/tokens.js` has the same names.
pub fn has_token(url: &str, is_own_site: bool) -> bool {
    let is_its = |name: &str| {
        is_token(name)
            || (is_own_site && LOOSE_NAMES.contains(&name.to_ascii_lowercase().replace('_', "").as_str()))
    };
    Url::parse(url).is_ok_and(|url| url.query_pairs().any(|(name, value)| is_its(&name) && !value.is_empty()))
}

/// Whether a field of this name holds an anti-forgery token.
pub fn is_token(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_nonce = |word: &str| word.ends_with("nonce") && !word.ends_with("annonce");
    ["_token", "authenticity_token", "sesskey", "form_key", "__requestverificationtoken"]
        .contains(&name.as_str())
        || (name != "nonce" && name.split(|mark: char| !mark.is_ascii_alphabetic()).any(is_nonce))
        || name.contains("csrf")
        || name.contains("xsrf")
}
