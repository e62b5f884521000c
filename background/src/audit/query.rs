//! Reads the log, a page at a time.

use std::collections::BTreeSet;

use futures_util::future::try_join_all;
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbCursor, IdbCursorDirection, IdbKeyRange, IdbObjectStore, IdbRequest};
use webext::js::{from_js, to_js};
use wu_core::audit::{Entry, Filter};
use wu_core::wire::agent::AuditPage;
use wu_core::wire::ui::{LogPage, LogSummary};

use super::database::{AuditLog, Database, INDEXES, Position, STORES};
use crate::idb;

const AUDIT_PAGE_ENTRIES: u32 = 2_000;
/// A look for writes or words reads this many positions at a time, and agents are served in between.
const SCANNED_POSITIONS: Position = 2_000;

pub async fn oldest(log: &'static AuditLog, after: Position) -> webext::Result<AuditPage> {
    log.with(async |database| {
        let range = IdbKeyRange::lower_bound_with_open(&(after as f64).into(), true)?;
        let mut found: Vec<(Position, Entry)> = Vec::new();
        for name in STORES {
            let store = database.reading(name)?;
            let keys =
                read::<Vec<Position>>(&store.get_all_keys_with_key_and_limit(&range, AUDIT_PAGE_ENTRIES)?);
            let entries = read::<Vec<Entry>>(&store.get_all_with_key_and_limit(&range, AUDIT_PAGE_ENTRIES)?);
            found.extend(keys.await?.into_iter().zip(entries.await?));
        }
        found.sort_by_key(|(position, _)| *position);
        found.truncate(AUDIT_PAGE_ENTRIES as usize);
        let next = found.get(AUDIT_PAGE_ENTRIES as usize - 1).map(|(position, _)| *position);
        Ok(AuditPage { entries: found.into_iter().map(|(_, entry)| entry).collect(), next })
    })
    .await
}

pub async fn newest(
    log: &'static AuditLog,
    filter: &Filter,
    before: Option<Position>,
    limit: usize,
) -> webext::Result<LogPage> {
    if filter.only_writes || !filter.words.is_empty() {
        return log
            .with(async |database| scan(database, filter, before.unwrap_or(log.last.get() + 1), limit).await)
            .await;
    }
    log.with(async |database| {
        let mut found = Vec::new();
        for name in STORES {
            // One more than the page holds tells whether another follows.
            let keys =
                newest_keys(&database.reading(name)?, filter, before.unwrap_or(Position::MAX), limit + 1)
                    .await?;
            found.extend(keys.into_iter().map(|position| (position, name)));
        }
        found.sort_by(|a, b| b.cmp(a));
        let has_more = found.len() > limit;
        found.truncate(limit);
        let next = found.last().filter(|_| has_more).map(|(position, _)| *position);
        Ok(LogPage { entries: entries_at(database, &found).await?, next })
    })
    .await
}

async fn scan(
    database: &Database,
    filter: &Filter,
    mut before: Position,
    limit: usize,
) -> idb::Result<LogPage> {
    let (mut found, mut oldest): (Vec<(Position, Entry)>, _) = (Vec::new(), before);
    for name in STORES {
        let first: Vec<Position> =
            read(&database.reading(name)?.get_all_keys_with_key_and_limit(&JsValue::NULL, 1)?).await?;
        oldest = first.into_iter().fold(oldest, Position::min);
    }
    while before > oldest && found.len() <= limit {
        let from = before.saturating_sub(SCANNED_POSITIONS);
        let range = IdbKeyRange::bound(&(from as f64).into(), &((before - 1) as f64).into())?;
        for name in STORES {
            let store = database.reading(name)?;
            let (keys, entries) = (
                read::<Vec<Position>>(&store.get_all_keys_with_key(&range)?),
                read::<Vec<Entry>>(&store.get_all_with_key(&range)?),
            );
            found.extend(
                keys.await?.into_iter().zip(entries.await?).filter(|(_, entry)| filter.matches(entry)),
            );
        }
        before = from;
    }
    found.sort_by_key(|(position, _)| std::cmp::Reverse(*position));
    let has_more = found.len() > limit;
    found.truncate(limit);
    Ok(LogPage {
        next: found.last().filter(|_| has_more).map(|(position, _)| *position),
        entries: found.into_iter().map(|(_, entry)| entry).collect(),
    })
}

pub async fn summary(log: &'static AuditLog) -> webext::Result<LogSummary> {
    log.with(async |database| {
        Ok(LogSummary {
            origins: distinct(database, "origin").await?,
            actions: distinct(database, "action").await?,
            entries: database.counts.iter().map(|count| count.get()).sum(),
        })
    })
    .await
}

async fn newest_keys(
    store: &IdbObjectStore,
    filter: &Filter,
    before: Position,
    most: usize,
) -> idb::Result<Vec<Position>> {
    let filter = json!(filter);
    let mut matching: Option<BTreeSet<Position>> = None;
    for field in INDEXES.into_iter().filter(|field| !filter[field].is_null()) {
        let keys: BTreeSet<_> =
            read(&store.index(field)?.get_all_keys_with_key(&to_js(&filter[field])?)?).await?;
        matching = Some(matching.map(|so_far| &so_far & &keys).unwrap_or(keys));
    }
    if let Some(keys) = matching {
        return Ok(keys.range(..before).rev().take(most).copied().collect());
    }
    let range = IdbKeyRange::upper_bound_with_open(&(before as f64).into(), true)?;
    cursor_keys(&store.open_key_cursor_with_range_and_direction(&range, IdbCursorDirection::Prev)?, most)
        .await
}

async fn entries_at(database: &Database, places: &[(Position, &str)]) -> idb::Result<Vec<Entry>> {
    let stores = STORES.iter().map(|name| database.reading(name)).collect::<idb::Result<Vec<_>>>()?;
    let mut requests = Vec::new();
    for (position, name) in places {
        for store in stores.iter().filter(|store| store.name() == *name) {
            requests.push(read::<Option<Entry>>(&store.get(&(*position as f64).into())?));
        }
    }
    // An entry may have been pushed out since its key was read.
    Ok(try_join_all(requests).await?.into_iter().flatten().collect())
}

async fn distinct(database: &Database, field: &str) -> idb::Result<Vec<String>> {
    let mut values = BTreeSet::new();
    for name in STORES {
        let index = database.reading(name)?.index(field)?;
        let request =
            index.open_key_cursor_with_range_and_direction(&JsValue::NULL, IdbCursorDirection::Nextunique)?;
        values.extend(cursor_keys::<String>(&request, usize::MAX).await?);
    }
    Ok(values.into_iter().collect())
}

async fn cursor_keys<K: DeserializeOwned>(request: &IdbRequest, most: usize) -> idb::Result<Vec<K>> {
    let mut keys = Vec::new();
    while let Ok(cursor) = idb::result(request).await?.dyn_into::<IdbCursor>() {
        keys.push(from_js(&cursor.key()?)?);
        if keys.len() >= most {
            break;
        }
        cursor.continue_()?;
    }
    Ok(keys)
}

fn read<T: DeserializeOwned>(request: &IdbRequest) -> impl Future<Output = idb::Result<T>> + use<T> {
    let result = idb::result(request);
    async move { Ok(from_js(&result.await?)?) }
}
