//! Enter takes whichever suggestion is on top. In a recipe nobody sees which that was, so it must be the one that was typed.

use web_sys::Element;
use wu_core::matching::{BY_LABEL, WantedOption};
use wu_core::recipe::pattern;
use wu_core::tools::press::EnterTakes;
use wu_core::{Failure, suggestion, text};

use super::evidence::SELECTED;
use super::late;
use super::list::{List, has_open_list};
use super::page_lines::{page_lines, sorted_lines, without};
use super::pick::is_multiple;
use super::unmarked;
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::form::form_owner;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::{inner_text, phrase};
use crate::dom::{field, root};
use crate::find::actionable::{is_disabled, refusal};
use crate::find::pressed;
use crate::input::native_select::Choice;
use crate::state::focus;

const SENT_BY_FORM: &str = "form [name]";

/// What becomes of an Enter.
pub enum Enter {
    Press,
    /// The key might take another option than this one, which the field names.
    Click(Element),
    /// The field offers nothing. If it takes only its options, it keeps the text until it is left.
    PressAndLeave,
}

impl Enter {
    pub async fn conclude(&self, call: &Call, field: &Element) {
        if matches!(self, Self::PressAndLeave) && focus::current().as_ref() == Some(field) {
            call.focus.clear();
            call.focus.react().await;
            call.clock.next_frame().await;
            call.focus.give(field);
        }
    }
}

/// It fails if the key would take an option, and the field names none.
pub async fn before_enter(call: &Call, field: &Element) -> Result<Enter, Failure> {
    watch_choice(call, field);
    let Some(offer) = Offer::of(call, field).await? else { return Ok(Enter::Press) };
    // A list's own search box has no use for its text. Another field may take that as it is, as a new tag.
    let takes_one =
        offer.active.is_some() || (offer.only_picks && is(field, "[role=searchbox],[type=search]"));
    let may_take_one = takes_one || offer.only_picks || offer.is_for_good;
    if may_take_one {
        offer.ensure_no_twins(offer.only_picks)?;
    }
    let named = match offer.exact() {
        Some(exact) => exact,
        None if takes_one && !offer.options.is_empty() => offer.only_holder()?,
        None => {
            offer.ensure_top_is_named()?;
            let leaves = offer.only_picks && !offer.is_open;
            call.when_settled(move |call, _| {
                offer.ensure_none_other(call).and_then(|()| offer.ensure_used(call))
            });
            return Ok(if leaves { Enter::PressAndLeave } else { Enter::Press });
        }
    };
    // Enter may save the field's own text, which a click on the same option would not.
    let top = offer.options.first().filter(|_| offer.is_for_good).map(|first| &first.element);
    let is_next = offer.active.as_ref().or(top) == Some(&named.element);
    Ok(if may_take_one && !is_next { Enter::Click(named.element.clone()) } else { Enter::Press })
}

/// Tab takes a suggestion in some fields, and only leaves others, so no click can stand in for it.
pub async fn before_tab(call: &Call, field: &Element) -> Result<(), Failure> {
    watch_choice(call, field);
    let Some(offer) = Offer::of(call, field).await? else { return Ok(()) };
    offer.ensure_no_twins(offer.active.is_some())?;
    offer.ensure_top_is_named()?;
    call.when_settled(move |call, _| {
        // A field that takes only its options drops any other text as it is left, or keeps it and sends nothing of it.
        let field = &offer.list.control;
        let may_be_sent = is(field, SENT_BY_FORM) && !field::content(field).is_empty();
        let is_dropped = offer.is_open && offer.options.is_empty() && !may_be_sent && offer.is_unused(call);
        if is_dropped { Err(offer.not_found()) } else { offer.ensure_none_other(call) }
    });
    Ok(())
}

fn watch_choice(call: &Call, field: &Element) {
    if call.terms.holds_writes {
        pressed::watch_key(call, field);
    }
}

/// Whether the field's form saves its text, or searches for it on the page that the key has led to.
fn is_sent_as_typed(call: &Call, field: &Element) -> bool {
    let is_forms_own = |page: &String| {
        let action = form_owner(field).map(|form| attribute_text(&form, "action")).unwrap_or_default();
        let address = web_sys::Url::new_with_base(&action, &root::address());
        let path = address.map(|to| pattern::routed_path(&to.pathname(), to.hash().trim_start_matches('#')));
        !page.contains('?') && path.is_ok_and(|path| pattern::is_routed_path(page, &path))
    };
    is(field, SENT_BY_FORM) && call.terms.opens.as_ref().is_none_or(is_forms_own)
}

/// Fails the call if its key puts a text into the field, or closes a list from which it may have taken one.
fn keep_as_it_is(call: &Call, field: &Element) {
    let (field, before, lines) = (field.clone(), field::content(field), page_lines().len());
    call.when_settled(move |call, _| {
        let after = field::content(&field);
        let has_closed = call.terms.enter == EnterTakes::Typed && page_lines().len() < lines;
        if !has_closed && (after.trim().is_empty() || after == before) {
            Ok(())
        } else {
            Err(refusal(call, &field, "has an empty cell, and the key may have taken a suggestion"))
        }
    });
}

fn lines_beside(options: &[Choice]) -> Vec<String> {
    let offered = options.iter().map(|option| inner_text(&option.element) + "\n").collect::<String>();
    without(page_lines(), &sorted_lines(&offered))
}

/// What a field's list offers for a row's text.
struct Offer {
    list: List,
    typed: String,
    is_open: bool,
    options: Vec<Choice>,
    /// The lines that the page showed, apart from the options.
    lines: Vec<String>,
    /// The option that the field marks as the one that a key would take.
    active: Option<Element>,
    only_picks: bool,
    /// What the key takes is saved or opened at once. A field whose form sends its text needs no suggestion.
    is_for_good: bool,
}

impl Offer {
    /// Where the field names no open list, the key can only be judged by what it has done.
    async fn of(call: &Call, field: &Element) -> Result<Option<Self>, Failure> {
        if call.terms.enter == EnterTakes::Any {
            return Ok(None);
        }
        let typed = call.terms.typed.clone().unwrap_or_else(|| field::content(field)).trim().to_owned();
        if typed.is_empty() {
            let is_cell_empty = call.terms.typed.is_some() && call.terms.enter != EnterTakes::TypedOrNone;
            if is_cell_empty && has_open_list(field) && !List::of(call, field).options(call).is_empty() {
                return Err(refusal(call, field, "has an empty cell, and the key might take a suggestion"));
            }
            if is_cell_empty {
                keep_as_it_is(call, field);
            }
            return Ok(None);
        }
        late::await_suggestions(call, field, &typed).await?;
        let (is_open, only_picks) = (has_open_list(field), call.terms.enter == EnterTakes::Typed);
        // A list with nothing to offer may say that it is closed.
        if !(is_open || (only_picks && is(field, "input[role=combobox][aria-expanded=false]"))) {
            unmarked::watch(call, field, &typed);
            return Ok(None);
        }
        let list = List::of(call, field);
        let options = if is_open { list.options(call) } else { Vec::new() };
        let active = node::root(field).by_id(&attribute_text(field, "aria-activedescendant"));
        let is_for_good = call.terms.enter == EnterTakes::TypedForGood && !is_sent_as_typed(call, field);
        let offer = Self {
            list,
            typed,
            is_open,
            lines: lines_beside(&options),
            options,
            active,
            only_picks,
            is_for_good,
        };
        offer.ensure_can_be_taken(call)?;
        Ok(Some(offer))
    }

    fn ensure_can_be_taken(&self, call: &Call) -> Result<(), Failure> {
        let Some(named) = self.exact().or_else(|| self.only_holder().ok()) else { return Ok(()) };
        let option = &named.element;
        if call.terms.enter == EnterTakes::TypedOrNone {
            Ok(())
        } else if is_disabled(option) {
            Err(refusal(call, option, "is disabled"))
        } else if is(option, SELECTED) && is_multiple(option) {
            Err(refusal(
                call,
                option,
                "is chosen already, and the key might take it out. Leave its cell empty",
            ))
        } else {
            Ok(())
        }
    }

    fn exact(&self) -> Option<&Choice> {
        WantedOption::new(&format!("{BY_LABEL}{}", self.typed), phrase).exactly(&self.options)
    }

    /// An option may say more than its name, such as an address.
    fn holders(&self) -> Vec<&Choice> {
        let words = phrase(&self.typed);
        self.options.iter().filter(|option| words.whole_fit(&option.label).is_some()).collect()
    }

    fn only_holder(&self) -> Result<&Choice, Failure> {
        if let [only] = self.holders()[..] { Ok(only) } else { Err(self.not_found()) }
    }

    fn not_found(&self) -> Failure {
        if self.exact().is_none() {
            return WantedOption::new(&self.typed, phrase).not_found(&self.options);
        }
        let typed = text::quote(&text::cut(&self.typed, 200));
        Failure::option_not_found(format_args!(
            "{typed} is not the suggestion that the key takes. Record a click on it"
        ))
    }

    /// If the key `takes_one`, options that differ only in a detail count too, since the field may show none of that.
    fn ensure_no_twins(&self, takes_one: bool) -> Result<(), Failure> {
        let is_twin =
            |exact: &Choice| self.options.iter().any(|other| other.label == exact.label && other != exact);
        if self.exact().map_or_else(|| takes_one && self.holders().len() > 1, is_twin) {
            let typed = text::quote(&text::cut(&self.typed, 200));
            return Err(Failure::ambiguous(format_args!("several suggestions fit {typed}")));
        }
        Ok(())
    }

    /// Fails if the key may take for good an option that the text does not name.
    fn ensure_top_is_named(&self) -> Result<(), Failure> {
        let Some(first) = self.options.first().filter(|_| self.is_for_good) else { return Ok(()) };
        let named = self.exact().map_or_else(|| self.only_holder(), Ok)?;
        if named.element == *self.active.as_ref().unwrap_or(&first.element) {
            Ok(())
        } else {
            Err(self.not_found())
        }
    }

    /// Whether the key has made the page show the text, as in a list of chosen items.
    fn is_shown(&self, call: &Call) -> bool {
        let still_offered =
            if has_open_list(&self.list.control) { self.list.options(call) } else { Vec::new() };
        let words = phrase(&self.typed);
        without(lines_beside(&still_offered), &self.lines)
            .iter()
            .any(|line| words.whole_fit(&phrase(line)).is_some())
    }

    fn is_unused(&self, call: &Call) -> bool {
        !self.is_shown(call) && !call.has_sent()
    }

    /// Fails if the key has taken an option that the text did not name, or the field has dropped a text that named none.
    fn ensure_none_other(&self, call: &Call) -> Result<(), Failure> {
        let (field, words) = (&self.list.control, phrase(&self.typed));
        if !self.is_open {
            unmarked::ensure_none_other(call, field, &self.typed, &self.lines)?;
        }
        let shown = phrase(&field::content(field));
        let is_wrong = match self.options.first() {
            // It may have gone back to its earlier choice, or only have spelled the text in its own way.
            None => self.only_picks && suggestion::is_unlike(&words, &shown) && self.is_unused(call),
            // The field has handed on what it took.
            Some(first) if shown.text.is_empty() => {
                let taken = self.active.as_ref().unwrap_or(&first.element);
                self.only_picks
                    && self.exact().is_none_or(|exact| exact.element != *taken)
                    && (self.holders().len() > 1 || !self.is_shown(call))
            }
            Some(first) => {
                let labels: Vec<_> = self.options.iter().map(|option| &option.label).collect();
                let named = suggestion::named(&words, &labels);
                let taken = self.options.iter().find(|option| Some(&option.element) == self.active.as_ref());
                // The field may show a code, which tells nothing of the option that it stands for.
                let is_untold = named.is_some_and(|named| {
                    shown.lower_case != words.lower_case
                        && !suggestion::may_come_from(&shown, named)
                        && taken.unwrap_or(first).label != *named
                });
                is_untold || suggestion::has_taken_another(&words, &shown, &labels)
            }
        };
        if is_wrong { Err(self.not_found()) } else { Ok(()) }
    }

    /// Fails if Enter did nothing for want of an option.
    fn ensure_used(&self, call: &Call) -> Result<(), Failure> {
        let field = &self.list.control;
        let is_as_it_was = self.is_open
            && node::is_connected(field)
            && has_open_list(field)
            && phrase(&field::content(field)) == phrase(&self.typed);
        if is_as_it_was && self.options.is_empty() && self.list.options(call).is_empty() && !call.has_sent() {
            let typed = text::quote(&text::cut(&self.typed, 200));
            return Err(Failure::option_not_found(format_args!(
                "{typed}. {} offers nothing for it",
                mention(call, field)
            )));
        }
        Ok(())
    }
}
