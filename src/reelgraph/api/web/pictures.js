// The last few pictures that were searched by. They stay in this browser, for Back and reload.

const MOST = 10;

export async function keepPicture(file) {
  const id = Date.now();
  // A file on disk may change or go, so its bytes are what is kept.
  const picture = { name: file.name, bytes: await file.arrayBuffer() };
  await withStore((store) => {
    store.put(picture, id);
    const ids = store.getAllKeys();
    ids.onsuccess = () => ids.result.slice(0, -MOST).forEach((old) => store.delete(old));
    return ids;
  });
  return id;
}

export async function keptPicture(id) {
  const picture = await withStore((store) => store.get(Number(id) || 0));
  return picture && new File([picture.bytes], picture.name);
}

export function forgetPictures() {
  return withStore((store) => store.clear());
}

function withStore(ask) {
  return new Promise((answered, failed) => {
    const fail = () => failed(new Error("This browser does not let the page keep the picture."));
    const opening = indexedDB.open("reelgraph");
    opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
    opening.onerror = fail;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("pictures", "readwrite");
      const asked = ask(transaction.objectStore("pictures"));
      transaction.oncomplete = () => answered(asked.result);
      transaction.onabort = fail;
      opening.result.close();
    };
  });
}
