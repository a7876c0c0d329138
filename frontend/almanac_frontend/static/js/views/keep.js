// Exports, import, the opt-in to share turns, and deletion.

import { emptyLeaf } from "../cards/marks.js";
import { button, byId, download, el, fill, onFile } from "../dom.js";
import { activeIdea } from "../session.js";
import { outcome } from "../standing.js";
import { tornPage } from "../torn-page.js";
import { count, megabytes } from "../words.js";
import { ask } from "./question.js";

const BUNDLE_NAME = "almanac-bundle.json";
const SAVE_FIRST = "Save it, then open";

export function mountKeep({ store, api, session, attempt, tell }) {
  const [share, burn, torn] = [byId("share-trace"), byId("burn"), byId("torn")];
  const exports = [
    [byId("get-notes"), api.fieldNotes, "field-notes.md"],
    [byId("get-chapter"), api.chapter, "chapter.md"],
    [byId("get-bundle"), api.exportBundle, BUNDLE_NAME],
  ];
  let drawn = null;

  for (const [control, request, name] of exports) {
    control.addEventListener("click", () =>
      attempt(async () => download(await session.withId(request), name)),
    );
  }
  byId("open-bundle").addEventListener("click", () => byId("bundle-file").click());
  onFile(byId("bundle-file"), (file) =>
    attempt(async () => {
      const limit = store.state.status?.limits.bundle_bytes;
      if (file.size > limit)
        return tell(`That file is too large for a bundle. The limit is ${megabytes(limit)}.`);
      if (store.state.conversation) {
        const question = "The bundle takes the place of this conversation, which is then burnt.";
        const answer = await ask(question, SAVE_FIRST, "Burn it, and open");
        if (!answer) return;
        if (answer === SAVE_FIRST) download(await session.withId(api.exportBundle), BUNDLE_NAME);
      }
      try {
        await session.importBundle(file);
      } catch (error) {
        if (error.code !== "bad_input") throw error;
        return tell("That file is no bundle of the Almanac’s, or is damaged. Nothing has changed.");
      }
      store.set({ view: "ink" });
    }),
  );
  share.addEventListener("change", async () => {
    await attempt(() => session.update((id) => api.shareTrace(id, share.checked)));
    share.checked = Boolean(store.state.conversation?.share_trace);
  });
  burn.addEventListener("click", () =>
    attempt(async () => {
      if (!(await ask("Burn this conversation and its board? It cannot be undone.", "Burn it")))
        return;
      await session.burn();
      store.set({ view: "ink" });
    }),
  );

  async function showTornPage(idea) {
    const wanted = JSON.stringify(idea ?? null);
    if (wanted === drawn) return;
    drawn = wanted;
    URL.revokeObjectURL(torn.querySelector("img")?.src);
    if (!idea?.check?.seal)
      return fill(torn, emptyLeaf("Ink an idea, and its page can be torn out here."));
    fill(torn, el("p.progress", {}, el("span.waiting", {}, "Tearing along the binding")));
    try {
      const png = await tornPage(idea, (blank) =>
        session.withId((id) => api.tornPage(id, idea.id, blank)),
      );
      if (wanted !== drawn) return;
      const verdict = outcome(idea.check).replace("close", "a close call");
      const alt = `The torn page for “${idea.title}”: ${verdict}.`;
      const save = button(
        "Save the picture",
        () => download(png, "torn-page.png"),
        "button.primary",
      );
      fill(torn, el("img", { src: URL.createObjectURL(png), alt }), el("p.actions", {}, save));
    } catch (error) {
      drawn = null;
      fill(
        torn,
        el(
          "p.trouble",
          {},
          error.message,
          " ",
          button("Try again", () => showTornPage(idea), "quiet"),
        ),
      );
    }
  }

  store.watch(["conversation", "view"], ({ conversation, view }) => {
    for (const control of [share, burn, ...exports.map(([control]) => control)])
      control.disabled = !conversation;
    share.checked = Boolean(conversation?.share_trace);
    if (view === "keep") showTornPage(activeIdea(conversation));
  });
  store.watch(["status"], ({ status }) => {
    if (!status) return;
    byId("expiry").textContent = status.durable
      ? `The server keeps this conversation for ${count(status.limits.expiry_days, "day")} after its last change.`
      : "This server forgets when it restarts, so your browser holds a copy and restores the conversation from it.";
  });
}
