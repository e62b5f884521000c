//! Anti-forgery tokens, by their names.

use url::Url;

/// Whether the address has an anti-forgery token, which is how an application marks a link that changes things. A bare
/// `token` is as often a key to read with. `content-script/shim/tokens.js` has the same names.
pub fn has_token(url: &str) -> bool {
    Url::parse(url)
        .is_ok_and(|url| url.query_pairs().any(|(name, value)| is_token(&name) && !value.is_empty()))
}

/// Whether a field of this name holds an anti-forgery token.
pub fn is_token(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["_token", "authenticity_token", "sesskey", "form_key", "__requestverificationtoken"]
        .contains(&name.as_str())
        || name.ends_with("nonce") && name != "nonce"
        || name.contains("csrf")
        || name.contains("xsrf")
}
