//! Runs `browser_select`.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlSelectElement};
use webext::js;
use wu_core::catalogue::PageOutput;
use wu_core::matching::WantedOption;
use wu_core::tools::select::{OneOrMany, Select, Selected};
use wu_core::{Failure, Kind};

use crate::call::Call;
use crate::dom::control::labelled_control;
use crate::dom::layout::{self, is_visible};
use crate::dom::node::is;
use crate::dom::style;
use crate::dom::text::phrase;
use crate::dom::tree::{self, closest};
use crate::find::actionable::{self, refusal};
use crate::find::{edits, locator};
use crate::input::approach::reveal_usable;
use crate::input::listbox::list::PLAIN_ITEM;
use crate::input::listbox::pick::{self, OnPick};
use crate::input::native_select::{self, Choice};
use crate::page::Page;
use crate::state::convert::to_js;
use crate::state::fields::DrawnList;
use crate::state::shim;

const ARIA_LIST: &str =
    "[role=combobox],[role=listbox],[aria-haspopup]:not([aria-haspopup=false]),[aria-autocomplete]";

pub async fn run(call: &Call, params: Select) -> Result<Selected, Failure> {
    let mut wanted: Vec<_> =
        params.value.as_slice().iter().map(|value| WantedOption::new(value, phrase)).collect();
    wanted.iter_mut().for_each(|option| option.prefers_label = call.is_filling.get());
    let prepare = |named: &Element| {
        let control = control_for(call, named)?;
        // A list that is open may lie over its own control.
        let has_scrolled = !is(&control, "[aria-expanded=true]") && reveal_usable(call, &control)?.1;
        Ok((control, has_scrolled))
    };
    let (found, (control, has_scrolled)) = locator::when_ready(call, &params.query(), &prepare).await?;
    if has_scrolled {
        call.clock.next_frame().await;
    }
    let is_native = is(&control, "select") || is(&found.element, "select");
    let drawn = (!is_native).then(|| DrawnList::before_choice(&control));
    if is(&control, "select") {
        edits::watch(call, &control);
        edits::tell_setting(call, &control);
    }
    let on_pick = |choice: &Choice| {
        call.acted_alone(&PageOutput::Select(selected(std::slice::from_ref(choice), &params.value)))
    };
    let chosen = if let Some(select) = control.dyn_ref::<HtmlSelectElement>() {
        native_select::choose(call, select, &wanted).await?
    } else if let Ok(suggestions) = js::get(&control, "list").dyn_into::<Element>() {
        native_select::suggest(call, &control, &suggestions, &wanted).await?
    } else if is(&found.element, "select") {
        through_widget(call, &found.element, &control, &wanted, &on_pick).await?
    } else {
        pick::choose(call, &control, &wanted, &on_pick).await?
    };
    let result = selected(&chosen, &params.value);
    if let Some(drawn) = drawn {
        drawn.tell_choice(call, result.text.as_slice());
    }
    call.shim.emit(
        "browser:selected",
        &[
            ("selector", &shim::masked(&params.selector.unwrap_or_else(|| call.refs.of(&found.element)))),
            ("value", &to_js(&result.selected)?),
        ],
    );
    Ok(result)
}

fn selected(chosen: &[Choice], asked: &OneOrMany) -> Selected {
    let each = |part: fn(&Choice) -> String| match (chosen, asked) {
        ([only], OneOrMany::One(_)) => OneOrMany::One(part(only)),
        (all, _) => OneOrMany::Many(all.iter().map(part).collect()),
    };
    let selected = each(|choice| choice.value.as_ref().unwrap_or(&choice.label.text).clone());
    Selected { selected, text: each(|choice| choice.label.text.clone()) }
}

/// Picks in the widget that is drawn for a hidden select, which may get its options only as they are picked.
async fn through_widget(
    call: &Call,
    select: &Element,
    widget: &Element,
    wanted: &[WantedOption],
    on_pick: OnPick<'_>,
) -> Result<Vec<Choice>, Failure> {
    let by_label = |choice: &Choice| WantedOption::new(&format!("text:{}", choice.label.text), phrase);
    let labels = match native_select::resolve(call, select, wanted) {
        Ok(native) => native.iter().map(by_label).collect(),
        Err(failure) if failure.is(Kind::OptionNotFound) => wanted.to_vec(),
        Err(failure) => return Err(failure),
    };
    let picked = pick::choose(call, widget, &labels, on_pick).await?;
    // The hidden select is read back, because it is what the form sends.
    let native = native_select::resolve(call, select, &picked.iter().map(by_label).collect::<Vec<_>>()).ok();
    let is_committed =
        native.as_ref().is_some_and(|native| native.iter().all(|choice| is(&choice.element, ":checked")));
    call.effects.borrow_mut().unverified = !is_committed;
    Ok(native.unwrap_or(picked))
}

/// The control that a user would work: a label's, a wrapper's, or the widget drawn for a hidden select.
fn control_for(page: &Page, named: &Element) -> Result<Element, Failure> {
    let named = &labelled_control(named).unwrap_or_else(|| named.clone());
    let inside = |outer: &Element| {
        let candidates = std::iter::once(outer.clone()).chain(tree::descendants(outer));
        candidates.into_iter().find(|inner| {
            is(inner, &format!("{ARIA_LIST},input[list],select"))
                && is_visible(inner)
                && !(is(inner, "select") && is_put_away(inner))
        })
    };
    if is(named, "select") {
        let is_replaced = is_put_away(named);
        let widget = || {
            closest(named, ARIA_LIST)
                .or_else(|| inside(&named.next_element_sibling()?).filter(|widget| !is(widget, "select")))
        };
        return Ok(is_replaced.then(widget).flatten().unwrap_or_else(|| named.clone()));
    }
    actionable::ensure_rendered(page, named)?;
    let opens_something =
        || Some(named.clone()).filter(|named| is(named, "[aria-expanded],[aria-controls],summary"));
    let holds_links = || {
        let opener = tree::inside(named, "summary,[aria-expanded]").into_iter().next();
        opener.or_else(|| Some(named.clone()).filter(|named| !tree::inside(named, PLAIN_ITEM).is_empty()))
    };
    let control =
        inside(named).or_else(|| closest(named, ARIA_LIST)).or_else(opens_something).or_else(holds_links);
    control.ok_or_else(|| {
        refusal(page, named, "is no select, combobox or listbox. Click it, and then its option")
    })
}

/// Whether a select is kept only for the form's sake.
fn is_put_away(select: &Element) -> bool {
    let is_clipped =
        style::property(select, "clip") != "auto" || style::property(select, "clip-path") != "none";
    !is_visible(select)
        || is_clipped
        || layout::area(select) <= 4.0
        || is(select, "[aria-hidden=true],[hidden],[tabindex='-1']")
}
