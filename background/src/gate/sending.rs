//! Runs an acting call under the Sending setting.

use wu_core::Failure;
use wu_core::result::{Effects, ToolResult, WriteState};

use crate::context::Context;
use crate::tabs::governed;
use crate::tabs::target::Target;

/// The call fails if a write that it set off was stopped, whatever the page made of that.
pub async fn governing(
    context: &Context,
    target: &Target,
    tool: impl Future<Output = Result<ToolResult, Failure>>,
) -> Result<ToolResult, Failure> {
    let (worker, Some(tab)) = (context.worker, target.tab.filter(|_| !context.is_page())) else {
        return tool.await;
    };
    governed::begin(context, tab).await?;
    if governed::guards(worker, tab, &target.sites().origins) {
        context.terms.borrow_mut().is_guarded = true;
        context.allow_long();
    }
    worker.governed.stopped.borrow_mut().remove(&tab);
    let outcome = tool.await;
    let Some(stopped) = worker.governed.stopped.borrow_mut().remove(&tab) else { return outcome };
    let mut sent = context.sent.borrow_mut();
    sent.retain(|write| write.state != WriteState::Failed);
    Err(Effects::after_sending(&sent, stopped))
}
