//! IndexedDB's requests and transactions as futures. The crates that do this cannot ask for strict
//! durability, which an entry needs before its action runs.

use js_sys::Promise;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbFactory, IdbRequest, IdbTransaction};
use webext::js::{self, to_js};

pub type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = indexedDB)]
    pub static FACTORY: IdbFactory;

    type WithOptions;
    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &WithOptions,
        stores: &JsValue,
        mode: &str,
        options: &JsValue,
    ) -> Result<IdbTransaction>;

    /// Saves the round trip after which a transaction would commit by itself.
    #[wasm_bindgen(catch, js_namespace = ["IDBTransaction", "prototype", "commit"], js_name = call)]
    pub fn commit(transaction: &IdbTransaction) -> Result<()>;
}

pub fn writing(database: &IdbDatabase, stores: &[&str], durability: &str) -> Result<IdbTransaction> {
    let options = to_js(&json!({ "durability": durability }))?;
    database.unchecked_ref::<WithOptions>().transaction(&to_js(&stores)?, "readwrite", &options)
}

/// A request's next result. A cursor's has one for each step.
pub fn result(request: &IdbRequest) -> impl Future<Output = Result<JsValue>> + use<> {
    let ended = JsFuture::from(Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    }));
    let request = request.clone();
    async move {
        ended.await.map_err(|_| js::get(&request, "error"))?;
        request.result()
    }
}

pub fn committed(transaction: &IdbTransaction) -> impl Future<Output = Result<()>> + use<> {
    let ended = JsFuture::from(Promise::new(&mut |resolve, reject| {
        transaction.set_oncomplete(Some(&resolve));
        transaction.set_onabort(Some(&reject));
    }));
    let transaction = transaction.clone();
    async move { ended.await.map(drop).map_err(|_| js::get(&transaction, "error")) }
}
