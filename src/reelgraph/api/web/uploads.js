// Dropping files in, and following them: first their upload, then their job.

import { fill, h } from "./dom.js";
import { api, get, request } from "./server.js";

const POLL_MILLISECONDS = 700;
const WORDS = {
  waiting: "Waiting",
  uploading: "Uploading",
  queued: "In the queue",
  running: "Looking and listening",
  done: "Ready",
  failed: "Failed",
  cancelled: "Cancelled",
};
const EXTRACTS = {
  "": "What the server is set to",
  "captions,objects,speech,screen": "Everything",
  "speech,screen": "Speech and screen text",
  "captions,objects": "Captions and objects",
  captions: "Captions only",
  objects: "Objects only",
};
const ENDED = new Set(["done", "failed", "cancelled"]);

// These outlive the view, so an upload goes on while its owner looks at something else.
const tasks = [];
let sending = Promise.resolve();

export function uploader(onDone, signal) {
  const list = h("ul", { class: "tasks", "aria-live": "polite" });
  const choice = h(
    "select",
    {},
    Object.entries(EXTRACTS).map(([value, text]) => h("option", { value }, text)),
  );
  const add = (files) => {
    const extract = choice.value; // it may change while these files wait
    for (const file of files) {
      const task = newTask({ name: file.name, status: "waiting", progress: 0 });
      sending = sending.then(() => task.status === "waiting" && send(task, file, extract));
    }
    draw(list);
  };
  const onchange = ({ target }) => {
    add([...target.files]);
    target.value = "";
  };
  const zone = h(
    "label",
    { class: "drop" },
    "Drop videos here, or choose files",
    h("input", { type: "file", multiple: true, onchange }),
  );
  for (const kind of ["dragover", "dragleave", "drop"]) {
    const listener = (event) => {
      event.preventDefault();
      zone.classList.toggle("lit", kind === "dragover");
      if (kind === "drop") add(event.dataTransfer.files);
    };
    addEventListener(kind, listener, { signal });
  }
  follow(list, onDone, signal);
  return [zone, h("div", { class: "row extract note" }, h("label", {}, "Extract", choice)), list];
}

async function follow(list, onDone, signal) {
  for (let first = true; !signal.aborted; first = false) {
    if (first || tasks.some((task) => task.job && !ENDED.has(task.status))) {
      for (const job of await get("/jobs").catch(() => [])) {
        const task = tasks.find((each) => each.job === job.job);
        if (job.status === "done" && task && task.status !== "done") onDone().catch(() => {});
        if (task) Object.assign(task, job);
        else if (first && !ENDED.has(job.status)) newTask(job);
      }
    }
    draw(list);
    await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
  }
}

function send(task, file, extract) {
  const form = new FormData();
  form.append("file", file);
  const upload = (task.upload = new XMLHttpRequest()); // fetch reports no progress of an upload
  task.status = "uploading";
  upload.responseType = "json";
  upload.upload.onprogress = (event) => (task.progress = event.loaded / event.total);
  upload.onabort = () => (task.status = "cancelled");
  upload.onload = upload.onerror = () => {
    const error =
      upload.response?.detail ??
      "The upload was cut off. The file may be too large, or the server has stopped.";
    Object.assign(task, upload.status === 202 ? upload.response : { status: "failed", error });
  };
  upload.open("POST", api("/videos", { extract }));
  upload.send(form);
  return new Promise((ended) => (upload.onloadend = ended));
}

async function cancel(task) {
  if (task.job)
    Object.assign(
      task,
      await (await request(api(`/jobs/${task.job}`), { method: "DELETE" })).json(),
    );
  else if (task.upload) task.upload.abort();
  else task.status = "cancelled";
}

function newTask(task) {
  tasks.push(task);
  return Object.assign(task, { row: h("li"), bar: h("progress", { "aria-label": task.name }) });
}

/** A row is rebuilt only when its status changes, so that its button keeps the focus. */
function draw(list) {
  for (const task of tasks) {
    task.bar.value = task.progress;
    if (task.row.parentNode !== list) list.append(task.row);
    if (task.drawn === task.status) continue;
    task.drawn = task.status;
    const dismiss = () => tasks.splice(tasks.indexOf(task), 1)[0].row.remove();
    const ended = ENDED.has(task.status);
    fill(
      task.row,
      h(
        "strong",
        {},
        task.video ? h("a", { href: `/videos/${task.video}` }, task.name) : task.name,
      ),
      h("span", { class: task.error ? "problem" : "note" }, task.error ?? WORDS[task.status]),
      !ended && task.bar,
      h(
        "button",
        { class: "quiet", onclick: ended ? dismiss : () => cancel(task) },
        ended ? "Dismiss" : "Cancel",
      ),
    );
  }
}
