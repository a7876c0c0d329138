// What other teams are building now, and the builder's own claim.

import { button, el, icon } from "../dom.js";
import { entryOf } from "../standing.js";
import { count } from "../words.js";

export const claimFacts = ({ pitch, wants, contact }) => [
  el("q", {}, pitch),
  wants && el("p.aside", {}, "Would like help: ", el("bdi", {}, wants)),
  contact && el("p.aside", {}, "To reach them: ", el("bdi", {}, contact)),
];

export const beingBuilt = (claims = []) =>
  claims.length > 0 &&
  el(
    "section.claims",
    {},
    el("h3", {}, icon("flag"), " Being built now"),
    el(
      "ul",
      {},
      claims.map((claim) =>
        el("li", {}, el("strong", {}, el("bdi", {}, claim.team)), " ", claimFacts(claim)),
      ),
    ),
  );

function claimOf(check, conversation) {
  const idea = entryOf({ data: check }, conversation);
  return conversation?.claims?.find((claim) => claim.idea === idea?.id);
}

export const isClaimed = (check, { store }) => Boolean(claimOf(check, store.state.conversation));

export function ownClaim(check, { store, claims }) {
  const claim = claimOf(check, store.state.conversation);
  if (!claim) return null;
  const differs = claim.pitch !== check.idea.trim().split(/\s+/).join(" ");
  return el(
    "p.own-claim",
    {},
    icon("flag"),
    " Claimed for ",
    el("bdi", {}, claim.team),
    differs && [" as ", el("q", {}, claim.pitch)],
    ". ",
    claim.checks > 0 && `Others have checked it ${count(claim.checks, "time")}. `,
    button("Change", () => claims.ask({ id: claim.idea, pitch: check.idea }, claim), "quiet"),
    " ",
    button("Withdraw", () => claims.withdraw(claim), "quiet"),
  );
}
