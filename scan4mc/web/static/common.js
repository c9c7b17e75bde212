const RETRY_MILLISECONDS = 500;
const ANSWER_MILLISECONDS = 20_000;
// A proxy gives these while it cannot reach the server.
const GATEWAY_ERRORS = [502, 504];

export const UNREACHABLE = "The server does not answer. Is the network up, and `scan4mc serve` still running?";

export const byId = (id) => document.getElementById(id);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

/** Messages are written for the terminal too, with commands in backticks. An empty one hides the box. */
export function showError(message, box = byId("error")) {
  const parts = message.split(/`([^`]+)`/);
  box.replaceChildren(...parts.map((part, index) => (index % 2 ? element("code", "", part) : part)));
  box.hidden = !message;
  if (message) box.scrollIntoView({ block: "nearest" });
}

/** The server's own answer, as against a failure to reach it. */
export class Refusal extends Error {
  constructor(status, body) {
    super(typeof body?.detail === "string" ? body.detail : `The server answered with error ${status}.`);
    this.status = status;
  }
}

/** Call `attempt` until it reaches the server, `tries` are used up, or `signal` is aborted. */
export async function retrying(attempt, { tries = 10, signal, onRetry, failure = UNREACHABLE } = {}) {
  for (let tried = 1; ; tried++) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal && !GATEWAY_ERRORS.includes(error.status)) throw error;
    }
    if (tried >= tries || signal?.aborted) throw new Error(failure);
    onRetry?.();
    await pause(RETRY_MILLISECONDS);
  }
}

/** The text of the answer. It takes the options of `retrying`. */
export function ask(url, { method = "GET", ...options } = {}) {
  return retrying(async () => {
    const response = await fetch(url, { method, signal: AbortSignal.timeout(ANSWER_MILLISECONDS) });
    if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => null));
    return response.text();
  }, options);
}

export const askJson = async (url, options) => JSON.parse(await ask(url, options));
