use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::tools::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, TabPurpose, ToolFacts,
    require,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskUser {
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum UserReply {
    Answered { done: bool },
    Waiting { waiting: bool },
}

impl Definition for AskUser {
    type Output = UserReply;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_ask_user",
        description: "Ask the user to act, as for a login or code. If waiting, call again.",
        effect: Effect::Moves,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: false,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Nothing,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(!self.message.trim().is_empty(), "'message' is required")?;
        require(
            self.message.chars().nth(limits::MESSAGE_CHARS).is_none(),
            "'message' is over the limit of 2,000 characters",
        )
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Tab { id: None, purpose: TabPurpose::Show }
    }
}
