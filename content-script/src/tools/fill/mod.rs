//! This document's part of `browser_fill`: sets each field through the tool for its kind, reads them all back, and submits.

mod field;

use wu_core::result::Effects;
use wu_core::tools::click::Click;
use wu_core::tools::element::ElementQuery;
use wu_core::tools::fill::{FieldValue, FormFill, SetField, after_setting};
use wu_core::wire::ask::BEST_RANK;
use wu_core::wire::document::FromDocument;
use wu_core::{Failure, Kind, reference, text};

use self::field::Set;
use crate::call::Call;
use crate::dom::field::FieldKind;
use crate::dom::form::{default_button, form_of};
use crate::dom::{node, query, tree};
use crate::find::{edits, locator, typing_target};
use crate::settle::navigation::NavigationWatch;
use crate::settle::quiet;
use crate::tools::{click, typing};

pub async fn run(call: &Call, form: FormFill) -> Result<Vec<SetField>, Failure> {
    let (mut set, mut places) = (Vec::new(), Vec::new());
    call.is_filling.set(true);
    let outcome = fill_and_submit(call, &form, &mut set, &mut places).await;
    call.told.take();
    if call.terms.is_recorded {
        let fields = places.into_iter().zip(set.iter().map(|field| field.labels.clone())).collect();
        call.link.send(&FromDocument::Set { id: call.id, fields });
    }
    let set: Vec<_> = set.into_iter().map(|field| field.told).collect();
    outcome.map_err(|failure| after_setting(&set, failure)).map(|()| set)
}

/// `places` are those of the fields that are `set`, among all of the form's.
async fn fill_and_submit(
    call: &Call,
    form: &FormFill,
    set: &mut Vec<Set>,
    places: &mut Vec<usize>,
) -> Result<(), Failure> {
    let (navigation, mut is_unverified) = (NavigationWatch::start(call), false);
    let not_submitted = |failure: Failure| {
        if form.submit.is_some() { failure.and("Nothing was submitted.") } else { failure }
    };
    // A secret that may not go into its field is refused before any field is set.
    for wanted in form.fields.iter().filter(|_| !call.terms.secrets.is_empty()) {
        if let Ok(Some(found)) = locator::look(call, &wanted.field) {
            let field = typing_target::for_typing(call, &found.element).unwrap_or(found.element);
            wanted
                .value
                .as_slice()
                .iter()
                .try_for_each(|text| typing::secret_for(call, &field, text).map(drop))?;
        }
    }
    let twins: Vec<_> = form.fields.iter().map(|wanted| twin_of(call, &wanted.field)).collect();
    for (wanted, twin) in form.fields.iter().zip(twins) {
        let is_stale = || wanted.field.reference().is_some_and(|own| call.refs.resolve(own).is_err());
        let again = twin.filter(|_| is_stale()).map(|field| FieldValue { field, ..wanted.clone() });
        let field = field::set(call, again.as_ref().unwrap_or(wanted)).await.map_err(not_submitted)?;
        is_unverified |= std::mem::take(&mut call.effects.borrow_mut().unverified);
        call.read_back.take();
        // A choice, or a server's answer to a field, often changes what the next fields offer.
        if field.is_choice || quiet::PendingWork::of(call).has_writes {
            settle(call, &navigation).await;
        }
        places.push(set.len());
        set.push(field);
    }
    // Some fields commit, or reformat, only as they lose the focus.
    call.focus.clear();
    settle(call, &navigation).await;
    for place in 0..set.len() {
        if let Err(failure) = set[place].read_back(call) {
            set.remove(place);
            places.remove(place);
            return Err(not_submitted(failure));
        }
    }
    let unverified = is_unverified || call.effects.borrow().unverified;
    call.effects.replace(Effects { unverified, ..Effects::default() });
    call.submission.take();
    call.follow_up.borrow_mut().submit = None;
    call.told_all.replace(set.iter().map(|field| field.element.clone()).collect());
    let Some(submit) = &form.submit else { return Ok(()) };
    press_submit(call, submit, set).await.map_err(not_submitted)
}

/// Names a ref's field in a way that outlasts a redrawing of its form.
fn twin_of(call: &Call, query: &ElementQuery) -> Option<ElementQuery> {
    query.selector.as_deref().filter(|selector| reference::is_ref(selector))?;
    let field = locator::look(call, query).ok()??.element;
    let by = |name: &str| {
        let value = field.get_attribute(name).filter(|value| !value.is_empty())?;
        let css = format!("{}[{name}={}]", node::tag_name(&field), text::quote(&value));
        (query::all(&call.shadow_roots, &css) == [field.clone()]).then(|| ElementQuery::of_selector(&css))
    };
    by("id").or_else(|| by("name"))
}

/// Of several like buttons, the one that shares the smallest part of the page with the last field.
fn nearest(call: &Call, query: &ElementQuery, set: &[Set]) -> Option<ElementQuery> {
    locator::look(call, query).err().filter(|failure| failure.is(Kind::Ambiguous))?;
    let inside = |outer| ElementQuery { within: Some(call.refs.of(&outer)), ..query.clone() };
    tree::ancestors(&set.last()?.element).map(inside).find(|near| {
        locator::look(call, near).map_or(true, |found| found.is_some_and(|found| found.rank == BEST_RANK))
    })
}

/// What follows is input again, whose effects the shim must take for the call's.
async fn settle(call: &Call, navigation: &NavigationWatch) {
    quiet::until(call, navigation, &|| false).await;
    call.resume_input(false);
}

async fn press_submit(call: &Call, submit: &ElementQuery, set: &[Set]) -> Result<(), Failure> {
    let form = set.iter().rev().find_map(|field| form_of(&field.element));
    let button = if submit.names_target() {
        // The button may be below the section that has the fields.
        let is_within = locator::look(call, submit).map_or(true, |found| found.is_some());
        let query = ElementQuery { within: submit.within.clone().filter(|_| is_within), ..submit.clone() };
        let own = form
            .as_ref()
            .filter(|_| !is_within || submit.within.is_none())
            .map(|form| ElementQuery { within: Some(call.refs.of(form)), ..query.clone() });
        let query = own
            .filter(|own| {
                locator::look(call, own).is_ok_and(|found| found.is_some_and(|found| found.rank == BEST_RANK))
            })
            .or_else(|| nearest(call, &query, set))
            .unwrap_or(query);
        locator::when_ready(call, &query, &|_| Ok(())).await?.0.element
    } else {
        let form = form.ok_or_else(|| {
            Failure::not_actionable("the fields are in no form. Give 'submit' the text of the button")
        })?;
        match default_button(&form) {
            Some(button) => button,
            None => return by_enter(call, set).await,
        }
    };
    edits::conclude(call);
    call.resume_input(true);
    click::run(call, Click::on(call.refs.of(&button), None)).await.map(drop)
}

async fn by_enter(call: &Call, set: &[Set]) -> Result<(), Failure> {
    let field = set.iter().rfind(|field| FieldKind::of(&field.element) == Some(FieldKind::Line));
    let has_focus = field.is_some_and(|field| call.focus.give(&field.element));
    if has_focus && (typing::submit(call).await? || !call.effects.borrow().invalid.is_empty()) {
        return Ok(());
    }
    Err(Failure::not_actionable("the form has no submit button. Give 'submit' the text of the button"))
}
