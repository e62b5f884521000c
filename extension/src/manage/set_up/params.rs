//! The controls that say where each parameter's value comes from: a column of the table, or one value for every row.

use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use wu_core::recipe::document::Recipe;
use wu_core::recipe::kept_run::KeptRun;
use wu_core::recipe::table::{Reading, Source};
use wu_core::recipe::template::Values;
use wu_core::text::cut;

use crate::dom;
use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;

/// The value of the option for no column. That of a column is its heading after `COLUMN`.
const SAME: &str = "same";
const COLUMN: &str = "column:";

pub struct ParamControls {
    params: Vec<(String, HtmlSelectElement, HtmlInputElement)>,
    /// The headings that an earlier run of the same table had.
    headings: Vec<(String, String)>,
}

impl ParamControls {
    pub fn new(recipe: &Recipe, like: Option<&KeptRun>) -> Fallible<Self> {
        let (mut params, mut rows) = (Vec::new(), Vec::new());
        for param in &recipe.params {
            let (input, label) =
                (dom::new_input(if param.secret { "password" } else { "text" })?, legible(&param.name));
            input.set_name(&param.name);
            input.set_autocomplete("off");
            input.set_attribute("aria-label", &label)?;
            input.set_value(like.and_then(|run| run.shared.get(&param.name)).map_or("", String::as_str));
            let select = dom::with_attributes(
                dom::element("select", "", &[])?,
                &[("aria-label", &say_with("columnFor", &[&label]))],
            )?;
            select.set_hidden(true);
            rows.push(dom::element("div", "param", &[&dom::text("span", "", &label)?, &select, &input])?);
            params.push((param.name.clone(), select.unchecked_into(), input));
        }
        dom::replace_children(&dom::by_id("runner-values")?, &rows);
        let headings = like.iter().flat_map(|run| {
            run.columns.iter().map(|(name, column)| (name.clone(), run.headings[*column].clone()))
        });
        Ok(Self { params, headings: headings.collect() })
    }

    pub fn without_value(&self) -> Vec<String> {
        self.params
            .iter()
            .filter(|(.., input)| input.value().is_empty())
            .map(|(name, ..)| name.clone())
            .collect()
    }

    pub fn offer_columns(&self, source: Option<&Source>) -> Fallible {
        let names: Vec<_> = self.params.iter().map(|(name, ..)| name.clone()).collect();
        let reading = Reading { headings: self.headings.clone(), ..Reading::default() };
        let (headings, found) = source.map(|source| source.header(&names, &reading)).unwrap_or_default();
        let columns = headings.iter().filter(|heading| !heading.is_empty());
        let options: Vec<_> = [(String::new(), say("chooseColumn"))]
            .into_iter()
            .chain(columns.map(|heading| {
                (format!("{COLUMN}{heading}"), say_with("theColumn", &[&legible(&cut(heading, 40))]))
            }))
            .chain([(SAME.into(), say("sameForAll"))])
            .collect();
        for (place, (_, select, input)) in self.params.iter().enumerate() {
            let column =
                found.get(place).copied().flatten().map(|column| format!("{COLUMN}{}", headings[column]));
            select.set_hidden(source.is_none());
            dom::set_options(
                select,
                &options,
                column.as_deref().unwrap_or(if input.value().is_empty() { "" } else { SAME }),
            )?;
        }
        Ok(())
    }

    /// A value that was typed stays in sight beside a column, since the two exclude each other.
    pub fn show_inputs(&self) {
        for (_, select, input) in &self.params {
            input.set_hidden(select.value().starts_with(COLUMN) && input.value().is_empty());
            if select.value().is_empty() && !input.value().is_empty() {
                select.set_value(SAME);
            }
        }
    }

    /// The parameters that need a column, each with its heading, and the values that hold for every row.
    pub fn chosen(&self) -> (Vec<(String, String)>, Values) {
        let (mut columns, mut shared) = (Vec::new(), Values::new());
        for (name, select, input) in &self.params {
            let (choice, value) = (select.value(), input.value());
            if select.hidden() || choice == SAME || !value.is_empty() {
                shared.insert(name.clone(), value.clone());
            }
            if !select.hidden() && (choice.starts_with(COLUMN) || !shared.contains_key(name)) {
                columns.push((name.clone(), choice.strip_prefix(COLUMN).unwrap_or(name).into()));
            }
        }
        (columns, shared)
    }
}
