//! The writes that a call caused, and their lines in `sent`.

use serde::{Deserialize, Serialize};

use crate::{mask, text};

const ADDRESS_CHARS: usize = 150;

/// A request other than GET, HEAD and OPTIONS, or all the messages on one WebSocket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Write {
    pub method: String,
    /// A path on the page's own origin, else a whole URL.
    pub address: String,
    pub state: WriteState,
    /// 0 unless it was answered.
    pub status: u16,
    pub redirected_to: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WriteState {
    Answered,
    /// The call ended first.
    Unanswered,
    Failed,
    /// Its answer is not for the page to see, as with a beacon.
    Unseen,
    /// A form's post, whose answer will replace the document.
    Loading,
    /// This many, on a WebSocket.
    Messages(u32),
}

/// Where the load that a form began has ended.
pub struct Landing<'a> {
    pub url: &'a str,
    pub status: Option<u16>,
    pub was_redirected: bool,
}

impl Write {
    pub fn line(&self) -> String {
        let brief = |address: &str| text::cut(&mask::urls(address), ADDRESS_CHARS).into_owned();
        let mut line = format!("{} {}", text::cut(&self.method, 20), brief(&self.address));
        line.extend(self.redirected_to.iter().map(|address| format!(" → {}", brief(address))));
        match self.state {
            WriteState::Answered => format!("{line} {}", self.status),
            WriteState::Unanswered | WriteState::Loading => line + " unanswered",
            WriteState::Failed => line + " failed",
            WriteState::Unseen => line,
            WriteState::Messages(1) => line + " 1 message",
            WriteState::Messages(count) => format!("{line} {count} messages"),
        }
    }

    /// Whether the page's own server said no, or never got it.
    pub fn was_refused(&self) -> bool {
        self.address.starts_with('/') && (self.status >= 400 || self.state == WriteState::Failed)
    }

    /// Ends a form's post. `origin` is that of the page that had the form.
    pub fn land(&mut self, origin: &str, landing: &Landing) {
        let url = landing.url.split('#').next().unwrap_or_default();
        let address = url.strip_prefix(origin).filter(|path| path.starts_with('/')).unwrap_or(url);
        if landing.was_redirected || mask::urls(address) != mask::urls(&self.address) {
            self.redirected_to = Some(address.into());
        }
        self.state = if landing.status.is_some() { WriteState::Answered } else { WriteState::Unseen };
        self.status = landing.status.unwrap_or_default();
    }
}
