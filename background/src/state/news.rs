//! Tells the extension's pages and the badge that something they show has changed.

use futures_channel::mpsc;

#[derive(Clone)]
pub struct News(mpsc::UnboundedSender<()>);

pub type NewsReceiver = mpsc::UnboundedReceiver<()>;

pub fn channel() -> (News, NewsReceiver) {
    let (sender, receiver) = mpsc::unbounded();
    (News(sender), receiver)
}

impl News {
    pub fn announce(&self) {
        // The receiver lasts as long as the worker.
        let _ = self.0.unbounded_send(());
    }
}
