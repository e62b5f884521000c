use wu_core::current_tabs::CurrentTabs;
use wu_core::notices::{Notices, Refusal};
use wu_core::policy::{Change, Policy};
use wu_core::rate::{Admission, Rate};
use wu_core::{Origin, Permission};

#[test]
fn a_closed_tabs_opener_takes_its_place() {
    let mut tabs = CurrentTabs::default();
    tabs.set("one", 2, Some("https://a.test/".into()));
    tabs.set("other", 3, None);
    tabs.set_opener(2, 1);
    tabs.note_address(2, "https://a.test/next");
    assert_eq!(tabs.session("one").unwrap().earlier_address.as_deref(), Some("https://a.test/"));
    let current = |tabs: &CurrentTabs| ["one", "other"].map(|id| tabs.session(id).unwrap().tab);
    tabs.forget(2);
    assert_eq!(current(&tabs), [Some(1), Some(3)]);
    tabs.forget(1);
    assert_eq!(current(&tabs), [None, Some(3)]);
}

#[test]
fn a_connected_client_keeps_its_tab_however_many_come_after_it() {
    let mut tabs = CurrentTabs::default();
    for client in 0..300 {
        tabs.set(&client.to_string(), client, None);
        tabs.forget_oldest(|session| session == "0");
    }
    let current = ["0", "1", "299"].map(|id| tabs.session(id).and_then(|session| session.tab));
    assert_eq!(current, [Some(0), None, Some(299)]);
}

#[test]
fn after_a_restart_a_client_may_name_only_the_tabs_that_it_has_been_given() {
    let mut tabs = CurrentTabs::default();
    tabs.note_lost("one");
    tabs.set("one", 5, None);
    tabs.set_opener(6, 5);
    tabs.set_opener(3, 2);
    assert_eq!([3, 5, 6].map(|tab| tabs.may_be_old("one", tab)), [true, false, false]);
    tabs.note_listed("one", &[3]);
    assert_eq!([3, 4].map(|tab| tabs.may_be_old("one", tab)), [false, true]);
}

#[test]
fn a_page_gets_a_hundred_calls_in_any_second() {
    let mut rate = Rate::default();
    let flood: Vec<_> = (0..600).map(|call| rate.admit(f64::from(call))).collect();
    let count = |wanted| flood.iter().filter(|admission| **admission == wanted).count();
    assert_eq!(
        [Admission::Admitted, Admission::Refused, Admission::RefusedUnlogged].map(count),
        [100, 400, 100]
    );
    assert_eq!(rate.admit(1_000.0), Admission::Admitted);
}

#[test]
fn a_refusal_is_offered_until_a_switch_has_mended_it() {
    let origin: Origin = "https://a.test".parse().unwrap();
    let (mut notices, permission) = (Notices::default(), Some(Permission::WriteStore));
    for action in ["first", "second"] {
        notices.add_refusal(Refusal {
            origin: origin.clone(),
            permission,
            action: action.into(),
            caller: "cli".into(),
        });
    }
    let policy = Policy::default().with(&Change::SwitchOn { origin: origin.clone(), permissions: None });
    assert!(matches!(&notices.open(&policy).refusals[..], [only] if only.action == "second"));
    let granted =
        policy.with(&Change::SetPermission { origin, permission: Permission::WriteStore, granted: true });
    assert_eq!(notices.open(&granted), Notices::default());
    assert_eq!(notices.open(&policy), Notices::default());
}
