use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
    require,
};
use crate::tools::element::ElementQuery;
use crate::{Failure, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wait {
    pub text: Option<String>,
    pub selector: Option<String>,
    #[serde(default)]
    pub gone: bool,
    /// ms
    #[serde(default = "number::<10000>")]
    pub timeout: u32,
    pub within: Option<String>,
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waited {
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub visible: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gone: bool,
    /// The time is in milliseconds.
    pub waited: u32,
}

impl Wait {
    /// `absence` says why an element is not visible.
    pub fn timed_out(&self, absence: &str) -> Failure {
        let (state, cause) = if self.gone { ("gone", "It is still visible") } else { ("visible", absence) };
        Failure::timed_out(format_args!("waiting for {} to be {state}. {cause}", self.query().describe()))
    }
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role).with_text(&self.text)
    }
}

impl Definition for Wait {
    type Output = Waited;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_wait",
        description: "Wait until a text or element is visible, or gone.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        self.query().require_selector_or_text()?;
        require(self.timeout <= limits::WAIT_MS, "'timeout' is over the limit of 45000 ms (45 s)")
    }

    fn destination(&self) -> Destination<'_> {
        // A wait may be for just this: that a ref is gone. It looks into frames by itself.
        let query = self.query().reference().map(ElementQuery::of_selector);
        query.map_or(Destination::Page, |query| Destination::Element {
            query: Box::new(query),
            is_optional: self.text.is_some() || self.gone,
        })
    }
}
