//! The parts of an extract: collecting rows, reading counts, and the file that it writes.

use proptest::prelude::*;
use wu_core::outline::table::csv_line;
use wu_core::recipe::table::Table;
use wu_core::rows::collector::Collector;
use wu_core::rows::count;
use wu_core::rows::{DrawnRow, DrawnRows, Move};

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
    fn a_saved_file_runs_no_formula_and_reads_back(cells in prop::collection::vec("(=|\\+|-|@|;|,|'|\"| |1|\\$|f\\(|ë){0,6}", 2)) {
        let cells: Vec<_> = cells.iter().map(|cell| cell.trim()).collect();
        let file = format!("\u{feff}a,b,c\n{}\n", csv_line(&format!("{}\tx", cells.join("\t"))));
        for delimiter in *b",;" {
            let reader = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(file.as_bytes());
            for cell in reader.into_records().map(Result::unwrap).collect::<Vec<_>>().iter().flatten() {
                let cell = cell.trim_start();
                let calls = cell.starts_with(['+', '-']) && cell.contains('(') && !cell.replace('"', "").contains(",f(");
                prop_assert!(!cell.starts_with(['=', '@']) && !calls, "{}", file);
            }
        }
        let row = Table::read(file.as_bytes(), &["a".into(), "b".into()], &[], &Default::default()).unwrap().values(0);
        prop_assert_eq!([&row["a"], &row["b"]], [cells[0], cells[1]]);
    }
}

#[test]
fn amounts_stay_numbers_and_the_rest_text() {
    assert_eq!(csv_line("-$12.50\t-1 234 €\t+5%\t-\tZoë"), "-$12.50,-1 234 €,+5%,-,Zoë");
    assert_eq!(csv_line("+1 555 0100\t@ada\tx;=1+1\t'=1"), "'+1 555 0100,'@ada,x;'=1+1,''=1");
    assert_eq!(csv_line("-1\t5+f(x)"), "'-1,5+f(x)");
}

#[test]
fn a_count_is_believed_only_if_it_agrees_with_the_rows() {
    for (text, total) in [
        ("Showing 26 to 50 of 1,057 entries", Some(1057)),
        ("« Previous 1 2 3 (26-50/60)", Some(60)),
        ("Zeilen 1–25 von 2.000", Some(2000)),
        ("1–20 of 60", None),
        ("1–25 of more than 25", None),
        ("1–25 of 100+", None),
        ("25 of 30 seats", None),
    ] {
        assert_eq!(count::range(&[text.into()], 25).map(|range| range.total), total, "{text}");
    }
    for (text, total) in [
        ("Página 3 de 7", Some(7)),
        ("3 / 3", Some(3)),
        ("Page 2 of 3", None),
        ("1 2 3 Next 25", None),
        ("1-3 of 9", None),
    ] {
        assert_eq!(count::pages(&[text.into()], 3), total, "{text}");
    }
}

#[test]
fn only_the_old_rows_of_a_list_that_grew_are_dropped() {
    let collect = |pages: &[&str]| {
        let mut collector = Collector::default();
        let rows = |page: &str| drawn(&page.chars().map(String::from).collect::<Vec<_>>(), 0);
        pages.iter().flat_map(|page| collector.take(&rows(page), Move::Page)).collect::<String>()
    };
    assert_eq!(collect(&["abc", "def", "g"]), "abcdefg");
    assert_eq!(collect(&["aab", "aabcd", "aabcde"]), "aabcde");
    assert_eq!(collect(&["abc", "cde"]), "abccde");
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
    assert_eq!(Collector::default().take(&rows, Move::Start), ["Pump\t\t=1", "Fan\tNew\t2"]);
}
