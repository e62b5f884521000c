//! Lists and runs the page's own actions, whose declarations and handlers are in its world.

use std::pin::pin;

use futures_util::future::{Either, select};
use wasm_bindgen::JsValue;
use webext::js;
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, Permissions, text};

use crate::call::Call;
use crate::state::convert::to_js;
use crate::state::shim;
use crate::waits;

/// Asks for the declarations of every action, or only of those with this name.
pub async fn declarations(
    call: &Call,
    name: Option<String>,
    with_schemas: bool,
) -> Result<JsonText, Failure> {
    let wanted = js::object(&[("name", &name.into()), ("withSchemas", &with_schemas.into())]);
    match select(
        pin!(ask_and_wait(call, "declarations", &wanted)),
        pin!(call.clock.sleep(waits::PAGE_ACTIONS_MS)),
    )
    .await
    {
        Either::Left((declarations, _)) => declarations,
        Either::Right(_) => Err(Failure::timed_out("the page did not list its actions")),
    }
}

pub async fn run(
    call: &Call,
    name: String,
    params: JsonText,
    granted: Permissions,
) -> Result<JsonText, Failure> {
    call.checkpoint()?;
    let run = js::object(&[
        ("name", &name.as_str().into()),
        ("params", &shim::parse(&params)),
        ("granted", &to_js(&granted)?),
    ]);
    ask_and_wait(call, "runAction", &run).await.map_err(|failure| match call.ensure_live() {
        Ok(()) => failure,
        Err(_) => failure
            .and(format!("The handler of {} has not returned", text::quote(&name)))
            .with_unknown_outcome(),
    })
}

async fn ask_and_wait(call: &Call, op: &str, args: &JsValue) -> Result<JsonText, Failure> {
    let mut reply = call.shim.request(op, args)?;
    loop {
        if let Either::Left((reply, _)) =
            select(&mut reply, pin!(call.clock.sleep(waits::STOP_POLL_MS))).await
        {
            return shim::stringify(&reply.map_err(|_| Failure::silent_shim())??);
        }
        call.ensure_live()?;
    }
}
