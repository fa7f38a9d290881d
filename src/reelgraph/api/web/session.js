// Signing in to a server that has a token, and out again.

import { fill, h, problem } from "./dom.js";
import { forgetPictures } from "./pictures.js";
import { api, get, news, request } from "./server.js";

export function signInView() {
  const token = h("input", { type: "password", required: true, autofocus: true });
  const answer = h("div");
  async function onsubmit(event) {
    event.preventDefault();
    // A header is bytes, which `fetch` takes as one character each.
    const bytes = String.fromCharCode(...new TextEncoder().encode(token.value));
    try {
      await request(api("/session"), {
        method: "POST",
        headers: { Authorization: `Bearer ${bytes}` },
      });
      news.dispatchEvent(new Event("admitted"));
    } catch (error) {
      const wrong = error.status === 401 && new Error("That is not this server's token.");
      fill(answer, problem(wrong || error));
    }
  }
  return [
    h("h1", {}, "Sign in"),
    h(
      "form",
      { class: "row ask sign-in", onsubmit },
      h("label", {}, "Token", token),
      h("button", {}, "Sign in"),
    ),
    answer,
  ];
}

export async function signOut() {
  await request(api("/session"), { method: "DELETE" });
  news.dispatchEvent(new Event("refused"));
  sessionStorage.clear();
  await forgetPictures();
}

/** Resolves once the server lets this browser in, which may be after the user has signed in. */
export async function admission() {
  try {
    await get("/session");
  } catch (error) {
    if (error.status !== 401) throw error;
    await new Promise((admitted) => news.addEventListener("admitted", admitted, { once: true }));
  }
}
