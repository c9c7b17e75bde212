import { byId, get, showError } from "./common.js";

const PAGE_ROWS = 15;
const FLANK = 20;

const section = byId("sites");
const view = { sort: "score", descending: true, offset: 0 };
let total = 0;
let latestRequest = 0;

const thousands = (number) => number.toLocaleString("en");

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

function row(site) {
  const { context } = site;
  const sequence = [context.slice(0, FLANK), element("mark", "", context[FLANK]), context.slice(FLANK + 1)];
  const values = [
    site.chrom,
    thousands(site.start + 1),
    site.strand.replace("-", "−"),
    site.score.toFixed(4),
    site.pvalue < 0.001 ? site.pvalue.toExponential(1) : site.pvalue.toPrecision(3),
  ];
  return element(
    "tr",
    "",
    ...values.map((value) => element("td", "", value)),
    element("td", "text", site.call ? "yes" : "no"),
    element("td", "text sequence", ...sequence),
  );
}

function draw(sites) {
  section.querySelector("tbody").replaceChildren(...sites.map(row));
  for (const heading of section.querySelectorAll("[data-sort]")) {
    heading.ariaSort = heading.dataset.sort !== view.sort ? null : view.descending ? "descending" : "ascending";
  }
  const end = view.offset + sites.length;
  byId("shown").textContent = total ? `${thousands(view.offset + 1)}–${thousands(end)} of ${thousands(total)}` : "No calls";
  byId("first").disabled = byId("previous").disabled = view.offset === 0;
  byId("next").disabled = byId("last").disabled = end >= total;
}

async function show(changes) {
  const request = ++latestRequest;
  Object.assign(view, changes);
  const query = new URLSearchParams({ ...view, calls_only: byId("calls-only").checked, limit: PAGE_ROWS });
  try {
    const page = await (await get(`${section.dataset.url}?${query}`)).json();
    if (request !== latestRequest) return;
    total = page.total;
    draw(page.sites);
    showError("");
  } catch (error) {
    showError(error.message);
  }
}

function turnTo(offset) {
  const lastOffset = Math.floor((total - 1) / PAGE_ROWS) * PAGE_ROWS;
  show({ offset: Math.max(0, Math.min(offset, lastOffset)) });
}

if (section) {
  for (const heading of section.querySelectorAll("[data-sort]")) {
    const { sort } = heading.dataset;
    heading.onclick = () => show({ sort, descending: sort === view.sort ? !view.descending : sort === "score", offset: 0 });
  }
  byId("calls-only").onchange = () => show({ offset: 0 });
  byId("first").onclick = () => turnTo(0);
  byId("previous").onclick = () => turnTo(view.offset - PAGE_ROWS);
  byId("next").onclick = () => turnTo(view.offset + PAGE_ROWS);
  byId("last").onclick = () => turnTo(total);
  show({});
}
