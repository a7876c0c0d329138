import { call } from "/kit/api.js";
import { button, byId, el, fill, onClick, onFiles } from "/kit/dom.js";
import { attempt, tell } from "/kit/status.js";
import { field, NUMBER, savingForm } from "./parts.js";

const SHOWN = 50;
let catalogue;

const store = () =>
  attempt(null, () => call("PUT", "catalogue", { ...catalogue, items: catalogue.items.filter((item) => item.description) }));

function itemForm(item) {
  function remove() {
    catalogue.items = catalogue.items.filter((other) => other !== item);
    store().then(draw);
  }
  return savingForm(
    "form.line",
    (values) => Object.assign(item, values) && store(),
    true,
    el(
      "div.cells",
      {},
      field("Description", "description", item.description, { required: true, maxlength: 200 }),
      field("Unit", "unit", item.unit, { maxlength: 40 }),
      field("Price", "rate", item.rate, NUMBER),
      el("div.row.foot", {}, button("Remove", remove, "plain", { "aria-label": `Remove ${item.description}` })),
    ),
  );
}

function draw() {
  const wanted = byId("find-price").value.toLowerCase();
  const found = catalogue.items.filter(({ description }) => description.toLowerCase().includes(wanted));
  const more = found.length > SHOWN && el("p.hint", {}, `And ${found.length - SHOWN} more. Search for them.`);
  fill(byId("items"), found.slice(0, SHOWN).map(itemForm), more);
}

export async function loadPrices() {
  catalogue = await call("GET", "catalogue");
  byId("sample").hidden = !catalogue.is_sample;
}

export const openPrices = () => loadPrices().then(draw);

byId("find-price").addEventListener("input", draw);
onClick("add-item", () => {
  catalogue.items.push({ description: "" });
  byId("items").appendChild(itemForm(catalogue.items.at(-1))).elements[0].focus();
});
onFiles(byId("price-file"), ([content]) =>
  attempt("Reading the prices", async () => {
    if (!catalogue.is_sample && !confirm("Replace your prices with this file?")) return;
    const { items, skipped } = await call("POST", "catalogue", content);
    fill(byId("skipped"), skipped.map((reason) => el("li", {}, reason)));
    await openPrices();
    tell(`Loaded ${items.length} prices, and skipped ${skipped.length} rows.`);
  }),
);
