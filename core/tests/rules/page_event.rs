use serde_json::{Value, json};
use wu_core::gate::CallerKind::{Agent, Page};
use wu_core::page_event::Progress::{Ran, Refused, StoppedOutside};
use wu_core::result::Effects;
use wu_core::{Failure, page_event};

#[test]
fn a_page_hears_nothing_of_other_tabs_frames_or_files() {
    let result = crate::page_result(json!("elsewhere"), Effects::default());
    let heard = |caller, action| page_event::of(caller, action, &json!({}), Ran, Ok(&result));
    assert_eq!(heard(Page, "browser_read").unwrap()["data"]["result"], "elsewhere");
    assert_eq!(heard(Agent, "browser_read").unwrap()["data"]["result"], Value::Null);
    assert_eq!([heard(Agent, "browser_tabs"), heard(Page, "browser_batch")], [None, None]);

    let (params, failure) = (json!({"paths": ["tax.pdf"]}), Failure::new("tax.pdf is too large"));
    let heard = |action| page_event::of(Agent, action, &params, Ran, Err(&failure)).unwrap().to_string();
    assert!(heard("browser_click").contains("tax.pdf") && !heard("browser_upload").contains("tax.pdf"));
}

#[test]
fn a_pages_action_is_told_by_its_own_name() {
    let result = crate::page_result(json!(7), Effects::default());
    let event = page_event::of(
        Agent,
        "browser_page_call",
        &json!({"name": "add", "params": {"n": 1}}),
        Ran,
        Ok(&result),
    );
    let data = json!({"action": "add", "params": {"n": 1}, "result": 7});
    assert_eq!(event, Some(json!({"name": "ai:action:executed", "data": data})));
}

#[test]
fn a_page_gets_the_parameters_of_its_own_calls_and_of_those_that_ran() {
    let params = json!({"name": "login", "params": {"password": "hunter2"}});
    let data = |caller, progress, failure| {
        page_event::of(caller, "browser_page_call", &params, progress, Err(&failure)).unwrap()["data"].take()
    };
    assert_eq!(
        data(Agent, Refused, Failure::user_denied()),
        json!({"action": "login", "reason": "User denied action"})
    );
    assert_eq!(
        data(Agent, Refused, Failure::invalid_params("hunter2")),
        json!({"action": "login", "error": "Invalid params"})
    );
    assert!(
        !data(Agent, StoppedOutside, Failure::not_actionable("the parent's banner"))
            .to_string()
            .contains("banner")
    );
    assert_eq!(data(Page, Refused, Failure::user_denied())["params"], params["params"]);
    assert_eq!(data(Agent, Ran, Failure::new("Wrong"))["params"], params["params"]);
}
