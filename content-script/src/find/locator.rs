//! What a caller gave to name an element, and looking for that element.

use web_sys::Element;
use wu_core::text::{cut, quote};
use wu_core::{Failure, limits, reference};

use super::{near, text};
use crate::call::Call;
use crate::dom::layout::is_visible;
use crate::dom::query::Matches;
use crate::page::Page;
use crate::state::clock;

const POLL_MS: f64 = 25.0;

pub struct Found {
    pub element: Element,
    /// How many elements the CSS matched.
    pub matches: usize,
}

/// What a caller gave to name an element.
#[derive(Clone, Copy)]
pub struct Locator<'a> {
    pub selector: Option<&'a str>,
    pub text: Option<&'a str>,
}

impl<'a> Locator<'a> {
    pub fn new(selector: Option<&'a str>, text: Option<&'a str>) -> Result<Self, Failure> {
        let given = |part: Option<&'a str>| part.map(str::trim).filter(|part| !part.is_empty());
        match (given(selector), given(text)) {
            (None, None) => Err(Failure::invalid_params("'selector' or 'text' is required")),
            (selector, text) => Ok(Self { selector, text }),
        }
    }

    pub fn selector(selector: &'a str) -> Result<Self, Failure> {
        Self::new(Some(selector), None).map_err(|_| Failure::invalid_params("a selector cannot be empty"))
    }

    /// The selector's element, unless that is missing or hidden and the text names another.
    pub fn look(self, page: &Page) -> Result<Option<Found>, Failure> {
        let selected = self.selector.map_or(Ok(None), |selector| first_match(page, selector));
        let Some(text) = self.text else { return selected };
        match &selected {
            Ok(Some(found)) if is_visible(&found.element) => return selected,
            Err(_) if !self.selector.is_some_and(reference::is_ref) => return selected,
            _ => {}
        }
        text::best_match(page, text)?.map_or(selected, |element| Ok(Some(Found { element, matches: 1 })))
    }

    fn not_found(self, page: &Page) -> Failure {
        Failure::not_found(self.describe()).and(near::advice(page, self.selector, self.text))
    }

    pub fn describe(self) -> String {
        let selector = self.selector.map(|selector| cut(selector, 200).into_owned());
        let text = self.text.map(|text| format!("text {}", quote(&cut(text, 200))));
        selector.into_iter().chain(text).collect::<Vec<_>>().join(" or ")
    }
}

/// The element of a ref, or the first visible match of some CSS, else its first match.
pub fn by_selector(page: &Page, selector: &str) -> Result<Found, Failure> {
    let locator = Locator::selector(selector)?;
    locator.look(page)?.ok_or_else(|| locator.not_found(page))
}

/// Waits a little for the element to exist, and for `prepare` to accept it.
pub async fn when_ready<T>(
    call: &Call,
    locator: Locator<'_>,
    prepare: &dyn Fn(&Element) -> Result<T, Failure>,
) -> Result<(Found, T), Failure> {
    let deadline = clock::now() + limits::ELEMENT_MS;
    loop {
        call.ensure_live()?;
        let started = clock::now();
        let refusal = match locator.look(call)? {
            Some(found) => match prepare(&found.element) {
                Ok(prepared) => {
                    call.will_act_on(&found.element);
                    call.note_matches(found.matches);
                    return Ok((found, prepared));
                }
                Err(refusal) => Some(refusal),
            },
            None => None,
        };
        if clock::now() >= deadline {
            return Err(refusal.unwrap_or_else(|| locator.not_found(call)));
        }
        rest(call, started, deadline).await;
    }
}

pub fn first_match(page: &Page, selector: &str) -> Result<Option<Found>, Failure> {
    if reference::is_ref(selector) {
        return page.refs.resolve(selector).map(|element| Some(Found { element, matches: 1 }));
    }
    let mut matches = Matches::of(&page.shadow_roots, selector)?;
    if !matches.iter().any(|element| is_visible(&element)) && page.shadow_roots.finds_more() {
        matches = Matches::of(&page.shadow_roots, selector)?;
    }
    let element = matches.iter().find(is_visible).or_else(|| matches.iter().next());
    Ok(element.map(|element| Found { element, matches: matches.count() }))
}

/// Pauses between two looks, for longer where a look is costly, so that the page gets to run.
pub async fn rest(page: &Page, look_started: f64, deadline: f64) {
    let now = clock::now();
    page.clock.sleep(POLL_MS.max(2.0 * (now - look_started)).min(deadline - now).max(0.0)).await;
}
