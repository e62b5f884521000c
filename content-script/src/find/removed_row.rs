//! Tells of a row whose fields a press has taken out of their list, and of one that is back.

use web_sys::Element;
use wu_core::edit::{Edit, PageField, Shows};
use wu_core::text::cut;
use wu_core::wire::document::FromDocument;

use super::edits::{self, MOST_EDITED, own_value, shows};
use super::field_errors::{self, FIELD};
use super::field_label::label_of;
use crate::aria::role::HEADING;
use crate::aria::{named, seen};
use crate::dom::node::{self, attribute_text, is};
use crate::dom::style::{self, Keyword};
use crate::dom::{field, layout, tree};
use crate::page::Page;
use crate::state::fields::{FieldRow, PressedRow};

pub const PRESSABLE: &str = "button,a,[type=button],[role=button]";
/// It marks the ref of a field that went with its row.
pub const TAKEN: &str = "-taken-";
const MOST_ROWS: usize = 200;
const MOST_BUTTONS: usize = 2_000;
const MOST_TEXTS: usize = 3;
const NAME_CHARS: usize = 80;

/// A row's button may open a menu or a question, whose press then belongs to it. Any other press ends its doing.
pub fn note_press(page: &Page, pressed: &Element) {
    let floats = |outer: Element| matches!(style::of(&outer).position(), Keyword::Absolute | Keyword::Fixed);
    let is_in_popup =
        |list: &Element| tree::lineage(pressed).take_while(|outer| !tree::contains(outer, list)).any(floats);
    let row = &mut page.pressed.borrow_mut().row;
    let button = tree::closest(pressed, PRESSABLE);
    row.take_if(|row| {
        !is_in_popup(&row.list) || button.is_some_and(|button| row.shown_buttons.contains(&button))
    });
    if let Some(Shows::TakenAway(names)) = row.as_mut().map(|row| &mut row.removal.field.shows) {
        *names = cut(&format!("{names} › {}", named::name_of(pressed)), NAME_CHARS).into();
    }
}

/// Notes the nearest element around the button that has fields, if it is one of a list's rows.
pub fn watch(page: &Page, button: &Element) -> Option<()> {
    let row = tree::ancestors(button).find(|outer| fields_of(outer).next().is_some())?;
    let row = tree::closest(&row, named::ROW).filter(|_| is(&row, "td,td *")).unwrap_or(row);
    let list = tree::parent(&row).filter(|_| !is(&row, "form,dialog,[role=dialog]"))?;
    let rows = rows_of(&list);
    let place = rows.iter().position(|other| other.element == row)?;
    let names = |row: &FieldRow| Vec::from_iter(row.fields.iter().map(field_errors::name_of));
    let own = names(&rows[place]);
    let is_listed = is(&row, "tr,li,[role=row]")
        || rows.iter().any(|other| other.element != row && names(other) == own)
        || page.pressed.borrow().removed.iter().any(|earlier| earlier.list == list);
    if !is_listed {
        return None;
    }
    let edited = page.edited.borrow();
    let first_of =
        |field: &Element| Some(edited.iter().find(|edited| edited.element == *field)?.first.clone());
    let before_edits: Vec<_> = rows[place].fields.iter().map(first_of).collect();
    let text = |field: Element| Some(shows(&field)?.told(usize::MAX).text()?.to_owned());
    let texts: Vec<_> = fields_of(&row).filter_map(text).filter(|text| !text.trim().is_empty()).collect();
    let field = PageField {
        label: title(&rows[place], button).or(texts.first().cloned())?,
        shows: Shows::TakenAway(cut(&named::name_of(button), NAME_CHARS).into()),
        values: texts.clone(),
        ..PageField::default()
    };
    let mut pressed = page.pressed.borrow_mut();
    pressed.count += 1;
    let reference = format!("{}-{}", page.refs.of(&list), pressed.count);
    let removal = Edit { reference, path: edits::path(), was: Shows::Text(texts.join(" · ")), field };
    pressed.row = Some(PressedRow {
        shown_buttons: node::root(button).select(PRESSABLE).first(MOST_BUTTONS).filter(is_in_view).collect(),
        children: list.child_element_count(),
        list,
        marks: marks_of(&row),
        last_seen: Vec::new(),
        rows,
        place,
        before_edits,
        removal,
    });
    Some(())
}

/// A popup that is closed may only be transparent, or out of the window.
fn is_in_view(button: &Element) -> bool {
    let is_in_window = || layout::element_at(layout::centre(&layout::bounds(button))).is_some();
    layout::is_opaque(button) && is_in_window()
}

fn title(row: &FieldRow, button: &Element) -> Option<String> {
    let heading = || node::select_in(&row.element, HEADING).at(0).map(|heading| seen::opening_text(&heading));
    named::of(button).within.filter(|words| row.words.starts_with(words)).or_else(heading)
}

fn fields_of(row: &Element) -> impl Iterator<Item = Element> {
    node::select_in(row, FIELD).first(MOST_EDITED).filter(layout::is_rendered)
}

/// A total and a line that says "No items" are no rows, since nothing can be entered or pressed in them.
fn rows_of(list: &Element) -> Vec<FieldRow> {
    let row = |element: Element| {
        let (fixed, free): (Vec<_>, Vec<_>) = fields_of(&element).partition(field::is_read_only);
        let is_fixed = free.is_empty() && node::select_in(&element, PRESSABLE).count() > 0;
        let fields = if is_fixed { fixed } else { free };
        let words = named::pieces(&element, list, MOST_TEXTS).join(" ");
        FieldRow { values: fields.iter().map(own_value).collect(), fields, is_fixed, words, element }
    };
    tree::children(list).take(MOST_ROWS).map(row).filter(|row| !row.fields.is_empty()).collect()
}

/// A page that only hides a removed row marks it in its fields. One that is folded away keeps them as they were.
fn marks_of(row: &Element) -> Vec<(String, bool, bool)> {
    let fields = node::select_in(row, "input,select,textarea").first(MOST_EDITED);
    fields.map(|field| (own_value(&field), is(&field, ":checked"), is(&field, ":disabled"))).collect()
}

/// The list's rows, if it now lacks just the pressed one. A fixed value may be a total, which follows the others.
fn rows_without(PressedRow { list, rows, place, marks, .. }: &PressedRow) -> Option<Vec<FieldRow>> {
    let own = &rows[*place].element;
    let is_folded = node::is_connected(own) && fields_of(own).next().is_none() && marks_of(own) == *marks;
    let entered = |row: &FieldRow| (!row.is_fixed).then(|| row.values.clone());
    let rest = rows.iter().enumerate().filter(|(other, _)| other != place).map(|(_, row)| entered(row));
    let is_rest = |now: &Vec<FieldRow>| now.iter().map(entered).eq(rest);
    (layout::is_rendered(list) && !is_folded).then(|| rows_of(list)).filter(is_rest)
}

/// The place at which a removed row is back among the rows of its list, as it was removed or as it first stood.
fn place_back(pressed: &PressedRow, now: &[FieldRow]) -> Option<usize> {
    let PressedRow { list, children, rows, place, last_seen, before_edits, .. } = pressed;
    let own = &rows[*place];
    let unnumbered = |place: usize, row: &FieldRow| {
        let is_number = |word: &str| word.trim_matches(['#', '.']).parse() == Ok(place + 1);
        row.words.split(' ').filter(|word| !is_number(word)).collect::<String>()
    };
    let is_like_own = |(other, row): &(usize, &FieldRow)| unnumbered(*other, row) == unnumbered(*place, own);
    // A row with no words of its own looks at first like a new one, which makes its list longer than it was.
    let may_be_new = list.child_element_count() > *children
        && (own.words.is_empty() || rows.iter().enumerate().filter(is_like_own).count() > 1)
        && before_edits.iter().flatten().any(Shows::is_empty);
    let is_as_at_first = |row: &FieldRow| {
        let is_kept = |(column, first): (usize, &Option<Shows>)| match first {
            Some(_) => row.fields.get(column).and_then(shows) == *first,
            None => row.values.get(column) == own.values.get(column),
        };
        !may_be_new && before_edits.iter().enumerate().all(is_kept)
    };
    let is_it = |both: &(usize, &FieldRow)| {
        (both.1.values == own.values || is_as_at_first(both.1)) && is_like_own(both)
    };
    let count = |all: &[FieldRow]| all.iter().enumerate().filter(is_it).count();
    let has_one_more = now.len() > last_seen.len() && count(now) >= count(rows);
    // Of several that look alike, it is the one without which the list is as it was.
    let is_added = |place: &usize| {
        let others = now[..*place].iter().chain(&now[place + 1..]);
        others.map(|row| &row.values).eq(last_seen.iter().map(|row| &row.values))
    };
    let alike: Vec<_> = now.iter().enumerate().filter(is_it).map(|(place, _)| place).collect();
    alike.iter().copied().find(is_added).or(alike.first().copied()).filter(|_| has_one_more)
}

/// Comes before the watched fields are told of. A page may draw the rows that follow a removed one into its fields, which
/// changes none of them.
pub fn unwatch_fields(page: &Page) {
    let pressed = page.pressed.borrow();
    let gone = pressed.row.iter().filter(|row| rows_without(row).is_some());
    let back = pressed.removed.iter().filter(|row| place_back(row, &rows_of(&row.list)).is_some());
    for row in gone.chain(back) {
        page.watched.borrow_mut().retain(|watched| !tree::contains(&row.list, &watched.element));
    }
}

/// After a write, a row that goes has been removed on the server, and is no change that a later save makes.
pub fn tell(page: &Page, has_sent: bool) {
    let mut pressed = page.pressed.borrow_mut();
    let mut back = Vec::new();
    for row in std::mem::take(&mut pressed.removed).into_iter().filter(|row| node::is_connected(&row.list)) {
        let now = rows_of(&row.list);
        match place_back(&row, &now) {
            Some(place) => back.push((row, place)),
            None => pressed.removed.push(PressedRow { last_seen: now, ..row }),
        }
    }
    for (count, (row, place)) in back.iter().enumerate() {
        let now = rows_of(&row.list);
        // Several may come back at once, and their list's other rows move only once.
        if back[..count].iter().all(|(other, _)| other.list != row.list) {
            let is_back =
                |place: usize| back.iter().any(|(other, at)| other.list == row.list && *at == place);
            let others = now.iter().enumerate().filter(|(place, _)| !is_back(*place)).map(|(_, other)| other);
            move_edits(page, row.last_seen.iter().zip(Vec::from_iter(others)).rev());
        }
        tell_return(page, row, &now[*place]);
    }
    if let Some(now) = pressed.row.as_ref().and_then(rows_without)
        && let Some(row) = pressed.row.take()
    {
        // The row may only have been closed, so its edits stay, apart from the elements that the next row may take.
        for (column, field) in row.rows[row.place].fields.iter().enumerate() {
            for edited in page.edited.borrow_mut().extract_if(.., |edited| edited.element == *field) {
                let (from, to) = (edited.reference, taken_field(&row, column));
                page.link.send(&FromDocument::Moved { from, to, name: String::new() });
            }
        }
        move_edits(page, row.rows.iter().skip(row.place + 1).zip(now.iter().skip(row.place)));
        if !has_sent {
            page.link.send(&FromDocument::Edited(row.removal.clone()));
            pressed.removed.push(PressedRow { last_seen: now, ..row });
        }
    }
    pressed.row.take_if(|_| has_sent);
}

fn taken_field(row: &PressedRow, column: usize) -> String {
    format!("{}{TAKEN}{column}", row.removal.reference)
}

fn tell_return(page: &Page, row: &PressedRow, now: &FieldRow) {
    let fields = (0..row.before_edits.len()).map(|column| taken_field(row, column));
    for reference in fields.chain([row.removal.reference.clone()]) {
        page.link.send(&FromDocument::Undone { reference });
    }
    for (field, was) in now.fields.iter().zip(&row.before_edits) {
        if let Some((was, holds)) = was.clone().zip(shows(field)).filter(|(was, holds)| was != holds) {
            edits::tell_edit(page, field, was, edits::described(field, label_of(field), holds), None);
        }
    }
}

/// Each pair is one row, as it stood and as it stands. A page may have drawn it into other fields, or renamed them.
fn move_edits<'a>(page: &Page, rows: impl Iterator<Item = (&'a FieldRow, &'a FieldRow)>) {
    for (old, new) in rows.flat_map(|(old, new)| old.fields.iter().zip(&new.fields)) {
        if let Some(edited) = page.edited.borrow_mut().iter_mut().find(|edited| edited.element == *old) {
            let (to, name) = (page.refs.of(new), attribute_text(new, "name"));
            let from = std::mem::replace(&mut edited.reference, to.clone());
            edited.element = new.clone();
            page.link.send(&FromDocument::Moved { from, to, name });
        }
    }
}

/// The list from which the removal with this ref was made, while it shows.
pub fn list_of(page: &Page, reference: &str) -> Option<Element> {
    let pressed = page.pressed.borrow();
    let row = pressed.removed.iter().find(|row| row.removal.reference == reference)?;
    Some(row.list.clone()).filter(|list| layout::is_rendered(list) && row.removal.path == edits::path())
}
