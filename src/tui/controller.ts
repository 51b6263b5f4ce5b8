import { baselineCandidates } from '../baseline/find.js';
import { commandFor } from '../store/scope.js';
import { describeError, isExpected, type Place } from '../support/errors.js';
import { type Stamps, stampsOf, unchanged } from '../support/files.js';
import { count } from '../support/text.js';
import { type Follower, followFiles } from '../sync/apply/follow.js';
import { comparedStamps } from '../sync/compare/comparison.js';
import { edit } from './actions/editor.js';
import { runTest, testArguments } from './actions/hook-test.js';
import type { Display } from './display.js';
import { Inbox } from './inbox.js';
import type { KeyName } from './keyboard.js';
import { needsRows, pressKey } from './keys.js';
import { isTooSmall, keepCursorInSight, pageRows } from './layout.js';
import { dropStaleMarks, startReview, writeReviewed } from './review.js';
import { refreshListings, tell, type UiState } from './state.js';
import { type HealthReport, hookFiles, readBaseline, readHealth, recordStamps } from './view-data.js';

type UiTask = () => void | Promise<void>;

/**
 * Holds the UI's state, and keeps it in step with the keys and the files. Each of those becomes a task, and tasks
 * run one at a time. So a key acts on what the keys before it left, and a quit waits for a write that is under way.
 */
export class Controller {
  private readonly tasks = new Inbox<UiTask>();
  /** For the user's scrollback, once the UI has closed. */
  private readonly written: string[] = [];
  private hasQuit = false;
  private follower?: Follower;
  /** The baseline and the live files, as the Drift view shows them. */
  private stamps: Stamps;
  /** The latest check for the Hooks and Doctor views, which is slow and so runs outside the task queue. */
  private health?: Promise<HealthReport>;
  /** All that is followed, as it was before the latest reload. */
  private followed: Stamps = {};
  /** Ends the test that is running. */
  private test?: AbortController;

  constructor(
    private readonly state: UiState,
    private readonly display: Display,
  ) {
    const { comparison, scope } = state.data;
    this.stamps = comparison ? comparedStamps(comparison) : stampsOf(baselineCandidates(scope));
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
      this.test?.abort();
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
    // A key that was typed ahead waits for the list that is still loading.
    if (needsRows(key, state.view) && state.listings[state.view].isPending) await this.showHealth(this.health);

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
    if (request === 'review')
      await this.whileSaying('Working out what the marks would write…', () => startReview(state));
    if (request === 'write') await this.write();
    if (request === 'testSample' || request === 'testLast') this.startTest(request === 'testLast');
    if (typeof request === 'object') await this.openEditor(request.edit);
    if (state.mode.name !== 'test') this.test?.abort();
  }

  /** With hundreds of hooks, the work takes long enough for a key to seem lost. */
  private async whileSaying(text: string, work: () => Promise<void>): Promise<void> {
    tell(this.state, text);
    this.draw();
    this.state.notice = undefined;
    await work();
  }

  /** The hook may take long, so it runs outside the task queue. */
  private startTest(usesLastCall: boolean): void {
    const { mode, data } = this.state;
    if (mode.name !== 'test') return;
    const args = testArguments(mode.row, data.scope, usesLastCall);
    Object.assign(mode, { args, result: undefined });
    this.state.scroll = 0;
    this.test = new AbortController();
    runTest(mode.row, args, this.test.signal).then(
      (result) => this.tasks.put(() => void Object.assign(mode, { result })),
      (error) => this.fail(error),
    );
  }

  private async openEditor(place: Place): Promise<void> {
    const { data } = this.state;
    const sources = data.comparison?.plan.baseline.stamps ?? {};
    try {
      await this.display.lend(() => edit(place));
    } finally {
      await this.reload();
    }
    const pending = `The baseline has changed. The next session start or \`${commandFor(data.scope, 'apply')}\` applies it.`;
    if (!unchanged(sources)) tell(this.state, data.broken ?? pending, data.broken ? 'red' : 'yellow');
  }

  private async write(): Promise<void> {
    // Nothing is written that the review has not shown, even when y was typed ahead.
    this.draw();
    try {
      const earlier = this.written.length;
      for await (const outcome of writeReviewed(this.state)) this.written.push(outcome);
      tell(this.state, this.written.slice(earlier).join('\n'), 'green');
    } finally {
      await this.reload();
      // The next key must not act on the hooks and findings as they were.
      this.state.listings.Hooks.isPending = this.state.listings.Doctor.isPending = true;
    }
  }

  private async reload(): Promise<void> {
    const { data } = this.state;
    const others = { ...recordStamps(data.scope), ...stampsOf(hookFiles(data)) };
    const wasBroken = data.broken;
    const hasMoved = !this.health || !unchanged(this.followed);
    if (!wasBroken && unchanged(this.stamps)) refreshListings(this.state, ['History']);
    else await this.compareAgain();
    this.followed = { ...others, ...this.stamps };
    this.follower?.since(this.followed, Boolean(data.broken));
    this.readSessions();
    // A broken baseline is tried again every second, and while no file has changed there is nothing new to check.
    if (!wasBroken || wasBroken !== data.broken || hasMoved) this.checkHealth();
  }

  private async compareAgain(): Promise<void> {
    const { data } = this.state;
    const before = stampsOf(Object.keys(this.stamps));
    const wasBroken = data.broken;
    Object.assign(data, await readBaseline(data.scope));
    this.stamps = data.comparison && !data.broken ? comparedStamps(data.comparison) : before;
    refreshListings(this.state, ['Drift', 'History']);
    dropStaleMarks(this.state, ['Drift', 'History'], !wasBroken || wasBroken !== data.broken);
  }

  /** The ledger can be long, so it is read only while its view is open. */
  private readSessions(): void {
    if (this.state.view === 'Sessions') refreshListings(this.state, ['Sessions']);
  }

  private checkHealth(): void {
    const reading = readHealth(this.state.data);
    this.health = reading;
    reading.then(
      () => this.tasks.put(() => this.showHealth(reading)),
      (error) => this.fail(error),
    );
  }

  /** A result is dropped if a later check has started. */
  private async showHealth(reading: Promise<HealthReport> | undefined): Promise<void> {
    if (reading !== this.health) return;
    const { data } = this.state;
    data.health = await reading;
    refreshListings(this.state, ['Hooks', 'Doctor']);
    dropStaleMarks(this.state, ['Hooks', 'Doctor'], false);
    this.followed = { ...stampsOf(hookFiles(data)), ...this.followed };
    this.follower?.since(this.followed, Boolean(data.broken));
    this.readSessions();
  }
}
