import { describeError, isExpected } from '../support/errors.js';
import { type Stamps, stampsOf, unchanged } from '../support/files.js';
import { count } from '../support/text.js';
import { type Follower, followFiles } from '../sync/apply/follow.js';
import { type Comparison, comparedStamps, compareScope } from '../sync/compare/comparison.js';
import type { Display } from './display.js';
import { Inbox } from './inbox.js';
import type { KeyName } from './keyboard.js';
import { isMoveKey, pressKey } from './keys.js';
import { isTooSmall, keepCursorInSight, pageRows } from './layout.js';
import { dropStaleMarks, startReview, writeReviewed } from './marks.js';
import { initialState, refreshListings, tell, type UiState } from './state.js';
import { type HealthReport, readHealth, recordStamps } from './view-data.js';

type UiTask = () => void | Promise<void>;

/**
 * Holds the UI's state, and keeps it in step with the keys and the files. Each of those becomes a task, and tasks
 * run one at a time. So a key acts on what the keys before it left, and a quit waits for a write that is under way.
 */
export class Controller {
  private readonly state: UiState;
  private readonly tasks = new Inbox<UiTask>();
  /** For the user's scrollback, once the UI has closed. */
  private readonly written: string[] = [];
  private hasQuit = false;
  private follower?: Follower;
  /** The baseline and the live files, as the Drift view shows them. */
  private stamps: Stamps;
  /** The latest check for the Hooks and Doctor views, which is slow and so runs outside the task queue. */
  private health?: Promise<HealthReport>;

  constructor(
    comparison: Comparison,
    private readonly display: Display,
  ) {
    this.state = initialState(comparison);
    this.stamps = comparedStamps(comparison);
  }

  /** Runs tasks until the user quits, and returns what to tell them. Keys that were typed after the quit are dropped. */
  async run(): Promise<string[]> {
    this.follower = followFiles(() => this.tasks.put(() => this.reload()));
    try {
      await this.perform(() => this.reload());
      while (!this.hasQuit) {
        // Keys can come faster than Ink draws.
        if (this.tasks.isEmpty) this.draw();
        await this.perform(await this.tasks.take());
      }
    } finally {
      await this.follower.close();
    }
    const { size } = this.state.marks;
    return size > 0 ? [...this.written, `Left ${count(size, 'mark')} unwritten.`] : this.written;
  }

  press(key: KeyName): void {
    this.tasks.put(() => this.answer(key));
  }

  /** Handles an error that was thrown outside any task as if a task had thrown it. */
  fail(error: unknown): void {
    this.tasks.put(() => Promise.reject(error));
  }

  /** Safe in the middle of a task, so a resize need not wait for one. */
  draw(): void {
    keepCursorInSight(this.state, this.display.size);
    this.display.draw(this.state);
  }

  /** A problem that the user can fix is shown. A bug ends the UI, so that its message is printed on a restored terminal. */
  private async perform(task: UiTask): Promise<void> {
    try {
      await task();
    } catch (error) {
      if (!isExpected(error)) throw error;
      tell(this.state, describeError(error), 'red');
    }
    keepCursorInSight(this.state, this.display.size);
  }

  private async answer(key: KeyName): Promise<void> {
    const { state, display } = this;
    if (key === 'suspend') return display.suspend();
    // A move that was typed ahead waits for the list that is still loading.
    if (isMoveKey(key) && state.listings[state.view].isPending) await this.showHealth(this.health);

    const wasAtTop = state.scroll === 0;
    const { view } = state;
    const request = pressKey(state, key, {
      isTooSmall: isTooSmall(display.size),
      pageRows: pageRows(state, display.size),
    });
    if (state.view !== view) this.readSessions();
    // How far a pane can scroll is known only once Ink has laid it out.
    if (wasAtTop && state.scroll > 0) this.draw();
    state.scroll = Math.min(state.scroll, display.scrollLimit);

    if (request === 'quit') this.hasQuit = true;
    if (request === 'review') await startReview(state);
    if (request === 'write') await this.write();
  }

  private async write(): Promise<void> {
    // Nothing is written that the review has not shown, even when y was typed ahead.
    this.draw();
    try {
      const outcome = await writeReviewed(this.state);
      if (!outcome) return;
      this.written.push(outcome);
      tell(this.state, outcome, 'green');
    } finally {
      await this.reload();
    }
  }

  private async reload(): Promise<void> {
    const { data } = this.state;
    const records = recordStamps(data.comparison.plan.scope);
    const wasBroken = data.broken;
    if (!wasBroken && unchanged(this.stamps)) refreshListings(this.state, ['History']);
    else await this.compareAgain();
    this.follower?.since({ ...this.stamps, ...records }, Boolean(data.broken));
    this.readSessions();
    // A broken baseline is tried again every second, and while its fault is the same there is nothing new to check.
    if (!wasBroken || wasBroken !== data.broken) this.checkHealth();
  }

  private async compareAgain(): Promise<void> {
    const { data } = this.state;
    const before = stampsOf(Object.keys(this.stamps));
    try {
      data.comparison = await compareScope(data.comparison.plan.scope);
      data.broken = undefined;
      this.stamps = comparedStamps(data.comparison);
    } catch (error) {
      if (!isExpected(error)) throw error;
      data.broken = describeError(error);
      this.stamps = before;
    }
    refreshListings(this.state, ['Drift', 'History']);
    dropStaleMarks(this.state);
  }

  /** The ledger can be long, so it is read only while its view is open. */
  private readSessions(): void {
    if (this.state.view === 'Sessions') refreshListings(this.state, ['Sessions']);
  }

  private checkHealth(): void {
    const reading = readHealth(this.state.data.comparison.plan);
    this.health = reading;
    reading.then(
      () => this.tasks.put(() => this.showHealth(reading)),
      (error) => this.fail(error),
    );
  }

  /** A result is dropped if a later check has started. */
  private async showHealth(reading: Promise<HealthReport> | undefined): Promise<void> {
    if (reading !== this.health) return;
    this.state.data.health = await reading;
    refreshListings(this.state, ['Hooks', 'Doctor']);
    this.readSessions();
  }
}
