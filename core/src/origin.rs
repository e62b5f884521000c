//! A site: scheme, host and port.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Url;

/// An http or https origin, spelled as browsers do. Opaque origins and other schemes have none,
/// so they are always off.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(String);

impl Origin {
    /// The origin of an absolute URL.
    pub fn of(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        // URL parsing lets a `*` into a host, where a match pattern would read it as a wildcard.
        let is_site = matches!(url.scheme(), "http" | "https") && !url.host_str()?.contains('*');
        is_site.then(|| Self(url.origin().ascii_serialization()))
    }

    /// Reads one address as people type it. Without a scheme it is https, except on this machine.
    pub fn typed(typed: &str) -> Option<Self> {
        let typed = typed.trim();
        let (scheme, rest) =
            typed.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])).unwrap_or(("", typed));
        let authority = rest.split(['/', '?', '#']).next()?;
        let plain = Url::parse(&format!("http://{authority}")).ok().filter(|_| {
            !authority.contains('@') && !typed.contains(char::is_whitespace) && !rest.contains(",http")
        })?;
        let (is_host, is_local) = match plain.host()? {
            url::Host::Domain(name) => {
                let is_label = |label: &str| {
                    !label.is_empty()
                        && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
                };
                let is_local = name == "localhost" || name.ends_with(".localhost");
                let is_more_than_a_word =
                    is_local || name.contains('.') || plain.port().is_some() || !scheme.is_empty();
                (is_more_than_a_word && name.trim_end_matches('.').split('.').all(is_label), is_local)
            }
            // A bare number parses as an address too.
            url::Host::Ipv4(address) => (authority.starts_with(&address.to_string()), address.is_loopback()),
            url::Host::Ipv6(address) => (true, address.is_loopback()),
        };
        let scheme = if !scheme.is_empty() {
            scheme
        } else if is_local {
            "http"
        } else {
            "https"
        };
        Self::of(&format!("{scheme}://{authority}")).filter(|_| is_host)
    }

    pub fn host(&self) -> String {
        Url::parse(&self.0).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default()
    }

    /// Whether a word that someone searches for stands in it, or is an address on it.
    pub fn is_found_by(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        self.0.contains(word.trim_end_matches('/'))
            || url::quirks::domain_to_unicode(&self.host()).contains(&word)
            || (word.contains('/') && Self::typed(&word).is_some_and(|typed| typed.host() == self.host()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The host match pattern for this site. Chromium's matches every port unless it names one,
    /// and Firefox's cannot name one.
    pub fn match_pattern(&self, with_port: bool) -> String {
        let Ok(url) = Url::parse(&self.0) else { return format!("{}/*", self.0) };
        let port = url.port_or_known_default().filter(|_| with_port);
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}://{}{port}/*", url.scheme(), url.host_str().unwrap_or_default())
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::of(text).ok_or_else(|| {
            format!("{text:?} is not a site: give one host with its scheme, such as https://example.com")
        })
    }
}

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
