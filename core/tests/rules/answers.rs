//! A row is judged by how its answers differ from the recording's.

use serde_json::{Value, json};
use wu_core::recipe::evidence::{self, Standing};
use wu_core::recipe::recording::{RecordedStep, Recording};
use wu_core::recipe::run::Status::{self, Done, Failed, Unknown};
use wu_core::recipe::{pattern, save};
use wu_core::tools::recipe::Author;
use wu_core::write::Write;
use wu_core::write::ledger::Ledger;

const SITE: &str = "https://shop.test";
const TYPED: f64 = 100.0;
const PRESSED: f64 = 200.0;

/// A post that carries `body`, in which `$` stands for the row's value.
fn post(at: f64, path: &str, body: Value, status: u16, answer: Value) -> Value {
    json!({
        "write": {
            "revision": 1, "method": "POST", "url": format!("{SITE}{path}"), "from": SITE, "state": "answered", "status": status,
            "cause": { "id": 1, "at": at, "commits": at == PRESSED },
        },
        "content": { "body": body.to_string() },
        "reply": { "bodies": [answer.to_string()] },
    })
}

fn save(status: u16, answer: Value) -> Vec<Value> {
    vec![post(PRESSED, "/save", json!({ "name": "$", "status": "failed" }), status, answer)]
}

fn form_post(redirect: Option<&str>, shown: Value) -> Vec<Value> {
    let mut told = post(PRESSED, "/save", json!({ "name": "$" }), 200, Value::Null);
    told["write"]["redirectedTo"] = json!(redirect.map(|path| format!("{SITE}{path}")));
    told["before"] = json!({ "text": "Name", "fields": ["name"] });
    told["reply"] = json!({ "type": "text/html", "bodies": [""], "shown": shown });
    vec![told]
}

fn writes(told: &[Value], value: &str) -> Vec<Write> {
    let mut ledger = Ledger::default();
    ledger.enter([value.to_owned()]);
    for (id, told) in told.iter().enumerate() {
        let mut told: Value = serde_json::from_str(&told.to_string().replace('$', value)).unwrap();
        told["write"]["id"] = id.into();
        ledger.note(&serde_json::from_value(told).unwrap(), PRESSED);
    }
    ledger.of_actions(0.0)
}

fn status(recorded: &[Value], run: &[Value]) -> Status {
    judged(recorded, writes(run, "Do not bend"))
}

fn judged(recorded: &[Value], run: Vec<Write>) -> Status {
    let step = |tool: &str, params: Value, began| RecordedStep {
        tool: tool.into(),
        params: params.as_object().unwrap().clone(),
        began,
        ..RecordedStep::default()
    };
    let steps = vec![
        step("browser_type", json!({ "selector": "input", "text": "First note" }), TYPED),
        step("browser_click", json!({ "text": "Save" }), PRESSED),
    ];
    let recording = Recording {
        start: Some(SITE.into()),
        steps,
        writes: writes(recorded, "First note"),
        ..Recording::default()
    };
    let recipe =
        save::recipe(&recording, "add", Author::Agent, &[("name".into(), "First note".into())]).unwrap();
    let values = [("name".into(), "Do not bend".into())].into();
    let is_met = |(step, began): (usize, f64)| {
        let own: Vec<_> = run.iter().filter(|write| write.began() == began).cloned().collect();
        evidence::standing(&recipe, &recipe.steps[recipe.steps.len() - 2 + step].expect, &values, &own)
            == Standing::Met
    };
    match [TYPED, PRESSED].into_iter().enumerate().all(is_met) {
        true => Done,
        false if evidence::may_have_stored(&recipe, &values, &run) => Unknown,
        false => Failed,
    }
}

#[test]
fn a_verdict_counts_however_large_its_answer() {
    let answer = |code: i32, is_saved: bool| {
        save(200, json!({ "code": code, "saved": is_saved, "took": 3, "host": "a" }))
    };
    for (code, is_saved, wanted) in
        [(1, true, Done), (-1, true, Unknown), (0, true, Unknown), (1, false, Unknown)]
    {
        assert_eq!(status(&answer(1, true), &answer(code, is_saved)), wanted, "{code} {is_saved}");
    }
}

#[test]
fn a_record_whose_own_status_is_failed_was_not_refused() {
    let cases = [
        (200, json!({ "_id": "a", "name": "$", "status": "failed", "size": 2 }), Done),
        (200, json!({ "name": "$", "status": "failed" }), Unknown),
        (201, json!({ "error": "No mail was sent" }), Unknown),
        (200, json!({ "status": "error", "message": "Taken" }), Failed),
    ];
    let recorded = save(200, json!({ "_id": "b", "name": "$", "status": "passed", "size": 2 }));
    for (code, answer, wanted) in cases {
        assert_eq!(status(&recorded, &save(code, answer.clone())), wanted, "{answer}");
    }
}

#[test]
fn a_verdict_counts_beside_a_record_and_inside_a_wrapper() {
    let shapes: [fn(bool) -> Value; 7] = [
        |ok| json!({ "success": ok, "message": "Noted", "data": { "id": 3 } }),
        |ok| json!({ "status": if ok { "ok" } else { "error" }, "message": "Noted", "customer": { "id": 7 } }),
        |ok| json!({ "id": 3, "success": ok, "message": "Noted", "took": 2 }),
        |ok| json!({ "d": { "Success": ok, "Message": "Noted" } }),
        |ok| json!({ "jsonrpc": "2.0", "id": 1, "result": { "success": ok } }),
        |ok| json!([{ "result": { "data": { "ok": ok } } }]),
        |ok| json!({ "data": { "addNote": if ok { json!({ "text": "Noted" }) } else { Value::Null } } }),
    ];
    for shape in shapes {
        let statuses = [true, false].map(|ok| status(&save(200, shape(true)), &save(200, shape(ok))));
        assert_eq!(statuses, [Done, Unknown], "{}", shape(false));
    }
}

#[test]
fn a_refusal_is_not_made_good_by_another_records_save() {
    let approve =
        |item: u32, code| post(PRESSED, "/approve", json!({ "item": item, "note": "$" }), code, json!({}));
    let recorded = [approve(1, 200), approve(2, 200)];
    assert_eq!(status(&recorded, &[approve(3, 403), approve(4, 200), approve(5, 200)]), Unknown);
    assert_eq!(status(&recorded, &[approve(3, 403), approve(3, 200), approve(4, 200)]), Done);
}

#[test]
fn a_second_try_after_a_lapsed_session_may_have_a_new_time() {
    let at = |time: u32, code| post(PRESSED, "/save", json!({ "name": "$", "time": time }), code, json!({}));
    assert_eq!(status(&[at(1, 200)], &[at(2, 401), at(3, 200)]), Done);
}

#[test]
fn results_under_their_ids_must_all_be_good() {
    let results = |results: Value| save(200, json!({ "results": results }));
    let (yes, no) = (json!({ "success": true }), json!({ "success": false }));
    let recorded = results(json!({ "101": yes }));
    let runs = [json!({ "102": yes }), json!({ "102": yes, "103": no })];
    assert_eq!(runs.map(|run| status(&recorded, &results(run))), [Done, Unknown]);
}

#[test]
fn a_line_that_stood_there_before_proves_no_save() {
    let listing = |before: &str, after: &str| {
        let mut told = form_post(None, json!({ "text": format!("Name\n{after}"), "fields": ["name"] }));
        told[0]["before"]["text"] = format!("Name\n{before}").into();
        told
    };
    let added = listing("", "$ Edit");
    let runs = [&added, &listing("$ Edit", "That name is taken\n$ Edit"), &listing("$ Edit", "$ Edit")];
    assert_eq!(runs.map(|run| status(&added, run)), [Done, Unknown, Unknown]);
    assert_eq!(status(&listing("", "Guests\n$"), &listing("Guests", "Guests\n$")), Done);
}

#[test]
fn a_warning_beside_a_good_save_is_no_refusal() {
    let says = |message: &str| save(200, json!({ "success": true, "message": message }));
    let mut warned = writes(&says("Saved, but no mail was sent"), "Do not bend");
    warned[0].answer.is_rejected = true;
    assert_eq!(judged(&says("Saved"), warned), Unknown);
}

#[test]
fn a_form_that_comes_back_must_say_what_it_said() {
    let says = |line: &str| form_post(None, json!({ "text": format!("Name\n{line}"), "fields": ["name"] }));
    let cases = [
        ("The note was saved.", "The note was saved.", Done),
        ("The note was saved.", "The note was not saved.", Unknown),
        ("Saved", "It could not be saved", Unknown),
        ("“$” was saved", "“$” was saved", Done),
        ("“$” was saved", "“$” was not saved", Unknown),
        ("1 record updated", "0 records updated", Unknown),
        ("The pump “Blue Jay” was saved", "The pump “Toaster” was saved", Done),
        ("Saved, 1 item", "Saved, 2 items", Done),
    ];
    for (then, now, wanted) in cases {
        assert_eq!(status(&says(then), &says(now)), wanted, "{now}");
    }
}

#[test]
fn a_redirect_must_lead_where_it_led() {
    let to = |path: &str, alerts: &[&str]| form_post(Some(path), json!({ "alerts": alerts }));
    let cases = [
        (to("/users/7", &[]), to("/users/8", &[]), Done),
        (to("/users/7", &[]), to("/users/new", &[]), Unknown),
        (to("/list?outcome=ok&id=7", &[]), to("/list?outcome=ok&id=8", &[]), Done),
        (to("/list?outcome=ok", &[]), to("/list?outcome=taken", &[]), Unknown),
        (to("/list", &["Added $"]), to("/list", &["Added $"]), Done),
        (to("/list", &["Added $"]), to("/list", &["$ could not be added"]), Unknown),
        (to("/list", &[]), to("/list", &["That name is taken"]), Unknown),
    ];
    for (recorded, run, wanted) in cases {
        assert_eq!(status(&recorded, &run), wanted, "{run:?}");
    }
}

#[test]
fn a_save_that_typing_sets_off_counts_beside_a_later_press() {
    let both = |code| {
        vec![
            post(TYPED, "/title", json!({ "title": "$" }), code, json!({ "ok": code == 200 })),
            post(PRESSED, "/close", json!({}), 200, json!({ "ok": true })),
        ]
    };
    assert_eq!([200, 500].map(|code| status(&both(200), &both(code))), [Done, Unknown]);
}

#[test]
fn a_token_that_was_renewed_in_the_recording_need_not_be_again() {
    let saved = save(200, json!({ "ok": true }));
    let renewal = post(PRESSED, "/renew", json!({}), 200, json!({ "token": "k" }));
    assert_eq!(status(&[save(401, json!({})), vec![renewal], saved.clone()].concat(), &saved), Done);
}

#[test]
fn a_name_in_camel_case_is_no_id() {
    let write = |path: &str, name: &str| {
        writes(&[post(PRESSED, path, json!({ "operationName": name }), 200, Value::Null)], "Ada").remove(0)
    };
    let recorded =
        pattern::of_operation(&write("/xKqTbWzR/UpdateUserProfile", "SetTagV2"), &Default::default());
    assert_eq!(recorded, "POST /*/UpdateUserProfile?operationName=SetTagV2");
}

#[test]
fn an_error_proves_a_refusal_only_of_the_one_mutation_that_was_asked_for() {
    let graphql = |query: &str, answer: Value| {
        vec![post(PRESSED, "/graphql", json!({ "query": query, "variables": { "name": "$" } }), 200, answer)]
    };
    let refusal = |path: Value| json!({ "data": null, "errors": [{ "message": "No", "path": path }] });
    let one = r#"mutation Add($n: In = {a: 1}) { new: add(name: "a } b", in: {n: $n}) @log { id owner { id } } __typename } fragment F on A { a b }"#;
    let cases = [
        (one, refusal(json!(["new"])), Failed),
        (one, refusal(json!(["new", "owner"])), Unknown),
        (one, json!([refusal(json!(["new", "owner"]))]), Unknown),
        ("fragment F on A { a b } mutation Add { add { ...F } }", refusal(json!(["add"])), Failed),
        ("fragment F on A { a } mutation Add { add { ...F } invite }", refusal(json!(["invite"])), Unknown),
        ("mutation Add { ...Both }", refusal(json!(["invite"])), Unknown),
        ("mutation Add { add(name: 1) { id } invite }", refusal(json!(["invite"])), Unknown),
    ];
    for (query, answer, wanted) in cases {
        let recorded = graphql(query, json!({ "data": { "new": { "id": 1 } } }));
        assert_eq!(status(&recorded, &graphql(query, answer.clone())), wanted, "{query} {answer}");
    }
}

#[test]
fn a_layout_that_typing_stores_may_have_another_name_in_each_tab() {
    let with_layout = |name: &str| {
        let mut layout =
            post(TYPED, &format!("/api/layouts/{name}"), json!({ "width": 300 }), 200, json!({}));
        layout["write"]["method"] = "PUT".into();
        [vec![layout], save(200, json!({ "ok": true }))].concat()
    };
    assert_eq!(status(&with_layout("default"), &with_layout("second")), Done);
}
