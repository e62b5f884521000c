//! `wu-browser audit` prints the log as JSON Lines, a page at a time.

use anyhow::Result;
use wu_core::wire::agent::{AuditPage, ClientRequest};

use crate::client::Client;
use crate::options::Connection;
use crate::terminal;

pub async fn run(connection: Connection) -> Result<()> {
    let client = Client::start(connection).await?;
    let mut next = Some(0);
    while let Some(after) = next {
        let page: AuditPage = client.ask(ClientRequest::Audit { after }).await?;
        for entry in &page.entries {
            terminal::print(&serde_json::to_string(entry)?)?;
        }
        next = page.next;
    }
    Ok(())
}
