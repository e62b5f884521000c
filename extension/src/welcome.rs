//! The first-run page: what is still to do, ticked off as it happens.

use wasm_bindgen::JsCast;
use wu_core::wire::ui::{COMMAND_FILE, HostLink};

use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, worker};

pub async fn run() -> Fallible {
    if let Some(command) = webext::runtime::own_json::<String>(COMMAND_FILE).await? {
        dom::all(".command")?.for_each(|place| dom::set_text(&place, &command));
    }
    worker::follow(async |overview| {
        let steps = [
            ("step-extension", true),
            ("step-host", overview.host == HostLink::Connected),
            ("step-site", !overview.policy.sites.is_empty()),
            ("step-agent", overview.has_seen_agent),
        ];
        steps.iter().try_for_each(|&(id, done)| tick(id, done))?;
        let ready = steps.iter().all(|&(_, done)| done);
        dom::by_id("ready")?.set_hidden(!ready);
        dom::by_id("stuck")?.set_hidden(ready);

        let host_problem = dom::by_id("host-problem")?;
        host_problem.set_hidden(true);
        if let HostLink::Missing(why) = &overview.host
            && !why.is_empty()
        {
            dom::set_text(&host_problem, &say_with("stepHostSays", &[why]));
            host_problem.set_hidden(false);
        }
        Ok(())
    })
    .await
}

fn tick(id: &str, done: bool) -> Fallible {
    let step = dom::by_id(id)?;
    step.class_list().toggle_with_force("done", done)?;
    if let Some(state) = step.query_selector(".state")? {
        dom::set_text(state.unchecked_ref(), &say(if done { "stepDone" } else { "stepToDo" }));
    }
    Ok(())
}
