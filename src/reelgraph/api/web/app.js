// Shows the view that the address names.

import { askView } from "./ask.js";
import { auditView } from "./audit.js";
import { cypherView } from "./cypher.js";
import { fill, h, problem } from "./dom.js";
import { libraryView } from "./library.js";
import { searchView } from "./search.js";
import { api, go, request } from "./server.js";
import { videoView } from "./video.js";

const VIEWS = [
  [/^\/videos\/([^/]+)\/audit$/, auditView],
  [/^\/videos\/([^/]+)$/, videoView],
  [/^\/search$/, searchView],
  [/^\/ask$/, askView],
  [/^\/cypher$/, cypherView],
  [/^/, libraryView],
];
const main = document.querySelector("main");
let showing = new AbortController();

async function show(event) {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const [pattern, view] = VIEWS.find(([each]) => each.test(location.pathname));
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const content = await view({ id: pattern.exec(location.pathname)[1], query, signal }).catch(
    (error) =>
      error.status === 401 ? signIn() : [h("h1", {}, "That did not work"), problem(error)],
  );
  if (signal.aborted) return;
  fill(main, content);
  document.title = `${main.querySelector("h1").textContent} – Reelgraph`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
  if (event) scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? (event && main))?.focus({ preventScroll: true });
}

function signIn() {
  const token = h("input", { type: "password", required: true, autofocus: true });
  const answer = h("div");
  async function onsubmit(event) {
    event.preventDefault();
    const headers = { Authorization: `Bearer ${token.value}` };
    await request(api("/session"), { method: "POST", headers }).then(show, () =>
      fill(answer, problem(new Error("That is not this server's token."))),
    );
  }
  return [
    h("h1", {}, "Sign in"),
    h(
      "form",
      { class: "row", onsubmit },
      h("label", {}, "Token", token),
      h("button", {}, "Sign in"),
    ),
    answer,
  ];
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (link && plain && !link.target && !link.hasAttribute("download")) {
    event.preventDefault();
    go(link.href);
  }
});
addEventListener("popstate", show);
show();
