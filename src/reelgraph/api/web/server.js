// Requests to the API, and the addresses of views.

import { h } from "./dom.js";
import { RequestError, noAnswer } from "./errors.js";

const SAVING_MILLISECONDS = 60_000;

/** Tells when the server has `refused` this browser for want of a token, and `admitted` it. */
export const news = new EventTarget();

export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function api(path, parameters) {
  return address(`/api/v1${path}`, parameters);
}

/** A failure that the caller does not catch is shown by app.js. */
export async function request(url, { json, ...options } = {}) {
  if (json) {
    options.headers = { "Content-Type": "application/json" };
    options.body = JSON.stringify(json);
  }
  const response = await answered(fetch(url, options));
  if (response.ok) return response;
  const { status } = response;
  if (status === 401) news.dispatchEvent(new Event("refused"));
  const { detail } = await response.json().catch(() => ({})); // a proxy's errors are not JSON
  throw new RequestError(status, detail ?? `The server answered with the error ${status}.`);
}

function answered(promise) {
  return promise.catch(() => Promise.reject(noAnswer()));
}

export async function get(path, parameters) {
  return answered((await request(api(path, parameters))).json());
}

/** Save an answer under the name that the server gives. A link alone would fail in silence. */
export async function download(url, options) {
  const response = await request(url, options);
  const naming = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(naming);
  const name = encoded ? decodeURIComponent(encoded[1]) : /filename="([^"]+)"/.exec(naming)?.[1];
  const href = URL.createObjectURL(await answered(response.blob()));
  h("a", { href, download: name ?? "" }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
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
  history.replaceState(history.state, "", address(location.pathname, { ...now, ...parameters }));
}

/** The library's address, with the filters, order and page that this tab last gave it. */
export function libraryAddress() {
  return sessionStorage.getItem("library") ?? "/";
}

export function keepLibraryAddress() {
  sessionStorage.setItem("library", location.pathname + location.search);
}
