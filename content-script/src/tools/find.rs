//! Runs a script's `find`.

use web_sys::Element;
use webext::js;
use wu_core::text::{cut, squeeze};
use wu_core::tools::find::{Find, Item, Items};
use wu_core::{Failure, limits};

use crate::aria::{name, role, states, value};
use crate::call::Call;
use crate::dom::facts::Facts;
use crate::dom::node::is;
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::tree::closest;
use crate::find::locator;
use crate::read::{items, table};

pub fn run(call: &Call, params: Find) -> Result<Items, Failure> {
    let found = locator::all(call, &params.query())?;
    if found.len() > limits::FOUND_ITEMS {
        return Err(Failure::invalid_params("over the limit of 5,000 elements fit: use extract, or within"));
    }
    let described = |element| Item { cells: params.cells.then(|| cells(element)), ..item(call, element) };
    Ok(Items { items: found.iter().map(described).collect() })
}

fn cells(element: &Element) -> Vec<String> {
    let row = Facts::of(element);
    if table::is_row(&row) {
        table::outermost(&row, table::is_cell).map(|cell| table::read_cell(&cell).text).collect()
    } else {
        items::cells(element).into_iter().map(|(_, text)| text).collect()
    }
}

fn item(call: &Call, element: &Element) -> Item {
    let facts = Facts::of(element);
    let role = role::of(&facts);
    let can_be_ticked = matches!(role, Some("checkbox" | "radio" | "switch"));
    let text = if is_secret(element) { String::new() } else { squeeze(&inner_text(element)) };
    let name = Some(name::of(&facts, role)).filter(|name| !name.is_empty());
    let is_native_box = is(element, "input:is([type=checkbox],[type=radio])");
    Item {
        reference: call.refs.of(element),
        role: role.unwrap_or("generic").into(),
        name: name.unwrap_or_else(|| cut(&text, 200).into()),
        text,
        value: value::of(&facts, role).or_else(|| element.get_attribute("value").filter(|_| is_native_box)),
        url: closest(element, "a[href]").and_then(|link| js::get(&link, "href").as_string()),
        checked: can_be_ticked.then(|| states::of(&facts).contains(&"checked")),
        cells: None,
    }
}
