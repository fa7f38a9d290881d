// The library: a page of videos, and the place to add more.

import { count, fill, h, load, note, problem, videoDate, videoFacts } from "./dom.js";
import { filterFields, filtersOf } from "./filters.js";
import { createSelection } from "./selection.js";
import { address, get, go, thumbnail } from "./server.js";
import { tagLink } from "./tags.js";
import { uploader } from "./uploads.js";

const PAGE = 24;
const LARGEST_PAGE = 1000;
const ORDERS = {
  Name: {},
  "Newest recorded": { sort: "recorded", reverse: "true" },
  "Oldest recorded": { sort: "recorded" },
  "Last added": { sort: "added", reverse: "true" },
  "First added": { sort: "added" },
  Folder: { sort: "folder" },
  Tags: { sort: "tags" },
};

export async function libraryView({ query, signal }) {
  const page = Math.max(1, Number.parseInt(query.page) || 1);
  const filters = { name: query.name, ...filtersOf(query) };
  const asked = { ...filters, sort: query.sort, reverse: query.reverse };
  const shelf = h("div");
  const selection = createSelection(() => everyVideo(filters), draw);
  async function draw() {
    const found = await get("/covers", { ...asked, offset: (page - 1) * PAGE, limit: PAGE });
    const listed = found.total ? pageOf(found, page, asked, selection, signal) : emptiness(filters);
    fill(shelf, selection.told, listed);
  }
  const refresh = () =>
    draw().catch((error) => {
      if (error.status !== 422) throw error;
      fill(shelf, problem(error)); // the form stays, so that the filter can be put right
    });
  await refresh();
  const { form, order } = controls(query);
  return [
    h("div", { class: "heading" }, h("h1", {}, "Library"), order),
    uploader(refresh, signal),
    form,
    shelf,
  ];
}

function controls(query) {
  const name = h("input", {
    type: "search",
    value: query.name,
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
  });
  const order = h(
    "select",
    { onchange: () => form.requestSubmit() },
    Object.entries(ORDERS).map(([text, { sort, reverse }]) =>
      h("option", { selected: sort === query.sort && reverse === query.reverse }, text),
    ),
  );
  const onsubmit = (event) => {
    event.preventDefault();
    const filters = filtersOf(new FormData(form));
    go(address("/", { name: name.value, ...filters, ...ORDERS[order.value] }));
  };
  const form = h(
    "form",
    { class: "row ask", role: "search", onsubmit },
    name,
    filterFields(query),
    h("button", {}, "Filter"),
  );
  return { form, order: h("label", { class: "row" }, "Sort by", order) };
}

async function everyVideo(filters) {
  const videos = [];
  for (;;) {
    const { covers } = await get("/covers", {
      ...filters,
      offset: videos.length,
      limit: LARGEST_PAGE,
    });
    videos.push(...covers.map((cover) => cover.video));
    if (covers.length < LARGEST_PAGE) return videos;
  }
}

function emptiness({ name, ...others }) {
  if (Object.keys(others).length) return note("No video passes these filters.");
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

function pageOf({ total, covers }, page, asked, selection, signal) {
  const pages = Math.ceil(total / PAGE);
  const link = (to, text) =>
    to >= 1 && to <= pages && h("a", { href: address("/", { ...asked, page: to }) }, text);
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
      { style: { display: "grid", gridRow: "span 2", gridTemplateRows: "subgrid", gap: 0 } },
      h("div", { class: "chips" }, selection.checkbox(cover), cover.tags.map(tagLink)),
      h(
        "a",
        { class: "card", href: `/videos/${cover.video}` },
        thumbnail(cover.video, null, cover.pictured),
        caption,
        h("p", { class: "note" }, `${cover.name} · ${videoFacts(cover)}`),
        note(videoDate(cover)),
        cover.missing && note("Its file is missing."),
      ),
    );
  });
  return [
    selection.form,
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
