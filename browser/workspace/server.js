// Requests about one draft, and what can go wrong with them.

const PATIENCE = 20_000;
const STALE_TOKEN = 400;
const SENTENCES = {
  unreachable: "The site cannot be reached.",
  signedOut: "You are signed out. Open your personal link, or sign on again, in another tab.",
  stranger: "Somebody else is now signed in in this browser. Sign in again in another tab.",
};

/** A request that failed. Its `kind` is a key of SENTENCES, or "refused", or "failed". */
export class Trouble extends Error {
  constructor(kind, message = SENTENCES[kind], status = 0) {
    super(message);
    this.kind = kind;
    this.status = status;
  }

  /** Whether the server may have done what was asked all the same. */
  get isInDoubt() {
    return this.kind === "unreachable" || this.status >= 500;
  }
}

export class Server {
  #base;
  #token;
  #owner;
  #isStranger = false;

  constructor(base, state) {
    this.#base = base;
    this.#token = state.token;
    this.#owner = state.owner;
  }

  /** Fetch the draft's state, unless it is now somebody else's. */
  async state() {
    const state = await this.get("");
    this.#isStranger = state.owner !== this.#owner;
    if (this.#isStranger) throw new Trouble("stranger");
    this.#token = state.token;
    return state;
  }

  get(path) {
    return this.#fetch(path, { headers: { Accept: "application/json" } });
  }

  post(path, content) {
    const body = JSON.stringify(content);
    // Browsers let a request outlive its tab only if it is small.
    const keepalive = document.hidden && body.length < 15_000;
    return this.#asOwner(() => {
      const headers = { ...this.#headers(), "Content-Type": "application/json" };
      return this.#fetch(path, { method: "POST", headers, body, keepalive });
    });
  }

  /** Send a file, and tell `onProgress` which share of it has gone. `fetch` cannot tell that. */
  upload(path, file, onProgress) {
    const body = new FormData();
    body.append("file", file);
    return this.#asOwner(async () => {
      const request = new XMLHttpRequest();
      request.open("POST", this.#base + path);
      for (const header of Object.entries(this.#headers())) request.setRequestHeader(...header);
      request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      await new Promise((resolve) => {
        request.onloadend = resolve;
        request.send(body);
      });
      return contentOf(request.status, request.responseText);
    });
  }

  #headers() {
    return { Accept: "application/json", "X-CSRFToken": this.#token, "X-Draft-Owner": this.#owner };
  }

  async #asOwner(send) {
    if (this.#isStranger) await this.state();
    try {
      return await send();
    } catch (error) {
      if (error.status !== STALE_TOKEN) throw error;
      await this.state();
      return send();
    }
  }

  async #fetch(path, options) {
    let response;
    let text;
    try {
      const signal = AbortSignal.timeout(PATIENCE);
      response = await fetch(this.#base + path, { ...options, signal, redirect: "manual" });
      text = await response.text();
    } catch {
      throw new Trouble("unreachable");
    }
    // A sign-on proxy sends somebody whose session has ended to its own page.
    return contentOf(response.type === "opaqueredirect" ? 401 : response.status, text);
  }
}

function contentOf(status, text) {
  const content = parsed(text);
  if (status >= 200 && status < 300 && content) return content;
  if (status === 401) throw new Trouble("signedOut");
  if (status === 413) throw new Trouble("refused", content?.error ?? "That is too large.", status);
  if (!content?.error) throw new Trouble("unreachable");
  throw new Trouble(status === 422 ? "refused" : "failed", content.error, status);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
