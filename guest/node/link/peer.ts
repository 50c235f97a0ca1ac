// One end of the link. Only one process runs at a time: the other is blocked in `ask`, where it
// answers any request that comes before its reply.

import { Channel } from "./channel";
import { Handle, Owner, describeOwn } from "./handle";
import { Ledger } from "./ledger";
import { Policy, Side } from "./message";
import { Names, Realm } from "./names";
import { Reader, StandIns } from "./reader";
import { Key, Kind, Visible, descriptorAt } from "./state";
import { Writer } from "./writer";

const { then } = Promise.prototype;
const BUILT = "Object Array Map Set Date Error RegExp ArrayBuffer Promise".split(" ");

type Operation = (...values: never[]) => unknown[];

/** A request that the protocol does not allow. */
class Forbidden extends Error {}

/** A promise that was only stored, or was handed back, may have a handler on its owner's side. */
function leaveToOwner(promise: unknown): void {
  void then.call(promise, undefined, () => {});
}

export abstract class Peer implements Owner, StandIns {
  version = 0;
  readonly names: Names;
  private readonly writer: Writer;
  private readonly side: Side;
  private readonly reader: Reader;
  private readonly handles = new WeakMap<object, Handle>();
  private readonly unsettled = new Map<
    unknown,
    [(value: unknown) => void, (reason: unknown) => void]
  >();
  protected readonly returned = new WeakSet<object>(); // Promises that this side must handle.
  protected depth = 0; // Requests of this side that await their replies.
  protected closed = false;

  protected readonly operations = new Map<string, Operation>(
    Object.entries({
      call: (callee: Function, self: unknown, ...values: unknown[]) => [
        Reflect.apply(this.own(callee, "function"), self, values),
      ],
      new: (callee: Function, heir: Function, ...values: unknown[]) => [
        Reflect.construct(this.own(callee, "function"), values, heir),
      ],
      look: (value: object, withObjects: boolean) =>
        describeOwn(this.own(value, "handle"), withObjects),
      get: (value: object, key: Key) => [Reflect.get(this.own(value, "handle"), key)],
      set: (value: object, key: Key, item: unknown) => [
        this.mayChange(value, key, { value: item }) && Reflect.set(value, key, item),
      ],
      define: (value: object, ...property: [Key, ...unknown[]]) => {
        const descriptor = descriptorAt(property, 0);
        return [
          this.mayChange(value, property[0], descriptor) &&
            Reflect.defineProperty(value, property[0], descriptor),
        ];
      },
      delete: (value: object, key: Key) => [
        this.mayChange(value, key, {}) && Reflect.deleteProperty(value, key),
      ],
      close: (value: object) => [Reflect.preventExtensions(this.own(value, "handle"))],
      settle: (promise: unknown, fulfilled: boolean, outcome: unknown) => {
        if (this.unsettled.has(promise) && !this.returned.has(promise as object)) {
          leaveToOwner(promise);
        }
        this.unsettled
          .get(promise)
          ?.[fulfilled ? 0 : 1](fulfilled ? outcome : this.caught(outcome));
        this.unsettled.delete(promise);
        return [];
      },
    }),
  );

  constructor(
    private readonly channel: Channel,
    realm: Realm,
    makePolicy: (names: Names) => Policy,
    isTests: boolean,
  ) {
    this.names = new Names(realm, isTests);
    // Taken now, since fake timers replace Date.
    const classes = Object.fromEntries(BUILT.map((name) => [name, Reflect.get(realm, name)]));
    this.side = {
      policy: makePolicy(this.names),
      realm: Object.setPrototypeOf(classes, realm),
      names: this.names,
      ledger: new Ledger(),
      symbols: new Map(),
    };
    this.reader = new Reader(this.side, this);
    this.writer = new Writer(this.side, (promise, isOwn) =>
      isOwn ? this.forward(promise) : leaveToOwner(promise),
    );
  }

  /** Ends the process, since the link is of no more use. `isOthers` says whose fault that is. */
  protected abstract broken(error: unknown, isOthers: boolean): never;

  /** The other side has thrown `error`, or rejected a promise with it. Gives what to throw here. */
  protected caught(error: unknown): unknown {
    return error;
  }

  /** This side is about to do the same. */
  protected throwing(_error: unknown): void {}

  /** A message has come or gone that may change what the other side's objects answer. */
  protected disturbed(): void {}

  /** Gives the values of the reply, or throws what the other side threw. */
  ask(operation: string, ...values: unknown[]): unknown[] {
    if (this.closed) return [];
    this.send(operation, values, []);
    this.depth++;
    for (;;) {
      const [kind, answer] = this.receive();
      if (kind !== "return" && kind !== "throw") {
        this.answer(kind, answer);
        continue;
      }
      this.depth--;
      if (operation !== "look") this.version++;
      if (kind === "return") return answer;
      throw this.caught(answer[0]);
    }
  }

  protected answer(operation: string, values: unknown[]): void {
    if (operation !== "look") this.version++;
    this.disturbed();
    let reply: unknown[];
    try {
      const perform = this.operations.get(operation);
      if (!perform) throw new Forbidden("there is no such operation");
      reply = perform(...(values as never[]));
    } catch (error) {
      if (error instanceof Forbidden) this.broken(error, true);
      this.throwing(error);
      return this.send("throw", [error], values);
    }
    this.send("return", reply, values);
  }

  protected send(operation: string, values: unknown[], lent: unknown[]): void {
    try {
      const mayForget = this.side.policy.isTests && this.depth === 0;
      const message = this.writer.write(operation, values, lent, mayForget);
      const [, , introductions, changes] = message;
      if (changes.length > introductions.length) this.disturbed();
      this.channel.send(message);
    } catch (error) {
      this.broken(error, false);
    }
  }

  protected receive(): [string, unknown[]] {
    try {
      return this.reader.read(this.channel.receive());
    } catch (error) {
      return this.broken(error, true);
    }
  }

  protected call(callee: Function, self: unknown, values: unknown[]): unknown {
    return this.ask("call", callee, self, ...values)[0];
  }

  markAsModule(exports: unknown): void {
    this.writer.markAsModule(exports);
  }

  /** Whatever still holds one of this link's stand-ins gets `undefined` from it. */
  close(): void {
    this.closed = true;
  }

  protected isOwn(value: unknown): boolean {
    return this.side.ledger.of(value)?.isOwn === true;
  }

  getThrough(handle: object, key: Key): unknown {
    return this.ask("get", handle, key)[0];
  }

  admit(properties: unknown[]): unknown[] {
    try {
      return this.reader.admit(properties);
    } catch (error) {
      return this.broken(error, true);
    }
  }

  accepts(value: object): Visible {
    return this.side.policy.accepts(value);
  }

  newFunction(isConstructor: boolean): Function {
    const peer = this;
    const { method } = {
      method(this: unknown, ...values: unknown[]): unknown {
        return peer.call(method, this, values);
      },
    };
    function either(this: unknown, ...values: unknown[]): unknown {
      return new.target
        ? peer.ask("new", either, new.target, ...values)[0]
        : peer.call(either, this, values);
    }
    return Object.setPrototypeOf(
      isConstructor ? either : method,
      this.side.realm.Function.prototype,
    );
  }

  newPromise(): Promise<unknown> {
    let settlers!: [(value: unknown) => void, (reason: unknown) => void];
    const promise = new this.side.realm.Promise((...both) => (settlers = both));
    this.unsettled.set(promise, settlers);
    return promise;
  }

  newHandle(isArray: boolean, isProxy: boolean): object {
    const { realm } = this.side;
    const handle = new Handle(this, isArray ? new realm.Array() : new realm.Object(), isProxy);
    this.handles.set(handle.proxy, handle);
    return handle.proxy;
  }

  bodyOf(value: object): object {
    return this.handles.get(value)?.body ?? value;
  }

  private forward(promise: Promise<unknown>): void {
    const settle = (fulfilled: boolean) => (outcome: unknown) => {
      if (!fulfilled) this.throwing(outcome);
      this.ask("settle", promise, fulfilled, outcome);
    };
    void then.call(promise, settle(true), settle(false));
  }

  /** The other side may act only on what it was handed. */
  private own<Value>(value: Value, kind: Kind): Value {
    const entry = this.side.ledger.of(value);
    if (!entry?.isOwn || entry.kind !== kind)
      throw new Forbidden(`that is no ${kind} of this side`);
    return value;
  }

  private mayChange(value: object, key: Key, descriptor: PropertyDescriptor): boolean {
    const { policy, ledger } = this.side;
    this.own(value, "handle");
    if (typeof key !== "string" && typeof key !== "symbol") throw new Forbidden("that is no key");
    if (policy.isTests && (key === "__proto__" || ledger.of(value)?.isCode)) return false;
    return policy.accepts(value)(key) && policy.admits(key, descriptor);
  }
}
