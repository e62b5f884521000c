// Copies the extension's storage out of a browser, and into another, byte for byte.

/** `storage.local`, and every IndexedDB database with its version, stores, indexes and keys. */
export async function copyOut(user) {
  return (await user.ownPage()).evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const databases = [];
    for (const { name, version } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      const stores = [];
      for (const storeName of database.objectStoreNames) {
        const store = database.transaction(storeName).objectStore(storeName);
        const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath]);
        const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
        stores.push({ name: storeName, indexes, records: keys.map((key, place) => [key, values[place]]) });
      }
      database.close();
      databases.push({ name, version, stores });
    }
    return { local: await chrome.storage.local.get(), databases };
  });
}

/** Replaces what the browser has stored. Restart it afterwards. */
export async function copyIn(user, stored) {
  await (await user.ownPage()).evaluate(async ({ local, databases }) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    await chrome.storage.local.clear();
    await chrome.storage.local.set(local);
    for (const { name, version, stores } of databases) {
      await done(indexedDB.deleteDatabase(name));
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const { name: storeName, indexes, records } of stores) {
          const store = opening.result.createObjectStore(storeName);
          for (const [index, keyPath] of indexes) store.createIndex(index, keyPath);
          for (const [key, value] of records) store.put(value, key);
        }
      };
      (await done(opening)).close();
    }
  }, stored);
}
