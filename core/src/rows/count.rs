//! Reads the counts that a page gives beside its rows, such as "26–50 of 120" and "Page 2 of 5", in any language. A count
//! is believed only if it agrees with what has been read.

use std::cmp::Ordering;

use url::{Position, Url};

/// The most bytes between two numbers of one count.
const LONGEST_LINK: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub first: usize,
    pub total: usize,
}

/// The range of a page that shows `on_page` rows.
pub fn range(texts: &[String], on_page: usize) -> Option<Range> {
    range_that(texts, |rows| rows == on_page)
}

/// The range of a virtual table, which may hold more rows than have been `read`.
pub fn range_beyond(texts: &[String], read: usize) -> Option<Range> {
    range_that(texts, |rows| rows >= read)
}

fn range_that(texts: &[String], fits: impl Fn(usize) -> bool) -> Option<Range> {
    texts.iter().find_map(|text| {
        numbers(text).windows(3).find_map(|parts| match *parts {
            [(first, to), (last, of), (total, after)] => {
                let is_to = matches!(to.trim(), "-" | "–" | "—") || is_word(to);
                let is_of = of.trim() == "/" || is_word(of);
                let agrees =
                    first > 0 && last.checked_sub(first).is_some_and(|more| fits(more + 1)) && last <= total;
                // A date goes on with another mark, and "100+" is no total.
                (is_to && is_of && agrees && !after.starts_with(['+', '/', '-', ':']))
                    .then_some(Range { first, total })
            }
            _ => None,
        })
    })
}

/// How many pages there are, going by a text that calls this one `page`.
pub fn pages(texts: &[String], page: usize) -> Option<usize> {
    total_after(texts, page, is_word)
}

/// Whether a text says "`number` of" a greater one. A date such as 1 March 2026 has that shape too.
pub fn is_one_of_more(texts: &[String], number: usize) -> bool {
    const OF: [&str; 11] = ["of", "de", "von", "di", "sur", "van", "av", "af", "z", "din", "из"];
    const YEARS: std::ops::Range<usize> = 1900..2200;
    let by_any_word = |text: &String| {
        total_after(std::slice::from_ref(text), number, is_word).filter(|total| !YEARS.contains(total))
    };
    total_after(texts, number, |link| OF.contains(&link.trim()))
        .or_else(|| texts.iter().find_map(by_any_word))
        > Some(number)
}

/// Whether a control's name offers rows beyond the `read` ones, as "11–20" and "Show all 240" do after ten.
pub fn offers_more(name: &str, read: usize) -> bool {
    let shows_all =
        ["show all", "view all", "see all"].iter().any(|words| name.to_lowercase().starts_with(words));
    let brings_more = ["load more ", "show more r", "more results"]
        .iter()
        .any(|words| name.to_lowercase().starts_with(words));
    match numbers(name)[..] {
        [] => brings_more,
        [(first, to), (last, "")] => matches!(to.trim(), "-" | "–") && first == read + 1 && last >= first,
        [(total, _)] => shows_all && total > read,
        _ => false,
    }
}

/// Which way a link leads from `address`, if both are pages of one list.
pub fn turn(address: &str, link: &str) -> Option<Ordering> {
    // Each name comes with the number of the first page.
    const PLACES: [(&str, usize); 7] =
        [("page", 1), ("p", 1), ("paged", 1), ("pg", 1), ("offset", 0), ("start", 0), ("skip", 0)];
    let (own, other) = (Url::parse(address).ok()?, Url::parse(link).ok()?);
    let place = |url: &Url, wanted: &str| {
        url.query_pairs().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?.1.parse::<usize>().ok()
    };
    let way =
        |&(name, first): &(&str, usize)| Some(place(&other, name)?.cmp(&place(&own, name).unwrap_or(first)));
    PLACES.iter().find_map(way).filter(|_| own[..Position::AfterPath] == other[..Position::AfterPath])
}

/// Whether a text calls this a later page, as "Page 2 of 3" does.
pub fn is_later_page(texts: &[String]) -> bool {
    let is_later = |text: &String| {
        let text = text.to_lowercase();
        ["page ", "página ", "pagina ", "seite "].iter().filter_map(|word| text.split_once(word)).any(
            |(_, rest)| {
                let number = numbers(rest).first().map_or(0, |(number, _)| *number);
                number > 1 && rest.starts_with(&number.to_string()) && pages(&[rest.into()], number).is_some()
            },
        )
    };
    texts.iter().any(is_later)
}

fn total_after(texts: &[String], page: usize, is_of: fn(&str) -> bool) -> Option<usize> {
    texts.iter().find_map(|text| {
        let numbers = numbers(text);
        let is_count = |at: &usize| {
            let [(number, of), (total, after)] = [numbers[*at], numbers[at + 1]];
            // The end of a range, or the last of a row of numbers, is none.
            let is_joined = *at > 0 && matches!(numbers[at - 1].1.trim(), "" | "-" | "–" | "—" | "/");
            number == page
                && total >= page
                && !is_joined
                && (of == " / " || is_of(of))
                && !after.starts_with('+')
        };
        (0..numbers.len().saturating_sub(1)).find(is_count).map(|at| numbers[at + 1].0)
    })
}

fn is_word(link: &str) -> bool {
    let word = link.trim();
    link.len() <= LONGEST_LINK && !word.is_empty() && word.chars().all(char::is_alphabetic)
}

/// Each whole number, with the text between it and the next.
fn numbers(text: &str) -> Vec<(usize, &str)> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (mut numbers, mut rest) = (Vec::new(), text.trim_start_matches(|letter| !is_digit(letter)));
    while !rest.is_empty() {
        let mut digits = String::new();
        loop {
            let (group, after) = rest.split_at(rest.find(|letter| !is_digit(letter)).unwrap_or(rest.len()));
            digits.push_str(group);
            rest = after;
            let is_thousands = |more: &&str| more.chars().take_while(|letter| is_digit(*letter)).count() == 3;
            match after.strip_prefix([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']).filter(is_thousands) {
                Some(more) => rest = more,
                None => break,
            }
        }
        let (link, after) = rest.split_at(rest.find(is_digit).unwrap_or(rest.len()));
        numbers.push((digits.parse::<u32>().unwrap_or(0) as usize, link));
        rest = after;
    }
    numbers
}
