//! The manager's runs on disk, in the IndexedDB database `runs`. Each value is a JSON text.

use std::cell::RefCell;

use js_sys::Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{IdbDatabase, IdbKeyRange, IdbOpenDbRequest};
use webext::js::error_text;
use wu_core::recipe::kept_run::{FORMAT_VERSION, KeptRow, KeptRun};
use wu_core::recipe::run::Status;

use crate::idb;

const NAME: &str = "runs";
/// The runs are listed without reading their rows.
const RUNS: &str = "runs";
const PARTS: &str = "parts";
/// Each row's status is one letter in a text, so that a run need not read its pages to count them.
const LETTERS: [(char, Option<Status>); 4] =
    [('-', None), ('d', Some(Status::Done)), ('f', Some(Status::Failed)), ('u', Some(Status::Unknown))];

#[derive(Default)]
pub struct RunStore(RefCell<Option<IdbDatabase>>);

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Statuses,
    Page(usize),
    File(&'a str),
}

impl Part<'_> {
    fn key(self, run: u64) -> JsValue {
        match self {
            Self::Statuses => format!("{run}/statuses"),
            Self::Page(page) => format!("{run}/page/{page}"),
            Self::File(path) => format!("{run}/file/{path}"),
        }
        .into()
    }
}

pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn letters(statuses: &[Option<Status>]) -> String {
    let letter = |status: &Option<Status>| {
        LETTERS.into_iter().find(|(_, own)| own == status).map(|(letter, _)| letter)
    };
    statuses.iter().filter_map(letter).collect()
}

fn parsed<T: DeserializeOwned>(text: &JsValue) -> webext::Result<T> {
    let text = text.as_string().ok_or("the run is gone")?;
    serde_json::from_str(&text).map_err(|error| format!("the stored run is damaged: {error}"))
}

impl RunStore {
    pub async fn all(&self) -> webext::Result<Vec<KeptRun>> {
        let all = self.with(async |database| {
            idb::result(&database.transaction_with_str(RUNS)?.object_store(RUNS)?.get_all()?).await
        });
        Array::from(&all.await?).iter().map(|text| parsed(&text)).collect()
    }

    pub async fn run(&self, id: u64) -> webext::Result<KeptRun> {
        parsed(&self.get(RUNS, (id as f64).into()).await?)
    }

    pub async fn statuses(&self, run: u64) -> webext::Result<Vec<Option<Status>>> {
        let letters = self.get(PARTS, Part::Statuses.key(run)).await?.as_string().ok_or("the run is gone")?;
        Ok(letters
            .chars()
            .map(|letter| LETTERS.into_iter().find(|(own, _)| *own == letter).and_then(|(_, status)| status))
            .collect())
    }

    pub async fn page(&self, run: u64, page: usize) -> webext::Result<Vec<KeptRow>> {
        self.part(run, Part::Page(page)).await
    }

    pub async fn part<T: DeserializeOwned>(&self, run: u64, part: Part<'_>) -> webext::Result<T> {
        parsed(&self.get(PARTS, part.key(run)).await?)
    }

    /// Stores a run and these parts of it, all or none. They are on the disk itself when it returns.
    pub async fn put(&self, run: &KeptRun, parts: &[(Part<'_>, String)]) -> webext::Result<()> {
        self.with(async |database| {
            let transaction = idb::writing(database, &[RUNS, PARTS], "strict")?;
            transaction.object_store(RUNS)?.put_with_key(&json_text(run).into(), &(run.id as f64).into())?;
            for (part, text) in parts {
                transaction.object_store(PARTS)?.put_with_key(&text.into(), &part.key(run.id))?;
            }
            idb::committed(&transaction).await
        })
        .await
    }

    pub async fn delete(&self, run: u64) -> webext::Result<()> {
        self.with(async |database| {
            let transaction = idb::writing(database, &[RUNS, PARTS], "strict")?;
            transaction.object_store(RUNS)?.delete(&(run as f64).into())?;
            // The digit 0 follows the slash.
            let parts = IdbKeyRange::bound(&format!("{run}/").into(), &format!("{run}0").into())?;
            transaction.object_store(PARTS)?.delete(&parts)?;
            idb::committed(&transaction).await
        })
        .await
    }

    async fn get(&self, store: &str, key: JsValue) -> webext::Result<JsValue> {
        self.with(async |database| {
            idb::result(&database.transaction_with_str(store)?.object_store(store)?.get(&key)?).await
        })
        .await
    }

    /// After an error, the next use opens the database afresh.
    async fn with<T>(&self, work: impl AsyncFnOnce(&IdbDatabase) -> idb::Result<T>) -> webext::Result<T> {
        let outcome = async {
            let open = self.0.borrow().clone();
            let database = match open {
                Some(database) => database,
                None => connect().await?,
            };
            self.0.replace(Some(database.clone()));
            work(&database).await
        };
        outcome.await.map_err(|error| {
            self.0.take().iter().for_each(IdbDatabase::close);
            error_text(&error)
        })
    }
}

async fn connect() -> idb::Result<IdbDatabase> {
    let request = idb::FACTORY.with(|factory| factory.open_with_u32(NAME, FORMAT_VERSION))?;
    let upgrading: IdbOpenDbRequest = request.clone();
    let create = move || {
        let database: IdbDatabase = upgrading.result()?.unchecked_into();
        [RUNS, PARTS].into_iter().try_for_each(|store| database.create_object_store(store).map(drop))
    };
    request.set_onupgradeneeded(Some(Closure::once_into_js(create).unchecked_ref()));
    let database: IdbDatabase = idb::result(&request).await?.unchecked_into();
    let closing = database.clone();
    database.set_onversionchange(Some(Closure::once_into_js(move || closing.close()).unchecked_ref()));
    Ok(database)
}
