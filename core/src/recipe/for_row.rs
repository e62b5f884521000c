//! What a row's values make of a recipe: which fields they leave alone, and whether they can run at all.

use serde_json::{Value, json};

use super::document::{Recipe, RecipeStep};
use super::fault::{Fault, Why};
use super::keys::{goes_on, only_looks};
use super::signs::Signs;
use super::slots::{Entry, PICKED, Place, sole_param};
use super::takes::{Takes, ValueKind};
use super::template::{self, Values};
use crate::secrets::given;
use crate::{Tool, mask, text};

/// What a recipe asks of each row. It is worked out once, since a table may have 100,000 rows.
pub struct Needs<'a> {
    recipe: &'a Recipe,
    /// The parameters that say where to go or which record to act on, or whose typing other keys depend on.
    naming: Vec<&'a str>,
    /// Each parameter that is a field's whole value, with what that takes.
    entered: Vec<(&'a str, Takes)>,
    /// The templates of the files that it uploads.
    files: Vec<(String, Takes)>,
    /// The first of the recipe's own texts that has a brace missing.
    own_fault: Option<Fault>,
}

fn is_empty(values: &Values, name: &str) -> bool {
    values.get(name).is_some_and(|value| value.trim().is_empty())
}

/// The parameter that names the option which a step clicks.
fn picked_param(step: &RecipeStep) -> Option<&str> {
    let target = step
        .target
        .as_ref()
        .filter(|target| step.is(Tool::Click) && PICKED.contains(&target.role.as_str()))?;
    sole_param(&target.name).filter(|_| target.row.is_empty() && !step.expect.must_save())
}

impl Recipe {
    /// An empty cell unticks a box, since a spreadsheet often marks only the ticked ones.
    pub fn leaves_alone(&self, entry: &Entry<'_>, values: &Values) -> bool {
        let is_left = |name: &str| {
            is_empty(values, name)
                && (entry.takes.kind == ValueKind::File || self.param(name).is_none_or(|param| !param.clears))
        };
        let params = entry.params();
        entry.takes.kind != ValueKind::Box
            && !params.is_empty()
            && params.into_iter().all(is_left)
            && (entry.param().is_some() || template::fill(&entry.text(), values).trim().is_empty())
    }

    /// The fields of the step at this place that keep what the page has put there, each with its parameter.
    pub fn left_alone<'a>(&'a self, place: usize, values: &Values) -> Vec<(&'a str, &'a Signs)> {
        let step = &self.steps[place];
        let entries = step
            .entries()
            .filter(|entry| entry.takes.kind != ValueKind::File && self.leaves_alone(entry, values));
        let member =
            step.target.as_ref().filter(|target| ["radio", "checkbox"].contains(&target.role.as_str()));
        // A tick is added to those of its group, which it leaves alone.
        let unpicked = picked_param(step)
            .zip(member)
            .filter(|(name, member)| is_empty(values, name) || member.role == "checkbox");
        let with_params =
            |entry: Entry<'a>| entry.params().into_iter().filter_map(move |name| Some((name, entry.target?)));
        entries.flat_map(with_params).chain(unpicked).collect()
    }

    /// The picker that the step at this place types into, with its parameter. It may add to the choices that it has.
    pub fn added_to(&self, place: usize) -> Option<(&str, &Signs)> {
        let step = &self.steps[place];
        let picker = step.target.as_ref().filter(|field| step.is(Tool::Type) && field.role == "combobox")?;
        Some((step.entries().next()?.param()?, picker))
    }

    /// Whether a step of the row clicks the option with this label, or types it into a picker.
    pub fn picks(&self, label: &str, values: &Values) -> bool {
        let typed = (0..self.steps.len()).filter_map(|place| self.added_to(place)).map(|(name, _)| name);
        let mut picked =
            self.steps.iter().filter_map(picked_param).chain(typed).filter_map(|name| values.get(name));
        picked.any(|value| text::squeeze(value).to_lowercase() == text::squeeze(label).to_lowercase())
    }

    /// The step at this place as a row does it. It is None if the row's empty values leave nothing of it.
    pub fn step_for(&self, place: usize, values: &Values) -> Option<RecipeStep> {
        let recorded = &self.steps[place];
        let (mut step, mut left_alone) = (recorded.clone(), Vec::new());
        for entry in recorded.entries() {
            match entry.param().and_then(|name| values.get(name)) {
                _ if self.leaves_alone(&entry, values) => left_alone.push(entry.place),
                Some(value)
                    if entry.takes.many
                        || (entry.takes.kind == ValueKind::List && value.trim().is_empty()) =>
                {
                    let parts: Vec<_> = entry.takes.parts(value).into_iter().map(template::escaped).collect();
                    step.enter(entry.place, entry.spelled(&parts));
                }
                // A workbook gives a moment at midnight as its day alone.
                Some(value) if entry.takes.kind == ValueKind::DateTime && ValueKind::Date.fits(value) => {
                    step.enter(entry.place, format!("{} 00:00", value.trim()).into())
                }
                _ => {}
            }
        }
        let mut places = (0..).map(Place::Field);
        step.fields.retain(|_| places.next().is_none_or(|place| !left_alone.contains(&place)));
        if left_alone.contains(&Place::Own) {
            let submits =
                step.is(Tool::Type) && step.params.get("submit").is_some_and(|submit| submit == true);
            let enter = json!({ "key": "Enter" }).as_object().cloned().unwrap_or_default();
            return (submits && goes_on(&step)).then(|| RecipeStep {
                tool: Tool::Press.name().into(),
                params: enter,
                ..step
            });
        }
        let is_left = |typing: &RecipeStep| typing.entries().any(|entry| self.leaves_alone(&entry, values));
        let serves_nothing = !goes_on(&step) && self.typing_served_by(place).is_some_and(is_left);
        if let Some(field) = self.plain_field_of_enter(place).filter(|_| serves_nothing) {
            return Some(RecipeStep { target: Some(field.clone()), ..step });
        }
        let is_void = (step.is(Tool::Fill) && step.elements().next().is_none())
            || picked_param(&step).is_some_and(|name| is_empty(values, name))
            || serves_nothing
            || (step.is(Tool::Wait) && self.is_between_void_steps(place, values));
        (!is_void).then_some(step)
    }

    /// What such a wait is for never comes.
    fn is_between_void_steps(&self, place: usize, values: &Values) -> bool {
        let acts = |place: &usize| !only_looks(&self.steps[*place]);
        let around = [(0..place).rfind(acts), (place + 1..self.steps.len()).find(acts)];
        around.into_iter().all(|place| place.is_some_and(|place| self.step_for(place, values).is_none()))
    }

    pub fn needs(&self) -> Needs<'_> {
        let mut naming: Vec<_> = template::params_of(&self.start).collect();
        for step in &self.steps {
            let address = step.address_name().and_then(|name| step.params[name].as_str());
            let elements =
                step.elements().chain(&step.to).filter(|_| picked_param(step).is_none() && !step.optional);
            let texts = elements.flat_map(|signs| signs.row.iter().chain([&signs.name])).map(String::as_str);
            naming.extend(texts.chain(address).flat_map(template::params_of));
        }
        let keyed = (0..self.steps.len()).filter(|place| self.has_keys_that_need_it(*place));
        let keyed = keyed
            .flat_map(|place| self.steps[place].entries())
            .filter_map(|entry| entry.params().first().copied());
        naming.extend(keyed.filter(|name| self.param(name).is_none_or(|param| !param.clears)));
        let entries = || self.steps.iter().flat_map(RecipeStep::entries);
        let paths = |entry: Entry<'_>| {
            let paths = entry.value.as_array().into_iter().flatten().filter_map(Value::as_str);
            paths.map(|path| (path.to_owned(), entry.takes.clone())).collect::<Vec<_>>()
        };
        let as_typed = |entry: Entry<'_>| template::fill(&entry.text().replace("{{{{", ""), &Values::new());
        Needs {
            recipe: self,
            naming,
            entered: entries().filter_map(|entry| Some((entry.param()?, entry.takes))).collect(),
            files: entries().filter(|entry| entry.takes.kind == ValueKind::File).flat_map(paths).collect(),
            own_fault: entries().find_map(|entry| self.half_placeholder(&as_typed(entry))),
        }
    }

    fn half_placeholder(&self, text: &str) -> Option<Fault> {
        let is_half = |name: &str| {
            let inner = format!("{{{name}}}");
            text.match_indices(&inner)
                .any(|(at, _)| text[..at].ends_with('{') != text[at + inner.len()..].starts_with('}'))
        };
        let param = self.params.iter().filter(|_| text.contains('{')).find(|param| is_half(&param.name))?;
        Some(Fault::of_value(&param.name, text, Why::HalfPlaceholder))
    }
}

impl Needs<'_> {
    /// The first thing that keeps these values from running.
    pub fn fault(&self, values: &Values) -> Option<Fault> {
        let recipe = self.recipe;
        let open = || values.iter().filter(|(name, _)| recipe.param(name).is_some_and(|param| !param.secret));
        let unfit = |(name, takes): &(&str, Takes)| {
            let value = values.get(*name).filter(|value| given::name_in(value).is_none())?;
            let is_typed = ![ValueKind::Box, ValueKind::List, ValueKind::File].contains(&takes.kind);
            let why = match takes.max_length {
                _ if value.trim().is_empty() => (takes.required && is_typed).then_some(Why::Empty)?,
                _ if !takes.kind.fits(value) => Why::Unfit(takes.kind),
                _ if takes.one_line && is_typed && !takes.many && value.contains(['\n', '\r']) => {
                    Why::SeveralLines
                }
                // A page counts a text's length as JavaScript does.
                Some(most) if value.encode_utf16().count() > most as usize => Why::TooLong(most),
                _ => return None,
            };
            Some(self.of_value(name, value, why))
        };
        let is_blank = || {
            let is_box = |name: &String| {
                self.entered.iter().any(|(own, takes)| own == name && takes.kind == ValueKind::Box)
            };
            let clears = |name: &String| recipe.param(name).is_some_and(|param| param.clears);
            !values.is_empty()
                && values
                    .iter()
                    .all(|(name, value)| value.trim().is_empty() && !is_box(name) && !clears(name))
        };
        let saves_nothing = || {
            let saving = || (0..recipe.steps.len()).filter(|place| recipe.steps[*place].expect.must_save());
            let enters = |place: &usize| {
                recipe.steps[*place].target.is_none() || recipe.steps[*place].own_name().is_some()
            };
            saving().next().is_some()
                && saving().all(|place| enters(&place) && recipe.step_for(place, values).is_none())
        };
        self.own_fault
            .clone()
            .or_else(|| {
                (recipe.has_save() && (is_blank() || saves_nothing())).then(|| Fault::of_row(Why::AllEmpty))
            })
            .or_else(|| {
                self.naming
                    .iter()
                    .find(|name| is_empty(values, name))
                    .map(|name| Fault::of_value(name, "", Why::Empty))
            })
            .or_else(|| self.entered.iter().find_map(unfit))
            .or_else(|| open().find_map(|(_, value)| recipe.half_placeholder(value)))
    }

    /// A value that its list did not have in the recording.
    pub fn doubt(&self, values: &Values) -> Option<Fault> {
        self.entered.iter().filter(|(_, takes)| !takes.choices.is_empty()).find_map(|(name, takes)| {
            let part = takes.parts(values.get(*name)?).into_iter().find(|part| !takes.has_choice(part))?;
            Some(self.of_value(name, part, Why::NoChoice))
        })
    }

    pub fn has_choices(&self) -> bool {
        self.entered.iter().any(|(_, takes)| !takes.choices.is_empty())
    }

    pub fn uploads(&self) -> bool {
        !self.files.is_empty()
    }

    /// The paths of the files that a row uploads.
    pub fn files(&self, values: &Values) -> Vec<String> {
        let paths = |(path, takes): &(String, Takes)| {
            let is_known = template::params_of(path).all(|name| values.contains_key(name));
            let filled = if is_known { template::fill(path, values) } else { String::new() };
            takes.parts(&filled).into_iter().map(String::from).collect::<Vec<_>>()
        };
        self.files.iter().flat_map(paths).collect()
    }

    /// The same fault, with no secret in it.
    pub fn masked(&self, fault: Fault) -> Fault {
        self.of_value(&fault.param, &fault.value, fault.why)
    }

    fn of_value(&self, name: &str, value: &str, why: Why) -> Fault {
        let is_secret = self.recipe.param(name).is_some_and(|param| param.secret);
        Fault::of_value(name, if is_secret { mask::FILLED } else { value }, why)
    }
}
