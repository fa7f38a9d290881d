// Where you were in a view, kept for each step of the tab's history, so that Back and reload find it.

const RESTLESS = ["wheel", "touchstart", "pointerdown", "keydown"];
const CONTROLS = "a, button, input, select, textarea";

function key(name) {
  if (!history.state?.step)
    history.replaceState({ ...history.state, step: `${Date.now()}-${Math.random()}` }, "");
  return `${history.state.step} ${name}`;
}

export function kept(name) {
  return JSON.parse(sessionStorage.getItem(key(name)));
}

/** Keep anything that JSON can hold. Null forgets it. */
export function keep(name, value) {
  if (value === null) sessionStorage.removeItem(key(name));
  else sessionStorage.setItem(key(name), JSON.stringify(value));
}

/** Keep what is typed into a form's named fields until the form is sent, and put it back. */
export function drafting(name, form) {
  const fields = [...form.elements].filter((field) => field.name);
  const draft = kept(name) ?? {};
  for (const field of fields) field.value = draft[field.name] ?? field.value;
  const typed = () => Object.fromEntries(fields.map((field) => [field.name, field.value]));
  form.addEventListener("input", () => keep(name, typed()));
  // Before the form's own listener, which may go to the next step.
  form.addEventListener("submit", () => keep(name, null), { capture: true });
  return form;
}

/** Scroll a view that has just been drawn to where it was left, and follow it until the signal. */
export function followScroll(view, signal) {
  const top = kept("scroll") ?? 0;
  let returning = top > 0;
  // Parts that are still loading lengthen the page, or move what is below them.
  function comeBack() {
    if (returning) scrollTo(0, top);
    if (!view.querySelector(".waiting")) returning = false;
  }
  const changes = new MutationObserver(comeBack);
  changes.observe(view, { childList: true, subtree: true });
  signal.addEventListener("abort", () => changes.disconnect());
  scrollTo(0, top);
  comeBack();
  for (const kind of RESTLESS) addEventListener(kind, () => (returning = false), { signal });
  const note = () => returning || keep("scroll", scrollY);
  addEventListener("scroll", note, { signal });
  addEventListener("click", note, { signal, capture: true }); // `scroll` comes a frame late
}

/** Call before redrawing. The function that it gives focuses the same control again, if it can. */
export function noteFocus(within) {
  const had = document.activeElement;
  const wanted = within.contains(had) && had.matches(CONTROLS) && likeness(had);
  return () => {
    const same = [...within.querySelectorAll(CONTROLS)].find((each) => likeness(each) === wanted);
    same?.focus({ preventScroll: true });
    return same === document.activeElement;
  };
}

function likeness(control) {
  const label = control.getAttribute("aria-label") ?? control.labels?.[0]?.firstChild.textContent;
  return `${control.tagName} ${control.href ?? label ?? control.textContent}`;
}
