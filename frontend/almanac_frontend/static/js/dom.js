// Everything on the page is built here, from nodes. No string is ever parsed as markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** Replaces a node's children. Lists are flattened, and absent children left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** `el("p.aside", {title}, "text")`. Names that begin with `on` listen; with `--`, style. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  return dress(node, attributes, children);
}

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS(SVG, tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: `icon icon-${name}` }, svg("use", { href: `/static/art/icons.svg#${name}` }));

export const button = (label, onclick, kind = "button") =>
  el(`button.${kind}`, { type: "button", onclick }, label);

export const bullets = (items) =>
  el(
    "ul.bullets",
    {},
    items.map((item) => el("li", {}, item)),
  );

/** A heading with its content, or nothing if there is no content. */
export const section = (heading, items, render = bullets) =>
  items.length > 0 && [el("h3", {}, heading), render(items)];

/** Prose in which the server has put tags and names between backticks. */
export const withCode = (text) =>
  (text ?? "").split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));

/** A link only if the address is a web address. */
export const link = (url, label) =>
  /^https?:\/\//i.test(url ?? "")
    ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label)
    : el("span", {}, label);

/** Calls `take` with each file that is picked, even the same one twice. */
export function onFile(input, take) {
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = "";
    if (file) take(file);
  });
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  // Safari reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const motionAllowed = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;
