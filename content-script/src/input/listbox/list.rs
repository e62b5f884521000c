//! Works an ARIA control's list: finds its options, opens and closes it, and reads what it shows.

use js_sys::{Array, Set};
use web_sys::Element;
use webext::js;
use wu_core::keys::Modifiers;
use wu_core::{Failure, limits, text};

use crate::aria::describe::caption;
use crate::call::Call;
use crate::dom::layout::is_visible;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::text::phrase;
use crate::dom::tree::{self, closest, lineage};
use crate::dom::{field, query};
use crate::find::{aim, typing_target};
use crate::input::click;
use crate::input::device::keyboard;
use crate::input::native_select::Choice;
use crate::input::text_field::Field;
use crate::page::Page;
use crate::state::focus;
use crate::waits;

const OPTION: &str =
    "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
/// These count as options in a list that has no roles.
pub const PLAIN_ITEM: &str = "a[href],button";
const OPENER: &str = "input,summary,[role=combobox],[aria-expanded],[aria-haspopup],[aria-controls]";
/// The wrappers of a control that may show its value are no taller than this.
const TALLEST_PX: f64 = 150.0;

pub struct List {
    pub control: Element,
    /// Options that showed before the list was opened, and so belong to another.
    foreign: Set,
    /// The list was open before the call, and so is left open.
    pub was_open: bool,
}

impl List {
    pub fn of(page: &Page, control: &Element) -> Self {
        let was_open = is(control, "[aria-expanded=true],details[open] > summary");
        let showing = query::all(
            &page.shadow_roots,
            &if was_open { PLAIN_ITEM.into() } else { format!("{OPTION},{PLAIN_ITEM}") },
        );
        Self {
            control: control.clone(),
            foreign: Set::new(&showing.into_iter().filter(is_visible).collect::<Array>()),
            was_open,
        }
    }

    pub fn is_always_open(&self) -> bool {
        is(&self.control, "[role=listbox]:not([aria-expanded],[aria-haspopup])")
            || !is(&self.control, &format!("{OPENER},[aria-autocomplete]"))
    }

    /// The options that show: those of the list that the control names or holds, else the new ones.
    pub fn options(&self, page: &Page) -> Vec<Choice> {
        let ids = format!(
            "{} {}",
            attribute_text(&self.control, "aria-controls"),
            attribute_text(&self.control, "aria-owns")
        );
        let named = ids.split_whitespace().filter_map(|id| node::root(&self.control).by_id(id));
        let lists: Vec<_> = named.chain([self.control.clone()]).collect();
        let find = |css: &str| {
            let mut items: Vec<_> = lists.iter().flat_map(|list| tree::inside(list, css)).collect();
            if items.is_empty() && !self.is_always_open() {
                items = query::all(&page.shadow_roots, css)
                    .into_iter()
                    .filter(|item| !self.foreign.has(item))
                    .collect();
            }
            items.retain(is_visible);
            items
        };
        let mut options = find(OPTION);
        // A field that is typed into shows buttons of its own, such as one that clears it.
        if options.is_empty()
            && !is(
                &self.control,
                "[role=combobox]:not(input):has(button),input:not([aria-controls],[aria-owns])",
            )
        {
            options = find(if is(&self.control, "input") { "a[href]" } else { PLAIN_ITEM });
        }
        if let Some(around) = self
            .control
            .parent_element()
            .filter(|_| options.is_empty() && self.was_open && !is(&self.control, "input,[role=combobox]"))
        {
            options = tree::inside(&around, PLAIN_ITEM)
                .into_iter()
                .filter(|item| *item != self.control && is_visible(item))
                .collect();
        }
        options.into_iter().map(choice).collect()
    }

    pub fn is_open(&self, page: &Page) -> bool {
        !is(&self.control, "[aria-expanded=false]") && !self.options(page).is_empty()
    }

    fn has_options(&self, page: &Page) -> bool {
        self.is_open(page) || self.options(page).iter().any(|option| aim::point_on(&option.element).is_ok())
    }

    pub fn search_field(&self, page: &Page) -> Option<Field> {
        let own = typing_target::for_typing(page, &self.control).ok();
        let given_focus = || focus::current().filter(|field| !field::is_read_only(field));
        Field::new(own.or_else(given_focus)?)
            .filter(|field| field.kind.is_text_control() && !is(&field.element, "[inputmode=none]"))
    }

    pub async fn open(&self, call: &Call) -> Result<(), Failure> {
        if self.is_always_open() || self.is_open(call) {
            return Ok(());
        }
        click::once(call, &self.control, Modifiers::default()).await?;
        if !call.eventually(waits::LIST_REACTION_MS, &|| self.has_options(call)).await
            && !is(&self.control, "[aria-expanded=true]")
        {
            call.checkpoint()?;
            call.focus.give(&self.control);
            keyboard::press_named(call, "Alt+ArrowDown").await;
        }
        let patience =
            if self.search_field(call).is_some() { waits::UNSEARCHED_OPTIONS_MS } else { limits::ELEMENT_MS };
        call.eventually(patience, &|| self.has_options(call)).await;
        // A list is placed, and given its handlers, a frame after it appears.
        call.clock.next_frame().await;
        Ok(())
    }

    pub async fn close(&self, call: &Call) {
        let is_closed = || !self.is_open(call);
        if !self.is_always_open()
            && !self.was_open
            && !call.eventually(waits::LIST_REACTION_MS / 2.0, &is_closed).await
            && call.checkpoint().is_ok()
        {
            keyboard::press_named(call, "Escape").await;
        }
    }

    /// The text in and around the control, where it shows its value.
    pub fn shown(&self) -> String {
        self.shown_parts().join(" ")
    }

    pub fn shown_parts(&self) -> Vec<String> {
        let is_small = |wrapper: &Element| {
            wrapper.get_bounding_client_rect().height() <= TALLEST_PX && !is(wrapper, "body")
        };
        let wrapper = lineage(&self.control)
            .take(4)
            .take_while(is_small)
            .last()
            .unwrap_or_else(|| self.control.clone());
        let parts = std::iter::once(wrapper.clone()).chain(tree::descendants(&wrapper));
        let own_text = |part: Element| {
            let is_list = closest(&part, "[role=listbox],[role=menu],select")
                .is_some_and(|list| !tree::contains(&list, &self.control));
            match part.first_element_child() {
                _ if is_list => String::new(),
                _ if is(&part, "input") => field::content(&part),
                None => part.text_content().unwrap_or_default(),
                Some(_) => part.first_child().and_then(|text| text.node_value()).unwrap_or_default(),
            }
        };
        parts.map(|part| text::squeeze(&own_text(part))).filter(|text| !text.is_empty()).collect()
    }
}

/// The search box inside a list's popup names the list, and leaves it to the list's button to say that it is open.
pub fn has_open_list(field: &Element) -> bool {
    let list = || node::root(field).by_id(&attribute_text(field, "aria-controls"));
    is(field, "input[aria-expanded=true]")
        || (is(field, "input:not([aria-expanded])")
            && list().is_some_and(|list| is(&list, "[role=listbox],[role=tree]") && is_visible(&list)))
}

pub fn choice(element: Element) -> Choice {
    // A component may carry the value on its host, and the role inside.
    let host = js::get(&element.get_root_node(), "host");
    let hosts_only_it = Some(host)
        .filter(|host| host.is_object())
        .map(Element::from)
        .filter(|host| tree::inside(host, OPTION).len() == 1);
    let holders = std::iter::once(element.clone()).chain(hosts_only_it);
    let value = holders.into_iter().find_map(|holder| {
        ["data-value", "value", "data-key"].iter().find_map(|name| holder.get_attribute(name))
    });
    Choice { value, label: phrase(&caption(&element)), element }
}
