// Choosing many of the library's videos, to tag or delete them together.

import { count, fill, h, note, problem } from "./dom.js";
import { api, request } from "./server.js";

/** `everyVideo` gives the ids of all that pass the filters, on every page. */
export function createSelection(everyVideo, onChanged) {
  const chosen = new Set();
  const boxes = new Map();
  const told = h("div", { "aria-live": "polite", tabindex: -1 });
  const number = h("span", { class: "note" });
  const tags = h("input", {
    required: true,
    placeholder: "Tags to add or remove",
    "aria-label": "Tags to add or remove",
  });

  async function attempt(work) {
    const pressed = document.activeElement;
    fill(told, await work().catch(problem));
    draw();
    const lost = [pressed, document.body].includes(document.activeElement);
    if (lost && (pressed.hidden || form.hidden)) (form.hidden ? told : all).focus();
  }
  async function send(path, json) {
    const options = { method: "POST", json: { videos: [...chosen], ...json } };
    const changed = await (await request(api(path), options)).json();
    chosen.clear(); // some may no longer be listed, and must not be changed unseen
    await onChanged();
    return count(changed.length, "video");
  }
  function onsubmit(event) {
    event.preventDefault();
    const remove = event.submitter.name === "remove";
    attempt(async () => {
      const changed = await send("/tag", { tags: [tags.value], remove });
      tags.value = "";
      return note(remove ? `Removed the tags from ${changed}.` : `Tagged ${changed}.`);
    });
  }
  const remove = () =>
    confirm(`Delete ${count(chosen.size, "video")} from the library, with all their versions?`) &&
    attempt(async () => note(`Deleted ${await send("/delete")}.`));
  const chooseAll = () =>
    attempt(async () => (await everyVideo()).forEach((video) => chosen.add(video)));
  const quiet = (text, onclick) => h("button", { type: "button", class: "quiet", onclick }, text);
  const actions = [
    quiet("Select none", () => attempt(async () => chosen.clear())),
    number,
    tags,
    h("button", {}, "Add tags"),
    h("button", { class: "quiet", name: "remove" }, "Remove tags"),
    quiet("Delete", remove),
  ];
  const all = quiet("Select all", chooseAll);
  const form = h("form", { class: "row", "aria-label": "Selected videos", onsubmit }, all, actions);

  function draw() {
    for (const [video, box] of boxes) box.checked = chosen.has(video);
    for (const each of actions) each.hidden = !chosen.size;
    number.textContent = `${count(chosen.size, "video")} selected`;
  }
  draw();

  return {
    form,
    told,
    /** Other filters list other videos, and none must be changed unseen. */
    reset() {
      chosen.clear();
      fill(told);
      draw();
    },
    checkbox({ video, name }) {
      const onchange = () => {
        chosen[box.checked ? "add" : "delete"](video);
        draw();
      };
      const box = h("input", {
        type: "checkbox",
        checked: chosen.has(video),
        "aria-label": `Select ${name}`,
        onchange,
      });
      boxes.set(video, box);
      return box;
    },
  };
}
