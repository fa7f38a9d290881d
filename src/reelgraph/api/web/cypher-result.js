// One run of a query, as a table, a graph or a file. None of them runs it again.

import { count, h, load, table } from "./dom.js";
import { drawGraph } from "./graph.js";
import { remember } from "./server.js";

export function resultPanel({ columns, cells, rows, truncated, csv, nodes, links }) {
  const body = h("div");
  const views = {
    Table: async () => rows > 0 && table(columns, cells),
    Graph: () => drawGraph(...graphOf(nodes, links)),
  };
  const tabs = Object.keys(views).map((name) =>
    h("button", { class: "quiet", onclick: () => choose(name) }, name),
  );
  function show(name) {
    for (const tab of tabs) tab.ariaPressed = String(tab.textContent === name);
    load(body, "Drawing…", views[name]());
  }
  function choose(name) {
    remember({ view: name === "Graph" ? "graph" : null });
    show(name);
  }
  const wantsGraph = new URLSearchParams(location.search).get("view") === "graph";
  show(wantsGraph && nodes.length > 0 ? "Graph" : "Table");

  function download() {
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    h("a", { href, download: "rows.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const size = [
    count(rows, "row"),
    truncated && "cut at the server's limit",
    rows > cells.length && `the first ${cells.length.toLocaleString("en")} in the table`,
  ];
  return h(
    "section",
    { class: "panel" },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, size.filter(Boolean).join(", ")),
      h(
        "div",
        { class: "row tabs" },
        nodes.length > 0 && tabs,
        h("button", { class: "quiet", onclick: download }, "Download CSV"),
      ),
    ),
    body,
  );
}

/** The nodes with the most mentions and relationships come first, each with a few neighbours. */
function graphOf(nodes, links) {
  const touching = Map.groupBy(
    links.flatMap(({ start, end }) => [
      [start, end],
      [end, start],
    ]),
    ([own]) => own,
  );
  const others = (id) => (touching.get(id) ?? []).map(([, other]) => other);
  const merit = (node) => node.merge_count + (touching.get(node.id)?.length ?? 0);
  const ranked = new Map(nodes.toSorted((a, b) => merit(b) - merit(a)).map((n) => [n.id, n]));
  const order = new Set([...ranked.keys()].flatMap((id) => [id, ...others(id).slice(0, 3)]));
  return [
    [...order].map((id) => ({
      id,
      label: ranked.get(id).name,
      weight: Math.max(0, ranked.get(id).merge_count) + 1,
    })),
    links.map(({ start, name, end }) => ({ from: start, label: name, to: end })),
  ];
}
