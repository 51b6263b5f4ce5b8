import { join } from 'node:path';
import { backupsFolder } from '../store/backups.js';
import { ledgerFolder, segments } from '../store/ledger.js';
import { describeError, isExpected } from '../support/errors.js';
import { type Stamps, stampsOf, unchanged } from '../support/files.js';
import { count } from '../support/text.js';
import type { Follower } from '../sync/apply/follow.js';
import type { Comparison } from '../sync/compare/comparison.js';
import { comparedStamps, compareScope } from '../sync/compare/comparison.js';
import type { Size } from './boxes.js';
import { composeFrame, type Frame } from './frame.js';
import { type Key, pressKey } from './keys.js';
import { startReview, tell, writeReviewed } from './marks.js';
import {
  clamp,
  type Data,
  type Listing,
  type Loaded,
  type Position,
  type State,
  shownRows,
  VIEWS,
  type ViewName,
} from './state.js';
import { driftListing, historyListing } from './views/changes.js';
import { doctorListing } from './views/doctor.js';
import { hooksListing } from './views/hooks.js';

const LISTINGS = { Drift: driftListing, Hooks: hooksListing, Doctor: doctorListing, History: historyListing };
const byView = <T>(make: (view: ViewName) => T) =>
  Object.fromEntries(VIEWS.map((view) => [view, make(view)])) as Record<ViewName, T>;

async function load<T>(read: () => Promise<T>): Promise<Loaded<T>> {
  try {
    return { value: await read() };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { problem: describeError(error) };
  }
}

/** Holds the UI's state, keeps it in step with the files, and says when there is a new frame. */
export class Controller {
  frame: Frame;
  /** For the user's scrollback, once the UI has closed. */
  private readonly done: string[] = [];
  private readonly state: State;
  private readonly listeners = new Set<() => void>();
  private hasQuit = false;
  private queue = Promise.resolve();
  private follower?: Follower;
  /** The baseline and the live files, as the Drift view shows them. */
  private stamps: Stamps;

  constructor(
    comparison: Comparison,
    private size: Size,
    private readonly finish: (error?: unknown) => void,
  ) {
    const data: Data = { comparison, hooks: undefined, findings: undefined };
    const unread: Listing = { rows: [], empty: 'Reading the backups…' };
    this.stamps = comparedStamps(comparison);
    this.state = {
      data,
      listings: byView((view) => (view === 'History' ? unread : LISTINGS[view](data))),
      view: 'Drift',
      positions: byView((): Position => ({ cursor: 0, top: 0, filter: '' })),
      mode: { name: 'browse' },
      marks: new Map(),
      scroll: 0,
    };
    this.frame = composeFrame(this.state, size);
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Does what the first frame did not wait for. */
  async start(): Promise<void> {
    const { followFiles } = await import('../sync/apply/follow.js');
    this.follower = followFiles(() => this.act(() => this.reload()));
    this.act(() => this.reload());
  }

  async stop(): Promise<void> {
    await this.follower?.close();
  }

  summary(): string[] {
    const { size } = this.state.marks;
    return size > 0 ? [...this.done, `Left ${count(size, 'mark')} unwritten.`] : this.done;
  }

  resize(size: Size): void {
    this.act(() => {
      this.size = size;
    });
  }

  press(key: Key): void {
    // Keys that were typed ahead of a quit belong to no screen that the user has seen.
    this.act(async () => {
      if (this.hasQuit) return;
      const request = pressKey(this.state, key, this.frame);
      this.hasQuit = request === 'quit';
      if (this.hasQuit) this.finish();
      if (request === 'review') await startReview(this.state);
      if (request === 'write') await this.write();
    });
  }

  /** A problem that the user can mend is shown. A bug ends the UI, so that it is printed on a sound terminal. */
  private act(work: () => void | Promise<void>): void {
    this.queue = this.queue.then(() => this.perform(work));
  }

  private async perform(work: () => void | Promise<void>): Promise<void> {
    try {
      try {
        await work();
      } catch (error) {
        if (!isExpected(error)) throw error;
        tell(this.state, describeError(error), 'red');
      }
      this.frame = composeFrame(this.state, this.size);
      this.state.positions[this.state.view].top = this.frame.top;
      for (const listener of this.listeners) listener();
    } catch (error) {
      this.finish(error);
    }
  }

  private async write(): Promise<void> {
    try {
      const text = await writeReviewed(this.state);
      if (text) this.done.push(text);
      if (text) tell(this.state, text, 'green');
    } finally {
      await this.reload();
    }
  }

  private show(views: readonly ViewName[]): void {
    const { state } = this;
    for (const view of views) {
      const position = state.positions[view];
      const id = shownRows({ ...state, view })[position.cursor]?.id;
      state.listings[view] = LISTINGS[view](state.data);
      const rows = shownRows({ ...state, view });
      const at = rows.findIndex((row) => row.id === id);
      position.cursor = at < 0 ? clamp(position.cursor, 0, rows.length - 1) : at;
    }
  }

  private async readFiles(): Promise<void> {
    const { state } = this;
    const before = stampsOf(Object.keys(this.stamps));
    try {
      state.data.comparison = await compareScope(state.data.comparison.plan.scope);
      state.data.broken = undefined;
      this.stamps = comparedStamps(state.data.comparison);
    } catch (error) {
      if (!isExpected(error)) throw error;
      state.data.broken = describeError(error);
      this.stamps = before;
    }
    this.show(['Drift', 'History']);

    const ids = new Set([...state.listings.Drift.rows, ...state.listings.History.rows].map(({ id }) => id));
    const stale = state.data.broken ? [] : [...state.marks.keys()].filter((id) => !ids.has(id));
    for (const id of stale) state.marks.delete(id);
    const wasAsking = state.mode.name === 'review' || state.mode.name === 'place';
    if (wasAsking) Object.assign(state, { mode: { name: 'browse' }, scroll: 0 });
    const dropped =
      stale.length > 0 ? ` Took off ${count(stale.length, 'mark')} whose change is now different or gone.` : '';
    if (wasAsking || dropped) tell(state, `A file changed, so nothing was written.${dropped} Look again.`);
  }

  private async reload(): Promise<void> {
    const { data } = this.state;
    const { scope } = data.comparison.plan;
    const ledger = segments(scope)
      .slice(-1)
      .map((name) => join(ledgerFolder(scope), name));
    const records = stampsOf([backupsFolder(scope), ledgerFolder(scope), ...ledger]);
    const { broken } = data;
    if (!broken && unchanged(this.stamps)) this.show(['History']);
    else await this.readFiles();
    this.follower?.since({ ...this.stamps, ...records }, Boolean(data.broken));
    if (!broken || broken !== data.broken) this.readChecks(data.comparison).catch(this.finish);
  }

  private async readChecks(comparison: Comparison): Promise<void> {
    const [{ hookStatuses: timeline }, { diagnose }] = await Promise.all([
      import('../evidence/hook-status.js'),
      import('../doctor/diagnose.js'),
    ]);
    const hooks = await load(() => timeline(comparison.plan));
    const findings = await load(() => diagnose(comparison.plan.scope));
    if (comparison !== this.state.data.comparison) return;
    this.act(() => {
      Object.assign(this.state.data, { hooks, findings });
      this.show(['Hooks', 'Doctor']);
    });
  }
}
