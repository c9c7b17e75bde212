// The table of sites, which asks the server for one page of rows at a time.
import { changeView, currentView } from "./address.js";
import { askJson, byId, element, showError } from "./common.js";

const PAGE_ROWS = 15;
const FLANK = 20;

const section = byId("sites");
const headings = [...document.querySelectorAll("#sites th")];
let total = 0;
let latestRequest = 0;

const thousands = (number) => number.toLocaleString("en");
const yesOrNo = (truth) => (truth ? "yes" : "no");

// What each column shows. The template's headings say which columns this scan has.
const CELLS = {
  record: (site) => [site.chrom],
  position: (site) => [thousands(site.start + 1)],
  strand: (site) => [site.strand.replace("-", "−")],
  score: (site) => [site.score.toFixed(4)],
  pvalue: (site) => [site.pvalue < 0.001 ? site.pvalue.toExponential(1) : site.pvalue.toPrecision(3)],
  call: (site) => [yesOrNo(site.call)],
  papers: (site) => [yesOrNo(site.score >= Number(section.dataset.papersCutoff))],
  motif: (site) => [element("span", "sequence", site.motif), element("small", "", site.modification)],
  gene: (site) => [site.region === "intergenic" ? "–" : site.gene, element("small", "", site.region.replace("_", " "))],
  context: ({ context }) => [
    element("span", "sequence", context.slice(0, FLANK), element("mark", "", context[FLANK]), context.slice(FLANK + 1)),
  ],
};

function row(site) {
  return element("tr", "", ...headings.map((heading) => element("td", heading.className, ...CELLS[heading.dataset.cell](site))));
}

function draw(view, page) {
  total = page.total;
  section.querySelector("tbody").replaceChildren(...page.sites.map(row));
  const end = view.offset + page.sites.length;
  const range = total ? `${thousands(view.offset + 1)}–${thousands(end)} of ${thousands(total)}` : view.calls_only ? "No calls" : "No sites";
  byId("shown").textContent = view.where ? `${range} in ${view.where}` : range;
  // A disabled button would drop the focus, so these only say that they are.
  byId("first").ariaDisabled = byId("previous").ariaDisabled = view.offset === 0;
  byId("next").ariaDisabled = byId("last").ariaDisabled = end >= total;
}

function turnTo(offset) {
  const lastOffset = Math.floor((total - 1) / PAGE_ROWS) * PAGE_ROWS;
  changeView({ offset: Math.max(0, Math.min(offset, lastOffset)) });
}

export async function showSites(view) {
  const request = ++latestRequest;
  byId("where").value = view.where;
  byId("calls-only").checked = view.calls_only;
  for (const heading of headings) {
    heading.ariaSort = heading.dataset.sort !== view.sort ? null : view.descending ? "descending" : "ascending";
  }
  let page, failure;
  try {
    page = await askJson(`${section.dataset.url}?${new URLSearchParams({ ...view, limit: PAGE_ROWS })}`);
  } catch (error) {
    failure = error;
  }
  if (request !== latestRequest) return;
  // After a failure the old rows go too, since they would not be those that the controls describe.
  draw(view, page ?? { total: 0, sites: [] });
  if (failure) byId("shown").textContent = "";
  showError(failure?.message ?? "");
  if (total && view.offset >= total) turnTo(total);
}

if (section) {
  for (const heading of headings.filter(({ dataset }) => dataset.sort)) {
    const { sort } = heading.dataset;
    heading.onclick = () => {
      const view = currentView();
      changeView({ sort, descending: sort === view.sort ? !view.descending : sort === "score", offset: 0 });
    };
  }
  byId("filter").onsubmit = (event) => {
    event.preventDefault();
    changeView({ where: byId("where").value.trim(), offset: 0 });
  };
  byId("where").oninput = () => byId("where").value || changeView({ where: "", offset: 0 });
  byId("calls-only").onchange = () => changeView({ calls_only: byId("calls-only").checked, offset: 0 });
  byId("first").onclick = () => turnTo(0);
  byId("previous").onclick = () => turnTo(currentView().offset - PAGE_ROWS);
  byId("next").onclick = () => turnTo(currentView().offset + PAGE_ROWS);
  byId("last").onclick = () => turnTo(total);
}
