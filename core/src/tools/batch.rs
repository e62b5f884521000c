use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, require,
};
use crate::limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    #[schemars(length(max = limits::BATCH_STEPS))]
    pub steps: Vec<BatchStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchStep {
    pub tool: String,
    #[serde(default)]
    pub params: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepsRun {
    pub steps: Vec<StepResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    pub tool: String,
    /// The result is the same as if the tool had been called alone.
    pub result: Value,
}

impl Definition for Batch {
    type Output = StepsRun;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_batch",
        description: "Run tools in order, until one fails or is rejected.",
        effect: Effect::Acts,
        needs: &[],
        site: SiteSource::Parameters,
        is_open_to_pages: true,
        sensitive: Sensitive::Steps,
        page_hears: PageHears::Nothing,
        bulk: Bulk::Steps,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        let is_batch = |step: &BatchStep| step.tool.trim().eq_ignore_ascii_case(Self::FACTS.name);
        require(!self.steps.is_empty(), "'steps' must hold a step")?;
        require(!self.steps.iter().any(is_batch), "a batch cannot be nested in another")
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Nowhere
    }
}
