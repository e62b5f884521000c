//! Routes each of the worker's asks to the code that answers it.

use futures_util::future::LocalBoxFuture;
use js_sys::Promise;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use webext::js;
use wu_core::Failure;
use wu_core::catalogue::{PageOutput, PageToolCall};
use wu_core::outline::Format;
use wu_core::recipe::signs::{Gathered, SignIn};
use wu_core::wire::ask::{Ask, PageLog};
use wu_core::wire::document::FromDocument;

use crate::call::Call;
use crate::dom::{query, root};
use crate::find::{approved, edits, form_fields, pressed, sign_in, signs};
use crate::page::Page;
use crate::read::outline;
use crate::settle::acting;
use crate::settle::trace::DialogPlan;
use crate::state::clock;
use crate::state::convert::to_js;
use crate::tools::{
    actions, arrive, click, drag, extract, fill, find, hover, identify, info, navigate, press, scroll,
    search, select, snapshot, typing, upload, wait, whole_text,
};
use crate::{frames, screenshot, waits};

/// An ask this late was held up by a blocked page, and an order to stop may be queued behind it.
const LATE_MS: f64 = 250.0;

/// The future is boxed so that each tool stays a separate function, compiled only when it is first used.
type Answering<'a> = LocalBoxFuture<'a, Result<JsValue, Failure>>;

pub fn start(call: Call, sent: f64, ask: Ask) {
    pump_while_calls_run(call.page);
    spawn_local(async move {
        if js_sys::Date::now() - sent > LATE_MS {
            call.clock.sleep(waits::QUEUED_STOP_MS).await;
        }
        let (id, link) = (call.id, call.link);
        let title = root::title();
        if call.told_title.replace(title.clone()) != title {
            link.send(&FromDocument::Title(title));
        }
        let sent = answer(&call, ask).await;
        call.report_notices();
        let sent = sent.and_then(|answer| link.send_answer(&FromDocument::Done { id }, &answer));
        if let Err(failure) = sent {
            link.send(&FromDocument::Failed { id, failure });
        }
    });
}

async fn answer(call: &Call, ask: Ask) -> Result<JsValue, Failure> {
    call.ensure_live()?;
    approved::verify(call)?;
    let [enters, presses] = [false, true].map(|commits| (DialogPlan::default(), commits));
    match ask {
        Ask::Identify { query, is_next } => to_js(&Box::pin(identify::run(call, &query, is_next)).await?),
        Ask::Gather { wanted, is_wide, minds_sign_in } => {
            let sign_in = if minds_sign_in { sign_in::state(call) } else { SignIn::No };
            let frames: Vec<_> =
                query::visible_frames(&call.shadow_roots).iter().map(|frame| call.refs.of(frame)).collect();
            to_js(
                &wanted
                    .iter()
                    .map(|signs| Gathered {
                        candidates: signs::gather(call, signs, is_wide),
                        frames: frames.clone(),
                        sign_in,
                    })
                    .collect::<Vec<_>>(),
            )
        }
        Ask::SignIn => to_js(&sign_in::state(call)),
        Ask::Passages => to_js(&root::passages()),
        Ask::Mark { reference } => {
            identify::mark(call, &reference);
            Ok(JsValue::NULL)
        }
        Ask::Run(tool) => run(call, tool).await,
        Ask::Outline(query, request) if request.format == Format::Text => {
            to_js(&Box::pin(whole_text::read(call, &query, &request)).await?)
        }
        Ask::Outline(query, request) => to_js(&outline::read(call, &query, &request)?),
        Ask::Info { store_path } => to_js(&info::run(call, store_path).await),
        Ask::Search { query, purpose } => to_js(&search::run(call, &query, purpose)),
        Ask::Fill(form) => acting(call, enters, std::convert::identity, fill::run(call, form)).await,
        Ask::Screenshot { params, frames } => {
            looking(call, std::convert::identity, screenshot::run(call, params, frames)).await
        }
        Ask::Rows(request) => to_js(&Box::pin(extract::rows(call, request)).await?),
        Ask::ScrollRows { last } => to_js(&Box::pin(extract::scroll(call, &last)).await?),
        Ask::Surroundings { rows, next } => to_js(&extract::surroundings(call, &rows, next.as_deref())?),
        Ask::FileHead { key } => to_js(&call.held_files.head(key).await),
        Ask::FilePiece { key, offset } => {
            let piece = call.held_files.piece(key, offset).await;
            piece.map_err(|error| {
                Failure::new(format!("The download was cut off: {}", js::error_text(&error)))
            })
        }
        Ask::Wait(params) => to_js(&wait::run(call, params).await?),
        Ask::Log(PageLog::Requests) => to_js(&call.shim.ask_json("requests", &JsValue::NULL)?),
        Ask::Log(PageLog::Messages) => to_js(&call.shim.ask_json("messages", &JsValue::NULL)?),
        Ask::Declarations { name } => to_js(&actions::declarations(call, name, true).await?),
        Ask::RunAction { name, params, granted } => {
            acting(call, presses, std::convert::identity, actions::run(call, name, params, granted)).await
        }
        Ask::Navigate { route } => acting(call, presses, drop, navigate::run(call, &route)).await,
        Ask::Traverse { delta } => acting(call, presses, drop, navigate::traverse(call, delta)).await,
        Ask::Arrive(cause) => arrive::run(call, cause).await.and_then(|()| call.answer(&JsValue::NULL)),
        Ask::Fields { names, edited } => {
            pressed::conclude(call);
            edits::tell(call);
            to_js(&form_fields::fields_named(call, &names, edited))
        }
        Ask::ShownFields => to_js(&form_fields::shown(call)),
        Ask::GoOn => {
            call.held_files.go_on();
            Ok(JsValue::NULL)
        }
        Ask::Seal => {
            call.shim.tell("seal", &JsValue::NULL);
            Ok(JsValue::NULL)
        }
        Ask::FocusedFrame => to_js(&frames::focused(call)),
        Ask::Announce { token } => to_js(&frames::announce(&token)),
        Ask::Reveal { reference } => to_js(&frames::reveal(call, &call.refs.resolve(&reference)?)?),
    }
}

fn run(call: &Call, tool: PageToolCall) -> Answering<'_> {
    let [enters, presses] = [false, true].map(|commits| (DialogPlan::default(), commits));
    match tool {
        PageToolCall::Snapshot(params) => {
            looking(call, PageOutput::Snapshot, async { snapshot::run(call, params) })
        }
        PageToolCall::Find(params) => looking(call, PageOutput::Find, async { find::run(call, params) }),
        PageToolCall::Click(params) => acting(
            call,
            (DialogPlan::new(params.dialog, &params.prompt_text), true),
            PageOutput::Click,
            click::run(call, params),
        ),
        PageToolCall::Type(params) => acting(
            call,
            (DialogPlan::new(params.dialog, &params.prompt_text), false),
            PageOutput::Type,
            typing::run(call, params),
        ),
        PageToolCall::Press(params) => acting(
            call,
            (DialogPlan::new(params.dialog, &params.prompt_text), true),
            PageOutput::Press,
            press::run(call, params),
        ),
        PageToolCall::Select(params) => acting(call, enters, PageOutput::Select, select::run(call, params)),
        PageToolCall::Hover(params) => acting(call, enters, PageOutput::Hover, hover::run(call, params)),
        PageToolCall::Drag(params) => acting(call, presses, PageOutput::Drag, drag::run(call, params)),
        PageToolCall::Upload(params) => acting(call, presses, PageOutput::Upload, upload::run(call, params)),
        PageToolCall::Scroll(params) => acting(call, enters, PageOutput::Scroll, scroll::run(call, params)),
    }
}

fn looking<'a, T: 'a, Value: Serialize + 'a>(
    call: &'a Call,
    output: fn(T) -> Value,
    tool: impl Future<Output = Result<T, Failure>> + 'a,
) -> Answering<'a> {
    Box::pin(async move { call.answer(&to_js(&output(tool.await?))?) })
}

fn acting<'a, T: 'a, Value: Serialize + 'a>(
    call: &'a Call,
    input: (DialogPlan, bool),
    output: fn(T) -> Value,
    tool: impl Future<Output = Result<T, Failure>> + 'a,
) -> Answering<'a> {
    answer_when_settled(call, input, Box::pin(async move { to_js(&output(tool.await?)) }))
}

fn answer_when_settled<'a>(call: &'a Call, input: (DialogPlan, bool), tool: Answering<'a>) -> Answering<'a> {
    Box::pin(async move { call.answer(&acting::settled(call, input, tool).await?) })
}

/// Gives a hidden page its frames and timers for as long as any call runs.
fn pump_while_calls_run(page: &'static Page) {
    if !clock::is_hidden() || page.is_pumping.replace(true) {
        return;
    }
    spawn_local(async {
        while !page.running.borrow().is_empty() && clock::is_hidden() {
            page.shim.pump();
            page.catch_up();
            // A call that waits for nothing is over by then, which spares the worker a timer.
            let _ = JsFuture::from(Promise::resolve(&JsValue::NULL)).await;
            if !page.running.borrow().is_empty() {
                page.clock.sleep(waits::HIDDEN_FRAME_MS).await;
            }
        }
        page.is_pumping.set(false);
    });
}
