//! Looks for an option that a list may not be showing yet.

use web_sys::Element;
use wu_core::matching::WantedOption;
use wu_core::text::quote;
use wu_core::{Failure, limits};

use super::list::List;
use crate::aria::describe::caption;
use crate::call::Call;
use crate::dom::node::is;
use crate::input::native_select::Choice;
use crate::input::scrolling::Axis::Vertical;
use crate::input::text_field::type_text;
use crate::state::clock;
use crate::waits;

impl List {
    /// Looks among the options that show, then asks for it by typing, or else scrolls through the list.
    pub async fn find(&self, call: &Call, wanted: &WantedOption) -> Result<Choice, Failure> {
        let mut seen = Vec::new();
        let is_only_spoken = self.is_only_spoken();
        if !is_only_spoken {
            seen = self.options(call);
        } else if let Some(choice) = self.step_to(call, wanted, &mut seen).await? {
            return Ok(choice);
        }
        if let Some(choice) = wanted.exactly(&seen) {
            return Ok(choice.clone());
        }
        let search = match self.search_field(call) {
            Some(search) => search,
            None if is_only_spoken => return Err(wanted.not_found(&seen)),
            None => return self.scroll_to(call, wanted).await,
        };
        if let Ok(Some(choice)) = wanted.among(&seen) {
            return Ok(choice.clone());
        }
        let (element, before) = (search.element.clone(), search.text());
        let search = search.enter(call, &element).await?;
        search.clear(call, &element).await;
        // The last letter is held back, so that a field that then holds the whole label was filled by the page.
        let label = &wanted.label.text;
        let (start, end) =
            label.split_at(label.char_indices().skip(2).last().map_or(label.len(), |(last, _)| last));
        for part in [start, end] {
            type_text(call, &search, part, false).await?;
            // Results for the first letters may come before those for all of them.
            if part.is_empty()
                || call
                    .eventually(waits::LIST_REACTION_MS, &|| wanted.exactly(&self.options(call)).is_some())
                    .await
            {
                break;
            }
        }
        call.eventually(limits::ELEMENT_MS, &|| !matches!(wanted.among(&self.options(call,)), Ok(None)))
            .await;
        call.clock.next_frame().await;
        seen.splice(0..0, self.options(call));
        let found = wanted
            .among(&self.options(call))
            .and_then(|found| found.cloned().ok_or_else(|| wanted.not_found(&seen)));
        if found.is_err() {
            search.clear(call, &element).await;
            type_text(call, &search, &before, false).await?;
        }
        found
    }

    async fn scroll_to(&self, call: &Call, wanted: &WantedOption) -> Result<Choice, Failure> {
        let mut seen = self.options(call);
        let area = seen
            .first()
            .and_then(|option| Vertical.area_around(&option.element))
            .filter(|area| !is(area, "html,body"));
        if let Some(area) = area.filter(|area| !is_drawn_whole(area, &seen)) {
            let deadline = clock::now() + waits::LIST_SEARCH_MS;
            let mut distance = -Vertical.range(&area);
            while clock::now() < deadline
                && (Vertical.scroll_by(call, &area, distance).await != 0.0 || distance < 0.0)
            {
                call.checkpoint()?;
                call.clock.next_frame().await;
                let options = self.options(call);
                if let Some(choice) = wanted.exactly(&options) {
                    return Ok(choice.clone());
                }
                let unseen: Vec<_> = options
                    .into_iter()
                    .filter(|option| !seen.iter().any(|known| known.label == option.label))
                    .collect();
                seen.extend(unseen);
                distance = Vertical.page(&area);
            }
        }
        match wanted.among(&seen)? {
            Some(choice)
                if choice.element.is_connected() && caption(&choice.element) == choice.label.text =>
            {
                Ok(choice.clone())
            }
            Some(choice) => Err(Failure::option_not_found(format_args!(
                "this list needs the whole label, {}",
                quote(&choice.label.text)
            ))),
            None => Err(wanted.not_found(&seen)),
        }
    }
}

/// Whether the options that show span all but the padding of their scrolling area.
fn is_drawn_whole(area: &Element, options: &[Choice]) -> bool {
    let edge = |option: Option<&Choice>| option.map(|option| option.element.get_bounding_client_rect());
    let span =
        edge(options.first()).zip(edge(options.last())).map(|(first, last)| last.bottom() - first.top());
    span.is_some_and(|span| span > Vertical.range(area) + Vertical.page(area) * 0.75)
}
