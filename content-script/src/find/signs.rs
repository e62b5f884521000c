//! Reads the signs by which a recipe knows an element, and finds the elements that could have given signs.

use js_sys::Set;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use webext::js;
use wu_core::mask;
use wu_core::matching::whole_matches;
use wu_core::recipe::signs::{Candidate, Family, Seen, SignIn, Signs};
use wu_core::recipe::takes::Takes;
use wu_core::text::{cut, quote, squeeze};

use super::column::{Columns, lasting_classes};
use super::{actionable, label, sign_in, takes, text, toggle};
use crate::aria::{name, named, role};
use crate::dom::control::{CONTROL, labelled_control};
use crate::dom::facts::Facts;
use crate::dom::form::form_of;
use crate::dom::layout::is_visible;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::secret::is_secret;
use crate::dom::text::lower_case;
use crate::dom::{query, root, tree};
use crate::page::Page;

const TEST_IDS: [&str; 5] = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const SECTION: &str = "dialog,fieldset,section,form,nav,aside,header,footer,main,[role=dialog],[role=alertdialog],[role=group],[role=region],\
    [role=navigation],[role=tabpanel],[role=menu],[role=toolbar]";
const LANDMARK: &str = "dialog,nav,aside,header,footer,main,[role=dialog],[role=navigation],[role=menu]";
/// A table of one row lays a page out.
const ASIDE: &str = ":is(nav,aside,[role=navigation],[role=complementary]) :not(tr,[role=row]),tbody:only-child > tr:only-child";
const VALUED: &str = "button,input:is([type=submit],[type=radio],[type=checkbox])";
const SUBMIT: &str = ":is(button:not([type]),[type=submit]):not([formaction])";
const PLAIN_FIELD: &str = ":is(select,textarea,input:not([type=hidden],[type=submit],[type=button],[type=image],[type=reset],[type=radio],\
    [type=file],[type=search])):not(:disabled,[readonly])";
const MOST_UNTOUCHED: usize = 30;
const CELLS: usize = 8;
const MOST_CLASSES: usize = 3;
const SIGN_CHARS: usize = 200;
/// These cap the candidates: those with the name or an attribute, and others that are only of the same kind.
const MOST_ALIKE: usize = 500;
const MOST_OTHERS: usize = 100;

/// Describes the element for a recording, among the candidates that a run would consider.
pub fn seen(page: &Page, element: &Element) -> Seen {
    let own = candidate(page, element);
    let mut elements = elements(page, &Signs { row: Vec::new(), ..own.signs.clone() }, true);
    if !elements.contains(element) {
        elements.insert(elements.partition_point(|other| node::follows(element, other)), element.clone());
    }
    let is_secret = is_secret(element)
        || tree::inside(element, "input").iter().take(3).any(is_secret)
            && own.signs.family() != Family::Pressed;
    let mut candidates = described(page, &own.signs, elements);
    // Candidates with another name are told apart by that, so their rows are dropped.
    candidates
        .iter_mut()
        .filter(|other| other.signs.name != own.signs.name)
        .for_each(|other| (other.signs.row, other.signs.columns) = Default::default());
    let has_twin = candidates.iter().filter(|other| other.signs.name == own.signs.name).count() > 1;
    if let Some(own) =
        candidates.iter_mut().find(|other| other.reference == own.reference && !other.is_listed)
    {
        own.signs.row = texts_of(
            row_of(element)
                .0
                .iter()
                .filter(|(text, node)| !is_echo(text, node) && (has_twin || !is_option(node))),
        );
    }
    // A frame has no way to sign out of its own, so what it shows is no sign.
    let sign_in = if root::is_top() { sign_in::state(page) } else { SignIn::Offered };
    Seen {
        chosen: Vec::new(),
        reference: own.reference,
        candidates,
        is_secret,
        takes: takes::of(element),
        turns: toggle::turns(element),
        sign_in,
        form: form_fields(page, element),
    }
}

/// The fields that a person sees in the form which this element can submit.
fn form_fields(page: &Page, element: &Element) -> Vec<(Candidate, Takes)> {
    let form = form_of(element)
        .filter(|_| is(element, "button,[role=button],input:not([type=checkbox],[type=radio],[type=file])"));
    let fields = form.iter().flat_map(|form| node::select_in(form, PLAIN_FIELD).first(MOST_ALIKE));
    let shown = fields.filter(|field| is_visible(field) && !is_secret(field)).take(MOST_UNTOUCHED);
    shown.map(|field| (candidate(page, &field), takes::of(&field))).collect()
}

/// The label of one in a group of boxes or radio buttons is there whichever is chosen, so it names no record.
fn is_option(holder: &Node) -> bool {
    let mut around = holder.dyn_ref::<Element>().cloned().into_iter().chain(tree::ancestors(holder));
    around.find_map(|outer| labelled_control(&outer)).is_some_and(|control| {
        let group =
            format!(":is([type=radio],[type=checkbox])[name={}]", quote(&attribute_text(&control, "name")));
        is(&control, &group) && node::root(&control).select(&group).count() > 1
    })
}

/// Whether the text only repeats what was typed into a field below it, as an editor's title does.
fn is_echo(text: &str, holder: &Node) -> bool {
    let panel = tree::ancestors(holder).find(|outer| is(outer, SECTION)).or_else(|| tree::parent(holder));
    let fields = panel.into_iter().flat_map(|panel| node::select_in(&panel, "input,textarea").first(20));
    fields.filter(|field| node::follows(field, holder)).any(|field| {
        let [typed, default] = ["value", "defaultValue"].map(|name| js::get(&field, name).as_string());
        typed != default
            && typed.is_some_and(|typed| {
                !typed.trim().is_empty() && whole_matches(text, typed.trim()).next().is_some()
            })
    })
}

/// Finds the candidates, whose row must hold `wanted.row`. `is_wide` adds their kind, in case of a new name.
pub fn gather(page: &Page, wanted: &Signs, is_wide: bool) -> Vec<Candidate> {
    described(page, wanted, elements(page, wanted, is_wide))
}

fn described(page: &Page, wanted: &Signs, elements: Vec<Element>) -> Vec<Candidate> {
    let is_kin = |element: &&Element| {
        wanted.is_kin(&Signs {
            role: role::of_element(element).unwrap_or("generic").into(),
            ..Signs::default()
        })
    };
    elements.iter().filter(is_kin).map(|element| candidate(page, element)).collect()
}

fn elements(page: &Page, wanted: &Signs, is_wide: bool) -> Vec<Element> {
    let all = |css: &str| query::all(&page.shadow_roots, css);
    let words = wanted.name.trim_end_matches('…');
    let mut alike: Vec<_> = match wanted.family() {
        _ if words.is_empty() => Vec::new(),
        Family::Field | Family::Ticked => label::matches(page, words),
        Family::Pressed | Family::Other => text::all_matches(page, words, is_wide),
    }
    .into_iter()
    .map(|found| found.element)
    .collect();
    let field = wanted.field.split('=').next().unwrap_or_default();
    let attributes = [("id", wanted.id.as_str()), ("name", field)]
        .into_iter()
        .chain(TEST_IDS.map(|name| (name, wanted.test_id.as_str())));
    let mut selectors: Vec<_> = attributes
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("[{name}={}]", quote(value)))
        .collect();
    selectors.extend((!wanted.href.is_empty()).then(|| {
        if wanted.role == "button" { SUBMIT.into() } else { format!("a[href$={}]", quote(&wanted.href)) }
    }));
    if !selectors.is_empty() {
        alike.extend(all(&selectors.join(",")));
    }
    let mut others = Vec::new();
    if is_wide {
        let of_its_class = wanted
            .classes
            .split(' ')
            .next()
            .filter(|class| !class.is_empty())
            .map(|class| all(&format!("[class~={}]", quote(class))));
        // The class is searched too, because the name may be a hint, which no search finds.
        alike.extend(
            of_its_class
                .into_iter()
                .flatten()
                .chain(all(&wanted.tag).into_iter().filter(|_| wanted.classes.is_empty()))
                .take(20 * MOST_ALIKE)
                .filter(|element| {
                    node::tag_name(element) == wanted.tag && named::name_of(element) == wanted.name
                }),
        );
        others = all(if wanted.family() == Family::Pressed { CONTROL } else { label::FIELDS });
    }
    let needles: Vec<_> = wanted.row.iter().map(|cell| without_space(cell.trim_end_matches('…'))).collect();
    let is_in_row = |element: &Element| {
        let holds = |row: Element| {
            Some(without_space(&node::text_content(&row)))
                .is_some_and(|text| needles.iter().all(|needle| text.contains(needle)))
        };
        needles.is_empty() || tree::closest(element, named::ROW).is_none_or(holds)
    };
    let known = Set::default();
    let mut is_new = |element: &Element| {
        !known.has(element)
            && known.add(element).has(element)
            && (is_visible(element) || label::is_in_use(element))
    };
    let (in_row, elsewhere): (Vec<_>, Vec<_>) = alike.into_iter().filter(&mut is_new).partition(is_in_row);
    let near_matches = elsewhere.into_iter().take(if is_wide { MOST_OTHERS } else { 0 });
    let mut elements: Vec<_> = in_row
        .into_iter()
        .take(MOST_ALIKE)
        .chain(near_matches)
        .chain(others.into_iter().filter(is_new).take(MOST_OTHERS))
        .collect();
    if !elements.iter().all(actionable::is_set_aside) {
        elements.retain(|element| !actionable::is_set_aside(element));
    }
    let mut in_order: Vec<Element> = Vec::new();
    elements.into_iter().for_each(|element| {
        in_order.insert(in_order.partition_point(|other| node::follows(&element, other)), element)
    });
    in_order
}

fn without_space(text: &str) -> String {
    lower_case(text).split_whitespace().collect()
}

fn candidate(page: &Page, element: &Element) -> Candidate {
    let brief = |text: String| String::from(cut(&mask::urls(&text), SIGN_CHARS));
    let attribute = |name| brief(attribute_text(element, name));
    let field = match attribute("name") {
        name if name.is_empty() || !is(element, VALUED) || is(element, "input[type=submit]") => name,
        name => format!("{name}={}", attribute("value")),
    };
    let href = is(element, "a[href]:not([href=''],[href='#'],[href^='javascript:' i])")
        .then(|| js::get(element, "href").as_string())
        .flatten();
    let form = wasm_bindgen::JsCast::dyn_into::<Element>(js::get(element, "form"))
        .ok()
        .filter(|_| is(element, SUBMIT));
    let action = |form: &Element| attribute_text(form, "action").split('?').next().map(String::from);
    let href = href
        .or_else(|| form.as_ref().filter(|form| node::select_in(form, SUBMIT).count() == 1).and_then(action))
        .map(|href| brief(href.strip_prefix(&gloo_utils::window().origin()).unwrap_or(&href).into()))
        .unwrap_or_default();
    let (cells, listed) = row_of(element);
    let columns = listed.as_ref().map(Columns::of);
    let signs = Signs {
        role: role::of_element(element).unwrap_or("generic").into(),
        name: named::name_of(element),
        row: texts_of(cells.iter()),
        columns: columns
            .iter()
            .flat_map(|columns| columns.of_texts(cells.iter().map(|(_, node)| node)))
            .map(brief)
            .collect(),
        column: columns.and_then(|columns| columns.of_cell(element)).map(brief).unwrap_or_default(),
        section: tree::ancestors(element)
            .filter(|outer| is(outer, SECTION))
            .find_map(|outer| section_title(&outer))
            .map(brief)
            .unwrap_or_default(),
        tag: node::tag_name(element),
        id: attribute("id"),
        test_id: TEST_IDS.into_iter().map(attribute).find(|id| !id.is_empty()).unwrap_or_default(),
        classes: lasting_classes(element).into_iter().take(MOST_CLASSES).collect::<Vec<_>>().join(" "),
        in_frame: !root::is_top(),
        field,
        href,
        ..Signs::default()
    };
    let deed = match form {
        Some(_) if listed.is_some() || is(element, ":not([type]),[onclick]") => String::new(),
        Some(form) => format!("{} {} {}", page.refs.of(&form), signs.field, signs.name),
        // A wrapper and what it wraps count as one element.
        None if signs.role == "generic" && !signs.name.is_empty() => {
            let text = node::text_content(element);
            let is_wrapper =
                |outer: &Element| !text.trim().is_empty() && node::text_content(outer).trim() == text.trim();
            page.refs.of(&tree::ancestors(element)
                .take(4)
                .take_while(is_wrapper)
                .last()
                .unwrap_or_else(|| element.clone()))
        }
        None if signs.href.is_empty() || signs.href.contains('#') => String::new(),
        None => format!("{} {}", signs.href, signs.name),
    };
    let is_alone = listed
        .as_ref()
        .is_some_and(|row| is(row, "tbody > tr:only-of-type,[role=rowgroup] > [role=row]:only-child"));
    let is_aside = listed.as_ref().is_some_and(|row| is(row, ASIDE));
    Candidate {
        reference: page.refs.of(element),
        signs,
        is_listed: listed.is_some(),
        is_alone,
        is_aside,
        deed,
        is_open: is(element, "[aria-expanded],details > summary")
            .then(|| is(element, "[aria-expanded=true],[open] > summary")),
    }
}

fn texts_of<'a>(cells: impl Iterator<Item = &'a (String, Node)>) -> Vec<String> {
    cells.map(|(text, _)| cut(&mask::urls(text), SIGN_CHARS).into()).collect()
}

/// Gives the texts of the element's row and the row itself, or else the texts nearest to the element.
fn row_of(element: &Element) -> (Vec<(String, Node)>, Option<Element>) {
    let texts = |outer: &Element| named::placed_pieces(outer, element, CELLS);
    let is_listed = |outer: &Element| is(outer, named::ITEM) || named::is_one_of_several(outer);
    let rows = tree::closest(element, named::ROW)
        .into_iter()
        .chain(tree::ancestors(element).take(8).filter(is_listed));
    match rows
        .map(|row| (texts(&row), Some(row)))
        .find(|(cells, row)| !cells.is_empty() || row.as_ref().is_some_and(|row| is(row, named::ROW)))
    {
        Some(listed) => listed,
        None => (
            tree::ancestors(element)
                .take(6)
                .map(|outer| texts(&outer))
                .find(|cells| !cells.is_empty())
                .unwrap_or_default(),
            None,
        ),
    }
}

fn section_title(section: &Element) -> Option<String> {
    let heading = || {
        node::select_in(section, ":scope > :is(legend,h1,h2,h3,h4,h5,h6),:scope > * > :is(h1,h2,h3,h4)")
            .first(1)
            .next()
            .map(|heading| squeeze(&node::text_content(&heading)))
    };
    let given = Some(name::given(&Facts::of(section))).filter(|given| !given.is_empty());
    if is(section, "main") {
        Some("main".into())
    } else {
        given
            .or_else(heading)
            .or_else(|| is(section, LANDMARK).then(|| role::of_element(section).unwrap_or("region").into()))
    }
}
