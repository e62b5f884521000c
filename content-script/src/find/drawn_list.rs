//! Tells of a choice in a list that a script draws, whose control does not hold it.

use web_sys::Element;
use wu_core::edit::{PageField, Shows};
use wu_core::text::squeeze;

use super::edits::{described, has_all, shows, tell_edit};
use super::field_errors;
use super::field_label::label_of;
use crate::dom::node::{self, is};
use crate::dom::text::inner_text;
use crate::dom::tree;
use crate::page::Page;
use crate::state::fields::{DrawnChoice, DrawnList, EditedField};

/// It shows its choice within this many elements around its control.
const WRAPPERS: usize = 3;

impl DrawnList {
    pub fn before_choice(control: &Element) -> Self {
        let (own, label) = (shows(control).filter(|own| !own.is_empty()), label_of(control));
        let is_own = |outer: &Element| {
            !is(outer, ":has(label,[role=option])")
                && node::select_in(outer, field_errors::FIELD).count() <= 1
        };
        // While it is searched in, it may show no choice at all.
        let mut drawn = None;
        for outer in tree::lineage(control).take(WRAPPERS).take_while(is_own) {
            if !drawn.insert((outer.clone(), squeeze(&inner_text(&outer)))).1.is_empty() {
                break;
            }
        }
        // The name of a button that opens a list often ends with its choice.
        let bare = drawn.as_ref().and_then(|(_, text)| label.strip_suffix(text)).map(str::trim);
        let label = bare.filter(|bare| !bare.is_empty()).unwrap_or(&label).into();
        Self { control: control.clone(), label, drawn, own }
    }

    /// The choice that a press on this option has drawn. An option may say more than its list then shows, or may have been taken out.
    pub fn drawn_choice(&self, option: &str) -> Option<String> {
        let (outer, was) = self.drawn.as_ref()?;
        match squeeze(&inner_text(outer)) {
            now if now == *was => None,
            now if now.contains(option) => Some(option.into()),
            now => (was.contains(option) || (!now.is_empty() && (!was.is_empty() || option.contains(&now))))
                .then_some(now),
        }
    }

    /// It may show its choice anywhere, so a text counts as its old value only if the new one has taken that place.
    pub fn tell_choice(self, page: &Page, chosen: &[String]) {
        page.watched.borrow_mut().retain(|other| other.element != self.control);
        let redrawn = self.drawn.map(|(outer, was)| (was, squeeze(&inner_text(&outer)), outer));
        let (was, now, shown_in) = match redrawn.filter(|(_, now, _)| has_all(now, chosen)) {
            Some((was, now, outer)) if self.own.is_none() => {
                (if was.is_empty() { Shows::Unknown } else { Shows::Text(was) }, now, Some(outer))
            }
            _ => (self.own.unwrap_or(Shows::Unknown), chosen.join(", "), None),
        };
        // A search hides the choice that an earlier call made.
        let is_earlier = |edited: &&EditedField| edited.element == self.control && edited.drawn.is_some();
        let earlier = page.edited.borrow().iter().find(is_earlier).map(|edited| edited.last.clone());
        let was = earlier.filter(|_| was == Shows::Unknown).unwrap_or(was);
        let field = described(&self.control, self.label, Shows::Text(now));
        let field = PageField { name: String::new(), values: chosen.to_vec(), ..field };
        let drawn = DrawnChoice { shown_in, labels: chosen.to_vec(), own: shows(&self.control) };
        tell_edit(page, &self.control, was, field, Some(drawn));
    }
}
