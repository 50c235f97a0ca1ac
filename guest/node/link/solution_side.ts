// The solution's process in a sealed run. Its event loop moves only while the tests give it a turn.

import { types } from "util";
import { attempt, intercept, reallyExit, setImmediate } from "../host";
import { Loader } from "../loader";
import { Source } from "../request";
import { CompileError, Sources, summary } from "../sources";
import { TooLarge } from "../wire";
import { Ambient, Replacement } from "./ambient";
import { Lost, pipes } from "./channel";
import { watchExtensions } from "./extensions";
import { Policy } from "./message";
import { Names } from "./names";
import { Peer } from "./peer";
import { forwardTimers } from "./timers";

const sourceOf = Function.prototype.toString;

function openPolicy(names: Names, folder: string): Policy {
  const hasBehaviour = (value: object): boolean =>
    Object.values(Object.getOwnPropertyDescriptors(value)).some(
      (found) => found.get || typeof found.value === "function",
    );
  return {
    isTests: false,
    staysHome(value) {
      const prototype: object | null = Object.getPrototypeOf(value);
      if (names.isOfSupport(prototype)) return false;
      return (prototype !== null && prototype !== Object.prototype) || hasBehaviour(value);
    },
    isPrivate: () => false,
    disguise: (value) => value,
    accepts: () => () => true,
    admits: () => true,
    changed() {},
    received() {},
    textOf: (value) =>
      attempt(
        () =>
          types.isNativeError(value)
            ? String(value.stack).replaceAll(folder, "./")
            : sourceOf.call(value),
        "",
      ),
  };
}

type Operations = Record<string, (...values: never[]) => unknown[]>;

/** Each file of jest tests has a link of its own, and the solution is loaded afresh for it. */
class SolutionSide extends Peer {
  /** Called before each request to the tests. */
  asking = (): void => {};

  constructor(folder: string, operations: Operations) {
    super(pipes, globalThis, (names) => openPolicy(names, folder), false);
    for (const [name, perform] of Object.entries(operations)) this.operations.set(name, perform);
  }

  override ask(operation: string, ...values: unknown[]): unknown[] {
    this.asking();
    return super.ask(operation, ...values);
  }

  /** Answers requests until one comes that is not among the operations. */
  serve(): [string, unknown[]] {
    for (;;) {
      const [operation, values] = this.receive();
      if (!this.operations.has(operation)) return [operation, values];
      this.answer(operation, values);
    }
  }

  reply(kind: "return" | "throw", values: unknown[]): void {
    this.send(kind, values, []);
    this.version++;
  }

  protected broken(error: unknown): never {
    if (!(error instanceof Lost)) {
      const reason = error instanceof TooLarge ? error.message : summary(error);
      attempt(() => pipes.send(["giveUp", [reason], [], [], []]), undefined);
    }
    return reallyExit(1);
  }
}

class Server {
  private readonly loader: Loader;
  private readonly ambient = new Ambient();
  private readonly extensions = watchExtensions();
  private readonly fire: (id: number) => void;
  private peer: SolutionSide;
  /** What the tests are blocked for, beyond one turn: a module, or any sign of life. */
  private awaited: "module" | "activity" | undefined;

  constructor(private readonly sources: Sources) {
    this.loader = new Loader(sources);
    // Blocked tests could not fire a timer that a module awaits at its top level.
    this.fire = forwardTimers(
      (...request) => this.peer.ask(...request),
      () => this.awaited === "module",
    );
    this.peer = this.newPeer();
    intercept((event, [error], emit) => {
      if (event === "beforeExit" && this.awaited === "activity")
        return (this.resume("return", [false]), true);
      if (emit()) return true;
      if (event !== "uncaughtException" && event !== "unhandledRejection") return false;
      this.peer.ask("uncaught", error, event === "unhandledRejection");
      return true;
    });
  }

  /** Returns when the tests want the event loop to move, and `resume` then calls it again. */
  serve(): void {
    for (;;) {
      const [operation, values] = this.peer.serve();
      this.peer.version++;
      if (operation === "turn") return void setImmediate(() => this.resume("return", []));
      if (operation === "wait") return this.wait();
      if (operation === "load") return this.load(values[0] as string);
      this.restart();
    }
  }

  private resume(kind: "return" | "throw", values: unknown[]): void {
    this.awaited = undefined;
    this.peer.reply(kind, values);
    this.serve();
  }

  private wait(): void {
    this.awaited = "activity";
    // Node tells of an empty loop only if the loop has moved since it last did.
    setImmediate(() => {});
  }

  private load(name: string): void {
    const source = this.source(name);
    let ended = false;
    const end = (kind: "return" | "throw", values: unknown[]): void => {
      ended = true;
      this.resume(kind, values);
    };
    this.loader.run(source, {
      loaded: (exports) => end("return", this.loaded(source, exports)),
      failed: (error) =>
        error instanceof CompileError ? end("return", [error.message]) : end("throw", [error]),
    });
    if (!ended) this.awaited = "module";
  }

  private loaded(source: Source, exports: unknown): unknown[] {
    if (source.role === "support") {
      this.peer.names.addSupport(source.name, exports);
      return [null];
    }
    this.peer.markAsModule(exports);
    return [null, exports, ...this.extensions()];
  }

  private restart(): void {
    this.peer.reply("return", []);
    this.peer.close();
    this.ambient.restoreAll();
    this.loader.forget();
    this.peer = this.newPeer();
  }

  private source(name: string): Source {
    return this.sources.at(this.sources.folder + name)!;
  }

  private newPeer(): SolutionSide {
    const done = (_: void): unknown[] => [];
    const peer = new SolutionSide(this.sources.folder, {
      require: (name: string) =>
        this.loaded(this.source(name), this.loader.require(this.source(name))),
      forget: () => done(this.loader.forget()),
      alias: (aliases: string) => done(void (this.loader.resolver.aliases = JSON.parse(aliases))),
      replace: (...replacement: Replacement) => done(this.ambient.replace(...replacement)),
      fire: (id: number) => done(this.fire(id)),
    });
    peer.asking = () => {
      if (this.awaited !== "activity") return;
      this.awaited = undefined;
      setImmediate(() => this.resume("return", [true]));
    };
    return peer;
  }
}

export function serveTests(sources: Sources): void {
  new Server(sources).serve();
}
