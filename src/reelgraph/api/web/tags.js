// A video's tags. Each leads to the library's videos that have it.

import { fill, h, problem } from "./dom.js";
import { address, api, request } from "./server.js";

export function tagLink(tag) {
  return h("a", { class: "chip", href: address("/", { tag }) }, h("bdi", {}, tag));
}

export function tagEditor({ video, tags }) {
  const [list, told] = [h("span", { class: "row" }), h("div")];
  const typed = h("input", {
    required: true,
    size: 12,
    placeholder: "Add a tag",
    "aria-label": "Add a tag",
  });
  async function change(tag, remove) {
    try {
      const json = { tags: [tag], remove };
      const answer = await request(api(`/videos/${video}/tag`), { method: "POST", json });
      draw((await answer.json()).tags);
      if (!remove) typed.value = "";
      fill(told);
    } catch (error) {
      fill(told, problem(error));
    }
    typed.focus(); // the button that was pressed has gone
  }
  const remover = (tag) =>
    h(
      "button",
      {
        type: "button",
        class: "quiet",
        style: { border: 0, background: "none", padding: "0 6px" },
        "aria-label": `Remove the tag ${tag}`,
        onclick: () => change(tag, true),
      },
      "×",
    );
  const draw = (own) => fill(list, ...own.map((tag) => h("span", {}, tagLink(tag), remover(tag))));
  const onsubmit = (event) => {
    event.preventDefault();
    change(typed.value, false);
  };
  draw(tags);
  return h("form", { class: "row tags", "aria-label": "Tags", onsubmit }, list, typed, told);
}
