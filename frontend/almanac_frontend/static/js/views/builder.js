// The builder's profile and goals. Saving either is a turn, exactly as if it had been said.

import { byId, el, fill } from "../dom.js";
import { drafts } from "../storage.js";

const MOST_CHARACTERS = 500;

export function mountBuilder({ store, turns, tell }) {
  const [profile, goals] = [byId("profile"), byId("goals")];
  const lines = [...profile.querySelectorAll("input")];
  const unsaved = drafts("builder");
  const saved = (name) => store.state.conversation?.profile[name] ?? "";
  const ticked = () => new FormData(goals).getAll("goal");

  /** Shows what was typed and is not yet saved, and otherwise what is saved. */
  function show({ conversation }) {
    for (const line of lines) {
      if (unsaved.get(line.name)?.trim() === saved(line.name)) unsaved.set(line.name, null);
      const text = unsaved.get(line.name) ?? saved(line.name);
      if (line.value.trim() !== text.trim()) line.value = text;
      const tooLong = [...text.trim()].length > MOST_CHARACTERS;
      line.setCustomValidity(tooLong ? `Keep this to ${MOST_CHARACTERS} characters.` : "");
    }
    const chosen = unsaved.get("goals") ?? conversation?.goals ?? [];
    for (const box of goals.querySelectorAll("input")) box.checked = chosen.includes(box.value);
    byId("profile-unsaved").hidden = lines.every(({ name }) => unsaved.get(name) === null);
  }

  /** Either button saves the whole spread, and stays on it. */
  async function save(event) {
    event.preventDefault();
    if (!profile.reportValidity()) return;
    const actions = lines
      .filter(({ name, value }) => value.trim() !== saved(name))
      .map(({ name, value }) => ["update_profile", { field: name, value: value.trim() }]);
    if (unsaved.get("goals") || event.target === goals)
      actions.push(["set_goals", { goals: ticked() }]);
    for (const [tool, args] of actions) {
      const label = tool === "set_goals" ? "Set my goals" : "Note this about me";
      if (!(await turns.run({ action: { tool, args } }, label)))
        return tell(store.state.live?.trouble?.message ?? "Not saved.");
    }
    unsaved.set("goals", null);
    tell("Mothback has made a note of it.");
  }

  for (const form of [profile, goals]) form.addEventListener("submit", save);
  profile.addEventListener("input", ({ target }) => {
    unsaved.set(target.name, target.value);
    show(store.state);
  });
  goals.addEventListener("change", () => unsaved.set("goals", ticked()));

  const group = (legend, prizes) =>
    prizes.length > 0 &&
    el(
      "fieldset",
      {},
      el("legend", {}, legend),
      prizes.map(({ id, name, description }) =>
        el(
          "label.choice",
          {},
          el("input", { type: "checkbox", name: "goal", value: id }),
          el("span", {}, el("strong", {}, name), " ", description),
        ),
      ),
    );

  store.watch(["pack"], ({ pack }) => {
    if (!pack) return;
    const groups = [group("Tracks", pack.tracks), group("Goals", pack.goals)].filter(Boolean);
    fill(
      byId("goal-choices"),
      groups.length ? groups : el("p.aside", {}, "This event names no goals."),
    );
  });
  store.watch(["conversation", "pack"], show);
}
