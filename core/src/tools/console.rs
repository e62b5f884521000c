use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
};
use crate::{mask, text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Console {
    #[serde(default)]
    pub level: LogLevel,
    #[serde(default = "number::<30>")]
    pub limit: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Log,
    Warn,
    Error,
    #[default]
    All,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Messages {
    pub messages: Vec<ConsoleMessage>,
    pub total: usize,
    pub showing: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConsoleMessage {
    pub level: LogLevel,
    pub message: String,
    pub timestamp: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// A message from an earlier page has that page's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
}

impl Definition for Console {
    type Output = Messages;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_console",
        description: "Latest console messages and errors.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Page
    }
}

impl Console {
    /// Picks the last matches among the messages, which are oldest first.
    pub fn pick(&self, mut messages: Vec<ConsoleMessage>) -> Messages {
        let total = messages.len();
        messages.retain(|entry| self.level == LogLevel::All || entry.level == self.level);
        messages.drain(..messages.len().saturating_sub(self.limit as usize));
        messages.iter_mut().for_each(|entry| entry.message = text::brief(&mask::urls(&entry.message)));
        Messages { showing: messages.len(), messages, total }
    }
}
