// The conversation lives on the server. The browser holds its id and, where the server's disk
// does not last, a copy from which to restore it.

import { Trouble } from "./net/api.js";
import { discard, keep, kept } from "./storage.js";

const REFUSALS = ["bad_input", "too_large", "unknown_field"];
const RECHECK_MS = 3_000;

export const activeIdea = (conversation) =>
  conversation?.board.find((idea) => idea.id === conversation.active);

function lastCard(conversation) {
  const check = activeIdea(conversation)?.check;
  const card = conversation.turns.findLast((turn) => turn.card)?.card;
  return card ?? (check ? { kind: "research", data: check } : null);
}

export function createSession({ store, api, attempt }) {
  let id = kept("session");
  let requests = 0;
  let restoring = null;
  let [movingTo, recheck] = [];

  function adopt(sessionId) {
    id = sessionId;
    keep("session", id);
  }

  function forget() {
    id = null;
    discard("session");
    discard("bundle");
    store.set({ conversation: null, card: null });
  }

  async function restore() {
    const bundle = kept("bundle");
    try {
      if (bundle) {
        adopt((await api.importBundle(JSON.stringify(bundle))).session_id);
        return store.set({ conversation: await api.conversation(id) });
      }
    } catch (error) {
      // A server that is busy or away may take the copy later. One that refuses it never will.
      if (!REFUSALS.includes(error.code)) throw error;
    }
    forget();
    throw new Trouble("forgotten", "That conversation has expired, so a new one begins here.");
  }

  /** Calls `request` with the conversation's id, restoring the conversation first if need be. */
  async function withId(request) {
    try {
      return await request(id);
    } catch (error) {
      if (error.code !== "unknown_session") throw error;
      await (restoring ??= restore().finally(() => (restoring = null)));
      return request(id);
    }
  }

  /** Shows the conversation that `request` returns, unless a later request has overtaken it. */
  async function update(request) {
    const ticket = ++requests;
    const conversation = await withId(request);
    if (ticket !== requests) return conversation;
    if (store.state.status?.durable === false) keep("bundle", conversation);
    store.set({ conversation });
    clearTimeout(recheck);
    // The server checks a long board again a few ideas at a time.
    if (conversation.board.some((idea) => !idea.check))
      recheck = setTimeout(() => id && update(api.conversation).catch(() => {}), RECHECK_MS);
    return conversation;
  }

  const burnAt = (sessionId) =>
    api.burn(sessionId).catch((error) => {
      if (error.code !== "unknown_session") throw error;
    });

  store.watch(["field", "conversation"], ({ field, conversation }) => {
    if (!conversation || !field || [conversation.field, movingTo].includes(field)) return;
    movingTo = field;
    attempt(() => update((id) => api.moveTo(id, field))).finally(() => (movingTo = null));
  });

  async function open() {
    if (!id) return;
    const conversation = await update(api.conversation);
    store.set({ card: lastCard(conversation) });
  }

  return {
    id: () => id,
    adopt,
    withId,
    update,
    open,
    refresh: () => update(api.conversation),
    /** Replaces the conversation, which is burnt once the bundle has been taken. */
    async importBundle(file) {
      const replaced = id;
      const conversation = await api.conversation((await api.importBundle(file)).session_id);
      requests++;
      adopt(conversation.session_id);
      if (store.state.status?.durable === false) keep("bundle", conversation);
      const { field } = conversation;
      store.set({ conversation, field, card: lastCard(conversation), live: null });
      if (replaced) await burnAt(replaced);
    },
    async burn() {
      await burnAt(id);
      requests++;
      for (const typed of ["builder", "edits", "team"]) discard(typed);
      forget();
      store.set({ live: null, unsent: [] });
    },
  };
}
