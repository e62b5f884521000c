use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Script {
    pub code: Option<String>,
    /// Waits for one that is running
    pub id: Option<u32>,
    #[serde(default)]
    pub stop: bool,
}

/// The worker only hears that it has ended. The command has what it logged and returned.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ended {}

impl Definition for Script {
    type Output = Ended;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_script",
        description: "Do a whole job in one call; prefer it. code is an async JavaScript body with no DOM or fetch. Await each of:
navigate(url)
click(what, {within, dialog: \"accept\", optional}?): what is a text, ref, CSS or item; within is a text in its row, or an extract's row
fill({labelOrCss: value}, submit?): sets and checks any kind of field; gives {url}
extract(css, {urls: true, next: false}?): rows as objects by heading, of all pages unless next is false; url is the row's link; \"table\" finds the data
find(what, {within, role}?): [{ref, name, text, value, url, checked}]
text(css?), read(css?, {query}?): the content as text, or as a short outline
load(file): rows, each of which fill takes; save(file, rows)
and the other tools with their parameters, as type(text), upload(what, paths), wait(what).
A wrong guess is cheap: a failed step or a refused save throws, and the error shows the page and what was saved. So look up, check and act in one script, on likely URLs and labels, and return early only if the data surprises you. The result confirms each save by the server's answer: do not read it back. Filter in the script, and return only what you must know, or \"ok\".",
        effect: Effect::Acts,
        needs: &[],
        site: SiteSource::Parameters,
        is_open_to_pages: false,
        sensitive: Sensitive::AllBut(&["id", "stop"]),
        page_hears: PageHears::Nothing,
        bulk: Bulk::Text("output"),
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        require(self.code.is_some() || self.id.is_some(), "'code' is required")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Nowhere
    }
}
