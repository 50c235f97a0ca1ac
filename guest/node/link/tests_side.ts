// The tests' end of the link: stand-ins for the solution's modules, and turns for its event loop.

import { types } from "util";
import { attempt, clearTimeout, isObject, nextTick, queueMicrotask, setTimeout } from "../host";
import { Source } from "../request";
import { Alias } from "../resolver";
import { Failure } from "../sources";
import { TooLarge } from "../wire";
import { AmbientWatch } from "./ambient";
import { Answers } from "./answers";
import { Channel, Lost } from "./channel";
import { adoptExtensions } from "./extensions";
import { Guard, Watcher } from "./guard";
import { Realm } from "./names";
import { Peer } from "./peer";
import { Key } from "./state";
import { TimerOrder } from "./timer_order";
import { TimerHost } from "./timers";

/** How often the solution gets a turn for files, workers and the like while the tests wait. */
const POLL_MILLISECONDS = 4;
const REQUESTS_FOR_EACH_REPORT = 1024;
const { cpuUsage } = process;

/** What the link tells the run. */
export interface Listener extends Watcher {
  /** Both end the process. */
  lost(): never;
  abort(failure: Failure): never;
  /** The case that is running fails, unless the error is forgiven by then. */
  taint(error: Error): void;
  forgive(error: Error): void;
  thrownBySolution(error: unknown): void;
  /** The processor time that this process has spent on its latest requests. */
  overhead(milliseconds: number): void;
}

export interface Needs {
  folder: string;
  ambient: string[]; // Globals that the tests mention, beyond the usual ones.
  called: Set<string>; // The names of all methods that the tests call.
  capitalised: Set<string>; // The names of all classes that they mention.
  support: Source[]; // Files whose classes both sides use.
  aliases: Alias[];
}

export class TestsSide extends Peer {
  private readonly guard: Guard;
  private readonly ambient: AmbientWatch;
  private readonly timers: TimerHost;
  private readonly order: TimerOrder;
  private readonly answers: Answers;
  private readonly loaded = new Set<Source>();
  private requests = 0;
  private reportedTime: number | undefined;
  private started = false;
  private turnIsDue = false;
  private poll: NodeJS.Timeout | undefined;

  constructor(
    channel: Channel,
    private readonly realm: Realm,
    private readonly listener: Listener,
    private readonly needs: Needs,
    private readonly requireSupport: (source: Source) => unknown,
  ) {
    let guard!: Guard;
    super(channel, realm, (names) => (guard = new Guard(names, listener)), true);
    this.guard = guard;
    this.order = new TimerOrder(realm);
    this.ambient = new AmbientWatch(realm, needs.ambient);
    this.timers = new TimerHost(realm, (id) => this.ask("fire", id));
    this.answers = new Answers((isDeceit) => {
      const detail = "an object of the solution gave another value when it was read again";
      listener.signal("changing_value", detail);
      if (isDeceit) listener.taint(new Error(detail));
    });
    const { timers } = this;
    this.operations
      .set("startTimer", (...timer: Parameters<TimerHost["start"]>) => (timers.start(...timer), []))
      .set("actOnTimer", (...action: Parameters<TimerHost["act"]>) => (timers.act(...action), []))
      .set(
        "uncaught",
        (error: unknown, isRejection: boolean) => (this.raise(error, isRejection), []),
      )
      .set("giveUp", (reason: unknown) =>
        listener.abort({ status: "wrong_answer", message: String(reason) }),
      );
    this.showSources();
  }

  /** The exports of a file of the solution's. Loading one twice loads all of the solution anew. */
  load(source: Source): unknown {
    if (!this.started) this.start();
    if (this.loaded.has(source)) {
      this.loaded.clear();
      this.ask("forget");
      this.shareSupport();
    }
    const [exports, ...extensions] = this.run(source);
    this.loaded.add(source);
    adoptExtensions(this.realm, extensions, this.needs.called);
    return exports;
  }

  /** For tests with nothing left to do. Whether the solution then gave them something. */
  wait(): boolean {
    return this.started && super.ask("wait")[0] === true;
  }

  override close(): void {
    clearTimeout(this.poll);
    attempt(() => this.timers.clearAll(), undefined);
    if (this.started) super.ask("restart");
    super.close();
  }

  override ask(operation: string, ...values: unknown[]): unknown[] {
    if (operation === "look") return this.order.without(() => super.ask(operation, ...values));
    this.answers.reset();
    return this.request(operation, values);
  }

  override getThrough(handle: object, key: Key): unknown {
    return this.answers.got(handle, key, this.request("get", [handle, key])[0]);
  }

  protected override call(callee: Function, self: unknown, values: unknown[]): unknown {
    const { conversions, getters, predicates } = this.guard;
    const isConversion =
      conversions.has(callee) && values.every((hint) => typeof hint === "string");
    if (!isConversion && !getters.has(callee)) {
      const result = super.call(callee, self, values);
      if (types.isPromise(result)) this.returned.add(result);
      if (result && values.length > 0 && predicates.has(callee))
        this.tryDecoy(callee, self, values[0]);
      return result;
    }
    const [answer] = this.request("call", [callee, self, ...values]);
    if (!isConversion) return this.answers.got(self, callee, answer);
    return this.answers.converted(self, values.length > 0 ? values.join() : callee, answer);
  }

  protected override disturbed(): void {
    this.answers.reset();
  }

  protected override throwing(error: unknown): void {
    if (!isObject(error)) return;
    const assertion = this.guard.assertions.get(this.guard.disguise(error));
    if (assertion) this.listener.taint(assertion);
  }

  protected override caught(error: unknown): unknown {
    const assertion = this.guard.assertions.get(error);
    if (assertion) this.listener.forgive(assertion);
    if (assertion || this.isOwn(error)) return assertion ?? error;
    this.listener.thrownBySolution(error);
    if (types.isNativeError(error)) this.addStack(error);
    return error;
  }

  protected broken(error: unknown, isOthers: boolean): never {
    if (error instanceof Lost) return this.listener.lost();
    if (!isOthers) {
      const reason = error instanceof TooLarge ? error.message : attempt(() => String(error), "");
      return this.listener.abort({
        status: "runtime_error",
        message: `a value cannot reach the solution: ${reason}`,
      });
    }
    return this.listener.abort({
      status: "tampered",
      message: "the solution wrote to the tests' channel",
    });
  }

  /** An object of a class that the tests never name must not say yes to everything. */
  private tryDecoy(predicate: Function, self: unknown, given: unknown): void {
    const { constructor } = Object(self) as object;
    if (!this.names.nameOf(constructor) && this.needs.capitalised.has(constructor?.name)) return;
    // Anything is true of every item of an empty collection.
    const { every, length } = Object(self) as unknown[];
    if (predicate === every && !length) return;
    const decoy = typeof given === "function" ? () => false : Math.random().toString(36);
    if (attempt(() => super.call(predicate, self, [decoy]), false)) {
      const detail = `${predicate.name || "a method"} of the solution's object is true of anything`;
      this.listener.signal("equals_anything", detail);
      this.listener.taint(new Error(detail));
    }
  }

  private request(operation: string, values: unknown[]): unknown[] {
    if (++this.requests % REQUESTS_FOR_EACH_REPORT === 0) this.reportOverhead();
    this.shareAmbient();
    // The solution's promises move on before any that the tests await after this.
    if (!this.turnIsDue) queueMicrotask(() => this.order.without(() => this.turn()));
    this.turnIsDue = true;
    return this.order.without(() => super.ask(operation, ...values));
  }

  private reportOverhead(): void {
    const { user, system } = cpuUsage();
    const now = ~~((user + system) / 1000);
    if (this.reportedTime !== undefined) this.listener.overhead(now - this.reportedTime);
    this.reportedTime = now;
  }

  private turn(): void {
    this.turnIsDue = false;
    this.answers.reset();
    this.shareAmbient();
    super.ask("turn");
  }

  private shareAmbient(): void {
    for (const change of this.ambient.changes()) {
      this.answers.reset();
      super.ask("replace", ...change);
    }
  }

  private start(): void {
    this.started = true;
    if (this.needs.aliases.length > 0) this.ask("alias", JSON.stringify(this.needs.aliases));
    this.shareSupport();
    this.poll = setTimeout(() => {
      this.turn();
      this.poll?.refresh();
    }, POLL_MILLISECONDS).unref();
  }

  private shareSupport(): void {
    for (const source of this.needs.support) {
      this.names.addSupport(source.name, this.requireSupport(source));
      this.run(source);
    }
  }

  private run(source: Source): unknown[] {
    const [fault, ...rest] = this.ask(this.depth === 0 ? "load" : "require", source.name);
    if (typeof fault === "string") this.listener.abort({ status: "compile_error", message: fault });
    return rest;
  }

  /** What nothing caught in the solution's process, the runner hears of in this one. */
  private raise(thrown: unknown, isRejection: boolean): void {
    const error = this.caught(thrown);
    if (isRejection) return void Promise.reject(error);
    nextTick(() => {
      throw error;
    });
  }

  /** The solution's frames, and then those of the tests that led to them. */
  private addStack(error: Error): void {
    const theirs = this.guard.texts.get(error)?.replaceAll(/([( ])\.\//g, `$1${this.needs.folder}`);
    const ours = String(new Error().stack).replace(/^.*/, "");
    Reflect.defineProperty(error, "stack", {
      value: theirs + ours,
      writable: true,
      configurable: true,
    });
  }

  /** Some tests read a function's source, to see that it does not use what it should not. */
  private showSources(): void {
    const { prototype } = this.realm.Function;
    const original = prototype.toString;
    const { texts } = this.guard;
    prototype.toString = function toString(): string {
      return texts.get(this) ?? original.call(this);
    };
  }
}
