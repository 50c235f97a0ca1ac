import { hasKey, post } from "./api";

export interface Observation {
  title: string;
  description: string;
  code: string;
  feedback: string;
  finding_results?: string[];
  steps_left: number;
  score: number;
  evaluation: {
    matched_findings: number;
    false_positives: number;
    duplicate_findings: number;
    hints_used: number;
    findings_credit: number;
    patch_bonus: number;
    penalties: number;
  };
}

export interface Transition {
  observation: Observation;
  reward: number;
  done: boolean;
}

export type Move = (type: "reset" | "step", data: object) => Promise<Transition>;

/** A WebSocket has an episode to itself. A browser cannot send the key on one, so it gets a ticket. */
export async function connect(signal: AbortSignal): Promise<Move> {
  const path = hasKey()
    ? `ws/tickets/${(await post<{ ticket: string }>("ws/tickets")).ticket}`
    : "ws";
  signal.throwIfAborted();
  const address = new URL(path, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  signal.addEventListener("abort", () => socket.close());

  const waiting: { resolve(transition: Transition): void; reject(error: Error): void }[] = [];
  let ending = "The connection to the server was lost. Start a new episode.";
  socket.addEventListener("message", (event) => {
    const { type, data } = JSON.parse(event.data);
    if (type !== "error") return waiting.shift()?.resolve(data);
    if (waiting.length === 0) ending = data.message;
    waiting.shift()?.reject(new Error(data.message));
  });
  const settled = new Promise((resolve) => {
    socket.addEventListener("open", resolve);
    socket.addEventListener("close", resolve);
  });
  socket.addEventListener("close", () =>
    waiting.splice(0).forEach(({ reject }) => reject(new Error(ending))),
  );

  return async (type, data) => {
    await settled;
    if (socket.readyState !== WebSocket.OPEN) throw new Error(ending);
    socket.send(JSON.stringify({ type, data }));
    return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  };
}
