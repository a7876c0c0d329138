// The event pack as a form. What the form has no control for is kept as it was.

import { byId, el, fill } from "../dom.js";
import { count } from "../words.js";
import { get, runTask } from "./api.js";
import { action, onSubmit, whenShown, workIn } from "./parts.js";
import { slug } from "./projects.js";

const UNDESCRIBED = "The organisers have not described it.";
const fold = (text) => (text ?? "").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function localTime(iso) {
  const time = new Date(iso);
  return iso ? new Date(time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
}

/** A row of controls. Its `read` returns what they hold. */
function row(name, read, ...controls) {
  function remove() {
    (node.nextElementSibling ?? node.parentNode.nextElementSibling).querySelector("button").focus();
    node.remove();
  }
  const node = el("div.row", {}, controls, action("Remove", name, remove));
  return Object.assign(node, { read });
}

function prizeRow({ kind, entrants, ...prize }) {
  const picker = el("select", {}, new Option("Track", "track"), new Option("Prize", "prize"));
  picker.value = kind;
  const name = el("input", { required: true, value: prize.name });
  const about = el("input", { value: prize.description === UNDESCRIBED ? "" : prize.description });
  function read() {
    const { examples, hours, max_model_billions, local_only, evidence, link, ...shared } = prize;
    const typed = { name: name.value, description: about.value.trim() || UNDESCRIBED };
    return { kind: picker.value, ...(picker.value === kind ? prize : shared), ...typed };
  }
  return row(
    prize.name ?? "",
    read,
    el("label.narrow", {}, "Kind", picker),
    el("label.wide", {}, entrants ? `Name (${count(entrants, "entrant")})` : "Name", name),
    el("label.wide", {}, "What it is for", about),
  );
}

function ruleRow(rule = {}) {
  const example = "Teams have up to four people.";
  const text = el("textarea", { rows: 2, required: true, placeholder: example }, rule.text);
  return row("", () => ({ ...rule, text: text.value }), el("label.wide", {}, "Rule", text));
}

/** Gives an id to each that has none. */
function withIds(items, idFor) {
  const taken = new Set(items.map(({ id }) => id));
  return items.map((item) => {
    let id = item.id ?? idFor(item);
    for (let n = 2; !item.id && taken.has(id); n++) id = `${idFor(item)}-${n}`;
    taken.add(id);
    return { ...item, id };
  });
}

export function mountDetails({ store, loadEvents }) {
  const [form, prizes, rules] = ["pack", "prizes", "rules"].map(byId);
  const run = workIn("details");
  const read = (list) => [...list.children].map((node) => node.read());
  let [pack, field, isChanged] = [];

  function unlisted() {
    const names = read(prizes).flatMap(({ name, tag, variants = [] }) => [name, tag, ...variants]);
    const known = new Set(names.map(fold));
    return (store.state.proposals[field] ?? []).filter(({ tag }) => !known.has(fold(tag)));
  }

  function offerProposals() {
    const { length } = unlisted();
    const offer = { hidden: !length, textContent: `Add ${length} from the export` };
    Object.assign(byId("add-proposed"), offer);
  }

  async function load(event) {
    if (event.name === field && isChanged) return offerProposals();
    const loaded = await get(`pack?field=${event.name}`);
    [pack, field, isChanged] = [loaded, event.name, false];
    // The generic pack's prizes are only examples.
    const isGeneric = pack.name !== event.title;
    if (isGeneric) pack = { ...pack, goals: [], hashtag: null };
    form.title.value = isGeneric ? "" : pack.name;
    form.build_hours.value = pack.build_hours;
    for (const time of ["starts_at", "ends_at"]) form[time].value = localTime(pack[time]);
    const rows = (kind, list) => list.map((prize) => prizeRow({ ...prize, kind }));
    fill(prizes, rows("track", pack.tracks), rows("prize", pack.goals));
    if (isGeneric) prizes.append(...unlisted().map(prizeRow));
    fill(rules, pack.rules.map(ruleRow));
    offerProposals();
  }

  function filledIn() {
    const all = withIds(read(prizes), ({ kind, name }) => slug(name) || kind);
    const ofKind = (wanted) => all.flatMap(({ kind, ...prize }) => (kind === wanted ? prize : []));
    const time = (name) => (form[name].value ? new Date(form[name].value).toISOString() : null);
    return {
      ...pack,
      name: form.title.value,
      starts_at: time("starts_at"),
      ends_at: time("ends_at"),
      build_hours: Number(form.build_hours.value),
      tracks: ofKind("track"),
      goals: ofKind("prize"),
      rules: withIds(read(rules), () => "rule"),
    };
  }

  function add(list, ...rows) {
    list.append(...rows);
    rows[0].querySelector("input, textarea").focus();
    offerProposals();
  }
  byId("add-prize").addEventListener("click", () => add(prizes, prizeRow({ kind: "prize" })));
  byId("add-proposed").addEventListener("click", () => add(prizes, ...unlisted().map(prizeRow)));
  byId("add-rule").addEventListener("click", () => add(rules, ruleRow()));
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  byId("zone").textContent = `Times are in ${zone}. Claims expire when submissions close.`;

  form.addEventListener("input", () => (isChanged = true));
  form.addEventListener("click", ({ target }) => target.type === "button" && (isChanged = true));
  addEventListener("beforeunload", (event) => isChanged && event.preventDefault());
  onSubmit(form, () =>
    run("Saving", async (report) => {
      await runTask("PUT", `fields/${field}/pack`, filledIn(), report);
      isChanged = false;
      await loadEvents();
      return ["Saved. ", el("a", { href: "#invite" }, "Next: invite the builders")];
    }),
  );
  whenShown(store, "details", (event) => run(null, () => load(event)));
}
