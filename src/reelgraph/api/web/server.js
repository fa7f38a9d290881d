// Requests to the API, and the addresses of views.

import { h } from "./dom.js";

export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function api(path, parameters) {
  return address(`/api/v1${path}`, parameters);
}

export async function request(url, { json, ...options } = {}) {
  if (json) {
    options.headers = { "Content-Type": "application/json" };
    options.body = JSON.stringify(json);
  }
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Check that `reelgraph serve` still runs.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(detail), { status: response.status });
}

export async function get(path, parameters) {
  return (await request(api(path, parameters))).json();
}

export function thumbnail(video, time, pictured = true) {
  const blank = h("span", { class: "thumbnail blank" }, "no picture");
  const src = api(`/videos/${video}/thumbnail`, { time });
  const onerror = (event) => event.target.replaceWith(blank);
  return pictured
    ? h("img", { class: "thumbnail", alt: "", loading: "lazy", src, onerror })
    : blank;
}

export function go(url) {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Note a change within a view in its address, without a step for Back. */
export function remember(parameters) {
  const now = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, "", address(location.pathname, { ...now, ...parameters }));
}
