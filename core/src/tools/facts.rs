//! Lists what every tool must say about itself. Nothing here has a default, so the compiler names whatever
//! a new tool has left undecided.

use crate::permission::Permission;
use crate::tools::element::ElementQuery;

/// Each tool's parameter type implements this.
pub trait Definition {
    type Output;

    const FACTS: ToolFacts;

    /// Checks the rules that a schema could only state with `anyOf` at its root, which some clients reject.
    fn check(&self) -> Result<(), &'static str>;

    /// Says what this call will touch, and so what the gate judges it by.
    fn destination(&self) -> Destination<'_>;
}

/// These are the columns of a tool's row in the catalogue.
#[derive(Clone, Copy, Debug)]
pub struct ToolFacts {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub needs: &'static [Permission],
    pub site: SiteSource,
    /// Whether a page may call it with `wu.ai.execute`.
    pub is_open_to_pages: bool,
    pub sensitive: Sensitive,
    pub page_hears: PageHears,
    pub bulk: Bulk,
    pub in_recipe: InRecipe,
}

/// What a recording makes of a call that succeeded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InRecipe {
    /// The call is not recorded. A batch's steps are recorded by themselves.
    Never,
    Step,
    /// The call becomes a step whose result a run returns.
    Output,
}

/// What a tool does to the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Looks,
    /// The tool moves the view or the pointer, which loses nothing.
    Moves,
    /// The tool may do anything that a user could.
    Acts,
}

/// What tells which site a call is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteSource {
    /// The caller's page tells the site, whose permissions are judged even if the parameters are invalid.
    CurrentPage,
    Parameters,
}

/// The parameters that may hold typed text, which is logged as its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sensitive {
    /// Only the answer to a prompt is typed text.
    PromptText,
    /// All other parameters count, because a refused call is logged too and may have misspelt a name.
    AllBut(&'static [&'static str]),
    /// The value of each of `fields` is typed text.
    Fields,
    /// Each step's own tool decides.
    Steps,
}

/// What the page's `ai:action:*` event tells of an agent's call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PageHears {
    /// There is no event: the call may be about other tabs.
    Nothing,
    /// The result may hold other frames' content, and is left out.
    NoResult,
    /// The parameters and the reason of a failure are left out, because they name the user's files.
    NoParams,
    Everything,
}

/// The field of a result that can be long. MCP clients get it in a block of its own, where it needs no
/// escaping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bulk {
    /// The long field is `changes`, if there are any.
    Changes,
    /// The field is the whole result, and the tool keeps it within the limit on tokens.
    Text(&'static str),
    /// The field is a PNG in base64.
    Image(&'static str),
    /// Each step has the long field of its own tool.
    Steps,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination<'a> {
    /// The call touches no site itself.
    Nowhere,
    /// The call loads an address without the help of a page.
    Address { url: &'a str },
    /// The call is about a whole tab, by default the current one. Its page may be broken, frozen or off.
    Tab { id: Option<i32>, purpose: TabPurpose },
    /// The call goes to the top document of the caller's tab, or to a calling page's own.
    Page,
    /// The call goes to the document that has the element. `is_optional` lets a stale ref pass.
    Element { query: Box<ElementQuery>, is_optional: bool },
    /// The call goes to the document that holds the focus.
    Focus,
    /// The call touches the page, and then the site that this route leads to.
    Route(&'a str),
    /// The call runs the page's own action of this name.
    PageAction(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TabPurpose {
    /// Selecting changes nothing in the tab, so it needs no permission and no turn.
    Select,
    /// Closing waits for no turn, as it is the way out of a page that has frozen.
    Close,
    /// The tab is brought to the front, wherever it has got to.
    Show,
    Back,
    Load,
}

impl Destination<'_> {
    /// Leads to the element that `query` names, or else to the page. A text is tried after a stale ref.
    pub fn element(query: ElementQuery) -> Self {
        if query == ElementQuery::default() {
            return Self::Page;
        }
        Self::Element { is_optional: query.text.is_some() || query.label.is_some(), query: Box::new(query) }
    }
}

/// States one rule of a [`Definition::check`].
pub fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub fn require_file_name(out: Option<&str>) -> Result<(), &'static str> {
    require(
        !out.is_some_and(|out| out.contains(['/', '\\'])),
        "'out' is a file's name, with no folder: it is saved under --downloads",
    )
}

/// Gives a default to `#[serde(default = "…")]`, which takes only a function.
pub fn number<const DEFAULT: u32>() -> u32 {
    DEFAULT
}
