// What both views of a video begin with: its name, the way between them, and its versions.

import { count, h, videoDate, videoFacts } from "./dom.js";
import { leaveDeleted, notice, reopen } from "./opening.js";
import { address, api, request } from "./server.js";
import { tagEditor } from "./tags.js";

const CHOICE = '[aria-label="Version"]';

export function videoHeading(shown, versions, query, notices) {
  const path = `/videos/${shown.video}`;
  const tab = (to, text) =>
    h(
      "a",
      {
        href: address(to, { version: query.version }),
        "aria-current": to === location.pathname && "page",
      },
      text,
    );
  const choice = h(
    "select",
    {
      "aria-label": "Version",
      onchange: () => reopen({ version: choice.value }, CHOICE),
    },
    versions.map(({ version, current }) =>
      h(
        "option",
        { value: version, selected: version === shown.version },
        `Version ${version}${current ? " (current)" : ""}`,
      ),
    ),
  );
  async function use() {
    await request(api(`${path}/current`), { method: "PUT", json: { version: shown.version } });
    const entity = new URLSearchParams(location.search).get("entity");
    if (heading.isConnected) reopen({ entity }, CHOICE);
  }
  async function remove() {
    if (!confirm(`Delete ${shown.name} from the library, with all its versions?`)) return;
    await request(api(path), { method: "DELETE" });
    if (heading.isConnected) leaveDeleted(shown);
  }
  const facts = [
    videoFacts(shown),
    count(shown.frames.length, "frame"),
    shown.partial && "the file is cut off or damaged",
    shown.missing && "the file is missing",
    videoDate(shown),
  ];
  const folder = shown.path?.replace(/[^/\\]*$/, "");
  const neighbours = folder && [
    " · ",
    h("a", { href: address("/", { folder }), title: folder }, "Others in its folder"),
  ];
  const heading = h(
    "div",
    { class: "heading" },
    h(
      "div",
      {},
      h("h1", {}, shown.name),
      h("p", { class: "note" }, facts.filter(Boolean).join(" · "), neighbours),
      tagEditor(shown),
    ),
    h(
      "div",
      { class: "row" },
      h("nav", { "aria-label": "This video" }, tab(path, "Watch"), tab(`${path}/audit`, "Audit")),
      choice,
      !versions.find((each) => each.version === shown.version).current &&
        h("button", { onclick: use }, "Make current"),
      h("button", { class: "quiet", onclick: remove }, "Delete"),
    ),
  );
  return [heading, ...notices.map(notice)];
}
