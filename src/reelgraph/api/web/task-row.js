// The row that says how one added file stands.

import { fill, h } from "./dom.js";
import { worded } from "./errors.js";

export const ENDED = new Set(["done", "failed", "cancelled"]);
const WORDS = {
  waiting: "Waiting",
  uploading: "Uploading",
  queued: "In the queue",
  running: "Looking and listening",
  done: "Ready",
  cancelled: "Cancelled",
};

/** The row's elements stay as it changes, so that its button keeps the focus. */
export function createRow(task, onclick) {
  const [name, words] = [h("strong"), h("span")];
  const bar = h("progress", { "aria-label": task.name });
  const button = h("button", { class: "quiet", onclick });
  const element = h("li", { tabindex: -1 }, name, words, bar, button);
  let drawn = null;

  /** `unanswered` says why the jobs cannot be asked about, if they cannot. */
  function update(unanswered) {
    const ended = ENDED.has(task.status);
    const unknown = !ended && task.job && unanswered;
    const text = unknown || standing(task);
    const offered = ended || (task.cancellable && !unknown);
    bar.value = task.progress;
    if (!offered && document.activeElement === button) element.focus();
    [bar.hidden, button.hidden] = [Boolean(ended || unknown), !offered];
    if (text === drawn) return;
    drawn = text;
    const there = task.video && !task.deleted;
    fill(name, there ? h("a", { href: `/videos/${task.video}` }, task.name) : task.name);
    fill(words, text).className = task.error || unknown ? "problem" : "note";
    fill(button, ended ? "Dismiss" : "Cancel");
  }
  return { element, update };
}

function standing({ status, error, deleted, copy_of, quick, searchable, cancellable }) {
  if (error) return worded(error);
  if (deleted) return "Deleted since";
  if (status === "done" && copy_of) return `Already here as ${copy_of}`;
  if (status === "done" && quick) return "Its pictures can be searched";
  if (status === "running" && !cancellable) return "Storing";
  const early = searchable && !ENDED.has(status);
  return WORDS[status] + (early ? ". Its pictures can already be searched." : "");
}
