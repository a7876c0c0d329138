// The board owns each idea's verdict and seal. A card only remembers how they stood.

/** "echo", "unwritten", "unclear" or, for either of the first two that is not sure, "close". */
export const outcome = (check) =>
  check?.verdict && check.verdict !== "unclear" && check.sure === false ? "close" : check?.verdict;

const checkOf = ({ kind, data }) => (kind === "save_idea" ? data.idea.check : data.verdict && data);

/** The board entry that a card is about, if it is still there. */
export const entryOf = (card, conversation) =>
  conversation?.board.find(({ id, pitch }) =>
    card.idea ? id === card.idea : pitch === (checkOf(card)?.idea ?? card.data.pitch),
  );

function comparedNow(card, board) {
  const now = card.data.ranked.flatMap(({ id }) => board.find((idea) => idea.id === id) ?? []);
  const facts = (ideas) => JSON.stringify(ideas.map(({ title, check }) => [title, check]));
  if (facts(now) === facts(card.data.ranked)) return card;
  const ranked = now.toSorted((a, b) => (b.check?.total ?? 0) - (a.check?.total ?? 0));
  return { ...card, data: { ranked, tradeoffs: [] } };
}

/** The card with its ideas as they stand now. It is `gone` if its idea has left the board. */
export function asItStands(card, { conversation, live }) {
  // The board hears of a turn only when it is done.
  if (!card || !conversation || card === live?.card) return card;
  if (card.kind === "compare_ideas") return comparedNow(card, conversation.board);
  if (!["echo", "unwritten"].includes(checkOf(card)?.verdict)) return card;
  const idea = entryOf(card, conversation);
  if (!idea) return { ...card, gone: true };
  if (!idea.check) return { ...card, kind: "save_idea", data: { idea } };
  return { ...card, data: card.kind === "save_idea" ? { idea } : idea.check };
}
