// The fields that choose videos by their tags, folder and dates, for any form.

import { h } from "./dom.js";

const FIELDS = [
  { name: "tag", label: "Tags", placeholder: "holiday, family", size: 13 },
  { name: "folder", label: "Folder", placeholder: "its whole path", size: 16 },
  { name: "since", label: "Since", placeholder: "2026-03", size: 9 },
  { name: "until", label: "Until", placeholder: "2026-03-31", size: 9 },
];

/** The filters among a view's `query` or a form's `FormData`, as parameters for the API. */
export function filtersOf(source) {
  const given = source instanceof FormData ? Object.fromEntries(source) : source;
  const entries = FIELDS.map(({ name }) => [name, given[name]?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** Labelled inputs for a form of the class `row`. Dates are text, so that a month can be typed. */
export function filterFields(query) {
  return FIELDS.map(({ label, ...field }) =>
    h("label", {}, label, h("input", { ...field, value: query[field.name] })),
  );
}
