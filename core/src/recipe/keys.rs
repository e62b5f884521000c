//! The keys and the click that belong to a recipe's typing: which text they take, and whether they can be left out with it.

use serde_json::Value;

use super::document::{Recipe, RecipeStep};
use super::signs::Signs;
use super::template::{self, Values};
use crate::Tool;
use crate::keys::Chord;
use crate::tools::facts::Effect;
use crate::tools::press::EnterTakes;

pub(super) fn only_looks(step: &RecipeStep) -> bool {
    Tool::from_name(&step.tool).is_some_and(|tool| tool.facts().effect == Effect::Looks)
}

/// Whether the step saves, or only leads to another page.
pub(super) fn goes_on(step: &RecipeStep) -> bool {
    step.expect.must_save() || (step.expect.page.is_some() && step.expect.sent.is_empty())
}

/// The key's own name, however the step spells it and whatever is held with it.
fn key_of(step: &RecipeStep) -> String {
    let spelled = step.params.get("key").and_then(Value::as_str).filter(|_| step.is(Tool::Press));
    spelled.and_then(|key| Chord::parse(key).ok()).map(|chord| chord.key.name).unwrap_or_default()
}

fn is_arrow(step: &RecipeStep) -> bool {
    key_of(step).starts_with("Arrow")
}

fn is_tab(step: &RecipeStep) -> bool {
    key_of(step) == "Tab"
}

fn is_named_alike(one: &Signs, other: &Signs) -> bool {
    one.name == other.name || (!one.id.is_empty() && one.id == other.id)
}

impl Recipe {
    fn acts_after(&self, place: usize) -> impl Iterator<Item = &RecipeStep> {
        self.steps[place + 1..].iter().filter(|step| !only_looks(step))
    }

    /// The keys that follow the typing at this place with no element of their own, up to one that goes on.
    fn keys_after(&self, place: usize) -> Vec<&RecipeStep> {
        let field = &self.steps[place].target;
        let is_own =
            |key: &&RecipeStep| key.is(Tool::Press) && (key.target.is_none() || key.target == *field);
        let mut keys: Vec<_> = self.acts_after(place).take_while(is_own).collect();
        keys.truncate(keys.iter().position(|key| goes_on(key)).map_or(keys.len(), |last| last + 1));
        keys
    }

    /// The typing whose field the click at this place opens, or whose text the key there takes, as Enter takes a tag.
    pub(super) fn typing_served_by(&self, place: usize) -> Option<&RecipeStep> {
        let step = &self.steps[place];
        let typing = if step.is(Tool::Click) {
            let next = self.acts_after(place).next()?;
            let (own, field) = step.target.as_ref().zip(next.target.as_ref())?;
            (own.role == field.role && own.row == field.row && is_named_alike(own, field)).then_some(next)?
        } else {
            let before = self.steps[..place]
                .iter()
                .rposition(|before| !only_looks(before) && !before.is(Tool::Press))?;
            self.keys_after(before)
                .iter()
                .any(|key| std::ptr::eq(*key, step))
                .then_some(&self.steps[before])?
        };
        typing.is(Tool::Type).then_some(typing)
    }

    /// The field of that typing, if the step is an Enter there that may do more than take a suggestion, as add a line to an order.
    /// An arrow before it shows that the field has suggestions.
    pub(super) fn plain_field_of_enter(&self, place: usize) -> Option<&Signs> {
        let field = self.typing_served_by(place)?.target.as_ref()?;
        let follows_arrow =
            self.steps[..place].iter().rfind(|before| !only_looks(before)).is_some_and(is_arrow);
        (key_of(&self.steps[place]) == "Enter" && field.role == "textbox" && !follows_arrow).then_some(field)
    }

    /// Whether the step at this place types, and the keys around it do more than take its text and leave its field. Without the
    /// typing, those would erase the field or reach another.
    pub(super) fn has_keys_that_need_it(&self, place: usize) -> bool {
        let before = self.steps[..place].iter().rfind(|before| !only_looks(before));
        let erases = before.is_some_and(|before| ["Backspace", "Delete"].contains(&key_of(before).as_str()));
        let keys = self.keys_after(place);
        let next =
            self.acts_after(place).nth(keys.len()).filter(|_| keys.last().is_some_and(|last| !goes_on(last)));
        let types_on = next.is_some_and(|next| next.is(Tool::Type) && next.target.is_none());
        let mut keys = keys.into_iter().skip_while(|key| is_arrow(key)).peekable();
        keys.next_if(|key| key_of(key) == "Enter");
        keys.next_if(|key| goes_on(key));
        self.steps[place].is(Tool::Type)
            && (erases
                || types_on
                || keys.any(|key| goes_on(key) || !(is_tab(key) || key_of(key) == "Escape")))
    }

    /// The template that the step at this place enters or, for a key, that its field has got before any Tab.
    /// It is None if that does not vary.
    fn last_entered(&self, place: usize) -> Option<String> {
        let own = self.steps.get(place)?;
        let is_entering =
            |step: &RecipeStep| !only_looks(step) && (!step.is(Tool::Press) || is_tab(step) || goes_on(step));
        let first =
            if own.is(Tool::Press) { self.steps[..place].iter().rposition(is_entering)? } else { place };
        let entry = self.steps[first].entries().last()?;
        let is_in_field = |key: &RecipeStep| {
            let both = key.target.as_ref().zip(entry.target);
            both.is_none_or(|(one, other)| is_named_alike(one, other))
        };
        let mut keys = self.steps[first..=place].iter().filter(|step| step.is(Tool::Press));
        Some(entry.text()).filter(|text| template::has_params(text) && keys.all(is_in_field))
    }

    /// Which suggestion an Enter of the step at this place may take.
    pub fn enter_takes(&self, place: usize) -> EnterTakes {
        match self.last_entered(place).and(self.steps.get(place)).map(|step| &step.expect) {
            None => EnterTakes::Any,
            Some(expect) if expect.sent.is_empty() && expect.page.is_none() => EnterTakes::Typed,
            Some(expect) if expect.must_save() || expect.opens_record() => EnterTakes::TypedForGood,
            Some(_) => EnterTakes::TypedOrNone,
        }
    }

    /// The row's own text for the key at this place, if that is empty or an arrow may have put a suggestion in its stead.
    pub fn typed_for_key(&self, place: usize, values: &Values) -> Option<String> {
        let before = self.steps.iter().take(place).rfind(|step| !only_looks(step))?;
        let text = self.last_entered(place).filter(|_| self.steps[place].is(Tool::Press))?;
        Some(template::fill(&text, values)).filter(|text| is_arrow(before) || text.trim().is_empty())
    }
}
