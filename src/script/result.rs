//! `browser_script` as one call: what the script has logged and returned, and then what it did.

use serde_json::{Value, json};
use tokio::sync::watch;
use wu_core::outline::tokens;
use wu_core::script::Tally;
use wu_core::wire::agent::ClientKind;
use wu_core::{Failure, limits, text};

use super::{Script, Stopped};
use crate::client::Client;

/// A token is seldom longer, so a text that is cut to this is still over the limit.
const MOST_CHARS: usize = 50 * limits::RESULT_TOKENS;
const SAMPLE_CHARS: usize = 1_000;

pub async fn of_call(
    client: &Client,
    caller: ClientKind,
    params: Value,
    stop: watch::Receiver<bool>,
    tally: &watch::Sender<Tally>,
) -> Result<Value, Failure> {
    let (mut lines, mut room) = (Vec::new(), limits::RESULT_TOKENS);
    let mut log = |text: String| {
        let left = room.checked_sub(tokens::estimate(&text) + 1).filter(|_| text.len() < MOST_CHARS);
        lines.push(if left.is_some() { text } else { text::cut(&text, SAMPLE_CHARS).into() });
        room = left.ok_or_else(|| {
            Failure::new("its result is over the limit of 20,000 tokens: return less, or save it")
        })?;
        Ok(())
    };
    let mut script = Script {
        rows_left: None,
        client,
        caller,
        params,
        row: None,
        most_chars: MOST_CHARS,
        stop,
        tally,
        log: &mut log,
        before_sending: &|| Ok(()),
        picture: None,
    };
    let (outcome, picture) = (script.run(true).await, script.picture);
    let tally = tally.borrow();
    match outcome {
        Ok(()) => {
            if lines.is_empty() {
                lines.extend(tally.changes.clone());
            }
            lines.push(tally.summary());
            let mut result = json!({ "output": lines.join("\n") });
            picture.into_iter().for_each(|picture| result["picture"] = picture);
            Ok(result)
        }
        Err(Stopped::Refused(failure)) => Err(failure),
        Err(Stopped::Threw(failure) | Stopped::Ended(failure)) => {
            lines.push(tally.summary_of_stop());
            lines.extend(failure.earlier_results.as_deref().map(String::from));
            Err(Failure { earlier_results: Some(lines.join("\n").into()), ..failure })
        }
    }
}
