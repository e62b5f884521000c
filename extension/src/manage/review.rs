//! A recording that has ended: the user names it, drops steps, and ticks the values that vary.

use web_sys::HtmlElement;
use wu_core::recipe::draft::{Draft, Warning};
use wu_core::wire::ui::{Overview, UiRequest};

use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible};
use crate::{dom, wording, worker};

pub fn listen() -> Fallible {
    dom::on_click(&dom::by_id("discard")?, || worker::tell(UiRequest::DiscardRecording)).forget();
    dom::on_event(&dom::by_id("review")?, "submit", save).forget();
    Ok(())
}

pub async fn show(overview: &Overview) -> Fallible {
    let (form, is_due) = (dom::by_id("review")?, overview.recording.is_some_and(|state| state.has_ended));
    if is_due != form.hidden() {
        return Ok(());
    }
    form.set_hidden(!is_due);
    dom::all("#review-steps, #review-values")?.for_each(|list| list.set_text_content(None));
    if !is_due {
        return dom::by_id("recipes-title")?.focus();
    }
    let name = dom::input("recipe-name")?;
    name.set_value("");
    name.focus()?;
    match worker::ask(UiRequest::Draft).await {
        Ok(draft) => draw(&draft),
        Err(error) => {
            problem::report(Err(error));
            Ok(())
        }
    }
}

fn draw(draft: &Draft) -> Fallible {
    let warning = |warning: &Warning| match warning {
        Warning::NoSave => say("warnNoSave"),
        Warning::MadeUp { step, text } => say_with("warnMadeUp", &[&step.to_string(), &legible(text)]),
    };
    let start = [say_with("startsAt", &[&legible(&draft.start)])]
        .into_iter()
        .chain(draft.warnings.iter().map(warning));
    dom::set_text(&dom::by_id("review-start")?, &start.collect::<Vec<_>>().join(" "));
    let ticked = |words: &str, is_checked| -> Fallible<HtmlElement> {
        let tick = dom::new_input("checkbox")?;
        tick.set_checked(is_checked);
        dom::element("li", "", &[&dom::element("label", "", &[&tick, &dom::text("span", "", words)?])?])
    };
    let steps = draft.steps.iter().map(|step| ticked(&wording::of_step(step), true));
    dom::replace_children(&dom::by_id("review-steps")?, &steps.collect::<Fallible<Vec<_>>>()?);
    let value = |(name, value): &(String, String)| {
        let (item, input, shown) = (
            ticked(&legible(&wu_core::text::cut(value, 120)), false)?,
            dom::new_input("text")?,
            legible(&wu_core::text::cut(value, 40)),
        );
        input.set_value(name);
        input.set_attribute("aria-label", &say_with("nameFor", &[&shown]))?;
        input.set_attribute("data-value", value)?;
        item.append_with_node_1(&input).map(|()| item)
    };
    let secrets =
        draft.secrets.iter().map(|name| dom::text("li", "quiet", &say_with("secretParam", &[name])));
    let mut items = draft.values.iter().map(value).chain(secrets).collect::<Fallible<Vec<_>>>()?;
    items.extend(items.is_empty().then(|| dom::text("li", "quiet", &say("noValues"))).transpose()?);
    dom::replace_children(&dom::by_id("review-values")?, &items);
    Ok(())
}

async fn save() -> Fallible {
    let dropped = dom::inputs("#review-steps input")?
        .enumerate()
        .filter(|(_, tick)| !tick.checked())
        .map(|(place, _)| place)
        .collect();
    let params = dom::inputs("#review-values li:has(:checked) [type=text]")?
        .map(|input| (input.value().trim().into(), input.get_attribute("data-value").unwrap_or_default()))
        .collect();
    worker::tell(UiRequest::SaveRecording { name: dom::input("recipe-name")?.value(), dropped, params }).await
}
