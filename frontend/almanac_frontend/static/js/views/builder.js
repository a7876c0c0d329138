// The builder's profile and goals. Saving either is a turn, exactly as if it had been said.

import { byId, el, fill } from "../dom.js";

export function mountBuilder({ store, turns, tell }) {
  const [profile, goals] = [byId("profile"), byId("goals")];
  const lines = [...profile.querySelectorAll("input")];
  const saved = (name) => store.state.conversation?.profile[name] ?? "";

  /** Runs the actions in order, staying on this spread. */
  async function save(actions, label) {
    for (const action of actions) {
      if (!(await turns.run({ action }, label)))
        return tell(store.state.live?.trouble?.message ?? "Not saved.");
    }
    tell("Mothback has made a note of it.");
  }

  profile.addEventListener("submit", (event) => {
    event.preventDefault();
    const changed = lines.filter(({ name, value }) => value.trim() !== saved(name));
    const note = ({ name, value }) => ({
      tool: "update_profile",
      args: { field: name, value: value.trim() },
    });
    save(changed.map(note), "Note this about me");
  });
  goals.addEventListener("submit", (event) => {
    event.preventDefault();
    save(
      [{ tool: "set_goals", args: { goals: new FormData(goals).getAll("goal") } }],
      "Set my goals",
    );
  });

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
  // Setting defaults leaves alone whatever the builder has changed and not yet saved.
  store.watch(["conversation", "pack"], ({ conversation }) => {
    for (const line of lines) line.defaultValue = saved(line.name);
    for (const box of goals.querySelectorAll("input")) {
      box.defaultChecked = Boolean(conversation?.goals.includes(box.value));
    }
  });
  store.watch(["view"], () => [profile, goals].forEach((form) => form.reset()));
}
