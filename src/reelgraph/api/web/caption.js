// A video's caption and paragraph, whose cited words lead to their entities.

import { clock, h, load } from "./dom.js";
import { get } from "./server.js";

/** `handlers` gives the listeners of an entity's words. */
export function createCaption({ video, version, entities }, player, handlers) {
  const [sentence, paragraph] = [h("div"), h("div")];
  const buttons = () => [...element.querySelectorAll("button")];

  // Tab stops at one word and the arrow keys reach the rest, so Tab leads on to that word's audit.
  function stopAt(stop) {
    for (const each of buttons()) each.tabIndex = each === stop ? 0 : -1;
  }
  const keepStop = () => stopAt(buttons().find((each) => each.matches(":focus")) ?? buttons()[0]);
  function onkeydown(event) {
    const all = buttons();
    const at = all.indexOf(event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    all[to]?.focus();
  }
  const element = h(
    "div",
    {
      class: "written",
      role: "group",
      "aria-label": "Caption. The left and right arrows move between its words.",
      onfocusin: ({ target }) => buttons().includes(target) && stopAt(target),
      onkeydown,
    },
    sentence,
    paragraph,
  );

  async function written(parameters, kind) {
    const caption = await get(`/videos/${video}/caption`, { version, ...parameters });
    const { text, citations, chapters } = caption;
    const letters = Array.from(text); // offsets count code points
    let done = 0;
    const upTo = (end) => letters.slice(done, (done = end)).join("");
    const cited = ({ start, end, entity }) => [
      upTo(start),
      // A line may break after a button, which would strand the full stop.
      h(
        "span",
        { class: "unbroken" },
        h("button", { class: "cited", "data-entity": entity, ...handlers(entity) }, upTo(end)),
        /[.,;]/.test(letters[end]) && upTo(end + 1),
      ),
    ];
    return text.split("\n\n").map((part, at) => {
      if (at) done += 2;
      const end = done + Array.from(part).length;
      const own = citations.filter(({ start }) => start >= done && start < end);
      const begins = chapters[at]?.start;
      const time =
        chapters.length > 1 &&
        h("button", { class: "chapter", onclick: () => player.seek(begins) }, clock(begins));
      return h("p", { class: kind }, time, own.flatMap(cited), upTo(end));
    });
  }

  async function labelledSentence(k, usual) {
    const [parts, { top_k }] = await Promise.all([written({ top_k: k }, "sentence"), usual]);
    const own = k ?? top_k;
    const top = `the top ${own === 1 ? "entity and its" : `${own} entities and their`} neighbours`;
    const origin = k
      ? `Written from ${top}, as drawn below.`
      : `The video's usual caption, written from ${top}.`;
    return [parts, entities.length > 0 && h("p", { class: "note origin" }, origin)];
  }

  return {
    element,
    /** From the top k, or with no k the usual one. `usual` promises that one's `top_k`. */
    writeSentence: (k, usual) =>
      load(sentence, "Writing the caption…", labelledSentence(k, usual)).then(keepStop),
    writeParagraph: () =>
      load(paragraph, "Writing the paragraph…", written({ paragraph: true }, "paragraph")).then(
        keepStop,
      ),
  };
}
