//! The addresses that callers ask for.

use url::Url;

use crate::policy::Policy;
use crate::{Failure, Origin, text};

/// The URL that a path or URL names when seen from a site, and that URL's own site.
pub fn resolve(route: &str, base: &Origin) -> Result<(String, Origin), Failure> {
    let url = Url::parse(base.as_str()).and_then(|base| base.join(route)).ok();
    url.and_then(|url| with_site(&url))
        .ok_or_else(|| not_an_address("route", route, "a path or an http(s) URL"))
}

/// The URL for a new tab. It may be a path on the `current` site, or lack its scheme where the
/// policy leaves no doubt.
pub fn to_open(url: &str, current: Option<&Origin>, policy: &Policy) -> Result<(String, Origin), Failure> {
    let url = url.trim();
    let parsed = |text: &str| with_site(&Url::parse(text).ok()?);
    let found = match current {
        Some(base) if url.starts_with('/') => resolve(url, base).ok(),
        _ if url.starts_with('/') => {
            return Err(not_an_address(
                "url",
                url,
                "a whole http(s) URL, as no page is open for a path to be on",
            ));
        }
        _ => parsed(url).or_else(|| {
            let guesses =
                ["https", "http"].into_iter().filter_map(|scheme| parsed(&format!("{scheme}://{url}")));
            guesses.into_iter().find(|(_, origin)| policy.sites.contains_key(origin))
        }),
    };
    found.ok_or_else(|| not_an_address("url", url, "a whole http(s) URL, such as https://example.com/"))
}

fn with_site(url: &Url) -> Option<(String, Origin)> {
    Some((url.to_string(), Origin::of(url.as_str())?))
}

fn not_an_address(name: &str, given: &str, wanted: &str) -> Failure {
    Failure::invalid_params(format!("'{name}' must be {wanted}, got {}", text::quote(&text::cut(given, 100))))
}
