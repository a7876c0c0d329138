import { button, el } from "../dom.js";

/** One of Mothback's jargon corrections, with the way to take it back. */
export const marginNote = ({ heard, meant }, undo) =>
  el(
    "p.margin-note",
    {},
    "I read ",
    el("s", {}, heard),
    " as ",
    el("strong", {}, meant),
    ". ",
    undo && button("Undo", undo, "quiet"),
  );
