import { readRecords } from "./ndjson.js";

const [desk, idea, verdict, echoes, reply] = ["desk", "idea", "verdict", "echoes", "reply"].map(
  (id) => document.getElementById(id),
);

function cite(match) {
  const link = document.createElement("a");
  link.textContent = `Page ${match.page}: ${match.title}`;
  if (/^https?:/.test(match.url ?? "")) link.href = match.url;
  const item = document.createElement("li");
  item.append(link, ` “${match.evidence}”`);
  return item;
}

desk.addEventListener("submit", async (event) => {
  event.preventDefault();
  for (const part of [verdict, echoes, reply]) part.replaceChildren();
  const response = await fetch("/api/agent-turn", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ message: idea.value }),
  });
  if (!response.ok) return reply.append((await response.json()).error.message);
  for await (const record of readRecords(response.body)) {
    if (record.type === "card" && record.kind === "research") {
      verdict.append(`${record.data.verdict.toUpperCase()} (${record.data.searched} pages searched)`);
      echoes.append(...record.data.echoes.map(cite));
    }
    reply.append(record.text ?? record.message ?? "");
  }
});
