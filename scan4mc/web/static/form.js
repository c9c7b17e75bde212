import { byId, get, refusal, showError } from "./common.js";

const POLL_MILLISECONDS = 250;
const WINDOW_BASES = 41;

const form = byId("scan");
let pastedName = "pasted.fa";

function offerMethods() {
  const chosen = byId("method").value;
  const methods = (byId("species").selectedOptions[0].dataset.methods || "fast").split(" ");
  byId("method").replaceChildren(...methods.map((name) => new Option(name, name, false, name === chosen)));
}

/** A bare sequence gets a header. A list of windows, one a line, must not be joined into one sequence. */
function asFasta(text) {
  if (!/^[ACGTRYSWKMBDHVN\d\s]+$/i.test(text)) return text;
  const lines = text.trim().split(/\s*\n\s*/);
  if (lines.length > 1 && lines.every((line) => line.length === WINDOW_BASES)) {
    throw new Error(`These lines may be separate ${WINDOW_BASES}-base windows or one sequence. Put a header line, such as >site1, above each sequence.`);
  }
  return `>pasted\n${text}`;
}

function chosenFasta() {
  const text = byId("sequence").value;
  const file = byId("file").files[0] ?? (text.trim() && new File([asFasta(text)], pastedName));
  if (!file) throw new Error("Paste a sequence, choose a file, or load the example.");
  if (file.size > Number(form.dataset.maxBytes)) throw new Error(form.dataset.sizeRefusal);
  return file;
}

function showProgress(stage, share) {
  byId("stage").textContent = share ? `${stage}: ${Math.floor(100 * share)}%` : `${stage}…`;
  if (share) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
}

/** Resolves to the scan's id. Unlike fetch, XMLHttpRequest tells how far an upload is. */
function upload(file, signal) {
  const query = new URLSearchParams({
    species: byId("species").value,
    method: byId("method").value,
    circular: byId("circular").checked,
    name: file.name,
  });
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/scans?${query}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => showProgress("Uploading", event.loaded / event.total);
    request.onload = () =>
      request.status === 202 ? resolve(request.response.id) : reject(refusal(request.status, request.response));
    request.onerror = request.onabort = () =>
      reject(new Error("The upload failed. Either the file has changed since you chose it, or the server has stopped."));
    signal.onabort = () => request.abort();
    showProgress("Uploading");
    request.send(file);
  });
}

async function follow(id, signal) {
  const url = `/api/scans/${encodeURIComponent(id)}`;
  // With the id in the address, a reload finds the scan again.
  history.replaceState(null, "", `#${id}`);
  while (!signal.aborted) {
    const scan = await (await get(url)).json();
    if (signal.aborted) break;
    if (scan.state === "failed") throw new Error(scan.error);
    if (scan.state === "done") return `/scans/${scan.id}`;
    showProgress(scan.ahead ? `Waiting in the queue, behind ${scan.ahead}` : scan.stage || "Starting", scan.progress);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  await fetch(url, { method: "DELETE" });
}

function setBusy(busy) {
  byId("inputs").disabled = byId("start").disabled = busy;
  byId("cancel").hidden = byId("progress").hidden = !busy;
  byId("stage").textContent = "";
}

async function run(startScan) {
  const cancelling = new AbortController();
  byId("cancel").onclick = () => cancelling.abort();
  showError("");
  setBusy(true);
  let resultPage;
  try {
    resultPage = await follow(await startScan(cancelling.signal), cancelling.signal);
  } catch (error) {
    if (!cancelling.signal.aborted) showError(error.message);
  }
  setBusy(false);
  history.replaceState(null, "", "/");
  if (cancelling.signal.aborted) byId("stage").textContent = "Cancelled.";
  else if (resultPage) location.assign(resultPage);
}

// There is one input at a time, so that what is scanned is what the visitor sees.
function usePasted(name) {
  pastedName = name;
  byId("file").value = "";
}

byId("sequence").oninput = () => usePasted("pasted.fa");
byId("file").onchange = () => {
  if (byId("file").files.length) byId("sequence").value = "";
};
byId("example").onclick = async () => {
  try {
    byId("sequence").value = await (await get("/example.fa")).text();
    usePasted("synthetic_example.fa");
    byId("species").value ||= "e_coli";
    offerMethods();
    showError("");
  } catch (error) {
    showError(error.message);
  }
};
byId("species").onchange = offerMethods;
// Going back restores the chosen species only after this script has run.
window.onpageshow = offerMethods;
form.onsubmit = (event) => {
  event.preventDefault();
  run((signal) => upload(chosenFasta(), signal));
};
if (/^#[0-9a-f]+$/.test(location.hash)) run(() => location.hash.slice(1));
