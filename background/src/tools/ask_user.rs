//! `browser_ask_user`. Its window outlives the call, so that the same call can wait on.

use wu_core::Failure;
use wu_core::tools::ask_user::{AskUser, UserReply};
use wu_core::wire::ui::{Question, UserAnswer};

use crate::context::Context;
use crate::questions;
use crate::tabs::current;
use crate::tabs::target::Target;
use crate::waiting::now;

const WAIT_MS: f64 = 45_000.0;

pub async fn run(
    context: &Context,
    target: &Target,
    AskUser { message }: AskUser,
) -> Result<UserReply, Failure> {
    context.allow_long();
    let message = context.secrets().hide(&message).into_owned();
    let (questions, session) = (&context.worker.questions, context.session().unwrap_or_default());
    let (tab, origin) = target.tab.zip(target.origin()).ok_or_else(current::closed)?;
    let earlier = questions.requests.borrow().get(session).cloned();
    let is_same = |id: &String| {
        questions.open.borrow().get(id).is_some_and(|open| open.question.request.as_ref() == Some(&message))
    };
    let id = match earlier {
        Some(id) if is_same(&id) => id,
        earlier => {
            if let Some(id) = earlier {
                questions::close(context.worker, &id).await;
            }
            questions::show_tab(tab).await.map_err(Failure::new)?;
            let id = questions.add(
                Question {
                    request: Some(message),
                    tab: Some(tab),
                    ..Question::new(origin, context.caller_name(), f64::MAX)
                },
                None,
            );
            questions.requests.borrow_mut().insert(session.into(), id.clone());
            questions::open(context.worker, &id).await?;
            id
        }
    };
    let look =
        || context.running.stopped().map(Err).or_else(|| questions.open.borrow().get(&id)?.answer.map(Ok));
    let Some(answer) = context.worker.waiters.until((now() + WAIT_MS).min(context.deadline()), look).await
    else {
        return Ok(UserReply::Waiting { waiting: true });
    };
    questions.requests.borrow_mut().remove(session);
    questions::close(context.worker, &id).await;
    Ok(UserReply::Answered { done: answer? != UserAnswer::Deny })
}
