//! Asks the user about a call, in the page's own words, and holds the call to the elements that were named.

mod preview;

use wu_core::approval::{Approval, Sighting};
use wu_core::gate::Confirmation;
use wu_core::shown_step::{self, Identified, ShownStep};
use wu_core::validate::ValidCall;
use wu_core::wire::ask::{Ask, Pin};
use wu_core::wire::ui::{Question, UserAnswer};
use wu_core::{Failure, Origin, Tool, limits};

use crate::context::Context;
use crate::questions;
use crate::tabs::current;
use crate::tabs::target::Target;
use crate::waiting::now;

/// What a yes gives the gate.
pub struct Confirmed {
    /// They hold the call to the elements that the user saw.
    pub pins: Vec<Pin>,
    /// If the user was asked just now, and their yes can hold for more than this call: its approval, then those of the
    /// later calls that they were shown.
    pub approvals: Vec<Approval>,
}

/// Succeeds on a yes, which may have been given with an earlier step.
pub async fn ask(
    context: &Context,
    confirmation: Confirmation,
    later: &[ValidCall],
    target: &Target,
) -> Result<Confirmed, Failure> {
    context.allow_long();
    let is_free = || context.worker.questions.is_free(target.tab);
    // A page does not get to line up questions for the user.
    if context.is_page() && !is_free() {
        return Err(Failure::user_denied().with_hint("Another confirmation is still open for this page."));
    }
    let found = preview::now(context, &confirmation.call, target).await?;
    let own: Vec<_> = found.iter().flatten().cloned().collect();
    // The log names the element of a call that is refused too.
    context.observed.borrow_mut().targets.extend(own.iter().map(|sighting| sighting.element.named.clone()));
    let earlier = context.terms.approval.as_ref().filter(|_| confirmation.can_remember);
    let is_ahead = earlier.is_some_and(|approval| approval.is_ahead);
    let page = if is_ahead { current::address(context).await } else { None };
    let mut approvals = Ok(Vec::new());
    if !earlier.map_or(Ok(false), |approval| approval.covers(&confirmation.origin, page.as_deref(), &own))? {
        context.until("the user to answer an earlier confirmation", || is_free().then_some(())).await?;
        approvals = put_question(context, confirmation, found, later, target).await;
        let in_tab =
            context.worker.documents.all().into_iter().filter(|document| Some(document.tab) == target.tab);
        in_tab.for_each(|document| document.unmark());
    } else if let Some(reached) = earlier.filter(|_| is_ahead) {
        approvals = Ok(vec![Approval { is_ahead: false, ..reached.clone() }]);
    }
    let is_here =
        |sighting: &Sighting| target.document.as_ref().is_some_and(|own| own.has_prefix(&sighting.prefix()));
    let pins = own.into_iter().filter(is_here).map(|Sighting { query, element }| Pin {
        query,
        reference: element.reference,
        approved: Some(element.named),
    });
    Ok(Confirmed { pins: pins.collect(), approvals: approvals? })
}

async fn put_question(
    context: &Context,
    Confirmation { origin, call, can_remember }: Confirmation,
    own: Vec<Option<Sighting>>,
    later: &[ValidCall],
    target: &Target,
) -> Result<Vec<Approval>, Failure> {
    let (mut steps, mut approvals) = (Vec::new(), Vec::<Approval>::new());
    let page = current::address(context).await;
    let mut last_only_types = false;
    let mut show = |call: &ValidCall, found: Vec<Option<Sighting>>| {
        let mut elements: Vec<_> = found.iter().map(|each| Some(each.as_ref()?.element.clone())).collect();
        let mut shown: Vec<_> = found.into_iter().flatten().collect();
        let is_in = |steps: &[Approval], element: &Identified| {
            steps
                .iter()
                .flat_map(|step| &step.shown)
                .any(|other| other.element.reference == element.reference)
        };
        let is_typing = call.call.tool() == Tool::Type;
        let is_erased =
            |element: &Identified| is_typing && (call.params["clear"] == true || element.is_set_whole);
        // The user sees that an earlier step changes this field, so a text is not said to be added to its present one.
        for element in elements.iter_mut().flatten().filter(|element| is_typing && !is_erased(element)) {
            element.holds = element.holds.clone().filter(|_| !is_in(&approvals, element));
        }
        // A step in between may have put another record's text there, which must not be erased unasked.
        for Sighting { element, .. } in &mut shown {
            let first = if is_erased(element) { approvals.len() - usize::from(last_only_types) } else { 0 };
            element.holds = element.holds.clone().filter(|_| !is_in(&approvals[first..], element));
        }
        last_only_types = is_typing && call.params["submit"] != true;
        steps.extend(shown_step::of(call, &elements));
        approvals.push(Approval {
            origin: origin.clone(),
            shown,
            is_ahead: !approvals.is_empty(),
            page: page
                .clone()
                .filter(|_| ![Tool::Navigate, Tool::Tabs, Tool::Download].contains(&call.call.tool())),
        });
    };
    show(&call, own);
    for call in later.iter().filter(|_| can_remember) {
        let found = preview::ahead(context, call, target).await;
        // A step whose element is not there yet cannot be described, so it is asked about when it is reached.
        if found.contains(&None) {
            break;
        }
        show(call, found);
    }
    for sighting in approvals.iter().flat_map(|approval| &approval.shown) {
        let document = context.worker.documents.find(|document| document.has_prefix(&sighting.prefix()));
        let mark = Ask::Mark { reference: sighting.element.reference.clone() };
        context.ask::<()>(&document.ok_or_else(Failure::replaced)?, mark).await?;
    }
    await_yes(context, origin, &steps, can_remember, target).await?;
    approvals.retain(|_| can_remember);
    Ok(approvals)
}

/// Asks about a recipe, whose steps have their words already.
pub async fn ask_about_steps(context: &Context, origin: Origin, steps: &[ShownStep]) -> Result<(), Failure> {
    let is_free = || context.worker.questions.is_free(None).then_some(());
    context.until("the user to answer an earlier confirmation", is_free).await?;
    await_yes(context, origin, steps, true, &Target::default()).await
}

async fn await_yes(
    context: &Context,
    origin: Origin,
    steps: &[ShownStep],
    can_remember: bool,
    target: &Target,
) -> Result<(), Failure> {
    let steps = context.secrets().hidden(&steps.to_vec()).ok_or_else(Failure::user_denied)?;
    let expires = (now() + limits::CONFIRMATION_MS).min(context.deadline());
    let question =
        Question { steps, can_remember, ..Question::new(origin.clone(), context.caller_name(), expires) };
    let is_replaced = || target.document.as_ref().is_some_and(|page| !page.is_open());
    let lapse = || context.running.stopped().or_else(|| is_replaced().then(Failure::replaced));
    match questions::ask(context.worker, question, target.tab, Some(&context.running), lapse, drop).await? {
        None => return Err(Failure::user_denied().unanswered()),
        Some(UserAnswer::Deny) => return Err(Failure::user_denied()),
        Some(UserAnswer::AllowTenMinutes) if can_remember => {
            context.worker.questions.allow_for_a_while(origin)
        }
        Some(_) => {}
    }
    Ok(())
}
