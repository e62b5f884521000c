//! A page's own `wu.ai.execute`: it passes the same gate as an agent's call, at a limited rate.

use serde_json::Value;
use wasm_bindgen_futures::spawn_local;
use wu_core::limits::PAGE_CALLS_PER_SECOND;
use wu_core::rate::Admission;
use wu_core::wire::document::ToDocument;
use wu_core::wire::framing;
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, page_event};

use crate::job::{Caller, Job};
use crate::jobs;
use crate::state::documents::Document;
use crate::waiting::now;
use crate::worker::Worker;

pub fn serve(worker: &'static Worker, document: Document, id: u32, name: String, params: JsonText) {
    let admission = document.rate.borrow_mut().admit(now());
    let too_many =
        Failure::invalid_params(format!("over the limit of {PAGE_CALLS_PER_SECOND} calls a second"));
    spawn_local(async move {
        let outcome = if admission == Admission::RefusedUnlogged {
            Err(too_many)
        } else {
            let (params, fault) = match framing::parse(params.0.as_bytes()) {
                Ok(params) => (params, (admission == Admission::Refused).then_some(too_many)),
                Err(error) => (Value::Null, Some(Failure::invalid_params(format!("not JSON: {error}")))),
            };
            let job = Job::new(worker, Caller::Page(document.clone()), Default::default());
            jobs::call(&job, &name, params, fault).await.for_page()
        };
        document
            .send(&ToDocument::Executed { id, outcome: JsonText(page_event::answer(outcome).to_string()) });
    });
}
