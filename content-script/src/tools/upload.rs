//! Runs `browser_upload`.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListenerPhase;
use js_sys::{Array, JsString, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, File, FilePropertyBag, HtmlInputElement};
use webext::js;
use wu_core::keys::Modifiers;
use wu_core::text::quote;
use wu_core::tools::upload::{Upload, Uploaded};
use wu_core::wire::ask::Submit;
use wu_core::{Failure, matching};

use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::control::{CONTROL, labelled_control, tag_and_id};
use crate::dom::field::FieldKind;
use crate::dom::node::{attribute_text, is};
use crate::dom::tree::{self, closest};
use crate::dom::{event, layout, query, style};
use crate::find::actionable::{self, refusal};
use crate::find::locator;
use crate::find::stand_in::PointerTarget;
use crate::input::approach::reveal_usable;
use crate::input::chooser;
use crate::input::device::pointer::Pointer;
use crate::input::device::transfer::Transfer;
use crate::input::send::value_picked;
use crate::page::Page;
use crate::waits;

const FILE_INPUT: &str = "input[type=file]";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = Uint8Array, js_name = fromBase64)]
    fn from_base64(text: &JsValue) -> Result<Uint8Array, JsValue>;
}

enum Receiver {
    Input(HtmlInputElement),
    Zone(PointerTarget),
}

pub async fn run(call: &Call, params: Upload) -> Result<Uploaded, Failure> {
    let data = files_of(call)
        .map_err(|error| Failure::new(format!("The files could not be read: {}", js::error_text(&error))))?;
    let files: Vec<File> = data
        .files()
        .into_iter()
        .flat_map(|list| (0..list.length()).filter_map(move |index| list.get(index)))
        .collect();
    let (found, receiver) =
        locator::when_ready(call, &params.query(), &|named| receiver_for(call, named)).await?;
    let names: Vec<_> = files.iter().map(File::name).collect();
    let holder = match receiver {
        Receiver::Input(input) => Some(input),
        Receiver::Zone(spot) => through_zone(call, &found.element, &spot, &data).await?,
    };
    if let Some(input) = &holder {
        ensure_takes(call, input, &files)?;
        call.checkpoint()?;
        input.set_files(data.files().as_ref());
        value_picked(call, input).await;
    }
    call.follow_up.borrow_mut().submit = Some(Submit::Press);
    let shown = names.clone();
    call.when_settled(move |call, changes| {
        // An input that keeps its files will send them with its form.
        let is_held = holder.is_some_and(|input| {
            input.is_connected() && input.files().is_some_and(|files| files.length() > 0)
        });
        let is_seen = is_held || call.has_sent() || shown.iter().all(|name| changes.shows(name));
        call.effects.borrow_mut().unverified = !is_seen;
        Ok(())
    });
    Ok(Uploaded { uploaded: names })
}

fn files_of(call: &Call) -> Result<DataTransfer, JsValue> {
    let data = DataTransfer::new()?;
    for file in Array::from(&call.files).iter() {
        let text = |name| js::get(&file, name).as_string().unwrap_or_default();
        let options = FilePropertyBag::new();
        options.set_type(&text("mime"));
        let parts = Array::of1(&decode(&js::get(&file, "base64"))?.into());
        data.items().add_with_file(&File::new_with_u8_array_sequence_and_options(
            &parts,
            &text("name"),
            &options,
        )?)?;
    }
    Ok(data)
}

fn decode(text: &JsValue) -> Result<Uint8Array, JsValue> {
    use base64::Engine;
    // Older browsers have no decoder of their own, and ours is far slower.
    from_base64(text).or_else(|error| {
        let bytes =
            base64::engine::general_purpose::STANDARD.decode(String::from(text.unchecked_ref::<JsString>()));
        bytes.map(|bytes| Uint8Array::from(bytes.as_slice())).map_err(|_| error)
    })
}

/// File inputs are usually hidden behind a button or a zone, so one need not be visible.
fn receiver_for(page: &Page, named: &Element) -> Result<Receiver, Failure> {
    let labelled = || labelled_control(&closest(named, "label")?);
    let candidates = std::iter::once(named.clone()).chain(labelled());
    match candidates.into_iter().find(|input| is(input, FILE_INPUT)).or_else(|| only_input_in(named)) {
        Some(input) => {
            actionable::ensure_usable(page, &input).map(|()| Receiver::Input(input.unchecked_into()))
        }
        None => reveal_usable(page, named).map(|(spot, _)| Receiver::Zone(spot)).or_else(|refusal| {
            // A transparent input may lie over what is drawn for it.
            let cover = layout::element_at(layout::centre(&layout::bounds(named)))
                .filter(|cover| is(cover, FILE_INPUT) && !is(cover, ":disabled"));
            cover.map(|input| Receiver::Input(input.unchecked_into())).ok_or(refusal)
        }),
    }
}

fn only_input_in(outer: &Element) -> Option<Element> {
    Some(tree::inside(outer, FILE_INPUT)).filter(|inputs| inputs.len() == 1)?.pop()
}

/// Gives the input whose chooser the element opens, or drops the files on it. A button is pressed first, since the whole
/// page may take drops.
async fn through_zone(
    call: &Call,
    zone: &Element,
    spot: &PointerTarget,
    data: &DataTransfer,
) -> Result<Option<HtmlInputElement>, Failure> {
    let is_button = closest(zone, CONTROL).is_some() && FieldKind::of(zone).is_none();
    if is_button && let input @ Some(_) = chooser::opened_by(call, zone).await? {
        return Ok(input);
    }
    call.checkpoint()?;
    let Err(refusal) = drop_on(call, zone, spot, data.clone()).await else { return Ok(None) };
    if !is_button && style::property(zone, "cursor") != "pointer" && !is(zone, "[onclick],[tabindex]") {
        return Err(refusal);
    }
    let input = if is_button { None } else { chooser::opened_by(call, zone).await? };
    input.map(Some).ok_or_else(|| refusal.and("It was clicked too, and opened no file chooser."))
}

/// Refuses what the browser's file chooser would not have offered.
fn ensure_takes(page: &Page, input: &HtmlInputElement, files: &[File]) -> Result<(), Failure> {
    if files.len() > 1 && !input.multiple() {
        return Err(Failure::invalid_params(format_args!(
            "{} takes one file, and 'paths' has {}",
            mention(page, input),
            files.len()
        )));
    }
    let accept = attribute_text(input, "accept").to_ascii_lowercase();
    match files.iter().find(|file| !matching::accepts(&accept, &file.name(), &file.type_())) {
        Some(file) => Err(Failure::invalid_params(format_args!(
            "{} accepts {}, and not {}",
            mention(page, input),
            quote(&accept),
            quote(&file.name())
        ))),
        None => Ok(()),
    }
}

async fn drop_on(
    call: &Call,
    zone: &Element,
    spot: &PointerTarget,
    data: DataTransfer,
) -> Result<(), Failure> {
    let mut pointer = Pointer::take(call, Modifiers::default());
    pointer.point = spot.point;
    let mut transfer = Transfer::of_files(data);
    // A page may only show its real zone once something is dragged over it.
    transfer.hover(&pointer).await;
    call.clock.next_frame().await;
    transfer.hover(&pointer).await;
    let is_taken = Rc::new(Cell::new(false));
    let taken = Rc::clone(&is_taken);
    let _listener =
        event::listen(&gloo_utils::window(), "wu-files-taken", EventListenerPhase::Capture, move |_| {
            taken.set(true)
        });
    if transfer.finish(&pointer, true).await
        && call.eventually(waits::DROPPED_FILES_MS, &|| is_taken.get()).await
    {
        return Ok(());
    }
    let inputs: Vec<_> = query::all(&call.shadow_roots, FILE_INPUT)
        .iter()
        .take(5)
        .map(|input| format!("{} ({})", call.refs.of(input), tag_and_id(input)))
        .collect();
    let failure = refusal(call, zone, "is no file input, and takes no dropped files");
    Err(if inputs.is_empty() {
        failure
    } else {
        failure.and(format_args!("The page's file inputs: {}", inputs.join(", ")))
    })
}
