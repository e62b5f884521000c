//! The rules behind fill, extract, downloads and hover.

use proptest::prelude::*;
use serde_json::json;
use wu_core::outline::hover;
use wu_core::{Tool, audit, file_name, mask, validate};

use crate::seeded;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_file_name_is_one_visible_part_of_a_path(proposed in "(\\.\\.|/|\\\\|\\.|con| |\u{202e}|\n|:|\\PC){0,90}", copy in 0..3u32) {
        let name = file_name::safe(&proposed, copy);
        prop_assert!(!name.is_empty() && name.len() < 200 && !name.starts_with(['.', '-']) && !name.ends_with(['.', ' ']), "{}", name);
        prop_assert!(!name.contains(['/', '\\', ':', '\n', '\u{202e}']), "{}", name);
    }

    #[test]
    fn marking_hover_changes_nothing_else(selector in "(:hover|\\\\|\\\\31 |\\(|\\)|\\[|\\]|\"| |>|\\.a|é){0,12}") {
        if let Some((marked, _)) = hover::with_mark(&selector) {
            prop_assert_eq!(marked.replace(":is(:hover, [data-wu-hover])", ":hover"), selector);
        }
    }

    #[test]
    fn a_secret_in_a_body_is_masked_wherever_the_body_is_cut(end in 0..120usize) {
        let body = r#"{"user":{"name":"Ann","apiKey":"zz\"z","tokens":["z",{"a":"z}"}],"n":1},"password": 777,"next":"é"}"#;
        let masked = mask::named_values(&body.chars().take(end).collect::<String>());
        prop_assert!(!masked.contains(['z', '7']), "{}", masked);
        prop_assert!(end < 110 || masked == r#"{"user":{"name":"Ann","apiKey":"***","tokens":"***","n":1},"password": "***","next":"é"}"#, "{}", masked);
    }
}

#[test]
fn file_names_keep_what_is_harmless() {
    let names = [("../../.bashrc", 0), ("Informe é.tar.gz", 2), ("C:\\x\\nul.txt", 0), ("", 0)]
        .map(|(name, copy)| file_name::safe(name, copy));
    assert_eq!(names, ["bashrc", "Informe é (2).tar.gz", "_nul.txt", "download"]);
}

#[test]
fn a_header_names_a_file_as_it_does_in_chromium() {
    for (parameters, name) in [
        ("filename=z.csv; FILENAME*=iso-8859-1'en'%A3.csv", Some("£.csv")),
        ("filename*=\"UTF-8''q%C3%B1.csv\"; filename=plain.csv", Some("plain.csv")),
        ("filename=\"A\u{c3}\u{b1}o.csv\"", Some("Año.csv")),
        ("filename=\"Año.csv\"", Some("Año.csv")),
        ("filename=\"A%C3%B1o.csv\"", Some("Año.csv")),
        ("filename=\"100%.csv\"", Some("100%.csv")),
        (r#"filename="a\"; b.csv"; size=3"#, Some("a\"; b.csv")),
        ("filename=one.csv; filename=two.csv", Some("one.csv")),
        ("filename=\"=?UTF-8?Q?=C3=B1_q.csv?=\"", Some("ñ q.csv")),
        ("filename=\"%E9x.csv\"", None),
        ("size=3", None),
    ] {
        assert_eq!(file_name::header::name(&format!("attachment; {parameters}")).as_deref(), name);
    }
}

#[test]
fn a_web_page_is_told_by_its_start() {
    assert!(file_name::hides_web_page("a.zip", b"\xef\xbb\xbf\n<!DOCTYPE HTML PUBLIC"));
    assert!(!file_name::hides_web_page("a.HTML", b"<html>"));
    assert!(!file_name::hides_web_page("a.xml", b"<project>"));
}

#[test]
fn hover_is_told_from_a_class_of_that_name() {
    let (marked, subjects) = hover::with_mark(r".md\:hover\:x:hover > a, li:not(:hover)").unwrap();
    assert_eq!(
        marked,
        r".md\:hover\:x:is(:hover, [data-wu-hover]) > a, li:not(:is(:hover, [data-wu-hover]))"
    );
    assert_eq!(subjects, [r".md\:hover\:x", "*"]);
    assert_eq!(hover::with_mark(r#"[title=":hover"], .a\:hover"#), None);
}

#[test]
fn a_fill_is_logged_without_its_values_in_either_form() {
    for fields in
        [json!({"PIN": "hush"}), json!([{"label": "PIN", "value": "hush"}]), json!(r#"{"PIN": "hush"}"#)]
    {
        let params = json!({ "fields": fields });
        assert!(validate::tool_call(Tool::Fill, &params).is_ok());
        assert_eq!(
            audit::loggable("browser_fill", &params),
            json!({"fields": [{"label": "PIN", "valueLength": 4}]})
        );
        assert_eq!(
            audit::loggable_reason("browser_fill", &params, "Option not found: \"hush\""),
            "Option not found: \"…\""
        );
    }
}

#[test]
fn limits_are_named() {
    let refusal = |tool, params| validate::tool_call(tool, &params).unwrap_err().reason;
    assert!(
        refusal(Tool::Fill, json!({"fields": vec![json!({"label": "a", "value": 1}); 101]}))
            .contains("100 fields")
    );
    assert!(refusal(Tool::Drag, json!({"path": vec![[1, 2]; 501]})).contains("500 points"));
    assert!(refusal(Tool::Extract, json!({"selector": "table", "max": 100_001})).contains("100,000 rows"));
    assert!(refusal(Tool::Extract, json!({"selector": "table", "out": "../a.csv"})).contains("no folder"));
}
