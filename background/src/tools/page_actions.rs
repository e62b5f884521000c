//! `browser_page_tools` and `browser_page_call`.

use serde_json::Value;
use wu_core::result::Effects;
use wu_core::tools::page_call::{PageCall, PageValue};
use wu_core::tools::page_tools::PageActions;
use wu_core::wire::ask::Ask;
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, Permissions};

use super::act;
use crate::context::Context;
use crate::documents::shim;
use crate::state::documents::Document;

pub async fn list(context: &Context, document: &Document) -> Result<PageActions, Failure> {
    Ok(PageActions { tools: shim::actions(context, document, None).await? })
}

pub async fn run(
    context: &Context,
    document: &Document,
    PageCall { name, params }: PageCall,
    granted: Permissions,
) -> Result<(PageValue, Effects), Failure> {
    let params = JsonText(Value::from(params).to_string());
    let (value, effects) = act::run(context, document, Ask::RunAction { name, params, granted }).await?;
    let value = shim::parse(&value).map_err(|failure| failure.and("The action itself was run."))?;
    Ok((PageValue(value), effects))
}
