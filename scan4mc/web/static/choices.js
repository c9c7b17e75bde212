// The form's fields: what they say, what is shown for them, and how they come back after Back.
import { ask, byId, showError } from "./common.js";

const BY_GENES = "";
const BY_MOTIFS = "motifs";
const SETTINGS = ["species", "method", "modification", "motif"];
// Browsers limit what an entry of the history can hold.
const LONGEST_REMEMBERED_TEXT = 1_000_000;

const form = byId("scan");
let pastedName = "pasted.fa";

const isBySpecies = () => ![BY_GENES, BY_MOTIFS].includes(byId("species").value);

/** The method is never changed for the visitor. If the species lacks it, this says so. */
function methodProblem() {
  const species = byId("species").selectedOptions[0];
  const method = byId("method").value;
  if (!isBySpecies() || species.dataset.methods.split(" ").includes(method)) return "";
  return `This server has no ${method} model for ${species.text}. Choose ${species.dataset.methods.replaceAll(" ", " or ")}, or another species.`;
}

function showFields() {
  const kind = isBySpecies() ? "species" : byId("species").value || "genes";
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(kind);
  byId("method-problem").textContent = methodProblem();
  byId("method-problem").hidden = !methodProblem();
  for (const button of form.querySelectorAll("[data-clears]")) button.hidden = !byId(button.dataset.clears).files.length;
}

/** What to keep in the history, for `restoreChoices`. */
export function currentChoices() {
  const text = byId("sequence").value;
  return {
    ...Object.fromEntries(SETTINGS.map((id) => [id, byId(id).value])),
    circular: byId("circular").checked,
    ...(text.length <= LONGEST_REMEMBERED_TEXT && { text, pastedName }),
  };
}

export function restoreChoices(choices) {
  if (choices) {
    for (const id of SETTINGS) {
      const field = byId(id);
      const isOffered = !field.options || [...field.options].some((option) => option.value === choices[id]);
      if (isOffered) field.value = choices[id];
    }
    byId("circular").checked = choices.circular;
    if (choices.text) [byId("sequence").value, pastedName] = [choices.text, choices.pastedName];
  }
  showFields();
}

/** Show what a scan was asked to do, which another tab may have asked. */
export function showAsked(asked) {
  const hasMotifs = asked.motif.length || asked.motif_table;
  restoreChoices({ ...asked, species: asked.species ?? (hasMotifs ? BY_MOTIFS : BY_GENES), motif: asked.motif.join(", ") });
}

/** The query and the body of the request, or an Error with a message for the visitor. */
export function chosenScan() {
  const text = byId("sequence").value;
  const sequence = byId("file").files[0] ?? (text.trim() && new File([text], pastedName));
  if (!sequence) throw new Error("Paste a sequence, choose a file, or load the example.");
  if (methodProblem()) throw new Error(methodProblem());

  const query = new URLSearchParams({ circular: byId("circular").checked });
  const files = { sequence, annotation: byId("annotation").files[0] };
  for (const id of isBySpecies() ? ["species", "method"] : ["modification"]) query.set(id, byId(id).value);
  if (byId("species").value === BY_MOTIFS) {
    files.motifs = byId("motifs").files[0];
    if (byId("motif").value.trim()) query.set("motif", byId("motif").value);
    else if (!files.motifs) throw new Error("Type a motif, such as GGATCC:5, or choose a table of motifs.");
    if (!files.motifs) query.delete("modification");
  }

  const chosen = Object.entries(files).filter(([, file]) => file);
  if (chosen.reduce((bytes, [, file]) => bytes + file.size, 0) > Number(form.dataset.maxBytes)) {
    throw new Error(form.dataset.sizeRefusal);
  }
  const body = new FormData();
  for (const [name, file] of chosen) body.append(name, file);
  return { query, body };
}

// There is one sequence at a time, so that what is scanned is what the visitor sees.
function usePasted(name) {
  pastedName = name;
  byId("file").value = "";
}

// A message is about the form as it was, so any change takes it away.
function noteChange() {
  showError("");
  showFields();
}

byId("sequence").oninput = () => usePasted("pasted.fa");
byId("file").onchange = () => {
  if (byId("file").files.length) byId("sequence").value = "";
};
form.oninput = form.onchange = noteChange;
for (const button of form.querySelectorAll("[data-clears]")) {
  button.onclick = () => {
    byId(button.dataset.clears).value = "";
    byId(button.dataset.clears).focus();
    noteChange();
  };
}
byId("example").onclick = async () => {
  try {
    byId("sequence").value = await ask("/example.fa");
    usePasted("synthetic_example.fa");
    if (byId("species").value === BY_GENES) {
      byId("species").value = "e_coli";
      byId("stage").textContent = "The example has no genes, so the species is now Escherichia coli.";
    }
    noteChange();
  } catch (error) {
    showError(error.message);
  }
};
