// What the console's sections share.

import { byId, el, fill } from "../dom.js";

export const table = (headings, rows) =>
  el(
    "table",
    {},
    el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))),
  );

/** A button whose name for a screen reader also says what it acts on. */
export const action = (label, subject, onclick) =>
  el("button", { type: "button", "aria-label": `${label} ${subject}`.trim(), onclick }, label);

export const onSubmit = (form, submit) =>
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });

/** Returns how a section runs its work, with the progress and the outcome shown in it. */
export function workIn(id) {
  const outcome = byId(id).querySelector(".outcome");
  let busy = false;

  function report({ stage, done, total }) {
    const amount = total ? { value: done, max: total } : {};
    fill(outcome, el("p", {}, `${stage}…`, el("progress", { ...amount, "aria-label": stage })));
  }

  /** `work` resolves to what should be said. `remedy` may offer a way past a refusal. */
  return async function run(stage, work, remedy) {
    // With no stage, it only reads: it leaves the last outcome, and can run beside other work.
    if (stage && busy) return;
    if (stage) report({ stage });
    if (stage) outcome.scrollIntoView({ block: "nearest" });
    busy ||= Boolean(stage);
    try {
      const said = await work(report);
      if (stage) fill(outcome, said && el("p", {}, said));
    } catch (error) {
      fill(outcome, el("p.trouble", {}, error.message, " ", remedy?.(error)));
      if (!error.code) throw error;
    } finally {
      if (stage) busy = false;
    }
  };
}

/** Calls `load` with the chosen event whenever the section is opened, or the event changes in it. */
export const whenShown = (store, id, load) =>
  store.watch(["section", "event"], ({ section, event }) => section === id && event && load(event));
