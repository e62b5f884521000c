//! Imitates HTML drag and drop, of an element or of files.

use web_sys::{DataTransfer, Element};
use webext::js;

use super::pointer::Pointer;
use crate::dom::event::Synthetic;
use crate::dom::layout;

pub struct Transfer {
    data: DataTransfer,
    /// The element that is dragged, or None for files from outside the page.
    source: Option<Element>,
    over: Option<Element>,
    is_accepted: bool,
}

impl Transfer {
    pub fn of_files(data: DataTransfer) -> Self {
        Self { data, source: None, over: None, is_accepted: false }
    }

    pub async fn start(pointer: &Pointer<'_>, source: Element) -> Option<Self> {
        let transfer = Self { source: Some(source.clone()), ..Self::of_files(DataTransfer::new().ok()?) };
        let link = js::get(&source, "href").as_string().or_else(|| js::get(&source, "src").as_string());
        for format in ["text/uri-list", "text/plain"] {
            let _ = link.as_ref().map(|link| transfer.data.set_data(format, link));
        }
        transfer.event(pointer, "dragstart").send(pointer.call, &source).await.then_some(transfer)
    }

    /// Tells the page where the pointer has got to.
    pub async fn hover(&mut self, pointer: &Pointer<'_>) {
        if let Some(source) = &self.source {
            self.event(pointer, "drag").send(pointer.call, source).await;
        }
        let target = layout::element_at(pointer.point);
        if target != self.over {
            let left = std::mem::replace(&mut self.over, target.clone());
            if let Some(target) = &target {
                self.event(pointer, "dragenter")
                    .with("relatedTarget", left.clone())
                    .send(pointer.call, target)
                    .await;
            }
            if let Some(left) = left {
                self.leave(pointer, &left, target.clone()).await;
            }
        }
        self.is_accepted = match &target {
            Some(target) => !self.event(pointer, "dragover").send(pointer.call, target).await,
            None => false,
        };
    }

    /// Lets go, and returns whether the page took the drop.
    pub async fn finish(self, pointer: &Pointer<'_>, may_drop: bool) -> bool {
        let drops = may_drop && self.is_accepted;
        match &self.over {
            Some(target) if drops => {
                _ = self.event(pointer, "drop").with("buttons", 0).send(pointer.call, target).await
            }
            Some(target) => self.leave(pointer, target, None).await,
            None => {}
        }
        if let Some(source) = &self.source {
            self.event(pointer, "dragend")
                .with("buttons", 0)
                .with("cancelable", false)
                .send(pointer.call, source)
                .await;
        }
        drops
    }

    async fn leave(&self, pointer: &Pointer<'_>, left: &Element, entered: Option<Element>) {
        self.event(pointer, "dragleave")
            .with("cancelable", false)
            .with("relatedTarget", entered)
            .send(pointer.call, left)
            .await;
    }

    fn event<'a>(&self, pointer: &Pointer<'_>, name: &'a str) -> Synthetic<'a> {
        pointer.event("DragEvent", name).with("buttons", 1).with("dataTransfer", &self.data)
    }
}
