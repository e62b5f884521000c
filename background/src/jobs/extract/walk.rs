//! Makes in a real tab the moves that `wu_core::rows::walk` decides on.

use serde_json::json;
use wu_core::result::Effects;
use wu_core::rows::walk::Tab;
use wu_core::rows::{DrawnRows, RowsRequest, Surroundings};
use wu_core::step::{Step, Terms};
use wu_core::wire::ask::Ask;
use wu_core::{Failure, Tool};

use crate::context::Context;
use crate::gate;
use crate::state::documents::Document;
use crate::waiting;

pub struct Walker<'a> {
    pub context: &'a Context,
    pub document: Document,
    pub effects: Effects,
}

impl Tab for Walker<'_> {
    fn now(&self) -> f64 {
        waiting::now()
    }

    async fn sleep(&mut self, ms: f64) {
        waiting::sleep(ms).await;
    }

    async fn rows(&mut self, request: &RowsRequest) -> Result<DrawnRows, Failure> {
        self.context.ask(&self.document, Ask::Rows(request.clone())).await
    }

    async fn scroll(&mut self, last: &str) -> Result<bool, Failure> {
        self.context.ask(&self.document, Ask::ScrollRows { last: last.into() }).await
    }

    async fn surroundings(
        &mut self,
        request: &RowsRequest,
        next: Option<&str>,
    ) -> Result<Surroundings, Failure> {
        self.context
            .ask(&self.document, Ask::Surroundings { rows: request.clone(), next: next.map(String::from) })
            .await
    }

    async fn press(&mut self, reference: &str) -> Result<Option<u16>, Failure> {
        let terms = Terms { is_recorded: false, ..self.context.terms_of_part() };
        let click = Step::new(Tool::Click.name(), json!({ "selector": reference }), terms);
        let followed = gate::step(&self.context.long(), click).await.outcome?.effects;
        self.effects.missed.extend(followed.missed);
        let now_there = self.context.worker.documents.in_frame(self.document.tab, self.document.frame);
        self.document = now_there
            .filter(|next| next.origin == self.document.origin)
            .ok_or_else(|| Failure::new("'next' led away from the site"))?;
        let status = followed.status.or(followed.frame.and_then(|frame| frame.status));
        self.effects.url = followed.url.or(self.effects.url.take());
        Ok(status)
    }
}
