// Node's event loop. An `await` runs the waiting events until its promise is settled, and does not return to its caller first.
// Where that order could be seen, the program is not followed.

import type { Machine } from './machine.js';
import { type Callable, Exited, type Members, object, type Table, Thrown, type Value } from './values.js';

interface Promised {
  outcome?: { value: Value } | Thrown;
  isHandled: boolean;
  listeners: (() => void)[];
}

export class Events {
  readonly queue: (() => unknown)[] = [];
  /** A hook's input is there at once, so timers come last. */
  private readonly timers = new Map<Value, { delay: number; fire(): unknown }>();
  private readonly promises = new Map<Value, Promised>();
  private awaits = 0;

  constructor(private readonly machine: Machine) {}

  private next(): boolean {
    this.machine.world.step();
    this.machine.isAhead = false;
    const [timer] = this.queue.length > 0 ? [] : [...this.timers].sort(([, a], [, b]) => a.delay - b.delay);
    if (timer) this.timers.delete(timer[0]);
    const task = timer?.[1].fire ?? this.queue.shift();
    task?.();
    return task !== undefined;
  }

  /** Runs what is left, and throws the rejection that nothing handles. */
  finish(): void {
    do {
      if (this.queue.length > 0) continue;
      for (const { outcome, isHandled } of this.promises.values())
        if (outcome instanceof Thrown && !isHandled) throw outcome;
    } while (this.next());
  }

  wait(value: Value): Value {
    const promise = this.promises.get(value);
    if (!promise) return value;
    promise.isHandled = true;
    while (!promise.outcome) if (!this.next()) this.machine.unsupported('a promise that is never settled');
    if (promise.outcome instanceof Thrown) throw promise.outcome;
    return promise.outcome.value;
  }

  /** An `await`, or a `for await`, of what some work gives. */
  awaited<T>(work: () => T): T {
    this.awaits += 1;
    this.machine.isAhead = false;
    return work();
  }

  /** A call of an async function. An exit after an `await` is put off, since the caller goes on first. */
  called(body: () => Value): Table {
    const { awaits, machine } = this;
    return this.promise((settle) => {
      try {
        settle(body);
      } catch (exit) {
        if (!(exit instanceof Exited) || this.awaits === awaits) throw exit;
        machine.expectOrder();
        this.queue.unshift(() => {
          throw exit;
        });
      }
      machine.isAhead ||= this.awaits > awaits;
    });
  }

  promised(work: () => Value): Table {
    return this.promise((settle) => settle(work));
  }

  /** `start` gets the function that settles the promise with the result of some work. */
  private promise(start: (settle: (work: () => Value) => undefined) => unknown): Table {
    const state: Promised = { isHandled: false, listeners: [] };
    const after = (work: () => Value) =>
      this.promise((settle) => {
        state.isHandled = true;
        (state.outcome ? this.queue : state.listeners).push(() => settle(work));
      });
    const then: Callable = ([onValue, onError]) =>
      after(() => {
        const { outcome } = state;
        const callback = outcome instanceof Thrown ? onError : onValue;
        return callback ? this.machine.call(callback, [outcome?.value]) : this.wait(value);
      });
    const value: Table = object('promise', {
      then,
      catch: ([onError], named) => then([undefined, onError], named),
      finally: ([callback]) => after(() => [this.machine.call(callback, []), this.wait(value)][1]),
    });
    this.promises.set(value, state);
    start((work) => {
      if (state.outcome) return;
      try {
        state.outcome = { value: this.wait(work()) };
      } catch (error) {
        if (!(error instanceof Thrown)) throw error;
        state.outcome = error;
      }
      this.queue.push(...state.listeners);
    });
    return value;
  }

  get globals(): Members {
    const { machine, timers } = this;
    const fail = (error: Value) => (): never => {
      throw new Thrown(error, machine.place);
    };
    const call: Callable = ([executor]) =>
      this.promise((settle) =>
        machine.call(executor, [([value]) => settle(() => value), ([error]) => settle(fail(error))]),
      );
    const all: Callable = ([items]) => this.promised(() => machine.items(items).map((each) => this.wait(each)));
    return {
      Promise: object(
        'library',
        { all, resolve: ([value]) => this.promised(() => value), reject: ([error]) => this.promised(fail(error)) },
        { call },
      ),
      clearTimeout: ([timer]) => void timers.delete(timer),
      setTimeout([callback, delay]) {
        const timer: Table = object('timer', { unref: () => [timers.delete(timer), timer][1] });
        timers.set(timer, { delay: typeof delay === 'number' ? delay : 0, fire: () => machine.call(callback, []) });
        return timer;
      },
    };
  }

  /** A readable stream. `pieces` takes its input, and the events are the one for a piece and the one for the end. */
  stream(pieces: () => string[], pieceEvent: string, endEvents: string[], members: Members): Table {
    const listeners: [Value, Value][] = [];
    const emit = (event: string, args: Value[]) => {
      for (const [name, callback] of listeners) if (name === event) this.machine.call(callback, args);
    };
    let isFlowing = false;
    const flow = () => {
      if (!isFlowing)
        this.queue.push(() => {
          emit('readable', []);
          for (const piece of pieces()) emit(pieceEvent, [piece]);
          for (const event of endEvents) emit(event, []);
        });
      isFlowing = true;
      return stream;
    };
    const on: Callable = ([name, callback]) => {
      listeners.push([name, callback]);
      return name === pieceEvent || name === 'readable' ? flow() : stream;
    };
    const same = () => stream;
    const stream: Table = object(
      'stream',
      { on, once: on, resume: flow, setEncoding: same, close: same, pause: same, ...members },
      { iterate: () => this.awaited(pieces) },
    );
    return stream;
  }
}
