// The page of a result: its downloads, its list of windows, and its table of sites.
import { changeView, onViewChange } from "./address.js";
import { ask, byId, showError } from "./common.js";
import { showSites } from "./table.js";

const scanUrl = byId("downloads").dataset.url;

/** A browser would leave the page to show the error of a file that is gone, so the scan is checked first. */
async function download(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { href } = event.currentTarget;
  try {
    await ask(scanUrl, { tries: 4 });
    showError("", byId("download-error"));
    location.assign(href);
  } catch (error) {
    showError(error.message, byId("download-error"));
  }
}

function showWindows({ cutoff }) {
  const cells = [...document.querySelectorAll("[data-called-at]")];
  for (const cell of cells) cell.textContent = cell.dataset.calledAt.split(" ").includes(cutoff) ? "yes" : "no";
  byId("called").textContent = JSON.parse(byId("called").dataset.counts)[cutoff].toLocaleString("en");
  byId("windows-file").search = `cutoff=${cutoff}`;
}

for (const link of document.querySelectorAll(".downloads a")) link.onclick = download;
const choosers = document.querySelectorAll("select.cutoff");
for (const chooser of choosers) chooser.onchange = () => changeView({ cutoff: chooser.value, offset: 0 });
onViewChange((view) => {
  for (const chooser of choosers) chooser.value = view.cutoff;
  if (byId("windows")) showWindows(view);
  if (byId("sites")) showSites(view);
});
