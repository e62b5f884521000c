//! Walks a model of every kind of table through every fault at every page. A complete extract has exactly the table's
//! rows, and a table that can be known to be whole is complete.

use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wu_core::Failure;
use wu_core::rows::walk::{End, Paging, Tab, Walk};
use wu_core::rows::{
    DrawnRow, DrawnRows, LastRow, Move, PATIENCE_MS, Pager, RowsRequest, Surroundings, WorkSince,
};

const PAGES: usize = 4;
const PAGE_ROWS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Links,
    Buttons,
    LoadMore,
    LoadMoreRedrawn,
    Endless,
    Virtual,
}

/// What the pager is like on the last page.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Last {
    Disabled,
    Missing,
    Numbered,
    /// It stays on, and gives the last page again.
    Stuck,
    /// It stays on, and leads to a page with no rows.
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Count {
    None,
    Text,
    Aria,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Fine,
    Slow,
    /// It is drawn by a timer, after its request was answered.
    Late,
    /// It comes by a way that cannot be watched.
    Unwatched,
    Hangs,
    Fails,
    SignedOut,
    LikeRows,
    AlikePage,
    Inserted,
    Removed,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    kind: Kind,
    last: Last,
    count: Count,
    fate: Fate,
    /// The page that meets the fate, counted from 0.
    at: usize,
    rows: usize,
}

struct Model {
    case: Case,
    now: f64,
    stored: Vec<String>,
    /// The rows that are drawn, each with the number of its element.
    drawn: Vec<(usize, String)>,
    elements: usize,
    page: usize,
    range: Range<usize>,
    total: usize,
    asked: Option<(usize, f64)>,
    /// When the last answer was asked for, and whether it was a failure.
    answer: Option<(f64, bool)>,
    is_signed_out: bool,
}

impl Model {
    fn new(case: Case) -> Self {
        let mut stored: Vec<_> = (0..case.rows).map(|row| format!("Item {row}")).collect();
        let first = case.at * PAGE_ROWS;
        match case.fate {
            Fate::LikeRows => stored[first] = stored[first - 1].clone(),
            Fate::AlikePage => (first..case.rows.min(first + PAGE_ROWS))
                .for_each(|row| stored[row] = stored[row - PAGE_ROWS].clone()),
            _ => {}
        }
        let mut model = Self {
            case,
            now: 1e6,
            stored,
            drawn: Vec::new(),
            elements: 0,
            page: 0,
            range: 0..0,
            total: 0,
            asked: None,
            answer: None,
            is_signed_out: false,
        };
        model.draw(0);
        model
    }

    fn fate(&self, page: usize) -> Fate {
        if page == self.case.at { self.case.fate } else { Fate::Fine }
    }

    fn has_next(&self) -> bool {
        self.range.end < self.total
    }

    fn ask(&mut self) {
        let page = self.page + 1;
        match self.fate(page) {
            Fate::Inserted => self.stored.insert(0, "New".into()),
            Fate::Removed => drop(self.stored.remove(0)),
            _ => {}
        }
        self.asked = Some((page, self.now));
    }

    fn pass(&mut self, ms: f64) {
        self.now += ms;
        let Some((page, asked)) = self.asked else { return };
        let takes = match self.fate(page) {
            Fate::Slow | Fate::Late | Fate::Unwatched => 3_500.0,
            Fate::Hangs => f64::INFINITY,
            _ => 50.0,
        };
        if self.now >= asked + takes {
            let has_failed = matches!(self.fate(page), Fate::Fails | Fate::SignedOut);
            (self.asked, self.answer) = (None, Some((asked, has_failed)));
            match self.fate(page) {
                Fate::SignedOut if self.case.kind == Kind::Links => self.is_signed_out = true,
                _ if has_failed => {}
                _ => self.draw(page),
            }
        }
    }

    fn draw(&mut self, page: usize) {
        self.total = self.stored.len();
        let is_stuck = self.case.last == Last::Stuck && page * PAGE_ROWS >= self.total;
        self.page = if is_stuck { self.page } else { page };
        let end = self.total.min((self.page + 1) * PAGE_ROWS);
        let start = end.min(self.page * PAGE_ROWS);
        let (fresh, shown) = match self.case.kind {
            Kind::Links | Kind::Buttons => (start..end, start..end),
            Kind::LoadMore | Kind::Endless if is_stuck => (end..end, 0..end),
            Kind::LoadMore | Kind::Endless => (start..end, 0..end),
            Kind::LoadMoreRedrawn => (0..end, 0..end),
            Kind::Virtual => (start.saturating_sub(2)..end, start.saturating_sub(2)..end),
        };
        if fresh == shown {
            self.drawn.clear();
        }
        for record in &self.stored[fresh] {
            self.elements += 1;
            self.drawn.push((self.elements, record.clone()));
        }
        self.range = shown;
    }

    fn work(&self, since: f64) -> WorkSince {
        let awaited = self.asked.filter(|(_, asked)| *asked >= since).map(|(page, _)| self.fate(page));
        let answer = self.answer.filter(|(asked, _)| *asked >= since).map(|(_, has_failed)| has_failed);
        WorkSince {
            is_requesting: awaited.is_some_and(|fate| !matches!(fate, Fate::Late | Fate::Unwatched)),
            is_waiting: awaited == Some(Fate::Late),
            was_answered: awaited == Some(Fate::Late) || answer == Some(false),
            failed: (answer == Some(true)).then(|| "GET /rows 500".into()),
        }
    }
}

impl Tab for Model {
    fn now(&self) -> f64 {
        self.now
    }

    async fn sleep(&mut self, ms: f64) {
        self.pass(ms);
    }

    async fn rows(&mut self, request: &RowsRequest) -> Result<DrawnRows, Failure> {
        if self.is_signed_out {
            return Err(Failure::not_found("the table"));
        }
        let is_virtual = self.case.kind == Kind::Virtual;
        let row = |place: usize| DrawnRow {
            record: self.drawn[place].1.clone(),
            top: 20.0 * (place + if is_virtual { self.range.start } else { 0 }) as f64,
            height: 20.0,
            ..DrawnRow::default()
        };
        let old = request.after.as_ref().and_then(|last| {
            self.drawn.iter().position(|(element, _)| element.to_string() == last.reference)
        });
        let start = old
            .map(|place| place + 1)
            .filter(|start| request.moved != Move::Page || *start < self.drawn.len());
        let places = start.unwrap_or(0)..self.drawn.len();
        Ok(DrawnRows {
            last: places.clone().last().map(|place| LastRow {
                reference: self.drawn[place].0.to_string(),
                row: row(place),
                first: String::new(),
                place,
            }),
            rows: places.map(row).collect(),
            follow_last: start.is_some(),
            is_redrawn: old.is_none(),
            is_virtual: is_virtual || (self.case.count == Count::Aria && self.total > self.drawn.len()),
            stated_rows: (self.case.count == Count::Aria).then_some(self.total),
            digest: self.elements as u32,
            work: self.work(request.since),
            ..DrawnRows::default()
        })
    }

    async fn scroll(&mut self, _: &str) -> Result<bool, Failure> {
        let has_more = matches!(self.case.kind, Kind::Endless | Kind::Virtual) && self.has_next();
        let asks = has_more && self.asked.is_none() && self.answer.is_none_or(|(_, has_failed)| !has_failed);
        if asks {
            self.ask();
        }
        self.pass(20.0);
        Ok(asks)
    }

    async fn surroundings(&mut self, _: &RowsRequest, next: Option<&str>) -> Result<Surroundings, Failure> {
        let is_numbered = self.case.last == Last::Numbered;
        let name = if is_numbered { (self.page + 2).to_string() } else { "Next".into() };
        let stays_on = self.case.last == Last::Stuck || (self.case.last == Last::Empty && self.page < PAGES);
        let pager = match () {
            () if matches!(self.case.kind, Kind::Endless | Kind::Virtual) => Pager::Missing,
            () if next.is_some_and(|next| next != name) => Pager::Missing,
            // A page switches its pager off as it loads, and one that failed leaves it so.
            () if self.asked.is_some() || self.answer.is_some_and(|(_, has_failed)| has_failed) => {
                Pager::Disabled
            }
            () if self.has_next() || stays_on => Pager::Ready { reference: "@e1".into(), name },
            () if self.case.last == Last::Disabled => Pager::Disabled,
            () => Pager::Missing,
        };
        let first = if self.case.kind == Kind::Virtual { 0 } else { self.range.start };
        let text = format!("{}–{} of {}", first + 1, self.range.end, self.total);
        Ok(Surroundings {
            ends_in_arrow: false,
            offers: Vec::new(),
            pager,
            current: is_numbered.then_some(self.page + 1),
            numbers: (1..=self.total.div_ceil(PAGE_ROWS)).filter(|_| is_numbered).collect(),
            texts: (self.case.count == Count::Text).then_some(text).into_iter().collect(),
            address: if self.case.kind == Kind::Links { format!("/?page={}", self.page) } else { "/".into() },
            ..Surroundings::default()
        })
    }

    async fn press(&mut self, _: &str) -> Result<Option<u16>, Failure> {
        self.ask();
        self.pass(60.0);
        let has_failed =
            self.fate(self.page + 1) == Fate::Fails && self.answer.is_some_and(|(_, has_failed)| has_failed);
        Ok((self.case.kind == Kind::Links).then_some(if has_failed { 500 } else { 200 }))
    }
}

/// The model never makes a future wait.
fn run<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!(),
    }
}

fn start(model: &mut Model) -> Walk {
    let next = match (model.case.kind, model.case.last) {
        (Kind::Endless | Kind::Virtual, _) => None,
        (_, Last::Numbered) => Some("2".into()),
        _ => Some("Next".into()),
    };
    run(Walk::start(model, RowsRequest::default(), next.map_or(Paging::None, Paging::By))).unwrap()
}

fn finish(model: &mut Model, walk: &mut Walk) -> End {
    let advance = |_| {
        let began = model.now;
        let end = run(walk.advance(model)).unwrap_or_else(|failure| Some(End::Short(failure.reason)));
        assert!(model.now - began < 1.5 * PATIENCE_MS, "{:?} took too long", model.case);
        end
    };
    (0..50).find_map(advance).unwrap_or_else(|| unreachable!("{:?} never ends", model.case))
}

fn cases() -> Vec<Case> {
    use {Fate::*, Kind::*};
    let mut cases = Vec::new();
    for kind in [Links, Buttons, LoadMore, LoadMoreRedrawn, Endless, Virtual] {
        let lasts: &[Last] = match kind {
            Links | Buttons => &[Last::Disabled, Last::Missing, Last::Numbered, Last::Stuck, Last::Empty],
            LoadMore | LoadMoreRedrawn => &[Last::Disabled, Last::Missing, Last::Stuck, Last::Empty],
            Endless | Virtual => &[Last::Missing],
        };
        for (&last, count) in
            lasts.iter().flat_map(|last| [Count::None, Count::Text, Count::Aria].map(|count| (last, count)))
        {
            for fate in
                [Fine, Slow, Late, Unwatched, Hangs, Fails, SignedOut, LikeRows, AlikePage, Inserted, Removed]
            {
                for at in 1..if fate == Fine { 2 } else { PAGES } {
                    cases.extend([0, 2].map(|short| Case {
                        kind,
                        last,
                        count,
                        fate,
                        at,
                        rows: PAGES * PAGE_ROWS - short,
                    }));
                }
            }
        }
    }
    cases
}

impl Case {
    /// Nothing that the page shows or does tells these from a table that is whole.
    fn leaves_no_trace(&self) -> bool {
        let is_scrolled = matches!(self.kind, Kind::Endless | Kind::Virtual);
        self.count == Count::None
            && (self.fate == Fate::Removed || (self.fate == Fate::Unwatched && is_scrolled))
    }

    /// A table that states more rows than it draws may only have drawn the same ones again.
    fn may_be_redrawn(&self) -> bool {
        (self.fate, self.count) == (Fate::AlikePage, Count::Aria)
            && matches!(self.kind, Kind::Links | Kind::Buttons)
            && self.last != Last::Numbered
    }

    fn can_be_known_whole(&self) -> bool {
        let is_counted = self.count != Count::None;
        let has_end = self.last != Last::Stuck || is_counted;
        has_end
            && !self.may_be_redrawn()
            && match self.fate {
                Fate::Fine | Fate::Slow | Fate::Late => true,
                Fate::Unwatched => !matches!(self.kind, Kind::Endless | Kind::Virtual) || is_counted,
                // Without a count, these look just like rows that were pushed along.
                Fate::LikeRows => is_counted,
                Fate::AlikePage => {
                    let is_marked = self.kind == Kind::Links || self.last == Last::Numbered;
                    is_counted || is_marked || (self.kind == Kind::Buttons && self.at > 1)
                }
                Fate::Hangs | Fate::Fails | Fate::SignedOut | Fate::Inserted | Fate::Removed => false,
            }
    }
}

#[test]
fn complete_means_the_whole_table_and_a_whole_table_is_complete() {
    let cases: Vec<_> = cases().into_iter().filter(|case| !case.leaves_no_trace()).collect();
    let judge = |case: &Case| {
        let mut model = Model::new(*case);
        let before = model.stored.clone();
        let mut walk = start(&mut model);
        let end = finish(&mut model, &mut walk);
        let is_whole = walk.records == before || walk.records == model.stored;
        let is_right = if end == End::Complete { is_whole } else { !case.can_be_known_whole() };
        let loses_like_rows = matches!(case.fate, Fate::LikeRows | Fate::AlikePage)
            && case.last != Last::Stuck
            && !case.may_be_redrawn()
            && !is_whole;
        (!is_right || loses_like_rows).then(|| format!("{case:?}: {end:?}, {} rows", walk.records.len()))
    };
    let wrong: Vec<_> = cases.iter().filter_map(judge).collect();
    assert!(wrong.is_empty(), "{} of {} cases:\n{}", wrong.len(), cases.len(), wrong.join("\n"));
    println!("{} cases", cases.len());
}

const PLAIN: Case =
    Case { kind: Kind::Buttons, last: Last::Numbered, count: Count::None, fate: Fate::Fine, at: 1, rows: 20 };

#[test]
fn a_walk_from_a_later_page_is_not_complete() {
    for case in [PLAIN, Case { last: Last::Disabled, count: Count::Text, ..PLAIN }] {
        let mut model = Model::new(case);
        model.draw(PAGES - 1);
        let mut walk = start(&mut model);
        assert_ne!(finish(&mut model, &mut walk), End::Complete, "{case:?}");
    }
}

#[test]
fn a_table_of_one_page_is_complete_whatever_next_names() {
    for last in [Last::Disabled, Last::Missing, Last::Numbered] {
        let mut model = Model::new(Case { last, rows: 3, ..PLAIN });
        let mut walk = start(&mut model);
        assert_eq!((finish(&mut model, &mut walk), walk.records.len()), (End::Complete, 3));
    }
}

#[test]
fn a_pause_knows_its_table() {
    let mut model = Model::new(PLAIN);
    let mut walk = start(&mut model);
    run(walk.pause(&mut model));
    assert!(run(walk.is_same_table(&mut model)));
    model.draw(1);
    assert!(!run(walk.is_same_table(&mut model)));
}
