// Paper, quill and wax, made from noise and sine waves. Silent until the builder asks.

import { byId } from "../dom.js";
import { outcome } from "../standing.js";
import { keep, kept } from "../storage.js";

function play(audio, source, { after = 0, seconds, volume }, ...filters) {
  const start = audio.currentTime + after;
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.015);
  envelope.gain.exponentialRampToValueAtTime(0.0001, start + seconds);
  [...filters, envelope, audio.destination].reduce((from, to) => from.connect(to), source);
  source.start(start);
  source.stop(start + seconds);
}

function rustle(audio, frequency, shape) {
  const buffer = audio.createBuffer(1, audio.sampleRate * shape.seconds, audio.sampleRate);
  buffer.copyToChannel(
    buffer.getChannelData(0).map(() => Math.random() * 2 - 1),
    0,
  );
  const band = new BiquadFilterNode(audio, { type: "bandpass", frequency });
  play(audio, new AudioBufferSourceNode(audio, { buffer }), shape, band);
}

const tone = (audio, frequency, shape) =>
  play(audio, new OscillatorNode(audio, { frequency }), shape);

const SOUNDS = {
  pages: (audio) =>
    [0, 0.13, 0.26, 0.39].forEach((after) =>
      rustle(audio, 1800, { after, seconds: 0.25, volume: 0.08 }),
    ),
  quill: (audio) =>
    [0, 0.09, 0.22].forEach((after) =>
      rustle(audio, 5200, { after, seconds: 0.12, volume: 0.025 }),
    ),
  wax: (audio) => tone(audio, 78, { after: 1.3, seconds: 0.3, volume: 0.3 }),
  gold: (audio) =>
    [784, 988, 1319].forEach((pitch, at) =>
      tone(audio, pitch, { after: 0.6 + at / 8, seconds: 1.4, volume: 0.035 }),
    ),
};

export function mountSound({ store }) {
  const toggle = byId("sound");
  let on = Boolean(kept("sound"));
  let audio;
  let before = null;

  const sound = (name) => on && SOUNDS[name]((audio ??= new AudioContext()));

  toggle.setAttribute("aria-pressed", on);
  toggle.addEventListener("click", () => {
    on = !on;
    keep("sound", on);
    toggle.setAttribute("aria-pressed", on);
    sound("quill");
  });
  store.watch(["live"], ({ live }) => {
    if (live && live.key !== before?.key) sound("pages");
    else if (live?.card && !before.card) {
      if (live.card.data.seal) sound("wax");
      if (outcome(live.card.data) === "unwritten" || live.card.data.gaps) sound("gold");
    } else if (live && live.reply !== before.reply) sound("quill");
    before = live;
  });
}
