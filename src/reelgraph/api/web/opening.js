// Opens the version that a link into a video means, and says so if the link no longer holds.

import { h } from "./dom.js";
import { address, get, go, libraryAddress } from "./server.js";

/** The choices in an address that mean the same in every version. */
const LASTING = ["t", "k", "boxes", "list", "text", "draw"];
const deletedKey = (video) => `deleted ${video}`;
let wantsFocus = [];

/**
 * A view for `app.js`, from one that is given `{shown, versions, notices, query, signal}`. That
 * `query` has a `version` unless the link follows whichever is current.
 */
export function ofVideo(view) {
  return async ({ id, query, signal }) => {
    const selectors = wantsFocus.splice(0);
    const deletedName = sessionStorage.getItem(deletedKey(id));
    const versions = await get(`/videos/${id}/versions`).catch((error) => {
      if (error.status !== 404 || deletedName === null) throw error;
    });
    if (!versions) return deleted(deletedName);
    const { version, pinned, notices } = meant(id, query, versions);
    const shown = await get(`/videos/${id}`, { version });
    if (query.entity && !shown.entities.some((entity) => entity.id === query.entity))
      notices.push(`Version ${version} does not have the entity that this link names.`);
    const content = await view({
      shown,
      versions,
      notices,
      query: { ...query, version: pinned ? version : null },
      signal,
    });
    focusOn(selectors, content, signal);
    return content;
  };
}

/** An entity's id holds its version's number, and means nothing in another version. */
function meant(id, query, versions) {
  const current = versions.find((each) => each.current).version;
  const [, video, ofEntity] = /^(\w+)-v(\d+)-/.exec(query.entity) ?? [];
  const asked = query.version || (video === id && ofEntity) || String(current);
  const version = versions.find((each) => String(each.version) === asked)?.version;
  if (!version) {
    const notice = `This video has no version ${asked}. This is the current one, version ${current}.`;
    return { version: current, pinned: false, notices: [notice] };
  }
  const outdated = !query.version && version !== current;
  const notice = `This link is to version ${version}, which is shown. Version ${current} is now current.`;
  return { version, pinned: outdated || Boolean(query.version), notices: outdated ? [notice] : [] };
}

/** The library takes this step's place in the history. Earlier steps say what became of the video. */
export function leaveDeleted({ video, name }) {
  sessionStorage.setItem(deletedKey(video), name);
  history.replaceState(null, "", libraryAddress());
  dispatchEvent(new PopStateEvent("popstate"));
}

function deleted(name) {
  return [
    h("h1", {}, `You deleted ${name}`),
    h("p", {}, h("a", { href: libraryAddress() }, "Go to the library")),
  ];
}

export function notice(text) {
  return h("p", { class: "link-notice", role: "status" }, text);
}

/** Open this view again in another version, by default the current one, at the same place. */
export function reopen(parameters, ...focusSelectors) {
  const here = new URLSearchParams(location.search);
  const kept = Object.fromEntries(LASTING.map((name) => [name, here.get(name)]));
  focusNext(...focusSelectors);
  go(address(location.pathname, { ...kept, ...parameters }));
}

/** The view that opens next gives the focus to the first of these that it has. */
export function focusNext(...selectors) {
  wantsFocus = selectors;
}

function focusOn(selectors, content, signal) {
  const roots = content.flat().filter(Boolean);
  const found = selectors.flatMap((each) => roots.map((root) => root.querySelector(each)));
  const element = found.find(Boolean);
  if (!element) return;
  const drawn = new MutationObserver(() => {
    drawn.disconnect();
    if (!signal.aborted) element.focus();
  });
  drawn.observe(document.querySelector("main"), { childList: true });
}
