use serde_json::{Value, json};
use wu_core::catalogue::{Output, WorkerOutput};
use wu_core::policy::Policy;
use wu_core::recipe::recording::Recording;
use wu_core::recorder::by_agent;
use wu_core::recorder::by_user::UserRecording;
use wu_core::result::{Effects, ToolResult};
use wu_core::step::Report;
use wu_core::tools::tabs::TabsDone;
use wu_core::wire::document::UserDeed;
use wu_core::wire::json_text::JsonText;
use wu_core::{Failure, Tool, validate};

fn tabs_call(params: Value, outcome: Result<i32, Failure>) -> Report {
    let reached = |tab| ToolResult {
        output: Output::Worker(WorkerOutput::Tabs(TabsDone::Reached { tab })),
        effects: Effects::default(),
    };
    Report {
        outcome: outcome.map(reached),
        recorded: validate::tool_call(Tool::Tabs, &params).ok(),
        params,
        site: "https://shop.test".parse().ok(),
        began: 0.0,
        tab: None,
        observed: Default::default(),
        later_approvals: Vec::new(),
        secrets: Default::default(),
    }
}

#[test]
fn an_agents_recording_keeps_whole_addresses_and_the_places_of_tabs() {
    let mut recording = Recording::default();
    let calls = [
        tabs_call(json!({ "op": "open", "url": "/orders" }), Ok(40)),
        tabs_call(json!({ "op": "open", "url": "/gone" }), Err(Failure::new("no"))),
        tabs_call(json!({ "op": "reload" }), Ok(40)),
        tabs_call(json!({ "op": "open", "url": "/stock" }), Ok(41)),
        tabs_call(json!({ "op": "select", "tab": 40 }), Ok(40)),
    ];
    calls.iter().for_each(|report| by_agent::add(&mut recording, report, None, &Policy::default()));
    assert_eq!(recording.start.as_deref(), Some("https://shop.test/orders"));
    assert_eq!(
        json!(recording.steps.iter().map(|step| &step.params).collect::<Vec<_>>()),
        json!([{ "op": "reload" }, { "op": "open", "url": "https://shop.test/stock" }, { "op": "select", "tab": 1 }])
    );
    by_agent::add(
        &mut recording,
        &tabs_call(json!({ "op": "select", "tab": 9 }), Ok(9)),
        None,
        &Policy::default(),
    );
    assert!(recording.fault.is_some());
}

#[test]
fn a_users_yes_to_a_dialog_belongs_to_their_click() {
    let mut own = UserRecording::new(1, "https://shop.test/".into(), 0.0);
    let (tool, params) = (Tool::Click.name().into(), JsonText("{}".into()));
    own.add(
        UserDeed::Step { tool, params, target: None, to: None, labels: Vec::new(), url: None, at: 0.0 },
        0.0,
    );
    own.add(UserDeed::Accepted(Some("3".into())), 0.0);
    assert_eq!(json!(own.recording.steps[0].params), json!({ "dialog": "accept", "promptText": "3" }));
}
