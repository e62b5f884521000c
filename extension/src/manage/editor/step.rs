//! The controls of one step in the editor, and of each of its values.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use wu_core::recipe::draft::{DraftStep, DraftValue};
use wu_core::recipe::editing::{Edits, NewValue};
use wu_core::recipe::slots::Place;
use wu_core::recipe::takes::ValueKind;
use wu_core::recipe::template;
use wu_core::text::cut;

use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, wording};

pub struct StepControls {
    pub root: HtmlElement,
    is_kept: HtmlInputElement,
    is_optional: HtmlInputElement,
    values: Vec<ValueControls>,
}

struct ValueControls {
    root: HtmlElement,
    was: DraftValue,
    varies: HtmlInputElement,
    name: HtmlInputElement,
    clears: HtmlInputElement,
    text: HtmlTextAreaElement,
}

impl StepControls {
    pub fn new(step: &DraftStep) -> Fallible<Self> {
        let sentences: Vec<_> = step.shown.iter().map(wording::of_step).collect();
        let (keep, is_kept) = dom::tick(&sentences.join(". "), true)?;
        let (optional, is_optional) = dom::tick(&say("optionalStep"), step.optional == Some(true))?;
        optional.set_hidden(step.optional.is_none());
        optional.class_list().add_1("quiet")?;
        let root = dom::element("li", "", &[&dom::element("div", "step", &[&keep, &optional])?])?;
        let values = step.values.iter().map(ValueControls::new).collect::<Fallible<Vec<_>>>()?;
        let (untouched, own): (Vec<_>, Vec<_>) =
            values.iter().partition(|value| matches!(value.was.place, Place::Untouched(_)));
        own.iter().try_for_each(|value| root.append_with_node_1(&value.root))?;
        for name in &step.keeps {
            root.append_with_node_1(&*dom::text("p", "quiet", &say_with("stepKeeps", &[&legible(name)]))?)?;
        }
        if !untouched.is_empty() {
            let others = dom::element("details", "", &[&dom::text("summary", "", &say("otherFields"))?])?;
            untouched.iter().try_for_each(|value| others.append_with_node_1(&value.root))?;
            root.append_with_node_1(&others)?;
        }
        Ok(Self { root, is_kept, is_optional, values })
    }

    pub fn add_to(&self, edits: &mut Edits, step: usize) -> Fallible {
        if !self.is_kept.checked() {
            edits.dropped.push(step);
            return Ok(());
        }
        edits.optional.extend(self.is_optional.checked().then_some(step));
        for ValueControls { was, varies, name, clears, text, .. } in &self.values {
            let param = name.value().trim().to_owned();
            if varies.checked() && (template::key(&param).is_empty() || param.contains(['{', '}', '='])) {
                name.focus()?;
                return Err(say("needsColumnName").into());
            }
            let text = if varies.checked() { template::placeholder(&param) } else { text.value() };
            edits.clearing.extend((varies.checked() && clears.checked()).then_some(param));
            edits.values.extend((text != was.text).then_some(NewValue { step, place: was.place, text }));
        }
        Ok(())
    }
}

impl ValueControls {
    fn new(value: &DraftValue) -> Fallible<Self> {
        let label = legible(&cut(
            &match value {
                DraftValue { label, .. } if !label.is_empty() => label.clone(),
                DraftValue { kind: Some(_), .. } => say("unnamedField"),
                DraftValue { place: Place::Own, .. } => say("theAddress"),
                _ => say("whichOne"),
            },
            60,
        ));
        let (varying, varies) = dom::tick(&say("varies"), value.varies)?;
        varies.set_class_name("varies");
        let (clearing, clears) = dom::tick(&say("emptyClears"), value.clears)?;
        clearing.set_hidden(matches!(value.kind, None | Some(ValueKind::Box | ValueKind::File)));
        clearing.class_list().add_1("quiet")?;
        let name = dom::new_input("text")?;
        name.set_value(&value.name);
        let fixed = if value.varies { "" } else { &value.text };
        let lines = fixed.lines().count().clamp(1, 6).to_string();
        let text = dom::with_attributes(
            dom::text("textarea", "fixed", fixed)?,
            &[("aria-label", &say("fixedValue")), ("rows", &lines)],
        )?;
        let text: HtmlTextAreaElement = text.unchecked_into();
        text.set_value(fixed);
        if matches!(value.place, Place::Untouched(_)) {
            text.set_placeholder(&say("leftAlone"));
        }
        let column = dom::element("label", "", &[&dom::text("span", "quiet", &say("fromColumn"))?, &name])?;
        let parts = [
            &dom::text("span", "", &label)?,
            &varying,
            &text,
            &dom::element("span", "varying", &[&column, &clearing])?,
        ];
        let root = dom::with_attributes(
            dom::element("div", "value", &parts)?,
            &[("role", "group"), ("aria-label", &label)],
        )?;
        Ok(Self { root, was: value.clone(), varies, name, clears, text })
    }
}
