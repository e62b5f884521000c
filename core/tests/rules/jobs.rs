//! The rules behind fill, extract, downloads and hover.

use proptest::prelude::*;
use serde_json::json;
use wu_core::outline::hover;
use wu_core::rows::{Collector, DrawnRow, DrawnRows, Move};
use wu_core::{Tool, audit, file_name, mask, validate};

use crate::seeded;

fn drawn(records: &[String], first: usize) -> DrawnRows {
    let row = |(record, place): (&String, usize)| DrawnRow {
        record: record.clone(),
        top: 20.0 * place as f64,
        height: 20.0,
        ..DrawnRow::default()
    };
    DrawnRows { rows: records.iter().zip(first..).map(row).collect(), ..DrawnRows::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn scrolling_gives_each_row_once_however_alike_they_are(all in prop::collection::vec("[ab]", 1..80), window in 2..12usize, steps in prop::collection::vec(0..12usize, 1..9)) {
        let (mut collector, mut taken, mut first) = (Collector::default(), Vec::new(), 0);
        for (turn, step) in steps.iter().chain(&[1]).cycle().enumerate() {
            let end = all.len().min(first + window);
            taken.extend(collector.take(&drawn(&all[first..end], first), if turn == 0 { Move::Start } else { Move::Scroll }));
            if end == all.len() {
                break;
            }
            first += step % window;
        }
        prop_assert_eq!(taken, all);
        prop_assert!(!collector.has_gap);
    }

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
fn pages_give_each_row_once() {
    let collect = |pages: &[&str]| {
        let mut collector = Collector::default();
        let rows = |page: &str| drawn(&page.chars().map(String::from).collect::<Vec<_>>(), 0);
        pages.iter().flat_map(|page| collector.take(&rows(page), Move::Page)).collect::<String>()
    };
    assert_eq!(collect(&["abc", "def", "g"]), "abcdefg");
    assert_eq!(collect(&["aab", "aabcd", "aabcde"]), "aabcde");
    assert_eq!(collect(&["abc", "cde"]), "abcde");
    assert_eq!(collect(&["aba", "acd"]), "abaacd");
}

#[test]
fn a_scroll_that_skips_rows_is_known() {
    let mut collector = Collector::default();
    collector.take(&drawn(&["a".into()], 0), Move::Start);
    collector.take(&drawn(&["f".into()], 5), Move::Scroll);
    assert!(collector.has_gap);
}

#[test]
fn a_part_that_an_item_lacks_leaves_its_column_empty() {
    let item = |places: &str, record: &str| DrawnRow {
        places: places.into(),
        record: record.into(),
        ..DrawnRow::default()
    };
    let rows = DrawnRows {
        rows: vec![item("h\tp", "Pump\t=1"), item("h\tb\tp", "Fan\tNew\t2")],
        ..DrawnRows::default()
    };
    assert_eq!(Collector::default().take(&rows, Move::Start), ["Pump,,'=1", "Fan,New,2"]);
}

#[test]
fn file_names_keep_what_is_harmless() {
    let names = [("../../.bashrc", 0), ("Informe é.tar.gz", 2), ("C:\\x\\nul.txt", 0), ("", 0)]
        .map(|(name, copy)| file_name::safe(name, copy));
    assert_eq!(names, ["bashrc", "Informe é (2).tar.gz", "_nul.txt", "download"]);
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
