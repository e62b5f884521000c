//! Writes the log. Agents' entries and pages' own are in two stores, each with its own limit, so
//! that a page can neither push an agent's entries out nor hold up their writing. One rising number
//! keys both, and gives the order.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::lock::Mutex;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{IdbCursor, IdbCursorDirection, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbOpenDbRequest};
use webext::js::{error_text, to_js};
use wu_core::audit::{Entry, FORMAT_VERSION, PAGE_CALLER};
use wu_core::limits::{LOG_ENTRIES, LOG_PAGE_ENTRIES};
use wu_core::secrets::KnownSecrets;

use crate::idb;

const NAME: &str = "audit";
pub const STORES: [&str; 2] = ["calls", "pageCalls"];
pub const INDEXES: [&str; 3] = ["origin", "action", "outcome"];

pub type Position = u64;

#[derive(Default)]
pub struct AuditLog {
    pub secrets: Rc<RefCell<KnownSecrets>>,
    open: RefCell<Option<Rc<Database>>>,
    opening: Mutex<()>,
    pub(super) last: Cell<Position>,
    last_cleared: Cell<Position>,
}

#[derive(Clone, Copy)]
pub enum Durability {
    /// On the disk itself.
    Strict,
    /// Handed to the system.
    Relaxed,
}

pub struct Database {
    connection: IdbDatabase,
    /// The entries in each store. Counting them anew would take as long as reading them.
    pub counts: [Cell<u32>; 2],
}

impl Database {
    pub fn reading(&self, store: &str) -> idb::Result<IdbObjectStore> {
        self.connection.transaction_with_str(store)?.object_store(store)
    }
}

impl AuditLog {
    /// Runs `work` on the database. After an error, the next use opens it afresh.
    pub async fn with<T>(
        &'static self,
        work: impl AsyncFnOnce(&Database) -> idb::Result<T>,
    ) -> webext::Result<T> {
        let outcome = async { work(&*self.opened().await?).await }.await;
        outcome.map_err(|error| {
            self.close();
            error_text(&error)
        })
    }

    /// Adds an entry, or replaces the one at `position`.
    pub async fn put(
        &'static self,
        entry: &Entry,
        position: Option<Position>,
        durability: Durability,
    ) -> webext::Result<Position> {
        self.with(async |database| {
            let ([calls, page_calls], [count, page_count]) = (STORES, &database.counts);
            let (store, count, most) = match entry.caller.as_str() {
                PAGE_CALLER => (page_calls, page_count, LOG_PAGE_ENTRIES),
                _ => (calls, count, LOG_ENTRIES),
            };
            let is_new = position.is_none_or(|position| position <= self.last_cleared.get());
            let position = position.unwrap_or_else(|| self.last.replace(self.last.get() + 1) + 1);
            let durability = match durability {
                Durability::Strict => "strict",
                Durability::Relaxed => "relaxed",
            };
            let transaction = idb::writing(&database.connection, &[store], durability)?;
            let committed = idb::committed(&transaction);
            let store = transaction.object_store(store)?;
            store.put_with_key(&to_js(entry)?, &(position as f64).into())?;
            let total = count.get() + u32::from(is_new);
            count.set(total.min(most));
            if total > most {
                delete_oldest(&store, total - most).await?;
            }
            idb::commit(&transaction)?;
            committed.await.map(|()| position)
        })
        .await
    }

    pub async fn clear(&'static self) -> webext::Result<()> {
        self.with(async |database| {
            self.last_cleared.set(self.last.get());
            database.counts.iter().for_each(|count| count.set(0));
            let clearing = STORES.map(|store| {
                let transaction = idb::writing(&database.connection, &[store], "strict")?;
                transaction.object_store(store)?.clear().map(|_| idb::committed(&transaction))
            });
            for committed in clearing {
                committed?.await?;
            }
            Ok(())
        })
        .await
    }

    /// Whether an entry could be stored. It leaves none behind.
    pub async fn check(&'static self) -> webext::Result<()> {
        self.with(async |database| {
            let [store, _] = STORES;
            let transaction = idb::writing(&database.connection, &[store], "strict")?;
            let store = transaction.object_store(store)?;
            store.put_with_key(&JsValue::NULL, &0.into())?;
            store.delete(&0.into())?;
            idb::committed(&transaction).await
        })
        .await
    }

    async fn opened(&'static self) -> idb::Result<Rc<Database>> {
        let _turn = self.opening.lock().await;
        if let Some(database) = self.open.borrow().clone() {
            return Ok(database);
        }
        let database = Rc::new(Database { connection: self.connect().await?, counts: Default::default() });
        for (name, count) in STORES.into_iter().zip(&database.counts) {
            let store = database.reading(name)?;
            let counted = idb::result(&store.count()?);
            let newest = idb::result(
                &store.open_key_cursor_with_range_and_direction(&JsValue::NULL, IdbCursorDirection::Prev)?,
            );
            count.set(counted.await?.as_f64().unwrap_or_default() as u32);
            let key = newest.await?.dyn_into::<IdbCursor>().and_then(|cursor| cursor.key()).ok();
            self.last
                .set(self.last.get().max(key.and_then(|key| key.as_f64()).unwrap_or_default() as Position));
        }
        self.open.replace(Some(database.clone()));
        Ok(database)
    }

    async fn connect(&'static self) -> idb::Result<IdbDatabase> {
        let request = idb::FACTORY.with(|factory| factory.open_with_u32(NAME, FORMAT_VERSION))?;
        let upgrading = request.clone();
        // An exception here aborts the upgrade, and the request fails.
        request.set_onupgradeneeded(Some(
            Closure::once_into_js(move || create_stores(&upgrading)).unchecked_ref(),
        ));
        let connection: IdbDatabase = idb::result(&request).await?.unchecked_into();
        let on_loss = Closure::<dyn Fn()>::new(|| self.close()).into_js_value();
        connection.set_onversionchange(Some(on_loss.unchecked_ref()));
        connection.set_onclose(Some(on_loss.unchecked_ref()));
        Ok(connection)
    }

    fn close(&self) {
        if let Some(database) = self.open.take() {
            database.connection.close();
        }
    }
}

async fn delete_oldest(store: &IdbObjectStore, count: u32) -> idb::Result<()> {
    let keys: Array =
        idb::result(&store.get_all_keys_with_key_and_limit(&JsValue::NULL, count)?).await?.into();
    store.delete(&IdbKeyRange::upper_bound(&keys.at(-1))?.into()).map(drop)
}

/// Format version 1, from nothing.
fn create_stores(request: &IdbOpenDbRequest) -> idb::Result<()> {
    let connection: IdbDatabase = request.result()?.unchecked_into();
    for name in STORES {
        let store = connection.create_object_store(name)?;
        for field in INDEXES {
            store.create_index_with_str(field, field)?;
        }
    }
    Ok(())
}
