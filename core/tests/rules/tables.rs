//! Tables as people and spreadsheets save them. The workbooks in `workbooks/` were written by XlsxWriter, xlwt and odfpy,
//! and `formula.xlsx` and `formats.xlsx` by openpyxl.

use proptest::prelude::*;
use serde_json::{Map, Value, json};
use wu_core::recipe::fault::Why;
use wu_core::recipe::table::{Reading, Table, TableError};

use crate::seeded;

const XLSX: &[u8] = include_bytes!("workbooks/orders.xlsx");
const XLS: &[u8] = include_bytes!("workbooks/orders.xls");
const ODS: &[u8] = include_bytes!("workbooks/orders.ods");

fn table(bytes: &[u8], wanted: &[&str]) -> Result<Table, TableError> {
    Table::read(
        bytes,
        &wanted.iter().map(|name| name.to_string()).collect::<Vec<_>>(),
        &[],
        &Reading::default(),
    )
}

fn rows(bytes: &[u8], wanted: &[&str]) -> Result<Vec<Map<String, Value>>, String> {
    let table = table(bytes, wanted).map_err(|error| error.to_string())?;
    Ok((0..table.row_count()).map(|row| table.values(row)).collect())
}

fn faults(bytes: &[u8], wanted: &[&str]) -> Vec<Option<Why>> {
    let table = table(bytes, wanted).unwrap();
    (0..table.row_count()).map(|row| table.fault(row).map(|fault| fault.why)).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_table_is_read_as_it_was_saved(cells in prop::collection::vec(("x[a,;\t\"\né]{0,5}x", "[a,;\"é]{0,5}"), 1..5), delimiter in prop::sample::select(&b",;\t"[..]), is_wide: bool, has_title: bool) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).flexible(true).from_writer(Vec::new());
        if has_title {
            writer.write_record(["People, by name"]).unwrap();
        }
        writer.write_record(["Spare", " FIRST NAME", "e-mail"]).unwrap();
        for (name, email) in &cells {
            writer.write_record(["1", name, email]).unwrap();
            writer.write_record(["", "", ""]).unwrap();
        }
        let text = format!("\u{feff}{}", String::from_utf8(writer.into_inner().unwrap()).unwrap());
        let bytes: Vec<u8> = if is_wide { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into() };
        prop_assert_eq!(json!(rows(&bytes, &["first_name", "email"]).unwrap()), json!(cells.iter().map(|(name, email)| json!({ "first_name": name, "email": email })).collect::<Vec<_>>()));
    }

    #[test]
    fn a_row_has_the_number_that_a_spreadsheet_shows(gaps in prop::collection::vec(0..3_u32, 1..6), end in prop::sample::select(&["\n", "\r\n", "\r"][..])) {
        let (mut text, mut lines, mut line) = (format!("name,note{end}"), Vec::new(), 1);
        for gap in gaps {
            text += &format!("{}a,\"two{end}lines\"{end}", end.repeat(gap as usize));
            line += gap + 1;
            lines.push(line);
        }
        let table = table(text.as_bytes(), &["name"]).unwrap();
        prop_assert_eq!((0..table.row_count()).map(|row| table.line(row)).collect::<Vec<_>>(), lines);
    }

    #[test]
    fn a_workbook_that_is_cut_or_damaged_is_read_or_refused(book in prop::sample::select(&[XLSX, XLS, ODS][..]), at in 0..1000_usize, byte: u8, is_cut: bool) {
        let (mut bytes, at) = (book.to_vec(), at * book.len() / 1000);
        bytes[at] = byte;
        bytes.truncate(if is_cut { at } else { usize::MAX });
        prop_assert!(rows(&bytes, &["item"]).map_or_else(|why| !why.is_empty(), |rows| !rows.is_empty()));
    }
}

#[test]
fn each_kind_of_workbook_gives_its_cells_as_fields_take_them() {
    for book in [XLSX, XLS, ODS] {
        let wanted = ["item", "due", "at", "price", "paid"];
        assert_eq!(
            json!(rows(book, &wanted).unwrap()),
            json!([
                { "item": "Zoë's pump", "due": "2031-02-28", "at": "2031-02-28 17:45", "price": "0.3", "paid": "true" },
                { "item": "007", "due": "", "at": "", "price": "1250", "paid": "false" },
            ])
        );
        assert_eq!([0, 1].map(|row| table(book, &wanted).unwrap().line(row)), [4, 6]);
    }
}

#[test]
fn an_xlsx_cell_keeps_what_its_format_means_and_a_merged_one_holds_for_its_rows() {
    assert_eq!(
        json!(rows(XLSX, &["group", "code", "share"]).unwrap()),
        json!([{ "group": "Pumps", "code": "00123", "share": "7.5%" }, { "group": "Pumps", "code": "04000", "share": "100%" }])
    );
    assert_eq!(faults(XLSX, &["long"]), [Some(Why::Spoilt), Some(Why::Spoilt)]);
    assert_eq!(
        faults(include_bytes!("workbooks/formula.xlsx"), &["item", "price"]),
        [None, Some(Why::Spoilt)]
    );
}

#[test]
fn a_table_that_is_in_doubt_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 8] = [
        (b"name\nAda\n", "no column \"email\""),
        (b"name,email,Name\na,b,c\n", "more than one column \"name\""),
        (b"name,email\na,b\nLovelace, Ada,b\n", "line 3 has more cells"),
        (b"name,email\n\"a,b\nc,d\n", "line 2 opens a quote"),
        (b"name,email\nZo\xeb,b\n", "CSV UTF-8"),
        (b"name,email\n,\n", "no row"),
        (b"", "empty"),
        (&XLSX[..500], "damaged"),
    ];
    for (bytes, cause) in cases {
        assert!(rows(bytes, &["name", "email"]).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_line_that_is_no_data_is_named() {
    let last =
        |line: &str| faults(format!("name,email,note\na,b,\n{line}\n").as_bytes(), &["name", "email"])[1];
    let cases = [
        ("Total:,1,", Some(Why::Total)),
        (",Sum,", Some(Why::Total)),
        ("Total hours,5,", Some(Why::Total)),
        ("c", Some(Why::CutShort)),
        (",,A footnote", Some(Why::AllEmpty)),
        ("c,#DIV/0!,", Some(Why::Spoilt)),
        ("c,4.5E+12,", Some(Why::Spoilt)),
        ("Summer,#1,#N/A", None),
        ("c,TYPE+12,", None),
    ];
    for (line, why) in cases {
        assert_eq!(last(line), why, "{line}");
    }
}

#[test]
fn a_total_is_named_with_the_footer_below_it() {
    let found = faults(b"name,hours\na,1\nb,\nTotal,3\n\nExported in May,\n", &["name", "hours"]);
    assert_eq!(found, [None, None, Some(Why::Total), Some(Why::Total)]);
    let ends = [
        ("Total,,3\nPrinted on:,2031-02-28,", vec![Some(Why::Total); 2]),
        ("Total,,3\nPrinted on:,28.02.2031,", vec![Some(Why::Total); 2]),
        ("Total,,3\nAverage,,1.5", vec![Some(Why::Total); 2]),
        (
            "Subtotal,,3\nc,EUR,5\nGrand Total,,8\nPrinted by:,Eve,",
            vec![Some(Why::Total), None, Some(Why::Total), Some(Why::Total)],
        ),
        ("Sub-total,,3\nVAT 20%,,0.6\nPostage,,1\nTotal,,4.6\nThank you,,", vec![Some(Why::Total); 5]),
        ("Subtotal,EUR,3\nVAT,EUR,1\nTotal,EUR,4", vec![Some(Why::Total); 3]),
        (
            "Subtotal,,3\nc,,5\nSubtotal,,5\nTotal,,8",
            vec![Some(Why::Total), None, Some(Why::Total), Some(Why::Total)],
        ),
        ("Subtotal,,3\nDiscount,,-1\nSubtotal,,2\nVAT,,1\nTotal,,3", vec![Some(Why::Total); 5]),
        ("Subtotal,,3\nDiscount,,1\nSubtotal after discount,,2\nTotal,,2", vec![Some(Why::Total); 4]),
        ("Subtotal,,3\nc,,5\nd,,6\nSubtotal,,11", vec![Some(Why::Total), None, None, Some(Why::Total)]),
        ("Subtotal (net),,3\nShipping,Standard,5\nVAT,20%,1\nTotal,,9", vec![Some(Why::Total); 4]),
        ("Grand total (EUR),,3", vec![Some(Why::Total)]),
        ("Total amount,EUR,3", vec![Some(Why::Total)]),
        ("Total Wine,EUR,7", vec![None]),
        ("Gesamtergebnis,,3", vec![Some(Why::Total)]),
    ];
    for (end, why) in ends {
        let text = format!("name,unit,amount\na,EUR,1\nb,EUR,2\n{end}\n");
        assert_eq!(faults(text.as_bytes(), &["name", "unit"])[2..], why, "{end}");
    }
}

#[test]
fn a_row_that_sums_its_group_is_named_and_a_firm_called_total_is_not() {
    let rows = [
        ("Ann;1.200,50;0", None),
        ("Bo;-0,25;0", None),
        ("North Total;1.200,25;€ -", Some(Why::Total)),
        ("Cy;3;1", None),
        ("Total South;3;1", Some(Why::Total)),
        ("Di;4;1", None),
        ("Colgate Total;7;1", None),
        ("Ed;5;0", None),
        ("Fay;2;0", None),
        ("Total Wine;9;0", None),
        ("West Total;27;", Some(Why::Total)),
        ("Gus;5;1041", None),
        ("East Total;5;1", Some(Why::Total)),
        ("Hal;120;0", None),
        ("Hal's refund;-120;0", None),
        ("Inner Total;0;0", Some(Why::Total)),
        ("Ida;1;0", None),
        ("Outer Total;1;0", Some(Why::Total)),
        ("Jo;5;0", None),
    ];
    let text = format!("name;amount;boxes\n{}\n", rows.map(|(line, _)| line).join("\n"));
    assert_eq!(faults(text.as_bytes(), &["name", "amount"]), rows.map(|(_, why)| why));
}

#[test]
fn a_table_past_its_limits_is_refused() {
    let count = |text: String| table(text.as_bytes(), &["name"]).map(|table| table.row_count());
    let with_rows = |rows| format!("name\n{}", "a\n".repeat(rows));
    assert_eq!(count(with_rows(100_000)), Ok(100_000));
    assert_eq!(count(with_rows(100_001)), Err(TableError::TooManyRows));
    assert_eq!(count(format!("name\n{}", "a".repeat(50 << 20))), Err(TableError::TooLarge));
}

#[test]
fn a_markdown_fence_and_a_repeated_header_are_no_rows_and_quotes_keep_spaces() {
    let read = rows(b"```csv\nname,email\n a ,b\nName,Email\n\" c \",d\n```\n", &["name"]);
    assert_eq!(json!(read.unwrap()), json!([{ "name": "a" }, { "name": " c " }]));
}

#[test]
fn a_header_of_two_lines_is_no_row_and_a_format_keeps_a_codes_zeros_and_hides_a_time() {
    let cells: Vec<_> = rows(include_bytes!("workbooks/formats.xlsx"), &["code"])
        .unwrap()
        .iter()
        .map(|row| row["code"].clone())
        .collect();
    assert_eq!(
        cells,
        [
            "02134-1234",
            "06 12 34 56 78",
            "12.5%",
            "12.5%",
            "1250",
            "2031-02-28",
            "2031-02-28",
            "INV-0012",
            "12"
        ]
    );
}
