//! Works out the `changes` of an action: which lines appeared, changed or went, the most important first.

use super::line::Line;
use super::pairing::Pairs;
use super::tokens;
use crate::{limits, text};

const CHANGE_CHARS: usize = 200;
/// Options after this many in a list are reported after everything else.
const FIRST_OPTIONS: usize = 6;
/// No more alerts are compared, since this many already overflow the limit.
const MOST_ALERTS: usize = 100;
/// Room for the line that counts what was left out.
const FOOTER_TOKENS: usize = 20;

/// The order in which changes are told, by where their lines are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Alert,
    Invalid,
    Dialog,
    Main,
    Elsewhere,
    Margin,
}

impl Priority {
    pub fn within(self, role: &str) -> Self {
        match role {
            "alert" | "alertdialog" | "status" => Self::Alert,
            "dialog" => self.min(Self::Dialog),
            "menu" | "listbox" if self == Self::Elsewhere => Self::Main,
            "main" => self.min(Self::Main),
            "navigation" | "banner" | "contentinfo" | "complementary" if self >= Self::Main => Self::Margin,
            _ => self,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ComparedLine {
    line: Line,
    spelled: String,
    priority: Priority,
}

impl ComparedLine {
    pub fn is_same(&self, other: &Self) -> bool {
        self.line.origin == other.line.origin && self.spelled == other.spelled
    }

    /// Hashes a line without its ref, to match it across pages. Main content has no hash, and is always reported.
    pub fn fingerprint(&self) -> Option<u32> {
        let Line { role, name, value, .. } = &self.line;
        (self.priority > Priority::Main).then(|| text::fingerprint(&[role, name, value]))
    }
}

/// Prepares the lines of a subtree of this `priority` to be compared.
pub fn entries(lines: Vec<Line>, priority: Priority) -> Vec<ComparedLine> {
    let (mut priorities, mut options) = (Vec::new(), 0);
    let entry = |line: Line| {
        priorities.truncate(line.depth);
        let inherited = priorities.last().copied().unwrap_or(priority).within(line.role);
        priorities.push(inherited);
        let priority =
            if line.states.contains(&"invalid") { inherited.min(Priority::Invalid) } else { inherited };
        options = if line.role == "option" { options + 1 } else { 0 };
        ComparedLine {
            spelled: line.spelled(),
            line,
            priority: if options > FIRST_OPTIONS { Priority::Margin } else { priority },
        }
    };
    lines.into_iter().map(entry).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Appeared,
    Changed,
    Went,
}

#[derive(Default)]
pub struct Changes {
    marked: Vec<(Mark, ComparedLine)>,
    /// Not all that changed was looked at.
    pub is_partial: bool,
    /// The elements whose value or tick the result gives already.
    pub told_origins: Vec<u32>,
}

impl Changes {
    pub fn add(&mut self, mark: Mark, entries: Vec<ComparedLine>) {
        self.marked.extend(entries.into_iter().map(|entry| (mark, entry)));
    }

    pub fn has(&self, entry: &ComparedLine) -> bool {
        self.marked.iter().any(|(_, marked)| marked.is_same(entry))
    }

    /// Leaves out the header, menus and footer of a new page, as far as the page before had them too.
    pub fn drop_known(&mut self, known: &[u32]) {
        let is_known = |entry: &ComparedLine| entry.fingerprint().is_some_and(|print| known.contains(&print));
        let has_main = self.marked.iter().any(|(_, entry)| entry.priority == Priority::Main);
        // With no landmark to go by, the content runs from the first new line to the last, with every field.
        let is_content = |(_, entry): &(Mark, ComparedLine)| {
            entry.priority != Priority::Margin && (!is_known(entry) || is_field(&entry.line))
        };
        let content = self.marked.iter().position(is_content).zip(self.marked.iter().rposition(is_content));
        let (first, last) = content.unwrap_or((0, usize::MAX));
        let mut place = 0..;
        self.marked.retain(|(_, entry)| {
            let is_within = place
                .next()
                .is_some_and(|place| place >= first && (place <= last || entry.line.role == "button"));
            !is_known(entry) || (!has_main && is_within && entry.priority != Priority::Margin)
        });
    }

    pub fn is_empty(&self) -> bool {
        self.marked.is_empty()
    }

    /// Whether the lines outside the margins take all that `tell` may give.
    pub fn has_no_room_for_more(&self) -> bool {
        let content = self.marked.iter().filter(|(_, entry)| entry.priority != Priority::Margin);
        let mut tokens = 0;
        content.map(|(mark, entry)| tokens::estimate(&spell(*mark, &entry.line, CHANGE_CHARS))).any(|cost| {
            tokens += cost;
            tokens >= limits::CHANGES_TOKENS
        })
    }

    pub fn has_invalid_field(&self) -> bool {
        self.marked.iter().any(|(mark, entry)| *mark != Mark::Went && entry.line.states.contains(&"invalid"))
    }

    /// Leaves out the lines of a message that the result gives elsewhere.
    pub fn drop_message(&mut self, message: &str) {
        self.marked.retain(|(mark, ComparedLine { line, .. })| {
            let is_part = line.name == message || (line.name.len() > 8 && message.contains(&line.name));
            *mark == Mark::Went || line.reference.is_some() || line.name.is_empty() || !is_part
        });
    }

    /// Puts a field's error right after the field, wherever the page has it.
    pub fn tie_message(&mut self, reference: &str, message: &str) {
        let place = |marked: &[(Mark, ComparedLine)]| {
            marked.iter().position(|(mark, entry)| {
                *mark != Mark::Went && entry.line.reference.as_deref() == Some(reference)
            })
        };
        if place(&self.marked).is_some() {
            self.drop_message(message);
        }
        if let Some(place) = place(&self.marked) {
            let line = Line { role: "error", ..Line::text(message) };
            let priority = self.marked[place].1.priority;
            self.marked.insert(
                place + 1,
                (Mark::Appeared, ComparedLine { spelled: line.spelled(), line, priority }),
            );
        }
    }

    pub fn shows(&self, text: &str) -> bool {
        self.marked.iter().any(|(mark, entry)| *mark != Mark::Went && entry.spelled.contains(text))
    }

    fn is_told(&self, old: &Line, new: &Line) -> bool {
        let rest = |line: &Line| {
            let states = line.states.iter().filter(|state| **state != "checked").copied().collect();
            Line { value: String::new(), states, ..line.clone() }
        };
        self.told_origins.contains(&new.origin) && rest(old) == rest(new)
    }

    /// Adds the difference. A line that moved is told as changed. Where `after` is only the
    /// start of what there is now, nothing is said to have gone.
    pub fn compare(&mut self, before: &[ComparedLine], after: &[ComparedLine], is_whole: bool) {
        let is_same = |(old, new): &(&ComparedLine, &ComparedLine)| old.spelled == new.spelled;
        let head = before.iter().zip(after).take_while(is_same).count();
        let (before, after) = (&before[head..], &after[head..]);
        let tail = before.iter().rev().zip(after.iter().rev()).take_while(is_same).count();
        let (before, after) = (&before[..before.len() - tail], &after[..after.len() - tail]);

        let mut pairs = Pairs::new(before, after);
        let by_text = |a: &ComparedLine, b: &ComparedLine| a.spelled.cmp(&b.spelled);
        let by_origin = |a: &ComparedLine, b: &ComparedLine| a.line.origin.cmp(&b.line.origin);
        pairs.pair(&|a, b| by_origin(a, b).then_with(|| by_text(a, b)));
        let moved = pairs.out_of_order();
        pairs.pair(&by_text);
        pairs.pair(&by_origin);
        // A control that was drawn again has a new ref, which is all that needs telling.
        pairs.pair(&|a, b| (a.line.role, &a.line.name).cmp(&(b.line.role, &b.line.name)));

        let mut turned_inert = 0;
        for (index, (new, partner)) in after.iter().zip(&pairs.partners).enumerate() {
            match partner.map(|partner| &before[partner]) {
                None => self.marked.push((Mark::Appeared, new.clone())),
                Some(_) if moved[index] => self.marked.push((Mark::Changed, new.clone())),
                Some(old) if self.is_told(&old.line, &new.line) => {}
                Some(old) if is_only_inert_now(&old.line, &new.line) => turned_inert += 1,
                // A menu that is only drawn again is no news.
                Some(old)
                    if new.priority == Priority::Margin
                        && new.line.role == "link"
                        && old.fingerprint() == new.fingerprint()
                        && old.line.states == new.line.states => {}
                Some(old) if old.spelled != new.spelled => {
                    let mark =
                        if old.line.origin == new.line.origin { Mark::Changed } else { Mark::Appeared };
                    self.marked.push((mark, new.clone()));
                }
                Some(_) => {}
            }
        }
        if turned_inert > 0 {
            let line = Line {
                role: "region",
                states: vec!["inert"],
                ..Line::text(format!("controls: {turned_inert}"))
            };
            self.add(Mark::Changed, entries(vec![line], Priority::Elsewhere));
        }
        let gone = before.iter().zip(&pairs.taken).filter(|(_, taken)| is_whole && !**taken);
        self.marked.extend(gone.map(|(old, _)| (Mark::Went, old.clone())));
        self.is_partial |= !is_whole;
    }

    /// Writes the changes in at most `limits::CHANGES_TOKENS`. The text is empty if nothing changed.
    pub fn tell(mut self) -> String {
        use Priority::*;
        self.drop_echoes();
        let priorities = [Alert, Invalid, Dialog, Main, Elsewhere, Margin];
        let marked = &self.marked;
        let in_order = [false, true]
            .into_iter()
            .flat_map(|went| priorities.map(|priority| (went, priority)))
            .flat_map(|(went, priority)| {
                marked
                    .iter()
                    .filter(move |(mark, entry)| (*mark == Mark::Went, entry.priority) == (went, priority))
            });
        let (mut told, mut count, mut room) = (String::new(), 0, limits::CHANGES_TOKENS - FOOTER_TOKENS);
        for (mark, entry) in in_order {
            // A line that would take most of the room is told more briefly.
            let brief =
                [CHANGE_CHARS, CHANGE_CHARS / 5].into_iter().map(|chars| spell(*mark, &entry.line, chars));
            let mut costed = brief.map(|line| (tokens::estimate(&line), line));
            let Some((cost, line)) = costed.find(|(cost, _)| *cost <= room.min(limits::CHANGES_TOKENS / 2))
            else {
                if room < limits::CHANGES_TOKENS / 2 { break } else { continue }
            };
            told.push_str(&line);
            (count, room) = (count + 1, room - cost);
        }
        match marked.len() - count {
            _ if self.is_partial && !marked.is_empty() => told.push_str("# more lines: use browser_read"),
            0 => drop(told.pop()),
            left => told.push_str(&format!("# {left} more lines: use browser_read")),
        }
        told
    }

    /// A page often gives a message twice: where it shows, and in an alert for screen readers.
    fn drop_echoes(&mut self) {
        let mut alerts: Vec<(bool, String)> = Vec::new();
        for is_alert in [true, false] {
            self.marked.retain(|(mark, ComparedLine { line, priority, .. })| {
                if (*priority == Priority::Alert) != is_alert
                    || line.reference.is_some()
                    || line.name.is_empty()
                {
                    return true;
                }
                let is_echo =
                    alerts.iter().any(|(went, name)| *went == (*mark == Mark::Went) && *name == line.name);
                if is_alert && alerts.len() < MOST_ALERTS {
                    alerts.push((*mark == Mark::Went, line.name.clone()));
                }
                !is_echo
            });
        }
    }
}

fn is_only_inert_now(old: &Line, new: &Line) -> bool {
    new.states.split_last() == Some((&"inert", &old.states))
        && (&old.reference, &old.name, &old.value) == (&new.reference, &new.name, &new.value)
}

fn is_field(line: &Line) -> bool {
    line.reference.is_some() && !matches!(line.role, "link" | "button" | "searchbox" | "clickable")
}

fn spell(mark: Mark, line: &Line, chars: usize) -> String {
    let brief = |part: &str| text::cut(part, chars).into_owned();
    let line = Line { name: brief(&line.name), value: brief(&line.value), ..line.clone() };
    let sign = match mark {
        Mark::Appeared => '+',
        Mark::Changed => '~',
        Mark::Went => '-',
    };
    format!("{sign} {}\n", line.spelled())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(lines: &[(u32, impl AsRef<str>)]) -> Vec<ComparedLine> {
        let lines = lines.iter().map(|(origin, text)| Line { origin: *origin, ..Line::text(text.as_ref()) });
        entries(lines.collect(), Priority::Elsewhere)
    }

    fn told(before: &[ComparedLine], after: &[ComparedLine]) -> String {
        let mut changes = Changes::default();
        changes.compare(before, after, true);
        changes.tell()
    }

    #[test]
    fn tells_a_change_from_a_replacement_and_from_a_redraw() {
        let before = texts(&[(1, "1 item"), (2, "same"), (3, "old")]);
        let after = texts(&[(1, "2 items"), (4, "same"), (5, "new")]);
        assert_eq!(told(&before, &after), "~ \"2 items\"\n+ \"new\"\n- \"old\"");
        assert_eq!(told(&before, &before), "");
    }

    #[test]
    fn a_redrawn_control_is_told_once_and_a_long_list_crowds_nothing_out() {
        let option = |origin: u32| Line {
            role: "option",
            reference: Some(format!("@e{origin}")),
            origin,
            ..Line::text("Fig")
        };
        let main = |lines| entries(lines, Priority::Main);
        assert_eq!(told(&main(vec![option(1)]), &main(vec![option(2)])), "+ option \"Fig\" @e2");
        let page = main((1..200).map(option).chain([Line::text("Total")]).collect());
        assert!(told(&[], &page).contains("@e6\n+ \"Total\"\n+ option"));
    }

    #[test]
    fn tells_only_the_line_that_moved() {
        let (before, after) =
            (texts(&[(1, "a"), (2, "b"), (3, "c")]), texts(&[(2, "b"), (3, "c"), (1, "a")]));
        assert_eq!(told(&before, &after), "~ \"a\"");
    }

    #[test]
    fn alerts_and_invalid_fields_come_first() {
        let mut lines: Vec<_> = (0..500).map(|row| Line::text(format!("Row {row}"))).collect();
        lines.push(Line { role: "textbox", states: vec!["invalid"], ..Line::text("Email") });
        lines.push(Line { role: "alert", ..Line::text("Not saved") });
        let told = told(&[], &entries(lines, Priority::Main));
        assert!(
            told.starts_with("+ alert \"Not saved\"\n+ textbox \"Email\" [invalid]\n+ \"Row 0\""),
            "{told}"
        );
        assert!(told.ends_with("more lines: use browser_read"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded::seeded() })]

        #[test]
        fn stays_within_its_limit(after in proptest::collection::vec((0..9_u32, "\\PC{0,300}"), 0..30)) {
            prop_assert!(tokens::estimate(&told(&[], &texts(&after))) <= limits::CHANGES_TOKENS);
        }

        #[test]
        fn accounts_for_every_line(
            before in proptest::collection::vec((0..6_u32, "[a-d]"), 0..12),
            after in proptest::collection::vec((0..6_u32, "[a-d]"), 0..12),
        ) {
            let told = told(&texts(&before), &texts(&after));
            let count = |sign| told.lines().filter(|line| line.starts_with(sign)).count();
            prop_assert_eq!(before.len() + count('+'), after.len() + count('-'));
            for (_, new) in after.iter().filter(|(_, new)| before.iter().all(|(_, old)| old != new)) {
                let line = format!("\"{new}\"");
                prop_assert!(told.contains(&line));
            }
        }
    }
}
