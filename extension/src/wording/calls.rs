//! A call as one sentence. Its parameters may be those of a refused call, and so be anything.

use serde_json::Value;
use wu_core::audit::{CLEAR_ACTION, POLICY_ACTION, RECIPE_ACTION, SEND_ACTION};
use wu_core::edit::Shows;
use wu_core::matching::BY_LABEL;
use wu_core::secrets::given;
use wu_core::shown_step::{SET_FIELD, SUBMIT_FORM, ShownStep};
use wu_core::tools::fill::ticked;
use wu_core::{Tool, mask};

use super::elements::{phrase, quoted};
use crate::i18n::{say, say_with};

pub fn sentence(step: &ShownStep) -> String {
    let ShownStep { action, params, target, to, holds, .. } = step;
    let element = |words: &[&str]| phrase(target.as_ref(), params, words);
    let on = |key: &str| say_with(key, &[&element(&["text", "label"])]);
    // Only a choice can be named with a prefix. In a text it is part of what is typed.
    let is_choice = action == Tool::Select.name()
        || (action == SET_FIELD
            && target
                .as_ref()
                .is_none_or(|target| !["textbox", "searchbox"].contains(&target.role.as_str())));
    let value = |given| value(given, is_choice);
    let with = |key: &str, name: &str| say_with(key, &[&value(&params[name]), &element(&["label"])]);
    let about = |key: &str, name: &str| say_with(key, &[&value(&params[name])]);
    let held = holds.as_ref().and_then(Shows::text).filter(|text| !text.trim().is_empty());
    let over = |key: &str, name: &str, old: &str| {
        say_with(key, &[&value(&params[name]), &element(&["label"]), &quoted(old)])
    };
    let typing = || match (held, params["replace"].as_str()) {
        (_, Some(old)) => over("doReplace", "text", old),
        (Some(old), _) if params["clear"] == true => over("doReplace", "text", old),
        (Some(_), _) if params["at"] == "caret" => with("doTypeAtCursor", "text"),
        (Some(old), _) => over("doAdd", "text", old),
        (None, _) => with("doType", "text"),
    };
    let Some(tool) = Tool::from_name(action) else {
        return match action.as_str() {
            SET_FIELD => match (holds, params["value"].as_str().and_then(ticked)) {
                (Some(Shows::Ticked(_)), Some(state)) => on(if state { "doTick" } else { "doUntick" }),
                _ => {
                    let set =
                        held.map_or_else(|| with("doSet", "value"), |old| over("doChange", "value", old));
                    match &params["byValue"] {
                        Value::Null => set,
                        given => say_with("orByValue", &[&set, &value(given)]),
                    }
                }
            },
            SUBMIT_FORM if target.is_some() || params["text"].is_string() => on("doClick"),
            SUBMIT_FORM => say("doSubmit"),
            own => say_with("doPageCall", &[&quoted(own)]),
        };
    };
    let sentence = match tool {
        Tool::Click => {
            on(match (params["checked"].as_bool(), params["button"].as_str(), params["count"].as_u64()) {
                (Some(true), ..) => "doTick",
                (Some(false), ..)
                    if target
                        .as_ref()
                        .is_some_and(|target| !matches!(target.role.as_str(), "button" | "link")) =>
                {
                    "doUntick"
                }
                (_, Some("right"), _) => "doRightClick",
                (_, _, Some(2..)) => "doDoubleClick",
                _ => "doClick",
            })
        }
        Tool::Type if params["submit"] == true => say_with("andEnter", &[&typing()]),
        Tool::Type => typing(),
        Tool::Select => held.map_or_else(|| with("doSelect", "value"), |old| over("doChange", "value", old)),
        Tool::Press if params["key"].is_null() => on("doPressSome"),
        Tool::Press => with("doPress", "key"),
        Tool::Hover => on("doHover"),
        Tool::Drag if to.is_some() => {
            say_with("doDragTo", &[&element(&[]), &phrase(to.as_ref(), &Value::Null, &[])])
        }
        Tool::Drag => on("doDrag"),
        Tool::Upload => with("doUpload", "paths"),
        Tool::Fill if target.is_some() => say_with("doFillAndClick", &[&element(&[])]),
        Tool::Fill => say("doFill"),
        Tool::Script => say("doScript"),
        Tool::Find => on("doFind"),
        Tool::Batch => say("doBatch"),
        Tool::Navigate => about("doNavigate", "route"),
        Tool::Download => about("doDownload", "url"),
        Tool::AskUser => about("doAskUser", "message"),
        Tool::PageCall => about("doPageCall", "name"),
        Tool::Tabs => match params["op"].as_str().unwrap_or_default().to_ascii_lowercase().as_str() {
            "open" => about("doOpenTab", "url"),
            "select" => say("doSelectTab"),
            "close" => say("doCloseTab"),
            "back" => say("doBack"),
            "forward" => say("doForward"),
            "reload" => say("doReload"),
            "list" => say("doListTabs"),
            _ => say("nameTabs"),
        },
        Tool::Recipes => of_recipe(params),
        Tool::Wait if params["gone"] == true => on("doWaitGone"),
        Tool::Wait => on("doWait"),
        Tool::Scroll => say("doScroll"),
        Tool::Extract => match &params["next"] {
            Value::Null | Value::Bool(false) => say("doExtract"),
            Value::Bool(true) => say("doExtractPages"),
            _ => about("doExtractPressing", "next"),
        },
        Tool::Read | Tool::Snapshot => say("doRead"),
        Tool::Info => say("doInfo"),
        Tool::Screenshot => say("doScreenshot"),
        Tool::Network => say("doNetwork"),
        Tool::Console => say("doConsole"),
        Tool::PageTools => say("doPageTools"),
    };
    if params["dialog"] == "accept" { say_with("andAccept", &[&sentence]) } else { sentence }
}

/// The kind of thing that a call does.
pub fn name(action: &str) -> String {
    let key = match Tool::from_name(action) {
        Some(Tool::Tabs) => "nameTabs",
        Some(Tool::Navigate) => "nameNavigate",
        Some(Tool::Download) => "nameDownload",
        Some(Tool::AskUser) => "nameAskUser",
        Some(Tool::Type) => "nameType",
        Some(Tool::Select) => "nameSelect",
        Some(Tool::Upload) => "nameUpload",
        Some(Tool::PageCall) => "namePageCall",
        Some(Tool::Recipes) => "nameRecipes",
        Some(Tool::Find) => "nameFind",
        Some(Tool::Snapshot) => "nameSnapshot",
        None if action == POLICY_ACTION => "changeSettings",
        None if action == CLEAR_ACTION => "clearedLog",
        None if action == RECIPE_ACTION => "nameOwnRecipes",
        None if action == SEND_ACTION => "doSend",
        Some(_) | None => return sentence(&ShownStep { action: action.into(), ..ShownStep::default() }),
    };
    say(key)
}

pub fn of_recipe(params: &Value) -> String {
    let name = quoted(params["name"].as_str().unwrap_or_default());
    match (
        params["op"].as_str().unwrap_or_default().to_ascii_lowercase().as_str(),
        params["rowCount"].as_u64(),
    ) {
        ("run", Some(rows @ 2..)) => say_with("doRunRows", &[&name, &rows.to_string()]),
        ("run", _) => say_with("doRunRecipe", &[&name]),
        ("record", _) => say("record"),
        ("save", _) => say_with("doSaveRecipe", &[&name]),
        ("import", _) => say_with("doImportRecipe", &[&name]),
        ("delete", _) => say_with("doDeleteRecipe", &[&name]),
        _ => say("doListRecipes"),
    }
}

/// The log has no text where it may have been secret.
fn value(value: &Value, is_choice: bool) -> String {
    match value {
        Value::Null => say("someText"),
        Value::String(text) if text == mask::FILLED || given::name_in(text).is_some() => say("aSecret"),
        Value::String(text) => quoted(
            text.strip_prefix("text:").or(text.strip_prefix(BY_LABEL)).filter(|_| is_choice).unwrap_or(text),
        ),
        Value::Array(items) => {
            items.iter().map(|item| self::value(item, is_choice)).collect::<Vec<_>>().join(", ")
        }
        other => quoted(&other.to_string()),
    }
}
