// Reads one reply aloud at a time.

import { button } from "../dom.js";

let stopReading = () => {};

export function readAloudButton(turn, { api, session, attempt }) {
  const control = button("Read aloud", toggle, "quiet");
  let reading = null;

  function stop() {
    reading?.pause();
    URL.revokeObjectURL(reading?.src);
    reading = null;
    control.textContent = "Read aloud";
  }

  function toggle() {
    if (reading) return stop();
    stopReading();
    stopReading = stop;
    const audio = (reading = Object.assign(new Audio(), { onended: stop }));
    control.textContent = "Stop reading";
    attempt(async () => {
      try {
        const speech = await api.speech(session.id(), turn.id);
        if (reading !== audio) return;
        audio.src = URL.createObjectURL(speech);
        await audio.play();
      } catch (error) {
        if (reading !== audio) return;
        stop();
        throw error;
      }
    });
  }
  return control;
}
