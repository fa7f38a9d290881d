// Picking some of a search's moments, to download as clips or as a timeline.

import { count, fill, h, load, note, stretch } from "./dom.js";
import { api, request } from "./server.js";

const FORMATS = {
  zip: "Clips (.zip)",
  xml: "Final Cut 7 XML (.xml)",
  edl: "CMX 3600 EDL (.edl)",
  otio: "OpenTimelineIO (.otio)",
};
const SAVING_MILLISECONDS = 60_000;

/** A form, and for each moment a label with its checkbox. */
export function createPicking(moments) {
  const told = h("div");
  const number = h("span", { class: "note" });
  const checkbox = (properties) => h("input", { type: "checkbox", ...properties });
  const boxes = moments.map(({ name, start, end }) =>
    checkbox({ "aria-label": `Pick ${name} ${stretch(start, end)}`, onchange: draw }),
  );
  const all = checkbox({
    onchange() {
      for (const box of boxes) box.checked = all.checked;
      draw();
    },
  });
  const format = h(
    "select",
    { "aria-label": "Download as" },
    Object.entries(FORMATS).map(([value, name]) => h("option", { value }, name)),
  );
  const picked = () => moments.filter((_, at) => boxes[at].checked);
  let busy = false;

  function draw() {
    const { length } = picked();
    all.checked = length === moments.length;
    all.indeterminate = length > 0 && !all.checked;
    number.textContent = `${length} of ${moments.length} picked`;
  }
  async function save(spans, suffix) {
    const options = { method: "POST", json: { moments: spans } };
    const answer = await request(api("/cut", { format: suffix }), options);
    const href = URL.createObjectURL(await answer.blob());
    h("a", { href, download: `moments.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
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
