// Shows the view that the address names, and whatever goes wrong that no view has shown.

import { askView } from "./ask.js";
import { auditView } from "./audit.js";
import { cypherView } from "./cypher.js";
import { fill, h, problem } from "./dom.js";
import { RequestError } from "./errors.js";
import { libraryView } from "./library.js";
import { followScroll, kept, noteFocus } from "./place.js";
import { searchView } from "./search.js";
import { download, get, go, libraryAddress, news } from "./server.js";
import { signInView, signOut } from "./session.js";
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
const trouble = document.querySelector(".trouble");
const leave = document.querySelector(".sign-out");
let showing = new AbortController();
let shownPath = null;

async function show(event) {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const [pattern, view] = VIEWS.find(([each]) => each.test(location.pathname));
  const query = Object.fromEntries(new URLSearchParams(location.search));
  // A control that redraws its own view keeps the focus. A link starts from the top.
  const stays = shownPath === location.pathname && !document.activeElement.matches("a");
  const refocus = stays && noteFocus(main);
  const [content, session] = await Promise.all([
    view({ id: pattern.exec(location.pathname)[1], query, signal }),
    get("/session"),
  ]).catch((error) => [failed(error)]);
  if (signal.aborted) return;
  if (session) leave.hidden = !session.signed_in;
  draw(content);
  shownPath = location.pathname;
  if (!(refocus && refocus())) {
    const field = !kept("scroll") && main.querySelector("[autofocus]");
    (field || (event && main))?.focus({ preventScroll: true });
  }
  followScroll(main, signal);
}

function draw(content) {
  fill(trouble);
  fill(main, content);
  document.title = `${main.querySelector("h1").textContent} – Reelgraph`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
}

function failed(error) {
  const gone = error.status === 404;
  return [
    h("h1", {}, gone ? "Not found" : "That did not work"),
    problem(error),
    h(
      "p",
      { class: "row" },
      !gone && h("button", { onclick: show }, "Try again"),
      h("a", { href: libraryAddress() }, "Go to the library"),
    ),
  ];
}

function askForToken() {
  showing.abort();
  leave.hidden = true;
  if (main.querySelector(".sign-in")) return;
  draw(signInView());
  shownPath = null;
  main.querySelector("input").focus();
}

/** A view need not catch a failed request, unless it has a better place to show it. */
function report(event) {
  const error = event.reason;
  if (error instanceof RequestError) event.preventDefault();
  if (error.status === 401) return;
  const from = document.activeElement;
  function onclick() {
    fill(trouble);
    (from.isConnected ? from : main).focus({ preventScroll: true });
  }
  fill(trouble, problem(error), h("button", { class: "quiet", onclick }, "Close"));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !plain || link.target || link.protocol !== location.protocol) return;
  event.preventDefault();
  if (link.hasAttribute("download")) download(link.href);
  else go(link.href);
});
leave.addEventListener("click", signOut);
news.addEventListener("refused", askForToken);
news.addEventListener("admitted", show);
addEventListener("unhandledrejection", report);
addEventListener("popstate", show);
history.scrollRestoration = "manual";
show();
