//! The secrets that a command is given with `--secret`. An agent writes `{{secret:NAME}}`, and never sees the value.

use serde::{Deserialize, Serialize};

use crate::{Failure, Origin, text};

const START: &str = "{{secret:";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GivenSecret {
    pub name: String,
    pub origin: Origin,
    pub value: String,
}

/// The name, if the whole text stands for a secret.
pub fn name_in(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("{{")?.strip_suffix("}}")?;
    let (word, name) = inner.split_once(':')?;
    (word.trim().eq_ignore_ascii_case("secret") && !name.contains(['{', '}'])).then(|| name.trim())
}

/// Refuses a secret anywhere but as the whole of a value that is `entered`. `params` are all of the call's, as JSON.
pub fn check_places(params: &str, entered: &[String]) -> Result<(), Failure> {
    if params.matches(START).count() > entered.iter().filter(|value| name_in(value).is_some()).count() {
        return Err(Failure::secret_refused(
            "a secret can only be the whole value of a fill's field, or the whole text of a type. Nothing was done",
        ));
    }
    Ok(())
}

/// The name and value of each secret that these texts stand for, if all are for a document of this origin.
pub fn resolve<'a>(
    texts: impl Iterator<Item = &'a String>,
    given: &[GivenSecret],
    origin: Option<&Origin>,
) -> Result<Vec<(String, String)>, Failure> {
    let value = |name: &str| {
        let named = || given.iter().filter(|secret| secret.name == name);
        let quoted = text::quote(&text::cut(name, 60));
        match (named().find(|secret| Some(&secret.origin) == origin), named().next()) {
            (Some(secret), _) => Ok((name.to_owned(), secret.value.clone())),
            (None, Some(other)) => Err(Failure::secret_refused(format_args!(
                "{quoted} is for {} only. Nothing was typed",
                other.origin
            ))),
            (None, None) => Err(Failure::secret_refused(format_args!(
                "there is no secret {quoted}. Nothing was typed"
            ))
            .with_hint(
                "browser_info names this site's secrets. The user adds one with --secret NAME@ORIGIN.",
            )),
        }
    };
    texts.filter_map(|text| name_in(text)).map(value).collect()
}
