import { byId } from "../dom.js";
import { visit } from "../storage.js";

/** The bookmarks along the top of the book, as ARIA tabs. */
export function mountRibbons({ store }) {
  const tabs = [...byId("ribbons").children];
  const viewOf = (tab) => tab.getAttribute("aria-controls");

  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => store.set({ view: viewOf(tab) }));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      const target = tabs.at(next % tabs.length);
      target.focus();
      target.click();
    });
  });

  // With the slash it is no element's id, so the browser scrolls nowhere.
  const inAddress = () => tabs.map(viewOf).find((view) => location.hash === `#/${view}`) ?? "ink";
  store.set({ view: inAddress() });
  addEventListener("popstate", () => store.set({ view: inAddress() }));

  store.watch(["view"], ({ view }) => {
    if (view !== inAddress()) visit(`#/${view}`);
    const left = document.activeElement.closest(".spread");
    scrollTo(0, 0);
    for (const tab of tabs) {
      const open = viewOf(tab) === view;
      tab.setAttribute("aria-selected", open);
      tab.tabIndex = open ? 0 : -1;
      byId(viewOf(tab)).hidden = !open;
      // A button that turns to another part of the book must not take the focus away with it.
      if (open && left?.hidden) tab.focus();
    }
  });
}
