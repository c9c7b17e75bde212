// What a result shows is kept in its address and nowhere else, so a link, a reload, Back and Forward all agree.
import { byId } from "./common.js";

const DEFAULTS = {
  where: "",
  sort: byId("sites")?.dataset.firstSort ?? "score",
  descending: byId("sites")?.dataset.firstSort === "score",
  calls_only: byId("calls-only")?.defaultChecked ?? true,
  cutoff: "model",
  offset: 0,
};
const CHOICES = {
  sort: [...document.querySelectorAll("[data-sort]")].map((heading) => heading.dataset.sort),
  cutoff: [...document.querySelectorAll("select.cutoff option")].map((option) => option.value),
};

let show = () => {};

export function currentView() {
  const query = new URLSearchParams(location.search);
  const view = { ...DEFAULTS };
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    const text = query.get(name);
    if (text === null || CHOICES[name]?.includes(text) === false) continue;
    if (typeof usual === "boolean") view[name] = text === "true";
    else if (typeof usual === "number") view[name] = /^\d{1,9}$/.test(text) ? Number(text) : usual;
    else view[name] = text;
  }
  return view;
}

/** A new filter is a step that Back undoes. Sorting and paging are not, or Back would seldom leave the page. */
export function changeView(changes) {
  const before = currentView();
  const view = { ...before, ...changes };
  const address = new URL(location);
  address.search = new URLSearchParams(Object.entries(view).filter(([name, value]) => value !== DEFAULTS[name]));
  if (view.where === before.where) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  show(view);
}

export function onViewChange(listener) {
  show = listener;
  window.onpageshow = window.onpopstate = () => show(currentView());
}
