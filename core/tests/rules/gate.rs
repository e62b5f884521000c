//! No call runs without its permissions, its confirmation and its audit entry, whatever the user changes
//! on its way.

use proptest::prelude::*;
use serde_json::{Value, json};
use wu_core::gate::{CallerKind, Denial, Gate, Sites, ToolRequest, Verdict, advice};
use wu_core::page_action::PageAction;
use wu_core::policy::{Policy, Site};
use wu_core::{Failure, Origin, Permission, Permissions, Tool};

use Permission::{EmitEvents, ReadStore, WriteStore};

/// Each call with what it needs, written out here so that the catalogue is not its own judge.
fn calls() -> Vec<(&'static str, Value, &'static [Permission])> {
    vec![
        ("browser_info", json!({}), &[ReadStore]),
        ("browser_read", json!({}), &[]),
        ("browser_click", json!({"text": "Pay"}), &[EmitEvents]),
        ("browser_type", json!({"selector": "a", "text": "b"}), &[EmitEvents]),
        ("browser_select", json!({"selector": "a", "value": "b"}), &[EmitEvents]),
        ("browser_press", json!({"key": "a"}), &[EmitEvents]),
        ("browser_hover", json!({"text": "a"}), &[EmitEvents]),
        ("browser_drag", json!({"selector": "a", "dx": 1}), &[EmitEvents]),
        ("browser_upload", json!({"selector": "a", "paths": ["b"]}), &[EmitEvents]),
        ("browser_scroll", json!({"direction": "up"}), &[]),
        ("browser_navigate", json!({"route": "https://c.test/"}), &[EmitEvents, WriteStore]),
        ("browser_tabs", json!({"op": "select", "tab": 1}), &[]),
        ("browser_tabs", json!({"op": "close"}), &[EmitEvents]),
        ("browser_tabs", json!({"op": "open", "url": "https://a.test/"}), &[EmitEvents]),
        ("browser_wait", json!({"text": "a"}), &[]),
        ("browser_batch", json!({"steps": [{"tool": "browser_read"}]}), &[]),
        ("browser_script", json!({"code": "1"}), &[]),
        ("browser_find", json!({"text": "a"}), &[]),
        ("browser_fill", json!({"fields": {"a": "b"}}), &[EmitEvents]),
        ("browser_extract", json!({"selector": "a"}), &[]),
        ("browser_extract", json!({"selector": "a", "next": "b"}), &[EmitEvents]),
        ("browser_download", json!({"url": "https://a.test/"}), &[EmitEvents]),
        ("browser_ask_user", json!({"message": "a"}), &[]),
        ("browser_recipe", json!({"op": "list"}), &[]),
        ("browser_snapshot", json!({}), &[]),
        ("browser_screenshot", json!({}), &[]),
        ("browser_network", json!({}), &[]),
        ("browser_console", json!({}), &[]),
        ("browser_page_tools", json!({}), &[]),
        ("browser_page_call", json!({"name": "own"}), &[EmitEvents]),
    ]
}

fn origin(letter: char) -> Origin {
    format!("https://{letter}.test").parse().unwrap()
}

fn permissions(likelihood: f64) -> impl Strategy<Value = Permissions> {
    let each = || prop::bool::weighted(likelihood);
    (each(), each(), each()).prop_map(|(read_store, emit_events, write_store)| Permissions {
        read_store,
        emit_events,
        write_store,
    })
}

fn policy() -> impl Strategy<Value = Policy> {
    let site = (permissions(0.9), prop::bool::weighted(0.3)).prop_map(|(permissions, ask_first)| Site {
        permissions,
        ask_first,
        ..Site::default()
    });
    (prop::bool::weighted(0.05), prop::collection::vec(prop::option::weighted(0.9, site), 3)).prop_map(
        |(paused, sites)| {
            let sites = ('a'..).zip(sites).filter_map(|(letter, site)| Some((origin(letter), site?)));
            Policy { paused, sites: sites.collect(), ..Policy::default() }
        },
    )
}

fn sites() -> impl Strategy<Value = Sites> {
    (0..3usize, prop::bool::weighted(0.05), permissions(0.1)).prop_map(|(count, is_opaque, withheld)| Sites {
        origins: ('a'..).take(count).map(origin).collect(),
        is_opaque,
        withheld,
    })
}

fn action(permissions: Permissions, confirm: bool) -> PageAction {
    let (name, description) = ("own".into(), String::new());
    PageAction {
        name,
        description,
        parameters: json!({}),
        permissions: permissions.iter().collect(),
        confirm,
    }
}

fn gate(caller: CallerKind, name: &str, params: &Value) -> Gate {
    Gate::new(ToolRequest::parse(caller, name, params, None).unwrap())
}

fn all_on() -> Policy {
    let site = Site { permissions: Permission::ALL.into_iter().collect(), ..Site::default() };
    Policy { sites: ('a'..='c').map(|letter| (origin(letter), site.clone())).collect(), ..Policy::default() }
}

#[test]
fn every_tool_is_tried_and_runs_where_all_is_granted() {
    for tool in Tool::ALL {
        let (name, params, _) = calls().into_iter().find(|(name, ..)| *name == tool.name()).unwrap();
        let mut gate = gate(CallerKind::Agent, name, &params);
        gate.described(Some(action(Permissions::default(), false)));
        let verdict = |gate: &Gate| gate.verdict(&all_on(), &Sites::of(origin('a')), &[]);
        assert!(matches!(verdict(&gate), Verdict::Log), "{name}");
        gate.logged();
        assert!(matches!(verdict(&gate), Verdict::Run(pass) if pass.call.tool() == *tool), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4_000, ..crate::seeded() })]

    #[test]
    fn a_call_runs_only_when_granted_confirmed_and_logged(
        (name, params, needs) in prop::sample::select(calls()),
        policies in prop::collection::vec(policy(), 1..5),
        sites in sites(),
        (declared, insists, is_allowed) in (permissions(0.3), any::<bool>(), prop::bool::weighted(0.2)),
    ) {
        let mut gate = gate(CallerKind::Agent, name, &params);
        let allowed = Vec::from_iter(is_allowed.then(|| origin('a')));
        let is_own = name == "browser_page_call";
        let needs: Vec<_> = needs.iter().copied().chain(declared.iter().filter(|_| is_own)).collect();
        let (mut was_confirmed, mut was_logged) = (false, false);
        // The policy may change between any two verdicts, and a call needs four at most.
        for (step, policy) in policies.iter().cycle().enumerate() {
            prop_assert!(step < 4);
            match gate.verdict(policy, &sites, &allowed) {
                Verdict::Deny(_) => break,
                Verdict::Describe(_) => gate.described(Some(action(declared, insists))),
                Verdict::Confirm(confirmation) => {
                    prop_assert_eq!(confirmation.can_remember, !(is_own && insists));
                    was_confirmed = true;
                    gate.confirmed();
                }
                Verdict::Log => {
                    was_logged = true;
                    gate.logged();
                }
                Verdict::Run(pass) => {
                    prop_assert!(was_logged && !policy.paused && !sites.is_opaque);
                    prop_assert!(!sites.origins.is_empty() || ["browser_batch", "browser_recipe", "browser_script"].contains(&name));
                    prop_assert!(name != "browser_navigate" || policy.sites.contains_key(&origin('c')));
                    prop_assert!(was_confirmed || !(is_own && insists));
                    prop_assert!(!is_own || !pass.permissions.write_store || declared.write_store);
                    for origin in &sites.origins {
                        let site = &policy.sites[origin];
                        let holds = |permission| site.permissions.has(permission) && !sites.withheld.has(permission);
                        prop_assert!(needs.iter().copied().chain(pass.permissions.iter()).all(holds));
                        let must_ask = site.ask_first && needs.contains(&EmitEvents) && !allowed.contains(origin);
                        prop_assert!(was_confirmed || !must_ask);
                    }
                    break;
                }
            }
        }
    }

    #[test]
    fn invalid_parameters_never_run(policy in policy(), sites in sites(), name in "browser_(click|type|info)") {
        let mut gate = gate(CallerKind::Agent, &name, &json!({"unknown": 1}));
        gate.confirmed();
        gate.logged();
        prop_assert!(matches!(gate.verdict(&policy, &sites, &[]), Verdict::Deny(_)));
    }
}

#[test]
fn a_site_and_its_permissions_are_judged_before_the_parameters() {
    let denial = |policy: &Policy| match gate(CallerKind::Agent, "browser_navigate", &json!({})).verdict(
        policy,
        &Sites::of(origin('a')),
        &[],
    ) {
        Verdict::Deny(denial) => denial,
        other => unreachable!("{other:?}"),
    };
    let mut policy = all_on();
    assert_eq!(denial(&policy), Failure::invalid_params("'route' is required").into());
    policy.sites.get_mut(&origin('a')).unwrap().permissions = Permissions::INITIAL;
    assert_eq!(denial(&policy), Denial::Lacks(WriteStore, Some(origin('a'))));
    assert_eq!(denial(&Policy::default()), Denial::SiteOff(Some(origin('a'))));
}

#[test]
fn a_page_calls_its_own_actions_by_name_and_no_tool_that_leaves_its_document() {
    let parse = |caller, name| {
        ToolRequest::parse(caller, name, &json!({"op": "list"}), None).map(|request| request.tool)
    };
    assert_eq!(parse(CallerKind::Page, "own"), Ok(Tool::PageCall));
    assert_eq!(parse(CallerKind::Agent, "browser_tabs"), Ok(Tool::Tabs));
    for (caller, name) in
        [(CallerKind::Page, "browser_tabs"), (CallerKind::Page, "browser_upload"), (CallerKind::Agent, "own")]
    {
        assert_eq!(parse(caller, name).unwrap_err().reason, format!("Action '{name}' not registered"));
    }
}

#[test]
fn a_refusal_names_no_site_that_is_off() {
    let told = |denial| advice::failure(denial, CallerKind::Agent, true).to_string();
    assert!(told(Denial::Lacks(WriteStore, Some(origin('a')))).contains("a.test"));
    assert_eq!(told(Denial::SiteOff(Some(origin('a')))), "Site not enabled");
}
