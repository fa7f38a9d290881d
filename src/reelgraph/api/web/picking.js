// Picking some of a search's moments, to download as clips or as a timeline.

import { count, fill, h, load, note, stretch } from "./dom.js";
import { keep, kept } from "./place.js";
import { api, download } from "./server.js";

const FORMATS = {
  zip: "Clips (.zip)",
  xml: "Final Cut 7 XML (.xml)",
  edl: "CMX 3600 EDL (.edl)",
  otio: "OpenTimelineIO (.otio)",
};

const keyOf = ({ video, start, end }) => `${video} ${start} ${end}`;

/** A form, and for each moment a label with its checkbox. */
export function createPicking(moments) {
  const told = h("div");
  const number = h("span", { class: "note" });
  const checkbox = (properties) => h("input", { type: "checkbox", ...properties });
  const earlier = new Set(kept("picked"));
  const boxes = moments.map((moment) =>
    checkbox({
      "aria-label": `Pick ${moment.name} ${stretch(moment.start, moment.end)}`,
      checked: earlier.has(keyOf(moment)),
      onchange: change,
    }),
  );
  const all = checkbox({
    onchange() {
      for (const box of boxes) box.checked = all.checked;
      change();
    },
  });
  const format = h(
    "select",
    { "aria-label": "Download as" },
    Object.entries(FORMATS).map(([value, name]) => h("option", { value }, name)),
  );
  const picked = () => moments.filter((_, at) => boxes[at].checked);
  let busy = false;

  function change() {
    keep("picked", picked().map(keyOf));
    draw();
  }
  function draw() {
    const { length } = picked();
    all.checked = length === moments.length;
    all.indeterminate = length > 0 && !all.checked;
    number.textContent = `${length} of ${moments.length} picked`;
  }
  async function save(spans, suffix) {
    const options = { method: "POST", json: { moments: spans } };
    await download(api("/cut", { format: suffix }), options);
    return note(`Downloaded ${count(spans.length, "moment")}.`);
  }
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    const spans = picked().map(({ video, start, end }) => ({ video, start, end }));
    if (!spans.length) return fill(told, note("Pick some moments first."));
    busy = true;
    await load(told, "Preparing the download…", save(spans, format.value));
    busy = false;
  }
  draw();

  return {
    form: h(
      "form",
      { class: "picking", "aria-label": "Picked moments", onsubmit },
      h(
        "div",
        { class: "row" },
        h("label", {}, all, "Pick all"),
        number,
        h("div", { class: "row" }, format, h("button", {}, "Download")),
      ),
      told,
    ),
    labels: boxes.map((box) => h("label", {}, box, "Pick")),
  };
}
