//! `browser_fill`. Fields that lie in another frame pass the gate as a fill of their own, before the rest.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::json;
use wu_core::catalogue::JobOutput;
use wu_core::result::{Effects, ToolResult};
use wu_core::step::{Report, Step};
use wu_core::tools::element::ElementQuery;
use wu_core::tools::fill::{FieldValue, Fill, Filled, FormFill, SetField, after_setting};
use wu_core::wire::ask::{Ask, SearchFor};
use wu_core::{Failure, Tool, reference};

use super::record;
use crate::context::Context;
use crate::documents::{frames, search};
use crate::gate;
use crate::state::documents::{Document, TOP_FRAME};
use crate::tools::act;

/// The fields that have been set in other frames, and what followed.
#[derive(Default)]
struct Elsewhere {
    set: Vec<SetField>,
    effects: Effects,
}

pub async fn run(context: &Context, document: &Document, params: &Fill) -> Result<ToolResult, Failure> {
    context.allow_long();
    let FormFill { fields, submit } = params.form().map_err(Failure::invalid_params)?;
    let top = context.worker.documents.in_frame(document.tab, TOP_FRAME).filter(|_| !context.is_page());
    let (mut own, mut elsewhere, mut may_have_frames) = (Vec::new(), Elsewhere::default(), top.is_some());
    for (place, FieldValue { field, value }) in fields.into_iter().enumerate() {
        let found = match top.as_ref().filter(|_| may_have_frames || field.reference().is_some()) {
            Some(top) => whereabouts(context, top, &field, &mut may_have_frames).await?,
            None => None,
        };
        match found {
            Some((holder, reference)) if !Rc::ptr_eq(&holder, document) => {
                let report = in_other_frame(
                    context,
                    FieldValue { field: ElementQuery::of_selector(&reference), value },
                )
                .await;
                let result = report.outcome.map_err(|failure| after_setting(&elsewhere.set, failure))?;
                elsewhere.effects.extend(result.effects);
                let name = field.label.or(field.selector).unwrap_or_default();
                elsewhere.set.push(SetField { name, is_secret: true, respelled: None });
            }
            Some((holder, reference)) if holder.frame != TOP_FRAME => {
                own.push((place, FieldValue { field: ElementQuery::of_selector(&reference), value }))
            }
            Some(_) | None => own.push((place, FieldValue { field, value })),
        }
    }
    in_document(context, document, own, submit, elsewhere).await
}

async fn in_other_frame(context: &Context, field: FieldValue) -> Report {
    let params = json!({ "fields": [{ "selector": field.field.selector, "value": field.value }] });
    let step = Step::new(Tool::Fill.name(), params, context.terms_of_part());
    let admitted = match gate::admit(&context.long(), step).await {
        Ok(admitted) => admitted,
        Err(refused) => return *refused,
    };
    let outcome = match admitted.target().page() {
        Ok(document) => {
            in_document(admitted.context(), document, vec![(0, field)], None, Elsewhere::default()).await
        }
        Err(failure) => Err(failure),
    };
    record::note(context, admitted.conclude(outcome).await).await
}

/// Each of the document's `own` fields comes with its place among all the fields of the call.
async fn in_document(
    context: &Context,
    document: &Document,
    own: Vec<(usize, FieldValue)>,
    submit: Option<ElementQuery>,
    Elsewhere { mut set, mut effects }: Elsewhere,
) -> Result<ToolResult, Failure> {
    let count = own.len() + set.len();
    let mut filled = Filled {
        filled: count,
        submitted: submit.is_some(),
        reformatted: BTreeMap::new(),
        is_loggable: vec![false; count],
    };
    let (places, fields): (Vec<_>, Vec<_>) = own.into_iter().unzip();
    context.observed.borrow_mut().filled = fields.iter().map(|field| (field.clone(), Vec::new())).collect();
    let outcome =
        act::give_input::<Vec<SetField>>(context, document, Ask::Fill(FormFill { fields, submit })).await;
    let (read_back, followed) = outcome.map_err(|failure| {
        if set.is_empty() { failure } else { after_setting(&set, failure.and("That is of this frame")) }
    })?;
    effects.extend(followed);
    for (place, field) in places.into_iter().zip(&read_back) {
        filled.is_loggable[place] = !field.is_secret;
        filled.reformatted.extend(field.respelled.clone().map(|shown| (field.name.clone(), shown)));
    }
    set.extend(read_back);
    match effects.rejection() {
        Some(rejection) => Err(after_setting(&set, rejection)),
        None => Ok(ToolResult::of_job(JobOutput::Fill(filled), effects)),
    }
}

/// The document that has a field now, and its ref there.
async fn whereabouts(
    context: &Context,
    top: &Document,
    field: &ElementQuery,
    may_have_frames: &mut bool,
) -> Result<Option<(Document, String)>, Failure> {
    if let Some(reference) = field.selector.as_deref().filter(|selector| reference::is_ref(selector)) {
        let prefix = reference::prefix_of(reference).unwrap_or_default();
        return Ok(frames::with_prefix(context, top.tab, &prefix)
            .await
            .map(|holder| (holder, reference.into())));
    }
    let (hits, has_frames) = search::everywhere(context, top, field, SearchFor::Document).await?;
    *may_have_frames = has_frames || hits.iter().any(|hit| hit.searched.reference.is_some());
    Ok(search::best(hits, field)?.and_then(|hit| Some((hit.document, hit.searched.reference?))))
}
