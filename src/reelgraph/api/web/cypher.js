// A console for read-only Cypher.

import { exampleParameters, recipes } from "./cookbook.js";
import { resultPanel } from "./cypher-result.js";
import { h, load, note, problem } from "./dom.js";
import { keep, kept } from "./place.js";
import { address, api, request } from "./server.js";

export async function cypherView({ query }) {
  const [cookbook, example] = await Promise.all([recipes(), exampleParameters()]);
  // The address holds the query that ran, and the draft what has been typed since.
  const draft = kept("draft") ?? {};
  const code = h(
    "textarea",
    { rows: 7, spellcheck: "false", "aria-label": "Query" },
    draft.query ?? query.q ?? cookbook[0].query,
  );
  const asked = query.parameters ?? example;
  const parameters = h("input", {
    class: "code",
    value: draft.parameters ?? asked,
    spellcheck: "false",
  });

  /** The user's own query, while an example stands in its place. */
  let replaced = draft.replaced ?? null;
  const undo = h(
    "button",
    { type: "button", class: "quiet", hidden: replaced === null, onclick: putBack },
    "Undo the example",
  );
  function keepDraft() {
    keep("draft", { query: code.value, parameters: parameters.value, replaced });
    undo.hidden = replaced === null;
    examples.value = isExample() ? code.value : "";
  }
  const isExample = () => cookbook.some((each) => each.query === code.value);
  function pick() {
    // Going through the examples must not lose what was typed before the first.
    if (examples.value && (replaced === null || !isExample())) replaced = code.value;
    code.value = examples.value || code.value;
    keepDraft();
  }
  function putBack() {
    [code.value, replaced] = [replaced, null];
    code.focus(); // the button goes
    keepDraft();
  }
  function undoByKey(event) {
    const pressed = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
    if (!pressed || replaced === null || !isExample()) return;
    event.preventDefault();
    putBack();
  }
  const examples = h(
    "select",
    { "aria-label": "Examples", onchange: pick, onkeydown: undoByKey },
    h("option", { value: "" }, "Examples…"),
    cookbook.map(({ query: value, title }) =>
      h("option", { value, selected: value === code.value }, title),
    ),
  );
  code.addEventListener("keydown", undoByKey);

  const answer = h("div");
  const run = (typed) => load(answer, "Running…", answered(typed, code));
  function submit(event) {
    event.preventDefault();
    const typed = { query: code.value, parameters: parameters.value.trim() || "{}" };
    const view = new URLSearchParams(location.search).get("view");
    const next = address("/cypher", { q: typed.query, parameters: typed.parameters, view });
    keep("draft", null);
    if (next !== location.pathname + location.search) history.pushState(null, "", next);
    keepDraft();
    run(typed);
  }
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event);
  if (query.q) run({ query: query.q, parameters: asked });
  return [
    h("div", { class: "heading" }, h("h1", {}, "Cypher"), examples),
    h(
      "form",
      { class: "panel", onsubmit: submit, oninput: keepDraft, onkeydown },
      code,
      h(
        "div",
        { class: "row ask" },
        h("label", {}, "Parameters", parameters),
        undo,
        h("button", {}, "Run"),
      ),
      note("Queries can only read. Ctrl+Enter runs one."),
    ),
    answer,
  ];
}

async function answered(typed, code) {
  if (!isJsonObject(typed.parameters))
    throw new Error('Write the parameters as JSON, such as {"thing": "dog"}.');
  return request(api("/page/cypher"), { method: "POST", json: typed }).then(
    async (response) => resultPanel(await response.json()),
    (error) => located(error, code, typed.query),
  );
}

function isJsonObject(text) {
  try {
    return Object.getPrototypeOf(JSON.parse(text)) === Object.prototype;
  } catch {
    return false;
  }
}

/** The server's message, with the place that it names marked in the query. */
function located(error, code, query) {
  const place = /\(line (\d+), column (\d+)\)/.exec(error.message);
  if (!place) throw error;
  const lines = query.split("\n");
  const start = lines
    .slice(0, place[1] - 1)
    .reduce((sum, line) => sum + line.length + 1, place[2] - 1);
  const end = start + /^\w+|^[^]?/.exec(query.slice(start))[0].length;
  if (code.value === query) {
    code.focus();
    code.setSelectionRange(start, end);
  }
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
