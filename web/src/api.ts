import { h } from "./dom";
import { field } from "./widgets";

const KEY = "proctor:key";
let asking: Promise<void> | undefined;

export const hasKey = () => sessionStorage.getItem(KEY) !== null;

function askForKey(): Promise<void> {
  return (asking ??= new Promise((resolve, reject) => {
    // Headers hold only these characters.
    const input = h("input", { type: "password", required: true, pattern: "[ -~]+" });
    const dialog = h(
      "dialog",
      { class: "card", "aria-label": "API key" },
      h(
        "form",
        { method: "dialog", class: "stack" },
        h("h2", {}, "This server asks for its key"),
        hasKey() && h("p", { class: "notice", role: "alert" }, "That key was not accepted."),
        field("API key", input),
        h(
          "p",
          "dim",
          "The key is the server's PROCTOR_API_KEY, and is kept until you close this tab.",
        ),
        h("button", { class: "primary", value: "continue" }, "Continue"),
      ),
    );
    dialog.addEventListener("close", () => {
      dialog.remove();
      asking = undefined;
      if (!dialog.returnValue) return reject(new Error("This needs the server's API key."));
      sessionStorage.setItem(KEY, input.value.trim());
      resolve();
    });
    document.body.append(dialog);
    dialog.showModal();
  }));
}

/** Integers that a double would round keep their digits, where the browser can do that. */
export function parseJson<Result>(text: string): Result {
  const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const rounded = Number.isInteger(value) && !Number.isSafeInteger(value);
    return rounded && rawJSON && context?.source ? rawJSON(context.source) : value;
  });
}

class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

async function failure(response: Response): Promise<Refusal> {
  const body = await response.json().catch(() => ({}));
  const cause = body.error?.message ?? body.message ?? body.detail?.[0]?.msg ?? body.detail;
  return new Refusal(
    typeof cause === "string" ? cause : `The server answered ${response.status}.`,
    response.status,
  );
}

/** Paths are relative, so that the page also works behind a proxy's prefix. */
export async function send(path: string, options: RequestInit = {}): Promise<Response> {
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const headers = { ...options.headers, ...(key !== null && { "x-api-key": key }) };
    const response = await fetch(path, { ...options, headers }).catch(() => {
      throw new Error("The server cannot be reached. Is proctor serve still running?");
    });
    if (response.ok) return response;
    if (response.status !== 401) throw await failure(response);
    if (key === sessionStorage.getItem(KEY)) await askForKey();
  }
}

export const get = async <Result>(path: string) =>
  parseJson<Result>(await (await send(path)).text());

export async function post<Result>(
  path: string,
  body: object = {},
  options: RequestInit = {},
): Promise<Result> {
  const response = await send(path, { ...options, method: "POST", body: JSON.stringify(body) });
  return parseJson(await response.text());
}

const unanswered = new Map<string, string>();

/** For what is paid or counted: sent again after a lost reply, the request takes effect once. */
export async function postOnce<Result>(path: string, body: object = {}): Promise<Result> {
  const request = path + JSON.stringify(body);
  const key = unanswered.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.set(request, key);
  try {
    const result = await post<Result>(path, body, { headers: { "idempotency-key": key } });
    unanswered.delete(request);
    return result;
  } catch (error) {
    if (error instanceof Refusal && error.status < 500) unanswered.delete(request);
    throw error;
  }
}

/** Server-sent events, by `fetch`, as `EventSource` cannot send the key. */
export async function* events<Event>(path: string, signal: AbortSignal): AsyncGenerator<Event> {
  const response = await send(path, { signal });
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) yield parseJson<Event>(line.slice("data:".length));
    }
  }
}
