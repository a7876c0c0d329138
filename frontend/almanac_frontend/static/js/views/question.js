import { button, el } from "../dom.js";

/** Asks before something that cannot be undone. Resolves to the chosen label, or to "". */
export function ask(question, ...labels) {
  // The second half of a double click must not answer the question that the first half raised.
  const answer = (label) => (event) => event.detail > 1 || dialog.close(label);
  const dialog = el(
    "dialog.slip.asking",
    { "aria-labelledby": "asked-now" },
    el("p", { id: "asked-now" }, question),
    el(
      "p.actions",
      {},
      button("Cancel", answer("")),
      labels.map((label) => button(label, answer(label), "button.danger")),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}
