use serde_json::{Value, json};
use wu_core::policy::{Change, Policy};
use wu_core::{Origin, Permission};

/// Users have this on disk. It must open in every later release.
#[test]
fn format_1_opens_whole() {
    let stored = json!({
        "version": 1,
        "paused": true,
        "sites": {
            "https://shop.test": {
                "permissions": {"readStore": false, "emitEvents": true, "writeStore": true},
                "askFirst": true,
            },
        },
    });
    let mut migrated = stored.clone();
    (migrated["version"], migrated["off"], migrated["awaitingAccess"]) = (json!(2), json!({}), json!([]));
    let site = &mut migrated["sites"]["https://shop.test"];
    (site["sending"], site["letThrough"]) = (json!("allow"), json!([]));
    assert_eq!(json!(Policy::from_stored(stored).unwrap()), migrated);
}

#[test]
fn nothing_stored_means_every_site_is_off() {
    assert!(Policy::from_stored(Value::Null).unwrap().sites.is_empty());
}

#[test]
fn a_policy_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    assert!(Policy::from_stored(json!({"version": 99})).unwrap_err().contains("newer"));
    assert!(Policy::from_stored(json!({"version": 1, "sites": 3})).is_err());
}

#[test]
fn a_permission_does_not_switch_a_site_on() {
    let origin: Origin = "https://shop.test".parse().unwrap();
    let grant =
        Change::SetPermission { origin: origin.clone(), permission: Permission::WriteStore, granted: true };
    assert_eq!(Policy::default().with(&grant), Policy::default());

    let on = Policy::default().with(&Change::SwitchOn { origin: origin.clone(), permissions: None });
    assert!(!on.sites[&origin].permissions.write_store);
    assert!(on.with(&grant).sites[&origin].permissions.write_store);
    assert_eq!(on.enabled_origin("https://shop.test:8443/"), None);
}
