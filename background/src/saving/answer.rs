//! Judges a server's answer before its body is saved, whoever fetched it.

use wu_core::wire::agent::NameSources;
use wu_core::wire::ask::FileHead;
use wu_core::{Failure, text};

use crate::context::Context;
use crate::saving::file;

/// Begins the file, unless a browser would save none. `url` is the address that was asked for.
pub async fn begin(context: &Context, url: &str, head: FileHead, proposed: &str) -> Result<(), Failure> {
    let FileHead { redirected_to, status, content_disposition, content_type, content_length } = head;
    // Nothing about a site that is off reaches a caller.
    let shown =
        redirected_to.as_deref().filter(|to| context.worker.policy.enabled_origin(Some(to)).is_some());
    let shown = text::brief(shown.unwrap_or(url));
    if !matches!(status, 200..204 | 206..300) {
        return Err(Failure::new(format!("{shown} answered {status}")));
    }
    if redirected_to.is_some() && content_type.starts_with("text/html") && content_disposition.is_empty() {
        return Err(Failure::new(format!(
            "The address leads to a web page, as it does when the user must sign in: {shown}"
        )));
    }
    file::ensure_within_limit(js_sys::parse_float(&content_length))?;
    let url = redirected_to.unwrap_or_else(|| url.into());
    file::begin(context, NameSources { content_disposition, proposed: proposed.into(), url, content_type })
        .await
}
