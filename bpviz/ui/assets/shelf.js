// The workspace's large parts, in IndexedDB. All tabs share that, so each says which parts are
// its own, and a part goes once no tab has claimed it for a day.

const DAY_MS = 24 * 60 * 60 * 1000;

const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function transact(mode, work) {
  const opening = indexedDB.open("bpviz", 1);
  opening.onupgradeneeded = () => ["parts", "claims"].forEach((name) => opening.result.createObjectStore(name));
  const database = await answer(opening);
  try {
    const transaction = database.transaction(["parts", "claims"], mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [result] = await Promise.all([work(transaction.objectStore("parts"), transaction.objectStore("claims")), ended]);
    return result;
  } finally {
    database.close();
  }
}

export const get = (name) => transact("readonly", (parts) => answer(parts.get(name)));
export const put = (name, content) => transact("readwrite", (parts) => answer(parts.put(content, name)));

// Also clears away what is left over. Gives those of `names` that are on the shelf.
export const claim = (tab, names) =>
  transact("readwrite", async (parts, claims) => {
    claims.put({ tab, names, at: Date.now() }, tab);
    const wanted = new Set();
    for (const other of await answer(claims.getAll())) {
      if (Date.now() - other.at > DAY_MS) claims.delete(other.tab);
      else other.names.forEach((name) => wanted.add(name));
    }
    const held = await answer(parts.getAllKeys());
    held.filter((name) => !wanted.has(name)).forEach((name) => parts.delete(name));
    return new Set(held.filter((name) => names.includes(name)));
  });
