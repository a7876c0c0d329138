// Runs one turn at a time, and publishes it as `live`:
// {key, request, label, corrections,
//  working, nearest, gaps, card, reply, notices, silence, trouble}.

import { Trouble } from "./net/api.js";

// After this long with no event, the page says that it is waiting; then, that something is wrong.
const SILENCES_MS = { pause: 4_000, stall: 20_000 };
// How much longer the language model may take on a laptop, once it is known to be at work.
const BRAIN_MS = 40_000;
// How long the server gets to end a stopped reply in good order.
const STOP_GRACE_MS = 2_000;

const cutShort = () => new Trouble("cut_short", "The ink ran out before the reply was finished.");

/** Whether a turn is under way and has shown nothing yet. */
export const isSearching = (live) => Boolean(live) && !live.card && !live.reply && !live.trouble;

export function createTurns({ store, api, session, tell }) {
  let current = null;

  async function openStream(request, signal) {
    const ask = (session_id) =>
      api.turn({ ...request, session_id, field: store.state.field }, signal);
    try {
      return await session.withId(ask);
    } catch (error) {
      if (error.code !== "forgotten") throw error;
      tell(error.message);
      return ask(null);
    }
  }

  /** Resolves to whether the turn was finished. A new turn interrupts the one before. */
  async function run(request, label = request.message) {
    current?.abort();
    const turn = (current = new AbortController());
    let live = { key: turn, request, label, corrections: [], card: null, reply: "", notices: [] };
    let timers = [];

    function publish(changes) {
      live = { ...live, ...changes };
      if (current === turn) store.set({ live });
    }
    function resetWatchdog(grace = 0) {
      timers.forEach(clearTimeout);
      timers = Object.entries(SILENCES_MS).map(([silence, ms]) =>
        setTimeout(publish, ms + grace, { silence }),
      );
      publish({ silence: null });
    }

    const without = () => store.state.unsent.filter((text) => text !== request.message);
    // The server stores a turn before it sends the reply's first word.
    const stored = () => request.message && store.set({ unsent: without() });

    async function follow() {
      for await (const event of await openStream(request, turn.signal)) {
        resetWatchdog(event.type === "working" || event.type === "gap" ? BRAIN_MS : 0);
        switch (event.type) {
          case "start":
            session.adopt(event.session_id);
            publish({ corrections: event.corrections });
            break;
          case "nearest":
            publish({ nearest: event, working: null });
            break;
          case "working":
            publish({ working: event.text });
            break;
          case "gap":
            publish({ gaps: [...(live.gaps ?? []), event.gap] });
            break;
          case "card":
            store.set({ card: { ...event, fresh: true } });
            publish({ card: store.state.card, working: null });
            break;
          case "token":
            if (!live.reply) stored();
            publish({ reply: live.reply + event.text });
            break;
          case "notice":
            publish({ notices: [...live.notices, event.text] });
            break;
          case "error":
            throw new Trouble(event.code, event.message);
          case "done":
            return session.refresh();
        }
      }
      throw cutShort();
    }

    try {
      resetWatchdog();
      if (request.message) store.set({ unsent: [...without(), request.message] });
      await follow();
      if (current === turn) store.set({ live: null });
      return true;
    } catch (error) {
      const stopped = turn.signal.aborted && new Trouble("stopped", "Stopped.");
      publish({
        silence: null,
        trouble: stopped || (error instanceof Trouble ? error : cutShort()),
      });
      // The idea may have reached the board before the stream broke.
      if (live.card) session.refresh().catch(() => {});
      return false;
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  return {
    run,
    /** A button's turn. `label` stands in the conversation for what the builder asked. */
    act(tool, args, label) {
      store.set({ view: "ink" });
      return run({ action: { tool, args } }, label);
    },
    stop() {
      const turn = current;
      const hangUp = () => turn.abort();
      if (!session.id()) return hangUp();
      setTimeout(hangUp, STOP_GRACE_MS);
      api.stop(session.id()).catch(hangUp);
    },
  };
}
