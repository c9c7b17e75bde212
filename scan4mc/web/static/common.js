const UNREACHABLE = "The server does not answer. Is scan4mc serve still running?";

export const byId = (id) => document.getElementById(id);

export function showError(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
}

/** The response, or an Error with a message for the visitor. */
export async function get(url) {
  const response = await fetch(url).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw refusal(response.status, body);
}

export const refusal = (status, body) =>
  new Error(typeof body?.detail === "string" ? body.detail : `The server answered with error ${status}.`);
