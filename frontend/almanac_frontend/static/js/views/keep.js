// Exports, import, the opt-in to share turns, and deletion.

import { emptyLeaf } from "../cards/marks.js";
import { button, byId, download, el, fill, onFile } from "../dom.js";
import { activeIdea } from "../session.js";
import { count, megabytes } from "../words.js";

export function mountKeep({ store, api, session, attempt, tell }) {
  const [share, burn, torn] = [byId("share-trace"), byId("burn"), byId("torn")];
  const exports = [
    [byId("get-notes"), api.fieldNotes, "field-notes.md"],
    [byId("get-chapter"), api.chapter, "chapter.md"],
    [byId("get-bundle"), api.exportBundle, "almanac-bundle.json"],
  ];
  const burnLabel = burn.textContent;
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
      await session.importBundle(file);
      store.set({ view: "ink" });
    }),
  );
  share.addEventListener("change", async () => {
    await attempt(() => session.update((id) => api.shareTrace(id, share.checked)));
    share.checked = Boolean(store.state.conversation?.share_trace);
  });
  burn.addEventListener("blur", () => (burn.textContent = burnLabel));
  burn.addEventListener("click", () => {
    if (burn.textContent === burnLabel)
      return (burn.textContent = "Press again to burn it for good");
    attempt(async () => {
      await session.burn();
      burn.textContent = burnLabel;
      store.set({ view: "ink" });
    });
  });

  async function showTornPage(idea) {
    const wanted = JSON.stringify(idea ?? null);
    if (wanted === drawn) return;
    drawn = wanted;
    URL.revokeObjectURL(torn.querySelector("img")?.src);
    if (!idea?.check?.seal)
      return fill(torn, emptyLeaf("Ink an idea, and its page can be torn out here."));
    fill(torn, el("p.progress", {}, el("span.waiting", {}, "Tearing along the binding")));
    try {
      const png = await session.withId((id) => api.tornPage(id, idea.id));
      if (wanted !== drawn) return;
      const alt = `The torn page for “${idea.title}”: ${idea.check.verdict}.`;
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
