//! One connection to a native host, on which several requests can be under way.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, ReadHalf, WriteHalf};
use tokio::sync::{Mutex, mpsc, watch};
use tokio::task::AbortHandle;
use wu_core::Failure;
use wu_core::profile::Profile;
use wu_core::wire::agent::{ClientMessage, Hello, Order, Ordered, PROFILE_REPLY, Reply};
use wu_core::wire::framing;

use crate::socket::{Address, Stream};

pub type PendingReply = mpsc::UnboundedReceiver<FromWorker>;

pub enum FromWorker {
    Order(Order),
    Reply(Result<Value, Failure>),
}
/// Who waits for which reply. None once the host has gone.
type Waiting = watch::Sender<Option<HashMap<u32, mpsc::UnboundedSender<FromWorker>>>>;

pub struct HostConnection {
    pub address: Address,
    /// The last tab that a script has opened, or 0. After a restart of the browser its id may be another's.
    pub scripts_tab: AtomicI32,
    /// As its host last told it. An address proves nothing, since it may lead to another browser by now.
    profile: watch::Receiver<Option<Profile>>,
    writer: Mutex<WriteHalf<Stream>>,
    waiting: Arc<Waiting>,
    reader: AbortHandle,
}

impl HostConnection {
    /// `expected` stands for the profile until the host has told it.
    pub async fn open(address: &Address, hello: &Hello, expected: Option<Profile>) -> io::Result<Self> {
        let (reader, writer) = tokio::io::split(address.connect().await?);
        let waiting = Arc::new(watch::Sender::new(Some(HashMap::new())));
        let (told, profile) = watch::channel(expected);
        let reader = tokio::spawn(read_replies(reader, Arc::clone(&waiting), told)).abort_handle();
        let link = Self {
            address: address.clone(),
            scripts_tab: AtomicI32::default(),
            profile,
            writer: Mutex::new(writer),
            waiting,
            reader,
        };
        link.write(&line(&ClientMessage::Hello(hello.clone()))).await?;
        Ok(link)
    }

    /// After an error the worker has not seen the end of the line, so it has run nothing.
    pub async fn send(&self, id: u32, request: &[u8]) -> io::Result<PendingReply> {
        let (sender, answer) = mpsc::unbounded_channel();
        self.waiting.send_if_modified(|waiting| {
            waiting.as_mut().map(|waiting| waiting.insert(id, sender));
            false
        });
        self.write(request).await.map(|()| answer)
    }

    pub async fn tell(&self, message: &ClientMessage) {
        // A broken link has stopped the call as well.
        let _ = self.write(&line(message)).await;
    }

    pub fn profile(&self) -> Option<Profile> {
        self.profile.borrow().clone()
    }

    /// The same as it changes, which does not keep the link open.
    pub fn follow_profile(&self) -> watch::Receiver<Option<Profile>> {
        self.profile.clone()
    }

    pub fn is_open(&self) -> bool {
        self.waiting.borrow().is_some()
    }

    pub fn close(&self) {
        self.waiting.send_replace(None);
    }

    /// Resolves when the link closes, without keeping it open.
    pub fn closed(&self) -> impl Future<Output = ()> + use<> {
        let mut waiting = self.waiting.subscribe();
        async move { drop(waiting.wait_for(Option::is_none).await) }
    }

    async fn write(&self, line: &[u8]) -> io::Result<()> {
        let mut writer = self.writer.lock().await;
        if !self.is_open() {
            return Err(io::ErrorKind::NotConnected.into());
        }
        writer.write_all(line).await.inspect_err(|_| self.close())
    }
}

impl Drop for HostConnection {
    fn drop(&mut self) {
        self.reader.abort();
    }
}

pub fn next_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub fn line(message: &ClientMessage) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}

async fn read_replies(
    reader: ReadHalf<Stream>,
    waiting: Arc<Waiting>,
    profile: watch::Sender<Option<Profile>>,
) {
    let mut lines = BufReader::new(reader).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let order = line.starts_with(br#"{"order""#).then(|| framing::parse(&line).ok()).flatten();
        let order = order.map(|Ordered { order, id }| (id, FromWorker::Order(order)));
        let Some((id, message)) =
            order.or_else(|| reply(&line).map(|Reply { id, result }| (id, FromWorker::Reply(result))))
        else {
            break;
        };
        if let (PROFILE_REPLY, FromWorker::Reply(Ok(told))) = (id, &message) {
            profile.send_replace(Profile::deserialize(told).ok());
        }
        waiting.send_if_modified(|waiting| {
            let is_last = matches!(message, FromWorker::Reply(_));
            if let Some(caller) = waiting
                .as_mut()
                .and_then(|waiting| if is_last { waiting.remove(&id) } else { waiting.get(&id).cloned() })
            {
                // The caller may have given up.
                let _ = caller.send(message);
            }
            false
        });
    }
    waiting.send_replace(None);
}

/// A result that cannot be read, such as one nested too deeply, fails its own call and no other.
fn reply(line: &[u8]) -> Option<Reply> {
    #[derive(Deserialize)]
    struct Addressed {
        id: u32,
    }
    let unreadable = |error| {
        let failure = Failure::new(format!("The browser's reply cannot be read: {error}"));
        let Addressed { id } = framing::parse(line).ok()?;
        Some(Reply { id, result: Err(failure.with_unknown_outcome()) })
    };
    framing::parse(line).map_or_else(unreadable, Some)
}
