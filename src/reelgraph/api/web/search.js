// Moments, each with the reason that it was found.

import { clock, h, load, note, stretch } from "./dom.js";
import { filterFields, filtersOf } from "./filters.js";
import { createPicking } from "./picking.js";
import { keepPicture, keptPicture } from "./pictures.js";
import { drafting, keep } from "./place.js";
import { address, api, get, go, request, thumbnail } from "./server.js";

const LIMIT = 20;
const MOST_MISSES = 3;
const SOURCES = { speech: "Said", subtitles: "In the subtitles", screen: "On screen" };
const PLACES = { "": "Everything", picture: "Pictures", speech: "Speech", screen: "Text on screen" };
const WAITING = "Searching… The first search loads the models.";

export async function searchView({ query }) {
  const picture = query.picture && (await keptPicture(query.picture));
  const found = h("div", { "aria-live": "polite" });
  const text = h("input", {
    type: "search",
    name: "q",
    value: query.q,
    autofocus: true,
    required: true,
    maxlength: 2000,
    placeholder: "a dog jumps into a pool",
    "aria-label": "What happens, or is said or shown",
  });
  const place = h(
    "select",
    { name: "in" },
    Object.entries(PLACES).map(([value, name]) =>
      h("option", { value, selected: value === query.in }, name),
    ),
  );
  const typedFilters = () => filtersOf(new FormData(form));
  const onsubmit = (event) => {
    event.preventDefault();
    go(address("/search", { q: text.value, in: place.value, ...typedFilters() }));
  };
  async function onchange({ target }) {
    if (!target.files.length) return;
    const id = await keepPicture(target.files[0]);
    keep("search", null);
    go(address("/search", { picture: id, ...typedFilters() }));
  }
  const form = h(
    "form",
    { role: "search", onsubmit },
    h(
      "div",
      { class: "row ask" },
      text,
      h("button", {}, "Search"),
      h(
        "label",
        { class: "file" },
        "By picture",
        h("input", { type: "file", accept: "image/*,.heic,.heif", onchange }),
      ),
    ),
    h("div", { class: "row narrowing" }, h("label", {}, "In", place), filterFields(query)),
  );
  const { q, like, video, min_score } = query;
  const scope = { video, min_score, ...filtersOf(query) };
  if (picture) {
    const body = new FormData();
    body.append("image", picture);
    const post = async (asked) =>
      (await request(api("/search", { ...scope, ...asked }), { method: "POST", body })).json();
    load(found, WAITING, outcome(post, query));
  } else if (q || like) {
    const ask = (asked) => get("/search", { q, like, in: query.in, ...scope, ...asked });
    load(found, WAITING, outcome(ask, query));
  }
  return [
    h("h1", {}, "Search"),
    drafting("search", form),
    like && liked(like),
    picture && h("p", {}, "Like the picture “", h("bdi", {}, picture.name), "”"),
    query.picture && !picture && note("This browser no longer has that picture. Choose it again."),
    video &&
      h(
        "p",
        {},
        "In one video only. ",
        h("a", { href: address("/search", { ...query, video: null }) }, "Search all videos"),
      ),
    found,
  ];
}

async function outcome(ask, query) {
  const moments = await ask({ limit: LIMIT });
  if (moments.length) {
    const picking = createPicking(moments);
    const hits = moments.map((moment, at) => hit(moment, query, picking.labels[at]));
    return [picking.form, h("ol", { class: "hits" }, hits)];
  }
  const misses = await ask({ limit: MOST_MISSES, min_score: 0 });
  return [
    h("p", { class: "answer sentence" }, "No match."),
    misses.length > 0 &&
      h(
        "section",
        { class: "misses" },
        h("h2", {}, "Nearest misses"),
        note("These came closest, but they probably do not show what you asked for."),
        h(
          "ol",
          { class: "hits" },
          misses.map((moment) => miss(moment, query)),
        ),
      ),
  ];
}

function liked(like) {
  const [video, time] = like.split("@");
  const href = address(`/videos/${encodeURIComponent(video)}`, { t: time });
  return h("p", {}, "More like ", h("a", { href }, `the moment at ${clock(Number(time) || 0)}`));
}

function hit(moment, query, pick) {
  const { entities, relations, passages } = moment.evidence;
  const { picture, meaning, words, phrase } = moment.evidence.signals;
  const matched = [
    ...entities.map((entity) => [...entity.attributes.slice(0, 3), entity.name].join(" ")),
    ...relations.map((r) => `${r.subject} → ${r.predicate} → ${r.object}`),
  ];
  const signals = [
    picture != null && `picture's likeness ${picture.toFixed(2)}`,
    meaning != null && `${passages.length ? "meaning's" : "caption's"} likeness ${meaning.toFixed(2)}`,
    phrase > 0 && (phrase === 1 ? "the exact phrase" : "nearly the phrase"),
    words != null && !phrase && `${Math.round(words * 100)}% of the words`,
  ];
  const score = h("span", { class: "score" }, `score ${moment.score.toFixed(2)}`);
  const chips = matched.map((each) => h("li", { class: "chip lit" }, each));
  const reasons = [h("ul", { class: "chips" }, chips), note(signals.filter(Boolean).join(" · "))];
  const within = address("/search", { ...query, video: moment.video });
  return h(
    "li",
    {},
    card(moment, "hit panel", score, reasons),
    h(
      "div",
      { class: "row actions" },
      pick,
      moreLike(moment, query),
      !query.video && h("a", { href: within }, "Matches in this video"),
    ),
  );
}

/** It has no score and no reasons, which would make it look found. */
function miss(moment, query) {
  const verdict = h("span", { class: "verdict" }, "not a match");
  const actions = h("div", { class: "row actions" }, moreLike(moment, query));
  return h("li", {}, card(moment, "hit panel missed", verdict), actions);
}

function moreLike({ video, evidence }, query) {
  const like = `${video}@${evidence.frames[0].time}`;
  return h("a", { href: address("/search", { like, ...filtersOf(query) }) }, "More like this");
}

function card({ video, name, start, end, evidence }, kind, verdict, reasons) {
  const [frame] = evidence.frames;
  const { passages } = evidence;
  const time = h("span", { class: "unbroken" }, stretch(start, end));
  return h(
    "a",
    { class: kind, href: address(`/videos/${video}`, { t: start, end }) },
    thumbnail(video, frame.time, Boolean(frame.thumbnail)),
    h(
      "div",
      {},
      h("p", {}, h("strong", {}, name), " ", time, " ", verdict),
      passages.map(({ source, text }) =>
        h("p", {}, `${SOURCES[source]}: “`, h("bdi", {}, text), "”"),
      ),
      !passages.length && frame.caption && h("p", {}, `“${frame.caption}”`),
      reasons,
    ),
  );
}
