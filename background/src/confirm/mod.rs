//! Asks the user about a call, in the page's own words, and holds the call to the elements that were named.

mod preview;
pub mod window;

use std::rc::Rc;

use wu_core::gate::Confirmation;
use wu_core::shown_step::{self, ShownStep};
use wu_core::validate::ValidCall;
use wu_core::wire::ask::{Ask, Pin};
use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::{Failure, Origin, limits};

use crate::context::Context;
use crate::state::plan::{Approval, Sighting};
use crate::tabs::target::Target;
use crate::waiting::now;

/// Succeeds on a yes, which may have been given with an earlier step.
pub async fn ask(context: &Context, confirmation: Confirmation, target: &Target) -> Result<(), Failure> {
    context.allow_long();
    let is_free = || context.worker.questions.is_free(target.tab);
    // A page does not get to line up questions for the user.
    if context.is_page() && !is_free() {
        return Err(Failure::user_denied().with_hint("Another confirmation is still open for this page."));
    }
    let outcome = async {
        let own = preview::now(context, &confirmation.call, target).await?;
        // The log names the element of a call that is refused too.
        context
            .targets
            .borrow_mut()
            .extend(own.iter().flatten().map(|sighting| sighting.element.named.clone()));
        if !(confirmation.can_remember && was_approved(context, &confirmation, &own)?) {
            context.until("the user to answer an earlier confirmation", || is_free().then_some(())).await?;
            put_question(context, confirmation, target, &own).await?;
        }
        Ok(own)
    };
    let outcome: Result<_, Failure> = outcome.await;
    context
        .worker
        .documents
        .all()
        .iter()
        .filter(|document| Some(document.tab) == target.tab)
        .for_each(|document| document.unmark());
    let is_here =
        |sighting: &Sighting| target.document.as_ref().is_some_and(|own| Rc::ptr_eq(own, &sighting.document));
    let pins = outcome?.into_iter().flatten().filter(is_here).map(|Sighting { query, element, .. }| Pin {
        query,
        reference: element.reference,
        approved: Some(element.named),
    });
    context.terms.borrow_mut().pins = pins.collect();
    Ok(())
}

/// A step whose element has changed within its page fails. One that finds another on a new page is asked about again.
fn was_approved(
    context: &Context,
    confirmation: &Confirmation,
    own: &[Option<Sighting>],
) -> Result<bool, Failure> {
    let plan = context.plan.borrow();
    let Some(approval) = plan.approval.as_ref().filter(|approval| approval.origin == confirmation.origin)
    else {
        return Ok(false);
    };
    let shown = approval.sightings.get(&plan.current).into_iter().flatten();
    for (shown, found) in shown.flat_map(|shown| {
        own.iter().flatten().filter(move |found| found.query == shown.query).map(move |found| (shown, found))
    }) {
        if shown.element.named != found.element.named {
            return if shown.document.is_open() { Err(Failure::changed_since_approval()) } else { Ok(false) };
        }
    }
    Ok(true)
}

async fn put_question(
    context: &Context,
    confirmation: Confirmation,
    target: &Target,
    own: &[Option<Sighting>],
) -> Result<(), Failure> {
    let Confirmation { origin, call, can_remember } = confirmation;
    let (current, later) = (context.plan.borrow().current, context.plan.borrow().later_steps());
    let mut approval = Approval { origin: origin.clone(), sightings: Default::default() };
    let mut steps = Vec::new();
    let mut show = |place, call: &ValidCall, found: Vec<Option<Sighting>>| {
        steps.extend(shown_step::of(
            call,
            &found.iter().map(|each| Some(each.as_ref()?.element.clone())).collect::<Vec<_>>(),
        ));
        approval.sightings.insert(place, found.into_iter().flatten().collect());
    };
    show(current, &call, own.to_vec());
    for (place, call) in later.iter().filter(|_| can_remember) {
        show(*place, call, preview::ahead(context, call, target).await);
    }
    for sighting in approval.sightings.values().flatten() {
        context
            .ask::<()>(&sighting.document, Ask::Mark { reference: sighting.element.reference.clone() })
            .await?;
    }

    await_yes(context, Question { steps, can_remember, ..question(context, origin) }, target).await?;
    if can_remember {
        context.plan.borrow_mut().approval = Some(approval);
    }
    Ok(())
}

/// For a recipe, whose steps have their words already.
pub async fn ask_about_steps(
    context: &Context,
    origin: Origin,
    steps: Vec<ShownStep>,
) -> Result<(), Failure> {
    context
        .until("the user to answer an earlier confirmation", || {
            context.worker.questions.is_free(None).then_some(())
        })
        .await?;
    await_yes(
        context,
        Question { steps, can_remember: true, ..question(context, origin.clone()) },
        &Target::default(),
    )
    .await?;
    context.plan.borrow_mut().approve(origin);
    Ok(())
}

fn question(context: &Context, origin: Origin) -> Question {
    Question::new(origin, context.caller_name(), (now() + limits::CONFIRMATION_MS).min(context.deadline()))
}

async fn await_yes(context: &Context, question: Question, target: &Target) -> Result<(), Failure> {
    let remembered = question.can_remember.then(|| question.origin.clone());
    let is_replaced = || target.document.as_ref().is_some_and(|page| !page.is_open());
    let lapse = || context.running.stopped().or_else(|| is_replaced().then(Failure::replaced));
    match window::ask(context.worker, question, target.tab, lapse).await? {
        None => return Err(Failure::user_denied().unanswered()),
        Some(UserAnswer::Deny) => return Err(Failure::user_denied()),
        Some(UserAnswer::AllowTenMinutes) => {
            remembered.into_iter().for_each(|origin| context.worker.questions.allow_for_a_while(origin))
        }
        Some(UserAnswer::Allow | UserAnswer::AllowAlways) => {}
    }
    Ok(())
}
