// A drawing of nodes and labelled arrows. The page measures the words, and the server places them.

import { count, fill, h, note, problem } from "./dom.js";
import { api, remember, request } from "./server.js";
import { createViewport } from "./viewport.js";

/** The first drawing has the nodes that matter most. The fuller one is drawn on request. */
const FIRST = { nodes: 20, edges: 30 };
const FULLER = { nodes: 40, edges: 80 };
const LABEL_SIZE = 13;
const FONT = "system-ui, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

/**
 * Nodes are `{id, label, weight, hint}`, the most important first, and edges `{from, label, to}`.
 * `handlers` gives a node's event listeners, which make it a button.
 */
export async function drawGraph(allNodes, allEdges, handlers) {
  if (!allNodes.length) return note("There is nothing to draw.");
  const [element, said] = [h("div"), h("div")];
  async function draw(fuller) {
    const cut = !fuller && (allNodes.length > FIRST.nodes || allEdges.length > FIRST.edges);
    const more = cut && h("button", { class: "quiet", onclick }, "Draw more");
    const drawn = await drawing(allNodes, allEdges, handlers, fuller ? FULLER : FIRST, more);
    element.classList.toggle("fuller", fuller);
    return fill(element, drawn, fill(said));
  }
  async function onclick() {
    remember({ draw: "more" });
    await draw(true).then(
      () => element.querySelector("svg").focus(), // the button has gone
      (error) => fill(said, problem(error)),
    );
  }
  return draw(new URLSearchParams(location.search).get("draw") === "more");
}

/** Pan the drawing to a node, if that is drawn but out of sight. */
export function revealNode(id) {
  document.querySelector(`.node[data-entity="${CSS.escape(id)}"]`)?.dispatchEvent(new Event("reveal"));
}

async function drawing(allNodes, allEdges, handlers, most, more) {
  const heaviest = Math.max(2, ...allNodes.slice(0, most.nodes).map((node) => node.weight));
  const nodes = new Map(
    allNodes.slice(0, most.nodes).map((node) => {
      const size = 14 + 12 * Math.sqrt((node.weight - 1) / (heaviest - 1));
      return [node.id, boxed(node, size, 600, size * 0.65)];
    }),
  );
  const edges = allEdges
    .filter((edge) => nodes.has(edge.from) && nodes.has(edge.to))
    .slice(0, most.edges)
    .map((edge) => boxed(edge, LABEL_SIZE, 400, 2));
  await place(nodes, edges);

  const picture = h("svg", {
    role: "group",
    tabindex: 0,
    "aria-label": "Graph. Arrow keys pan it, and plus and minus zoom.",
    onkeydown(event) {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      event.target.dispatchEvent(new MouseEvent("click"));
    },
  });
  const viewport = createViewport(picture, [...nodes.values(), ...edges]);
  const ends = (edge) => ({ "data-ends": `${edge.from} ${edge.to}` });
  const told = ({ from, label, to }) => [nodes.get(from).label, label, nodes.get(to).label];
  function drawnNode(node) {
    const button = handlers && { role: "button", tabindex: 0, "aria-label": node.hint };
    // One that is pointed at must not slip away from under the pointer.
    const reveal = ({ target }) => target.matches(":hover") || viewport.reveal(node);
    const own = { class: "node", "data-entity": node.id, onreveal: reveal };
    return labelled(node, { ...own, ...button, ...handlers?.(node) });
  }
  fill(
    picture,
    h("defs", {}, arrowhead()),
    edges.map((edge) =>
      h("path", { class: "line", d: edge.path, "marker-end": "url(#arrow)", ...ends(edge) }),
    ),
    edges.map((edge) =>
      labelled(edge, {
        class: "relation",
        role: "img",
        "aria-label": told(edge).join(" → "),
        ...ends(edge),
      }),
    ),
    [...nodes.values()].map(drawnNode),
  );
  const cut = allNodes.length > nodes.size || allEdges.length > edges.length;
  return [
    h(
      "div",
      { class: "graph" },
      picture,
      viewport.hint,
      h("div", { class: "zoom" }, more, viewport.buttons),
    ),
    cut &&
      note(
        `Drawn: ${nodes.size} of ${count(allNodes.length, "node")}, and ${edges.length} of ${count(allEdges.length, "relation")}.`,
      ),
  ];
}

/** Sets each box's `x` and `y`, and each edge's `path`. A label is a box too, so nothing covers it. */
async function place(nodes, edges) {
  const boxes = [...nodes.values(), ...edges];
  const json = {
    sizes: boxes.map(({ width, height }) => [width, height]),
    lines: edges.flatMap((edge) => {
      const own = [nodes.get(edge.from), edge, nodes.get(edge.to)].map((box) => boxes.indexOf(box));
      return [own.slice(0, 2), own.slice(1)];
    }),
  };
  const answer = await request(api("/page/layout"), { method: "POST", json });
  const { centres, lines } = await answer.json();
  boxes.forEach((box, at) => ([box.x, box.y] = centres[at]));
  const curve = ([start, ...rest]) => `M${start}C${rest.join(" ")}`;
  edges.forEach((edge, at) => (edge.path = curve(lines[2 * at]) + curve(lines[2 * at + 1])));
}

function boxed(item, size, boldness, padding) {
  const letters = Array.from(item.label);
  const label = letters.length > 32 ? `${letters.slice(0, 31).join("")}…` : item.label;
  ruler.font = `${boldness} ${size}px ${FONT}`;
  return {
    ...item,
    label,
    font: ruler.font,
    width: ruler.measureText(label).width + 2 * padding,
    height: size + 4 + padding,
  };
}

function labelled({ x, y, width, height, label, font }, properties) {
  return h(
    "g",
    { ...properties, transform: `translate(${x} ${y})` },
    h("rect", { x: -width / 2, y: -height / 2, width, height, rx: 8 }),
    h("text", { style: { font } }, label),
  );
}

function arrowhead() {
  const size = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6 };
  return h("marker", { id: "arrow", orient: "auto", ...size }, h("path", { d: "M0 0L8 4L0 8z" }));
}
