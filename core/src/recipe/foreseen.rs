//! The changes that a rehearsed row makes to its page's fields: its own edits, and what the page makes of them.

use crate::edit::{Edit, FieldChange, PageField, Shows};
use crate::{limits, reference};

/// A field that shows, under its ref.
pub type ShownField = (String, PageField);

#[derive(Default)]
pub struct Foreseen {
    lines: Vec<Line>,
    /// The fields at the last look, and whether the step before that entered something.
    fields: Vec<ShownField>,
    has_entered: bool,
}

struct Line {
    /// It is empty where the change is of no field that can be followed.
    reference: String,
    change: FieldChange,
    /// The page made it, and the row's own value would take its place.
    is_pages: bool,
}

impl Foreseen {
    pub fn add(&mut self, change: FieldChange) {
        self.lines.push(Line { reference: String::new(), change, is_pages: false });
    }

    /// The page may have answered the last step late.
    pub fn before_step(&mut self, fields: Vec<ShownField>) {
        self.follow(fields, &[]);
    }

    pub fn after_step(&mut self, fields: Vec<ShownField>, edits: &[Edit]) {
        for edit in edits {
            let is_forerunner = |old: &ShownField| {
                successor(old, &self.fields, &fields).is_some_and(|new| new.0 == edit.reference)
            };
            let place = self.fields.iter().position(|old| old.0 == edit.reference || is_forerunner(old));
            let old = place.map(|place| self.fields.remove(place));
            let (reference, was) =
                old.map_or((edit.reference.clone(), edit.was.clone()), |old| (old.0, old.1.shows));
            if let Some(place) = self.place_of(&reference).filter(|place| self.lines[*place].is_pages) {
                let line = &mut self.lines[place];
                (line.change.now, line.is_pages) = (edit.field.shows.clone(), false);
                line.reference.clone_from(&edit.reference);
            } else {
                let change =
                    FieldChange { label: edit.field.told_label(), was, now: edit.field.shows.clone() };
                self.lines.push(Line { reference: edit.reference.clone(), change, is_pages: false });
            }
            self.fields.push((edit.reference.clone(), edit.field.clone()));
        }
        self.has_entered = !edits.is_empty();
        self.follow(fields, edits);
    }

    pub fn changes(&self) -> Vec<FieldChange> {
        let told = |FieldChange { label, was, now }: &FieldChange| {
            let [was, now] = [was, now].map(|shows| shows.told(limits::LOGGED_VALUE_CHARS));
            FieldChange { label: label.clone(), was, now }
        };
        let all = self.lines.iter().map(|line| &line.change);
        all.filter(|change| change.was != change.now || change.now.is_secret()).map(told).collect()
    }

    fn place_of(&self, reference: &str) -> Option<usize> {
        self.lines.iter().rposition(|line| line.reference == reference)
    }

    /// A press may show another record in the same fields, so only what follows an entry is a new change.
    fn follow(&mut self, fields: Vec<ShownField>, edits: &[Edit]) {
        let earlier = std::mem::take(&mut self.fields);
        let is_edited = |old: &ShownField| edits.iter().any(|edit| edit.reference == old.0);
        let has_stayed =
            earlier.iter().any(|old| is_edited(old) && successor(old, &earlier, &fields).is_some());
        for old in &earlier {
            match (successor(old, &earlier, &fields), self.place_of(&old.0)) {
                (Some((reference, new)), Some(place)) => {
                    self.lines[place].reference.clone_from(reference);
                    self.write_over(place, &new.shows);
                }
                (None, Some(place)) if has_stayed && !is_edited(old) && old.1.shows.text().is_some() => {
                    self.write_over(place, &Shows::Text(String::new()));
                }
                (Some((reference, new)), None) if self.has_entered && new.shows != old.1.shows => {
                    // A widget often keeps its value in a second field.
                    let is_copy =
                        |edit: &Edit| edit.field.shows == new.shows && edit.field.label.contains(&new.label);
                    if !new.label.is_empty() && !edits.iter().any(is_copy) {
                        let change = FieldChange {
                            label: new.label.clone(),
                            was: old.1.shows.clone(),
                            now: new.shows.clone(),
                        };
                        self.lines.push(Line { reference: reference.clone(), change, is_pages: true });
                    }
                }
                _ => {}
            }
        }
        self.fields = fields;
    }

    /// A field that is only reset may have lost its value or handed it on, as to a new line of an order, so both changes are told.
    fn write_over(&mut self, place: usize, now: &Shows) {
        let Line { reference, change, is_pages } = &mut self.lines[place];
        if *now != change.now && !*is_pages && (now.is_empty() || *now == change.was) {
            let reset =
                FieldChange { label: change.label.clone(), was: change.now.clone(), now: now.clone() };
            let reference = std::mem::take(reference);
            self.lines.push(Line { reference, change: reset, is_pages: false });
        } else {
            change.now = now.clone();
        }
    }
}

/// The same field, or the only one that its page has drawn in its place.
fn successor<'a>(old: &ShownField, earlier: &[ShownField], now: &'a [ShownField]) -> Option<&'a ShownField> {
    now.iter().find(|new| new.0 == old.0).or_else(|| {
        let mut alike = now.iter().filter(|new| {
            (&new.1.name, &new.1.label) == (&old.1.name, &old.1.label)
                && reference::prefix_of(&new.0) == reference::prefix_of(&old.0)
                && earlier.iter().all(|other| other.0 != new.0)
        });
        alike.next().filter(|_| alike.next().is_none())
    })
}
