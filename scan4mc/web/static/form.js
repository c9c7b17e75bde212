// Starting a scan and following it. The scan's id is kept in the address, so a reload or a link finds it again.
import { chosenScan, currentChoices, restoreChoices, showAsked } from "./choices.js";
import { ask, askJson, byId, pause, Refusal, retrying, showError } from "./common.js";

const POLL_MILLISECONDS = 250;
const CANCEL_TRIES = 120;
const RECONNECTING = "The server does not answer. Trying again";
const UPLOAD_FAILED =
  "The upload failed. Either the network is down, the server has stopped, or the file has changed since you chose it.";

let following = null;

function showProgress(stage, share) {
  byId("stage").textContent = share ? `${stage}: ${Math.floor(100 * share)}%` : `${stage}…`;
  if (share) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
}

/** Resolves to the scan's id. Unlike fetch, XMLHttpRequest tells how far an upload is. */
function send({ query, body }, key, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", `/api/scans?${query}`);
    request.setRequestHeader("Idempotency-Key", key);
    request.responseType = "json";
    request.upload.onprogress = (event) => showProgress("Uploading", event.loaded / event.total);
    request.onload = () =>
      request.status === 202 ? resolve(request.response.id) : reject(new Refusal(request.status, request.response));
    request.onerror = request.onabort = reject;
    signal.onabort = () => request.abort();
    // Once all is sent, the scan starts. To cancel it then takes its id, so the answer is awaited.
    request.upload.onload = () => (signal.onabort = null);
    request.send(body);
  });
}

function upload(scan, signal) {
  // The key tells the server that a second try is the same scan.
  const key = crypto.getRandomValues(new Uint32Array(5)).join("-");
  showProgress("Uploading");
  return retrying(() => send(scan, key, signal), { signal, onRetry: () => showProgress(RECONNECTING), failure: UPLOAD_FAILED });
}

/** Resolves when the scan is done or `signal` is aborted. A lost connection is retried for as long as it takes. */
async function follow(id, signal) {
  history.replaceState(currentChoices(), "", `/#${id}`);
  let isFirst = true;
  while (!signal.aborted) {
    const scan = await askJson(`/api/scans/${id}`, { tries: Infinity, signal, onRetry: () => showProgress(RECONNECTING) });
    if (signal.aborted) return;
    if (isFirst && scan.asked) {
      showAsked(scan.asked);
      byId("subject").textContent = [scan.asked.name, scan.asked.method].filter(Boolean).join(", with ");
    }
    isFirst = false;
    if (scan.state === "failed") throw new Error(scan.error);
    if (scan.state === "done") return;
    showProgress(scan.ahead ? `Waiting in the queue, behind ${scan.ahead}` : scan.stage || "Starting", scan.progress);
    await pause(POLL_MILLISECONDS);
  }
}

async function cancel(id) {
  byId("stage").textContent = "Cancelling…";
  try {
    if (id) await ask(`/api/scans/${id}`, { method: "DELETE", tries: CANCEL_TRIES });
  } catch (error) {
    if (error.status !== 404) return showError(`The scan could not be cancelled. ${error.message}`);
  }
  if (!following) byId("stage").textContent = "Cancelled.";
}

/** The button that is pressed is hidden, so the focus goes to the one that takes its place. */
function setBusy(busy) {
  byId("inputs").disabled = byId("start").hidden = busy;
  byId("cancel").hidden = byId("progress").hidden = !busy;
  byId("stage").textContent = byId("subject").textContent = "";
  byId(busy ? "cancel" : "start").focus();
}

async function run(startScan) {
  const stopping = (following = new AbortController());
  byId("cancel").onclick = () => stopping.abort();
  showError("");
  setBusy(true);
  let id, failure;
  try {
    id = await startScan(stopping.signal);
    await follow(id, stopping.signal);
  } catch (error) {
    failure = error;
  }
  // The address has changed to another scan, which this one leaves alone.
  if (following !== stopping) return;
  following = null;
  setBusy(false);
  history.replaceState(currentChoices(), "", "/");
  if (stopping.signal.aborted) await cancel(id);
  else if (failure) showError(failure.message);
  else location.assign(`/scans/${id}`);
}

function followAddress() {
  if (following) {
    following.abort();
    following = null;
    setBusy(false);
  }
  restoreChoices(history.state);
  if (/^#\w+$/.test(location.hash)) run(() => location.hash.slice(1));
}

byId("scan").onsubmit = (event) => {
  event.preventDefault();
  if (!following) run((signal) => upload(chosenScan(), signal));
};
window.onpageshow = window.onhashchange = followAddress;
