// A console for read-only Cypher.

import { count, fill, h, load, note, problem, table } from "./dom.js";
import { drawGraph } from "./graph.js";
import { address, api, get, request } from "./server.js";

const ROWS_SHOWN = 1000;

export async function cypherView({ query }) {
  const [cookbook, { covers }] = await Promise.all([
    request("/web/cookbook.json").then((response) => response.json()),
    get("/covers", { limit: 1 }),
  ]);
  const example = JSON.stringify({
    name: covers[0]?.name ?? "clip.mp4",
    thing: "man",
    part: [0, 0, 1, 1],
  });
  const code = h(
    "textarea",
    { rows: 7, spellcheck: "false", "aria-label": "Query" },
    query.q ?? cookbook[0].query,
  );
  const parameters = h("input", {
    class: "code",
    value: query.parameters ?? example,
    spellcheck: "false",
  });
  const answer = h("div");
  const run = () => load(answer, "Running…", answered(code, parameters.value));
  const submit = (event) => {
    event.preventDefault();
    history.pushState(
      null,
      "",
      address("/cypher", { q: code.value, parameters: parameters.value }),
    );
    run();
  };
  code.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event),
  );
  const onchange = ({ target }) => (code.value = target.value || code.value);
  const examples = h(
    "select",
    { "aria-label": "Examples", onchange },
    h("option", { value: "" }, "Examples…"),
    cookbook.map((each) => h("option", { value: each.query }, each.title)),
  );
  if (query.q) run();
  return [
    h("div", { class: "heading" }, h("h1", {}, "Cypher"), examples),
    h(
      "form",
      { class: "panel", onsubmit: submit },
      code,
      h(
        "div",
        { class: "row ask" },
        h("label", {}, "Parameters", parameters),
        h("button", {}, "Run"),
      ),
      note("Queries can only read. Ctrl+Enter runs one."),
    ),
    answer,
  ];
}

async function answered(code, given) {
  const json = { query: code.value };
  try {
    json.parameters = JSON.parse(given || "{}");
  } catch {
    throw new Error('Write the parameters as JSON, such as {"thing": "dog"}.');
  }
  let response;
  try {
    response = await request(api("/cypher"), { method: "POST", json });
  } catch (error) {
    return located(error, code, json.query);
  }
  const rows = await response.json();
  const cut = response.headers.get("Reelgraph-Truncated") === "true";
  const columns = Object.keys(rows[0] ?? {});
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const asTable = () =>
    rows.length > 0 &&
    table(
      columns,
      rows.slice(0, ROWS_SHOWN).map((row) => columns.map((name) => text(row[name]))),
    );
  const [nodes, edges] = graphOf(rows);
  const view = h("div", {}, asTable());
  const button = (name, onclick) => h("button", { class: "quiet", onclick }, name);
  async function download() {
    const csv = await request(api("/cypher", { format: "csv" }), { method: "POST", json });
    h("a", { href: URL.createObjectURL(await csv.blob()), download: "rows.csv" }).click();
  }
  const size = [
    count(rows.length, "row"),
    cut && "cut at the server's limit",
    rows.length > ROWS_SHOWN && `the first ${ROWS_SHOWN} shown`,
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
        { class: "row" },
        nodes.length > 0 && [
          button("Table", () => fill(view, asTable())),
          button("Graph", () => fill(view, drawGraph(nodes, edges))),
        ],
        button("Download CSV", download),
      ),
    ),
    view,
  );
}

/** The server's message, with the place that it names marked in the query. */
function located(error, code, query) {
  const place = /\(line (\d+), column (\d+)\)/.exec(error.message);
  if (!place) return problem(error);
  const lines = query.split("\n");
  const start = lines
    .slice(0, place[1] - 1)
    .reduce((sum, line) => sum + line.length + 1, place[2] - 1);
  const end = start + /^\w+|^[^]?/.exec(query.slice(start))[0].length;
  code.focus();
  code.setSelectionRange(start, end);
  return [
    problem(new Error(error.message.slice(0, place.index + place[0].length))),
    h(
      "pre",
      { class: "panel" },
      query.slice(0, start),
      h("mark", {}, query.slice(start, end) || " "),
      query.slice(end),
    ),
  ];
}

/** The nodes in a result, and the relationships that stand between two nodes in a path or a row. */
function graphOf(rows) {
  const [nodes, edges] = [new Map(), new Map()];
  const key = (node) => node.id ?? JSON.stringify(node);
  function visit(value) {
    if (value === null || typeof value !== "object") return;
    if (Array.isArray(value._labels)) {
      const label = String(
        value.name ?? value.sentence ?? value.caption ?? value.text ?? value._labels[0],
      );
      nodes.set(key(value), {
        id: key(value),
        label,
        weight: (Number(value.merge_count) || 0) + 1,
      });
      return;
    }
    Object.values(value).forEach((item, at, all) => {
      visit(item);
      if (!(item?._type && all[at - 1]?._labels && all[at + 1]?._labels)) return;
      const ends = [key(all[at - 1]), key(all[at + 1])];
      const [from, to] = item._start === ends[1] ? ends.reverse() : ends;
      const edge = { from, label: String(item.predicate ?? item._type), to };
      edges.set(JSON.stringify(edge), edge);
    });
  }
  rows.forEach(visit);
  return [[...nodes.values()], [...edges.values()]];
}
