// Elements are built from nodes and text alone, so no name or caption is ever read as markup.

const SVG = new Set(["svg", "g", "path", "rect", "text", "defs", "marker"]);

export function h(tag, properties = {}, ...children) {
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(9).filter((child) => child || child === 0));
  return element;
}

export function panel(title, ...children) {
  return h("section", { class: "panel" }, h("h2", {}, title), children);
}

export function note(text) {
  return h("p", { class: "note" }, text);
}

export function problem(error) {
  return h("p", { class: "problem", role: "alert" }, error.message);
}

const latest = new WeakMap();

/** Fill an element with what a promise gives, unless a newer one was started for it meanwhile. */
export async function load(element, waiting, promise) {
  latest.set(element, promise);
  fill(element, h("p", { class: "note waiting", role: "status" }, waiting));
  const content = await promise.catch(problem);
  if (latest.get(element) === promise) fill(element, content);
}

export function table(columns, rows) {
  return h(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": "Table" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          columns.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((row) =>
          h(
            "tr",
            {},
            row.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );
}

export function clock(time) {
  const tenths = Math.round(time * 10);
  const [hours, minutes] = [Math.floor(tenths / 36000), Math.floor(tenths / 600) % 60];
  const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return `${hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes}:${seconds}`;
}

const STILL_SECONDS = 0.04;

/** A stretch of a video. Only a still's ends as soon as a still does. */
export function stretch(start, end) {
  return end > 0 && end <= STILL_SECONDS ? "still" : `${clock(start)}–${clock(end)}`;
}

/** A video's length, and whether it lacks a file. */
export function videoFacts({ still, duration, path }) {
  return [still ? "still" : clock(duration), ...(path ? [] : ["no file"])].join(" · ");
}

/** When it was recorded, by the clock of the place, or else the day on which it was added. */
export function videoDate({ recorded_at, added_at }) {
  if (recorded_at) return `Recorded ${recorded_at.slice(0, 16).replace("T", " ")}`;
  const added = new Date(added_at);
  const here = new Date(added - added.getTimezoneOffset() * 60_000);
  return `Added ${here.toISOString().slice(0, 10)}`;
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
