use wu_core::matching::{Fit, ListOption, Phrase, WantedOption, accepts};
use wu_core::suggestion::has_taken_another;
use wu_core::text::squeeze;

fn phrase(text: &str) -> Phrase {
    Phrase { text: squeeze(text), lower_case: squeeze(text).to_lowercase() }
}

#[test]
fn an_exact_text_beats_another_case_which_beats_a_part() {
    let fits = ["Añadir  todo", "AÑADIR TODO", "Añadir todo ya", "Añadir"]
        .map(|text| phrase("Añadir todo").fit(&phrase(text)));
    assert_eq!(fits, [Some(Fit::Exact), Some(Fit::IgnoringCase), Some(Fit::Part), None]);
    assert!(fits.is_sorted_by(|better, worse| better > worse));
}

#[test]
fn a_misspelt_text_is_more_like_its_own_than_another() {
    let likeness = |text| phrase("#chekout").likeness(&phrase(text));
    assert!(likeness("Check out") > 0.7 && likeness("Cancel") < 0.2);
}

#[test]
fn an_option_is_meant_by_its_value_its_label_or_the_one_label_that_holds_a_text() {
    let options = [("pt", "Portugal"), ("Portugal", "Porto"), ("es", "Spain")];
    let options = options.map(|(value, label)| ListOption {
        element: label,
        value: Some(value.into()),
        label: phrase(label),
    });
    let meant = |given| {
        WantedOption::new(given, phrase).among(&options).map(|found| found.map(|option| option.element))
    };
    assert_eq!(meant("Portugal"), Ok(Some("Porto")));
    assert_eq!(meant("TEXT: portugal"), Ok(Some("Portugal")));
    assert_eq!(
        [meant("spain"), meant("text:Spa"), meant("Spa"), meant("text:")],
        [Ok(Some("Spain")), Ok(Some("Spain")), Ok(None), Ok(None)]
    );
    assert!(meant("text:Port").unwrap_err().reason.starts_with("Ambiguous: "));
}

#[test]
fn a_file_is_accepted_by_its_ending_or_its_type() {
    for accept in ["", ".PNG", "text/csv, image/*", "image/png", "*/*"] {
        assert!(accepts(accept, "A.png", "image/png"), "{accept}");
    }
    assert!(!accepts(".pdf,text/*", "a.png", "image/png"));
}

#[test]
fn a_fields_text_tells_whether_it_took_another_suggestion() {
    let offered = [
        "Joanna Leeds",
        "Anna Leeds",
        "anna@x.org",
        "Bo Moss Jr",
        "Bo Moss",
        "Bug #120: Ink",
        "Bug #12: Fan",
        "S24+",
        "S24",
    ]
    .map(phrase);
    let cases = [
        ("Anna Leeds", "Anna Leeds <anna@x.org>", false),
        ("Anna Leeds", "Joanna Leeds <joanna@x.org>", true),
        ("Bo Moss", "Bo Moss, ", false),
        ("Bo Moss", "Bo Moss Jr (Sales)", true),
        ("Moss", "Bo Moss", true),
        ("Anna Lee", "Anna Leeds", true),
        ("Anna Lee", "Anna Lee,", false),
        ("Fan", "12", false),
        ("12", "120", true),
        ("S24", "S24+", true),
        ("S24", "S24+ (Phones)", true),
    ];
    for (typed, shown, is_other) in cases {
        assert_eq!(
            has_taken_another(&phrase(typed), &phrase(shown), &Vec::from_iter(&offered)),
            is_other,
            "{shown}"
        );
    }
}
