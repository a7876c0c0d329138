import { call, file, keepTyped, work } from "/kit/api.js";
import { button, byId, download, el, fill, onClick, onSubmit } from "/shared/dom.js";
import { mountRecorder } from "/kit/recording.js";
import { createSpeaker } from "/kit/speech.js";
import { attempt, progress } from "/kit/status.js";
import { createStage } from "./stage.js";

const setWords = keepTyped(byId("words"));
const speaker = createSpeaker();
// Played fast and unpitched, a human voice is no longer quite one.
speaker.audio.preservesPitch = false;
speaker.setSpeed(1.18);
let [stage, isThinking, turnsShown] = [];

/** Another tab may have moved the game on. */
const catchUp = () => attempt(null, async () => show(await call("GET", "game")));
const change = async (...request) => (await attempt(null, async () => show(await call(...request), true))) || catchUp();
const keepRecord = ({ detail }) =>
  detail < 2 && attempt(null, async () => download(await file("GET", "record"), "first-contact.txt"));

const told = (turn) => [
  el("p.hint", {}, `You: ${turn.words}`),
  el("p.speech", {}, `Oo: ${turn.reply}`),
  turn.not_understood && el("p.hint", {}, `It did not understand: ${turn.not_understood}`),
  turn.why_it_waited && !turn.proposed && el("p.hint", {}, `Oo waited, because ${turn.why_it_waited}.`),
  turn.used && el("p.step", {}, `✦ It used “${turn.used}”.`),
];

function moment({ proposal, ledger, at, won, turns, challenges }, note) {
  const decide = (confirms) => () => change("POST", "proposal", { confirms, shown: proposal });
  if (proposal)
    return [
      note && el("p", {}, note),
      el("p", {}, "Oo thinks that ", el("strong", {}, proposal.name), ` means “${proposal.meaning}”.`),
      ledger.some(({ name }) => name === proposal.name) && el("p.hint", {}, "This would replace the meaning that it has."),
      el("div.row", {}, button("Yes, learn it", decide(true), "primary"), button("Not quite", decide(false))),
    ];
  if (won === challenges)
    return [
      el("p", {}, note),
      el("p", {}, `The saucer hums. After ${turns.length} exchanges, Oo goes home with your ideas.`),
      button("Keep the record of the encounter", keepRecord, "primary"),
    ];
  return note && [el("p", {}, note), won > at && button("Go on", () => change("POST", "next"), "primary")];
}

const entry = ({ name, meaning, applied }) =>
  el(
    "li",
    {},
    el("strong", {}, name),
    meaning,
    el(
      "div.row.hint",
      {},
      `Applied ${applied} ${applied === 1 ? "time" : "times"}`,
      button("Forget", () => change("DELETE", `ledger/${encodeURIComponent(name)}`), "plain", {
        "aria-label": `Forget ${name}`,
      }),
    ),
  );

const isOnStage = (scene) => JSON.stringify(stage?.scene) === JSON.stringify(scene);

function show(game, takeFocus) {
  const { title, brief, hints, scene, challenges, forgotten } = game;
  const isWon = game.won > game.at;
  if (!isOnStage(scene)) stage = createStage(scene);
  stage.arrange(game.places);
  byId("stage").classList.toggle("won", isWon);
  const stars = "★".repeat(game.won).padEnd(challenges, "☆");
  const step = `${stars} Challenge ${game.at + 1} of ${challenges}`;
  for (const [id, text] of Object.entries({ title, brief, step })) fill(byId(id), text);
  fill(byId("hint"), hints.map((hint) => el("li", {}, hint)));
  byId("hints").open = hints.length > 1 && !isWon;
  turnsShown = game.turns.length;

  const last = game.turns.at(-1)?.challenge === game.at && game.turns.at(-1);
  const asked = moment(game, last?.note);
  fill(byId("latest"), last && told(last), asked && el("div.moment", {}, asked));
  byId("say").hidden = isWon;
  const nothing = el("li.hint", {}, "Nothing yet. It knows words, and has never lived.");
  const canUndo = forgotten && game.ledger.every(({ name }) => name !== forgotten.name);
  const undo = canUndo && el("li.hint", {}, `Oo forgot “${forgotten.name}”. `, button("Undo", () => change("POST", "ledger")));
  fill(byId("ledger"), game.ledger.length ? game.ledger.map(entry) : nothing, undo);
  fill(byId("log"), game.turns.map((turn) => el("li", {}, `You: ${turn.words}`, el("br"), `Oo: ${turn.reply}`)));
  if (!takeFocus) return;
  (byId("latest").querySelector("button") ?? byId("words")).focus({ preventScroll: true });
  (isWon || game.proposal ? byId("latest") : byId("say")).scrollIntoView({ block: "nearest" });
}

async function say(words) {
  if (isThinking) return;
  let game;
  byId("stage").classList.toggle("thinking", (isThinking = true));
  await attempt("Oo is thinking", async () => (game = await work("turns", { words }, { progress })));
  byId("stage").classList.remove("thinking");
  if (game) {
    const turn = game.turns.at(-1);
    setWords("");
    speaker.stop();
    // A typed "yes" is no new turn.
    const isNew = game.turns.length > turnsShown;
    if (isNew && byId("voice").ariaPressed === "true") attempt(null, () => speaker.say(turn.reply));
    fill(byId("latest"));
    // Another tab may have moved the game on.
    if (isNew && isOnStage(game.scene)) await stage.act(turn.action);
    show(game, true);
  } else await catchUp();
  isThinking = false;
}

onSubmit(byId("say"), ({ words }) => say(words));
onClick("voice", ({ target }) => (target.ariaPressed = target.ariaPressed !== "true"));
onClick("restart", () => confirm("Begin again? Oo will forget everything.") && change("DELETE", "game"));
mountRecorder(byId("speak"), (words) => say(setWords(words)), { onStart: speaker.stop });
// After a first tap, another button may have slid under the finger.
byId("ledger").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
document.addEventListener("visibilitychange", () => document.hidden || isThinking || catchUp());
catchUp();
