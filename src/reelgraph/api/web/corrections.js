// Putting an entity right, and the list of what has been put right.

import { clock, fill, h, note, panel, problem, table } from "./dom.js";
import { reopen } from "./opening.js";
import { api, get, request } from "./server.js";

const [FORMS, LIST] = [".corrections", ".corrected .scroll"];
const STATES = {
  applied: "Applied",
  unfit: "Does not fit this version, and is kept",
  undone: "Not in this version",
};

export function told({ action, entity, other, name, time }) {
  return {
    rename: `Renamed “${entity}” to “${name}”`,
    remove: `Removed “${entity}”`,
    merge: `Merged “${entity}” and “${other}”`,
    split: `Split “${entity}” at ${clock(time)}`,
  }[action];
}

/** The forms that correct one entity of the current version. `labels` has every entity's. */
export function correctionForms(shown, audit, labels) {
  const [path, said] = [`/videos/${shown.video}`, h("div")];
  const forms = h("fieldset", { class: "corrections row", tabindex: -1 });
  async function correct(change) {
    if (forms.ariaBusy) return;
    forms.ariaBusy = "true"; // disabling them would drop the focus
    fill(said, h("p", { class: "note waiting", role: "status" }, "Correcting…"));
    try {
      const json = { entity: audit.entity, ...change };
      await request(api(`${path}/correct`), { method: "POST", json });
      const [made, audits] = await Promise.all([get(`${path}/corrections`), get(`${path}/audit`)]);
      const own = audits.find((each) => each.corrections.at(-1)?.id === made.at(-1)?.id);
      // It may take a while, in which the user may have gone elsewhere.
      if (forms.isConnected) reopen({ entity: own?.entity }, ...(own ? [FORMS] : []), LIST);
    } catch (error) {
      fill(said, problem(error));
      forms.ariaBusy = null;
    }
  }
  const form = (action, button, key, label, field) =>
    h(
      "form",
      {
        class: "row",
        onsubmit(event) {
          event.preventDefault();
          correct({ action, ...(field && { [key]: field.value }) });
        },
      },
      field && h("label", {}, label, field),
      h("button", { class: "quiet" }, button),
    );
  const choice = (options) =>
    h(
      "select",
      { required: true },
      [["", "Choose…"], ...options].map(([value, text]) => h("option", { value }, text)),
    );
  const others = [...labels].filter(([id]) => id !== audit.entity);
  const times = audit.frames.slice(1).map(({ time }) => [time, clock(time)]);
  // A capital makes a proper name, so a phone must not add one.
  const name = h("input", { required: true, maxlength: 100, autocapitalize: "none", size: 14 });
  return fill(
    forms,
    h("legend", {}, `Correct “${labels.get(audit.entity)}”`),
    form("rename", "Rename", "name", "New name", name),
    others.length > 0 && form("merge", "Merge", "other", "It is the same as", choice(others)),
    times.length > 0 && form("split", "Split", "time", "It is another from", choice(times)),
    form("remove", "Remove"),
    said,
  );
}

/** All of a video's corrections, with the way back to the version before the last one. */
export function correctionsPanel(shown, corrections, versions) {
  if (!corrections.length) return null;
  const numbers = ({ settings }) => settings.corrections ?? [];
  const own = versions.find((each) => each.version === shown.version);
  const before = versions.findLast(
    (each) => each.version < own.version && `${numbers(each)}` === `${numbers(own).slice(0, -1)}`,
  );
  const said = h("div");
  const undo = () =>
    request(api(`/videos/${shown.video}/current`), {
      method: "PUT",
      json: { version: before.version },
    }).then(
      () => said.isConnected && reopen({}, LIST),
      (error) => fill(said, problem(error)),
    );
  const rows = corrections.map((each) => [told(each), STATES[each.status]]);
  return panel(
    "Corrections",
    h("div", { class: "corrected" }, table(["Correction", "State"], rows)),
    own.current && numbers(own).length > 0 && before
      ? h("button", { class: "quiet", onclick: undo }, `Undo: go back to version ${before.version}`)
      : note("To undo or redo a correction, make another version current."),
    said,
  );
}
