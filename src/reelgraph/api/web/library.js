// The library: a page of videos, and the place to add more.

import { count, fill, h, load, note, videoFacts } from "./dom.js";
import { address, get, go, thumbnail } from "./server.js";
import { uploader } from "./uploads.js";

const PAGE = 24;

export async function libraryView({ query, signal }) {
  const page = Math.max(1, Number.parseInt(query.page) || 1);
  const name = query.name ?? "";
  const shelf = h("div");
  const refresh = async () => {
    const found = await get("/covers", { name, offset: (page - 1) * PAGE, limit: PAGE });
    fill(shelf, found.total ? pageOf(found, page, name, signal) : emptiness(name));
  };
  await refresh();
  const filter = h("input", {
    type: "search",
    value: name,
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go(address("/", { name: filter.value }));
  };
  return [
    h("div", { class: "heading" }, h("h1", {}, "Library"), h("form", { onsubmit }, filter)),
    uploader(refresh, signal),
    shelf,
  ];
}

function emptiness(name) {
  if (name) return note(`No video's name holds “${name}”.`);
  return h(
    "section",
    { class: "panel" },
    h("h2", {}, "Start with one short video"),
    h(
      "p",
      {},
      "Drop a video above. Reelgraph looks at a few frames, builds a graph of what they show, and writes a caption whose words lead back to those frames.",
    ),
    note("The first one takes a few minutes, while the models download."),
  );
}

function pageOf({ total, covers }, page, name, signal) {
  const pages = Math.ceil(total / PAGE);
  const link = (to, text) =>
    to >= 1 && to <= pages && h("a", { href: address("/", { name, page: to }) }, text);
  // Missing captions are written one at a time, which leaves the server free for the rest.
  let writing = Promise.resolve();
  const cards = covers.map((cover) => {
    const caption = h("div", {}, h("p", {}, cover.caption));
    if (!cover.caption) {
      const write = async () =>
        !signal.aborted && h("p", {}, (await get(`/videos/${cover.video}/caption`)).text);
      writing = writing.then(write).catch((error) => note(error.message));
      load(caption, "Writing its caption…", writing);
    }
    return h(
      "li",
      {},
      h(
        "a",
        { class: "card", href: `/videos/${cover.video}` },
        thumbnail(cover.video, null, cover.pictured),
        caption,
        h("p", { class: "note" }, `${cover.name} · ${videoFacts(cover)}`),
      ),
    );
  });
  return [
    h("ul", { class: "cards" }, cards),
    h(
      "nav",
      { class: "row pages", "aria-label": "Pages" },
      link(Math.min(page - 1, pages), "← Previous"),
      note(`${count(total, "video")}, page ${page} of ${pages}`),
      link(page + 1, "Next →"),
    ),
  ];
}
