use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::Failure;
use wu_core::Tool;
use wu_core::catalogue::{ToolCall, WorkerToolCall};
use wu_core::validate::{self, tool_call};

fn tool_params(tool: Tool, params: &Value) -> Result<Value, Failure> {
    tool_call(tool, params).map(|valid| valid.params)
}

fn page_params(schema: &Value, params: &Value) -> Result<Value, Failure> {
    validate::page_params(schema, &validate::fields(params)?).map(Value::from)
}

fn reason(tool: Tool, params: Value) -> String {
    tool_params(tool, &params).map_or_else(|failure| failure.reason, |valid| format!("accepted as {valid}"))
}

#[test]
fn loose_json_means_the_same_as_clean_json() {
    let cases = [
        (Tool::Console, json!({"limit": " 5", "level": "ERROR"}), json!({"limit": 5, "level": "error"})),
        (Tool::Console, json!({"limit": 5.0, "level": null}), json!({"limit": 5})),
        (Tool::Console, json!(null), json!({})),
        (Tool::Console, json!("{\"limit\": 2}"), json!({"limit": 2})),
        (Tool::Network, json!({"status": 4, "method": "", "url": ""}), json!({"status": "4"})),
        (
            Tool::Type,
            json!({"selector": "#a", "text": 42, "submit": "False"}),
            json!({"selector": "#a", "text": "42", "submit": false}),
        ),
        (Tool::Type, json!({"selector": "#a", "text": ""}), json!({"selector": "#a", "text": ""})),
        (
            Tool::Click,
            json!({"text": "a", "modifiers": "[\"shift\"]"}),
            json!({"text": "a", "modifiers": ["Shift"]}),
        ),
        (Tool::Click, json!({"text": "a", "modifiers": "Alt"}), json!({"text": "a", "modifiers": ["Alt"]})),
        (Tool::Click, json!({"text": "a", "promptText": ""}), json!({"text": "a", "promptText": ""})),
        (Tool::Select, json!({"selector": "a", "value": 2}), json!({"selector": "a", "value": "2"})),
        (
            Tool::Select,
            json!({"selector": "a", "value": "[\"x\", 2]"}),
            json!({"selector": "a", "value": ["x", "2"]}),
        ),
        (
            Tool::Select,
            json!({"selector": "a", "value": "[none]"}),
            json!({"selector": "a", "value": "[none]"}),
        ),
        (
            Tool::Batch,
            json!({"steps": "[{\"tool\": \"browser_read\", \"params\": \"{}\"}]"}),
            json!({"steps": [{"tool": "browser_read", "params": {}}]}),
        ),
    ];
    for (tool, loose, clean) in cases {
        assert_eq!(tool_params(tool, &loose), Ok(clean), "{loose}");
    }
}

#[test]
fn each_error_names_its_cause() {
    let cases = [
        (Tool::Type, json!({"selector": "#a"}), "'text' is required"),
        (Tool::Select, json!({"selector": "", "value": "a"}), "'selector' is required"),
        (Tool::Console, json!({"limit": "many"}), "'limit' must be number, got string"),
        (Tool::Console, json!({"limit": 1.5}), "'limit' must be a whole number"),
        (Tool::Console, json!({"limit": -1}), "'limit' must be at least 0"),
        (Tool::Console, json!({"limt": 1}), "unknown key 'limt' (known keys: level, limit)"),
        (Tool::Console, json!([1]), "the parameters must be object, got array"),
        (
            Tool::Scroll,
            json!({"direction": "in"}),
            "'direction' must be one of up, down, top, bottom, left, right",
        ),
        (Tool::Click, json!({"selector": ""}), "'selector' or 'text' is required"),
        (Tool::Tabs, json!({"op": "open"}), "'url' is required"),
        (
            Tool::Wait,
            json!({"text": "a", "timeout": 45_001}),
            "'timeout' is over the limit of 45000 ms (45 s)",
        ),
        (Tool::Batch, json!({"steps": [{}]}), "'steps[0].tool' is required"),
        (Tool::Batch, json!({"steps": [{"tool": "Browser_Batch"}]}), "a batch cannot be nested in another"),
        (
            Tool::Batch,
            json!({"steps": vec![json!({"tool": "a"}); 51]}),
            "'steps' is over the limit of 50 items",
        ),
    ];
    for (tool, params, expected) in cases {
        assert_eq!(reason(tool, params), format!("Invalid params: {expected}"));
    }
}

#[test]
fn sizes_are_accepted_up_to_each_limit_and_refused_past_it() {
    let typing = |bytes: usize| json!({"selector": "a", "text": "x".repeat(bytes)});
    let batch = |bytes| json!({"steps": [{"tool": "browser_type", "params": typing(bytes)}]});
    let nested =
        |depth| json!({"name": "a", "params": (1..depth).fold(json!(1), |inner, _| json!({"a": inner}))});
    assert!(tool_params(Tool::Type, &typing(1 << 20)).is_ok());
    assert!(tool_params(Tool::Batch, &batch(1 << 20)).is_ok());
    assert!(tool_params(Tool::PageCall, &nested(32)).is_ok());
    assert!(reason(Tool::Type, typing((1 << 20) + 1)).ends_with("limit of 1 MB"));
    assert!(reason(Tool::Batch, batch((1 << 20) + 1)).ends_with("limit of 1 MB"));
    assert!(reason(Tool::PageCall, nested(33)).ends_with("32 levels deep"));
    assert!(reason(Tool::Read, json!({"query": "x".repeat(64 << 10)})).ends_with("limit of 64 KB"));
    let quoted = json!({"name": "a", "params": nested(40).to_string()});
    assert!(reason(Tool::PageCall, quoted).ends_with("32 levels deep"));
}

#[test]
fn a_pages_schema_means_what_it_says() {
    let schema = json!({
        "properties": {"note": {"type": "string"}, "count": {"type": "integer", "default": 1}},
    });
    let fitted = page_params(&schema, &json!({"note": "", "other": true}));
    assert_eq!(fitted, Ok(json!({"note": "", "other": true, "count": 1})));
    let closed = json!({"properties": {}, "additionalProperties": false});
    assert!(page_params(&closed, &json!({"other": 1})).is_err());
    assert!(page_params(&json!({"required": ["id"]}), &json!({})).is_err());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn what_is_accepted_has_its_type_and_is_already_clean(params in crate::any_json()) {
        for &tool in Tool::ALL {
            let Ok(valid) = tool_call(tool, &params) else { continue };
            prop_assert_eq!(valid.call.tool(), tool);
            prop_assert_eq!(tool_call(tool, &valid.params), Ok(valid));
        }
    }

    #[test]
    fn any_schema_gives_an_object_or_a_reason(schema in crate::any_json(), params in crate::any_json()) {
        match page_params(&schema, &params) {
            Ok(valid) => prop_assert!(valid.is_object()),
            Err(failure) => prop_assert!(["Invalid params: ", "The action's schema"].iter().any(|start| failure.reason.starts_with(start))),
        }
    }
}

#[test]
fn a_huge_count_means_all_there_is() {
    let call = tool_call(Tool::Console, &json!({"limit": 1e15})).unwrap().call;
    assert!(matches!(call, ToolCall::Worker(WorkerToolCall::Console(console)) if console.limit == u32::MAX));
}

#[test]
fn every_keyword_of_a_pages_schema_counts() {
    let schema = json!({
        "properties": {
            "code": {"type": "string", "pattern": "^(?!X)[A-Z]{3}$", "required": true},
            "to": {"$ref": "#/$defs/an%20address"},
            "tags": {"type": "array", "uniqueItems": true},
            "step": {"multipleOf": 5},
        },
        "dependentRequired": {"tags": ["code"]},
        "$defs": {"an address": {"type": "object", "properties": {"floor": {"type": "integer"}}, "required": ["floor"]}},
    });
    let fitted = page_params(&schema, &json!({"code": "EUR", "to": {"floor": "3"}}));
    assert_eq!(fitted, Ok(json!({"code": "EUR", "to": {"floor": 3}})));
    let refused = [
        (json!({"code": "hunter2"}), "'code' does not match \"^(?!X)[A-Z]{3}$\""),
        (json!({"code": "XAU"}), "'code' does not match"),
        (json!({"to": {}}), "'to.floor' is required"),
        (json!({"code": "EUR", "tags": [1, 1]}), "'tags' has non-unique elements"),
        (json!({"step": 7}), "'step' is not a multiple of 5"),
        (json!({"tags": []}), "\"code\" is a required property"),
    ];
    for (params, why) in refused {
        let reason = page_params(&schema, &params).unwrap_err().reason;
        assert!(
            reason.starts_with(&format!("Invalid params: {why}")) && !reason.contains("hunter2"),
            "{reason}"
        );
    }
}

#[test]
fn a_schema_of_an_older_draft_is_read() {
    let pair = json!({"properties": {"at": {"items": [{"type": "number"}, {"type": "string"}]}}});
    assert!(page_params(&pair, &json!({"at": [1, "a"]})).is_ok());
    assert!(page_params(&pair, &json!({"at": [1, 2]})).is_err());
}

#[test]
fn a_schema_that_cannot_be_checked_says_so() {
    let doubling = (0..60).map(|level| {
        let next = json!({"$ref": format!("#/$defs/d{}", level + 1)});
        (format!("d{level}"), json!({"allOf": [next, next]}))
    });
    let doubling: Value = doubling.chain([("d60".into(), json!({}))]).collect();
    let schemas = [
        json!({"properties": {"a": {"$ref": "https://other.test/schema"}}}),
        json!({"properties": {"a": {"$ref": "#/missing"}}}),
        json!({"properties": {"a": {"pattern": "("}}}),
        json!({"allOf": [{"$ref": "#"}]}),
        json!({"properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": doubling}),
    ];
    for schema in schemas {
        let reason = page_params(&schema, &json!({"a": "b"})).unwrap_err().reason;
        assert!(reason.starts_with("The action's schema cannot be used: "), "{reason}");
    }
}
