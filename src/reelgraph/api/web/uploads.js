// Dropping files in, and following them: first their upload, then their job.

import { h } from "./dom.js";
import { worded } from "./errors.js";
import { api, get, request } from "./server.js";
import { admission } from "./session.js";
import { ENDED, createRow } from "./task-row.js";

const POLL_MILLISECONDS = 700;
const EXTRACTS = {
  "": "What the server is set to",
  "captions,objects,speech,screen": "Everything",
  "speech,screen": "Speech and screen text",
  "captions,objects": "Captions and objects",
  captions: "Captions only",
  objects: "Objects only",
  quick: "Only pictures to search",
};
const UNSENT = new Set(["waiting", "uploading"]);

// These outlive the view, so an upload goes on while its owner looks at something else.
const tasks = new Set();
let sending = Promise.resolve();

addEventListener("beforeunload", (event) => {
  if ([...tasks].some((task) => UNSENT.has(task.status))) event.preventDefault();
});

/** `onChange` is called when a job has changed the library. Call `recheck` after a deletion. */
export function uploader(onChange, signal) {
  const list = h("ul", { class: "tasks", "aria-live": "polite" });
  const choice = h(
    "select",
    {},
    Object.entries(EXTRACTS).map(([value, text]) => h("option", { value }, text)),
  );
  const add = (files) => {
    // The choice may change while these files wait.
    const asked = choice.value === "quick" ? { quick: true } : { extract: choice.value };
    for (const file of files) {
      const task = { name: file.name, status: "waiting", progress: 0, cancellable: true };
      tasks.add(task);
      sending = sending.then(() => send(task, file, asked));
    }
    draw();
  };
  const onchange = ({ target }) => {
    add([...target.files]);
    target.value = "";
  };
  const chooser = h("input", { type: "file", multiple: true, onchange });
  const zone = h("label", { class: "drop" }, "Drop videos here, or choose files", chooser);
  for (const kind of ["dragover", "dragleave", "drop"]) {
    const listener = (event) => {
      event.preventDefault();
      zone.classList.toggle("lit", kind === "dragover");
      if (kind === "drop") add(event.dataTransfer.files);
    };
    addEventListener(kind, listener, { signal });
  }

  const rows = new Map();
  const ended = () => [...tasks].filter((task) => ENDED.has(task.status));
  const clear = h("button", { class: "quiet", onclick: () => dismiss(ended()) }, "Dismiss all");
  function dismiss(some) {
    const next = some.length === 1 && rows.get(some[0]).element.nextElementSibling;
    for (const task of some) tasks.delete(task);
    noteDismissed([...dismissed(), ...some.map((task) => task.job)]);
    draw();
    (next || chooser).focus();
  }
  let unanswered = null;
  function draw() {
    for (const task of tasks) {
      if (!rows.has(task)) {
        const act = () => (ENDED.has(task.status) ? dismiss([task]) : cancel(task).then(draw));
        rows.set(task, createRow(task, act));
        list.append(rows.get(task).element);
      }
      rows.get(task).update(unanswered);
    }
    for (const [task, { element }] of rows) if (!tasks.has(task)) element.remove();
    clear.hidden = ended().length < 2;
  }

  async function follow() {
    for (let first = true; !signal.aborted; ) {
      const before = effects();
      try {
        if (first || [...tasks].some(isFollowed)) await hear(first);
        if (first) await markDeleted();
        [first, unanswered] = [false, null];
      } catch (error) {
        unanswered = error.message;
      }
      if (effects() !== before) onChange();
      draw();
      await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
    }
  }
  follow();
  const extract = h("div", { class: "row extract note" }, clear, h("label", {}, "Extract", choice));
  return { elements: [zone, extract, list], recheck: () => markDeleted().then(draw) };
}

/** A job that was cancelled or failed is followed until its quick pass has been taken back. */
function isFollowed({ job, status, searchable }) {
  return job && (!ENDED.has(status) || (searchable && status !== "done"));
}

/** It changes when the library's list would. */
function effects() {
  return [...tasks].flatMap((task) => (task.searchable ? task.job + (task.video ?? "") : [])).join();
}

/** At first, also take up the jobs that are under way, and those that failed unseen. */
async function hear(first) {
  const followed = [...tasks].filter(isFollowed);
  const jobs = new Map((await get("/jobs")).reverse().map((job) => [job.job, job]));
  for (const task of followed) {
    const error = "The server no longer knows this job.";
    const job = jobs.get(task.job) ?? { status: "failed", searchable: false, error };
    // An answer that was under way must not undo a Cancel.
    if (!ENDED.has(task.status) || ENDED.has(job.status)) Object.assign(task, job);
  }
  if (!first) return;
  noteDismissed(dismissed().filter((job) => jobs.has(job)));
  const known = new Set([...dismissed(), ...[...tasks].map((task) => task.job)]);
  for (const job of jobs.values())
    if (!known.has(job.job) && (job.status === "failed" || !ENDED.has(job.status))) tasks.add(job);
}

async function markDeleted() {
  const done = [...tasks].filter((task) => task.video && !task.deleted);
  if (!done.length) return;
  const stored = new Set((await get("/videos")).map((each) => each.video));
  for (const task of done) task.deleted = !stored.has(task.video);
}

function dismissed() {
  return JSON.parse(localStorage.getItem("dismissed")) ?? [];
}

function noteDismissed(jobs) {
  localStorage.setItem("dismissed", JSON.stringify(jobs));
}

async function send(task, file, asked) {
  const fail = (error) => Object.assign(task, { status: "failed", error });
  // A server that refuses an upload may cut it off, and the browser then never hears why.
  if (task.status === "waiting") await admission().catch((error) => fail(error.message));
  if (task.status !== "waiting") return;
  const form = new FormData();
  form.append("file", file);
  const upload = (task.upload = new XMLHttpRequest()); // fetch reports no progress of an upload
  task.status = "uploading";
  upload.responseType = "json";
  upload.upload.onprogress = (event) => (task.progress = event.loaded / event.total);
  upload.upload.onload = () => (task.cancellable = false); // the server makes its job regardless
  upload.onabort = () => (task.status = "cancelled");
  upload.onload = upload.onerror = () => {
    if (upload.status === 202) {
      for (const each of tasks) if (each.job === upload.response.job) tasks.delete(each);
      Object.assign(task, upload.response, { status: "queued", video: null, searchable: false });
    } else if (upload.response?.detail) fail(worded(upload.response.detail));
    else fail("The upload was cut off. The file may be too large, or the server has stopped.");
  };
  upload.open("POST", api("/videos", asked));
  upload.send(form);
  await new Promise((ended) => (upload.onloadend = ended));
}

async function cancel(task) {
  if (task.job) {
    const job = await (await request(api(`/jobs/${task.job}`), { method: "DELETE" })).json();
    // The rest is left for the next poll, which tells the library's list.
    if (job.status === "cancelled") task.status = job.status;
    else task.cancellable = false;
  } else if (task.upload) task.upload.abort();
  else task.status = "cancelled";
}
