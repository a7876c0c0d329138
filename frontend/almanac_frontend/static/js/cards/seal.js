// The wax seal. Each of its five fans is gilded outwards as far as its score.

import { bullets, el } from "../dom.js";
import { SCORES } from "../words.js";

// Where the fans begin and end on the wax, in percent of its width.
const FAN = { inner: 12.5, outer: 29.5 };

function wedge(index, score) {
  const reach = FAN.inner + ((FAN.outer - FAN.inner) * score) / 10;
  const arc = Array.from({ length: 9 }, (_, step) => {
    const angle = ((index - 0.5 + step / 8) * 2 * Math.PI) / 5;
    return `${50 + reach * Math.sin(angle)}% ${50 - reach * Math.cos(angle)}%`;
  });
  return `polygon(50% 50%, ${arc.join()})`;
}

export function sealOf({ seal, total }) {
  const group = `scores-${Math.random()}`;
  const fans = [];
  const scores = Object.entries(SCORES).map(([key, name], index) => {
    const { score, reasons, to_raise: toRaise } = seal[key];
    const fan = el("i.gilt", {
      "--earned": wedge(index, score),
      "--bare": wedge(index, 0),
      "--order": index,
    });
    fans.push(fan);
    const shine = (lit) => () => fan.classList.toggle("lit", lit);
    const listeners = {
      onpointerenter: shine(true),
      onpointerleave: shine(false),
      onfocus: shine(true),
      onblur: shine(false),
    };
    return el(
      "details.score",
      { name: group },
      el(
        "summary",
        { "--score": score, ...listeners },
        el("span", {}, name),
        el("b", {}, score.toFixed(1)),
      ),
      bullets(reasons),
      toRaise.map((advice) => el("p.aside", {}, el("strong", {}, "To raise it: "), advice)),
    );
  });
  const label = `The seal: ${total.toFixed(1)} out of 10`;
  return el(
    "div.seal",
    {},
    el("div.wax", { role: "img", "aria-label": label }, fans, el("b", {}, total.toFixed(1))),
    el("div.scores", {}, scores),
  );
}
