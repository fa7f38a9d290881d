// The library: a page of videos, and the place to add more.

import { count, fill, h, load, note, problem, videoDate, videoFacts } from "./dom.js";
import { filterFields, filtersOf } from "./filters.js";
import { noteFocus } from "./place.js";
import { createSelection } from "./selection.js";
import { address, get, keepLibraryAddress, remember, thumbnail } from "./server.js";
import { tagLink } from "./tags.js";
import { uploader } from "./uploads.js";

const PAGE = 24;
const LARGEST_PAGE = 1000;
const TYPING_MILLISECONDS = 200;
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
  const shelf = h("div");
  const selection = createSelection(
    () => everyVideo(shown.filters),
    () => Promise.all([draw(), uploads.recheck()]),
  );
  let [wanted, shown] = [choiceOf(query), null];
  let [turns, drawn] = [0, 0];

  /** A date that is only half typed is no mistake yet, so while `typing` the list just stays. */
  async function draw(typing = false) {
    const [choice, turn] = [wanted, ++turns];
    const { filters, order, page } = choice;
    const asked = { ...filters, ...order };
    const found = await get("/covers", { ...asked, offset: (page - 1) * PAGE, limit: PAGE }).catch(
      (error) => (error.status === 422 ? { error } : Promise.reject(error)),
    );
    if (turn !== turns || (found.error && typing)) return;
    if (JSON.stringify(filters) !== JSON.stringify(shown?.filters)) selection.reset();
    [shown, drawn] = [choice, turn];
    const isShown = () => drawn === turn && !signal.aborted;
    const refocus = noteFocus(shelf);
    // After an error the form stays, so that the filter can be put right.
    if (found.error) fill(shelf, problem(found.error));
    else if (found.total) fill(shelf, pageOf(found, page, asked, selection, isShown));
    else fill(shelf, emptiness(filters));
    selection.form.hidden = !found.total;
    refocus();
  }
  function onchoice(parameters, typing) {
    if (signal.aborted) return;
    // Leaving a field also ends here, and must not redraw the card that is being clicked.
    const same = JSON.stringify(choiceOf(parameters)) === JSON.stringify({ ...shown, page: 1 });
    if (same && wanted === shown) return;
    wanted = choiceOf(parameters);
    const none = Object.fromEntries([...new URLSearchParams(location.search)].map(([key]) => [key]));
    remember({ ...none, ...wanted.filters, ...wanted.order });
    keepLibraryAddress();
    draw(typing);
  }

  keepLibraryAddress();
  await draw();
  const { form, order } = controls(query, onchoice);
  const uploads = uploader(draw, signal);
  return [
    h("div", { class: "heading" }, h("h1", {}, "Library"), order),
    uploads.elements,
    form,
    selection.told,
    selection.form,
    shelf,
  ];
}

function choiceOf(query) {
  return {
    filters: { name: query.name?.trim() || undefined, ...filtersOf(query) },
    order: { sort: query.sort, reverse: query.reverse },
    page: Math.max(1, Number.parseInt(query.page) || 1),
  };
}

function controls(query, onchoice) {
  let pause = 0;
  function choose(typing) {
    clearTimeout(pause);
    onchoice({ ...Object.fromEntries(new FormData(form)), ...ORDERS[order.value] }, typing);
  }
  const order = h(
    "select",
    { onchange: () => choose(false) },
    Object.entries(ORDERS).map(([text, { sort, reverse }]) =>
      h("option", { selected: sort === query.sort && reverse === query.reverse }, text),
    ),
  );
  const form = h(
    "form",
    {
      class: "row ask filters",
      role: "search",
      onchange: () => choose(false),
      oninput() {
        clearTimeout(pause);
        pause = setTimeout(choose, TYPING_MILLISECONDS, true);
      },
      onsubmit(event) {
        event.preventDefault();
        choose(false);
      },
    },
    h("input", {
      type: "search",
      name: "name",
      value: query.name,
      placeholder: "Filter by name",
      "aria-label": "Filter by name",
    }),
    filterFields(query),
    h("button", { hidden: true }, "Filter"), // without one, Enter would do nothing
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

function pageOf({ total, covers }, page, asked, selection, isShown) {
  const pages = Math.ceil(total / PAGE);
  const link = (to, text) =>
    to >= 1 && to <= pages && h("a", { href: address("/", { ...asked, page: to }) }, text);
  // Missing captions are written one at a time, which leaves the server free for the rest.
  let writing = Promise.resolve();
  const cards = covers.map((cover) => {
    const caption = h("div", {}, h("p", {}, cover.caption));
    if (cover.quick) fill(caption, note("Only its quick pass is done. Its pictures can be searched."));
    else if (!cover.caption) {
      const write = async () =>
        isShown() && h("p", {}, (await get(`/videos/${cover.video}/caption`)).text);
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
