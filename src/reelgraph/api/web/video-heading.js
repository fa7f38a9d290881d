// What both views of a video begin with: its name, the way between them, and its versions.

import { count, h, videoDate, videoFacts } from "./dom.js";
import { address, api, go, request } from "./server.js";
import { tagEditor } from "./tags.js";

export function videoHeading(shown, versions, query) {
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
      onchange: () => go(address(location.pathname, { version: choice.value })),
    },
    versions.map(({ version, current }) =>
      h(
        "option",
        { value: version, selected: version === shown.version },
        `Version ${version}${current ? " (current)" : ""}`,
      ),
    ),
  );
  async function change(question, url, options, then) {
    if (!question || confirm(question))
      await request(api(url), options).then(
        () => go(then),
        (error) => alert(error.message),
      );
  }
  const use = () =>
    change(
      null,
      `${path}/current`,
      { method: "PUT", json: { version: shown.version } },
      location.pathname,
    );
  const remove = () =>
    change(
      `Delete ${shown.name} from the library, with all its versions?`,
      path,
      { method: "DELETE" },
      "/",
    );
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
  return h(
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
}
