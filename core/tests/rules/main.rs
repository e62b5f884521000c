//! The rules that need no browser.

#![allow(clippy::unwrap_used)]

mod address;
mod answers;
mod audit;
mod catalogue;
mod consent;
mod downloads;
mod gate;
mod jobs;
mod mask;
mod matching;
mod page_event;
mod policy;
mod recipe;
mod recorder;
mod reference;
mod result;
mod rows;
mod runs;
mod save_faults;
mod scripts;
mod sent_fields;
mod table_faults;
mod tables;
mod truth;
mod validate;
mod worker_state;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use wu_core::catalogue::{Output, WorkerOutput};
use wu_core::result::{Effects, ToolResult};
use wu_core::tools::page_call::PageValue;

/// The result of a page's own action.
fn page_result(value: Value, effects: Effects) -> ToolResult {
    ToolResult { output: Output::Worker(WorkerOutput::PageCall(PageValue(value))), effects }
}

/// Quick, and the same on every run.
fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// JSON whose keys and strings are often ones that the tools know.
fn any_json() -> impl Strategy<Value = Value> {
    let word = "selector|text|steps|tool|params|limit|op|open|clear|true|5|value|paths|browser_type|\\[\\]|\\PC{0,8}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e3..1e12).prop_map(Value::from),
        word.prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}
