//! What every tool must say about itself. Nothing here has a default, so the compiler names whatever
//! a new tool has left undecided.

use crate::permission::Permission;
use crate::tools::element::ElementQuery;

/// Implemented by a tool's parameters.
pub trait Definition {
    /// What the tool gives when it succeeds.
    type Output;

    const FACTS: ToolFacts;

    /// The rules that a schema could only state with `anyOf` at its root, which some clients reject.
    fn check(&self) -> Result<(), &'static str>;

    /// What this call will touch, and so what the gate judges it by.
    fn destination(&self) -> Destination<'_>;
}

/// The catalogue's columns.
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
    /// Nothing. A batch's steps are recorded by themselves.
    Never,
    Step,
    /// A step whose result comes back from a run.
    Output,
}

/// What a tool does to the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Nothing.
    Looks,
    /// It moves the view or the pointer, which loses nothing.
    Moves,
    /// Anything that a user could do.
    Acts,
}

/// What tells which site a call is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SiteSource {
    /// The caller's page. The site and its permissions are judged even if the parameters are invalid.
    CurrentPage,
    Parameters,
}

/// The parameters that may hold typed text, which is logged as its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sensitive {
    /// Only an answer to a prompt.
    PromptText,
    /// A refused call is logged too, and may have its text under a misspelt name.
    AllBut(&'static [&'static str]),
    /// The value of each of `fields`.
    Fields,
    /// Whatever each step's own tool says.
    Steps,
}

/// What the page's `ai:action:*` event tells of an agent's call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PageHears {
    /// There is no event: the call may be about other tabs.
    Nothing,
    /// The result may hold other frames' content, and is left out.
    NoResult,
    /// The parameters, and the reason of a failure, name the user's files.
    NoParams,
    Everything,
}

/// The field of a result that can be long. MCP clients get it in a block of its own, where it needs no
/// escaping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bulk {
    /// `changes`, if there are any.
    Changes,
    /// Text that is the whole result, and that the tool keeps within the limit on tokens.
    Text(&'static str),
    /// A PNG in base64.
    Image(&'static str),
    /// That of each step.
    Steps,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination<'a> {
    /// It touches no site itself.
    Nowhere,
    /// An address that is loaded without the help of a page.
    Address { url: &'a str },
    /// A tab as a whole, whose page may be broken, frozen or off. With no id, the current one.
    Tab { id: Option<i32>, purpose: TabPurpose },
    /// The top document of the caller's tab, or a calling page's own.
    Page,
    /// The document that has the element. `is_optional` lets a stale ref pass.
    Element { query: Box<ElementQuery>, is_optional: bool },
    /// The document that holds the focus.
    Focus,
    /// The page, and then the site that this route leads to.
    Route(&'a str),
    /// The page's own action of this name.
    PageAction(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TabPurpose {
    /// It changes nothing in the tab, so it needs no permission and no turn.
    Select,
    /// It waits for no turn, as it is the way out of a page that has frozen.
    Close,
    /// It is brought to the front, wherever it has got to.
    Show,
    Back,
    Load,
}

impl Destination<'_> {
    /// The element that `query` names, if it names one. A text is tried after a stale ref.
    pub fn element(query: ElementQuery) -> Self {
        if query == ElementQuery::default() {
            return Self::Page;
        }
        Self::Element { is_optional: query.text.is_some() || query.label.is_some(), query: Box::new(query) }
    }
}

/// For [`Definition::check`].
pub fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// For `#[serde(default = "…")]`.
pub fn number<const DEFAULT: u32>() -> u32 {
    DEFAULT
}
