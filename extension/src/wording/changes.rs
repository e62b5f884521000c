//! A change to the policy as one sentence.

use serde::Deserialize;
use serde_json::Value;
use wu_core::Permission;
use wu_core::policy::{Change, Sending};

use crate::i18n::{say, say_with};

pub fn sentence(params: &Value) -> String {
    let turn = |name: &str, on| say_with(if on { "turnOn" } else { "turnOff" }, &[name]);
    match Change::deserialize(params) {
        Ok(Change::SwitchOn { origin, .. }) => turn(origin.as_str(), true),
        Ok(Change::SwitchOff { origin }) => turn(origin.as_str(), false),
        Ok(Change::LoseAccess { origin }) => say_with("loseAccess", &[origin.as_str()]),
        Ok(Change::Forget { origin }) => say_with("forgetSite", &[origin.as_str()]),
        Ok(Change::Remember { origin, .. }) => say_with("rememberSite", &[origin.as_str()]),
        Ok(Change::SetPermission { permission, granted, .. }) => turn(&permission_name(permission), granted),
        Ok(Change::SetAskFirst { on, .. }) => turn(&say("askFirst"), on),
        Ok(Change::SetSending { sending, .. }) => say_with("setSending", &[&sending_name(sending)]),
        Ok(Change::SetLetThrough { rule, on, .. }) => {
            say_with(if on { "letThroughRule" } else { "holdRule" }, &[&rule])
        }
        Ok(Change::SetPaused { paused }) => say(if paused { "pause" } else { "resume" }),
        Err(_) => say("changeSettings"),
    }
}

pub fn sending_name(sending: Sending) -> String {
    say(match sending {
        Sending::Allow => "sendingAllow",
        Sending::Ask => "sendingAsk",
        Sending::Never => "sendingNever",
    })
}

/// What it lets an agent do, with the name that its switch has.
pub fn permission_name(permission: Permission) -> String {
    let key = match permission {
        Permission::ReadStore => "readStoreName",
        Permission::EmitEvents => "emitEventsName",
        Permission::WriteStore => "writeStoreName",
    };
    format!("{} ({})", say(key), permission.name())
}
