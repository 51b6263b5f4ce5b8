import type { OwnedRepair } from '../doctor/fix.js';
import type { Change } from '../model/change.js';
import type { Scope, Step } from '../model/plan.js';
import type { HookMove } from '../sync/edit/reorder.js';
import type { Before } from '../sync/promote/promote-hook.js';
import type { Proposal } from '../sync/promote/proposal.js';
import type { FileWrite } from '../sync/write/write.js';
import type { TestResult } from './actions/hook-test.js';
import { type DriftRow, driftListing, type HistoryRow, historyListing } from './listings/changes.js';
import { type DoctorRow, doctorListing } from './listings/doctor.js';
import { type HookRow, type HooksRow, hooksListing } from './listings/hooks.js';
import { type Listing, matchingRows } from './listings/listing.js';
import { type SessionRow, sessionsListing } from './listings/sessions.js';
import { clamp } from './size.js';
import type { ViewData } from './view-data.js';

export const VIEWS = ['Drift', 'Hooks', 'Doctor', 'History', 'Sessions'] as const;
export type ViewName = (typeof VIEWS)[number];

export interface RowOfView {
  Drift: DriftRow;
  Hooks: HooksRow;
  Doctor: DoctorRow;
  History: HistoryRow;
  Sessions: SessionRow;
}

type Listings = { [View in ViewName]: Listing<RowOfView[View]> };

const LISTERS: { [View in ViewName]: (data: ViewData) => Listings[View] } = {
  Drift: driftListing,
  Hooks: hooksListing,
  Doctor: doctorListing,
  History: historyListing,
  Sessions: sessionsListing,
};

export interface ChangeMark {
  action: 'promote' | 'restore';
  change: Change;
  before?: Before;
}

export interface MoveMark extends HookMove {
  action: 'move';
}

export type Mark =
  ChangeMark | MoveMark | { action: 'disable' | 'enable'; id: string } | { action: 'fix'; repairs: OwnedRepair[] };

export interface ListPosition {
  cursor: number;
  /** The first line of the list that is in sight. */
  top: number;
  filter: string;
}

export interface PlaceMode {
  name: 'place';
  /** The name of the hook that is being placed. */
  hook: string;
  event: string;
  note?: string;
  /** The event's other hooks, in their order. */
  others: Step[];
  /** The ids of those among which it can go. */
  peers: string[];
  /** How many of the peers run before it. */
  slot: number;
  choose(before: Before): void;
}

/** What one scope's marks would write. It all goes into one backup. */
export interface ScopeReview {
  scope: Scope;
  marks: Map<string, Mark>;
  proposal?: Proposal;
  /** The repairs of other files than the baseline. */
  repairs: FileWrite[];
  /** What the lines alone do not show, such as an event's new order. */
  notes: string[];
}

export interface ReviewMode {
  name: 'review';
  parts: ScopeReview[];
}

export interface TestMode {
  name: 'test';
  row: HookRow;
  /** The arguments of `hookctl`, once the user has agreed to the run. */
  args?: string[];
  result?: TestResult;
}

export interface StatusNotice {
  text: string;
  colour: 'green' | 'yellow' | 'red';
}

export interface UiState {
  data: ViewData;
  listings: Listings;
  view: ViewName;
  positions: Record<ViewName, ListPosition>;
  mode: { name: 'browse' } | { name: 'filter' } | { name: 'help' } | PlaceMode | ReviewMode | TestMode;
  /** The marks, by one of their rows' `markKeys`, in the order in which they were made. */
  marks: Map<string, Mark>;
  /** How far the detail pane, the review or the help is scrolled. */
  scroll: number;
  /** Shown until the next key. */
  notice?: StatusNotice;
}

export function initialState(data: ViewData, wantsDrift: boolean): UiState {
  const drift = driftListing(data);
  const needsCare = drift.badge || drift.rows.some((row) => 'problem' in row);
  const start = (): ListPosition => ({ cursor: 0, top: 0, filter: '' });
  return {
    data,
    listings: {
      Drift: drift,
      Hooks: hooksListing(data),
      Doctor: doctorListing(data),
      // Reading the backups can fail, so it is left to a reload, which shows such a problem.
      History: { rows: [], empty: 'Reading the backups…' },
      Sessions: { rows: [], empty: 'Reading the ledger…' },
    },
    view: wantsDrift || needsCare ? 'Drift' : 'Hooks',
    positions: { Drift: start(), Hooks: start(), Doctor: start(), History: start(), Sessions: start() },
    mode: { name: 'browse' },
    marks: new Map(),
    scroll: 0,
  };
}

/** The rows of a view that its filter lets through. */
export function shownRows<View extends ViewName>({ listings, positions }: UiState, view: View): RowOfView[View][] {
  return matchingRows(listings[view].rows, positions[view].filter);
}

export function currentRow<View extends ViewName>(state: UiState, view: View): RowOfView[View] | undefined {
  return shownRows(state, view)[state.positions[view].cursor];
}

/** Lists these views again from the data. Each cursor stays on its row, if that is still there. */
export function refreshListings<View extends ViewName>(state: UiState, views: readonly View[]): void {
  for (const view of views) {
    const position = state.positions[view];
    const id = currentRow(state, view)?.id;
    state.listings[view] = LISTERS[view](state.data);
    const rows = shownRows(state, view);
    const at = rows.findIndex((row) => row.id === (id ?? state.listings[view].start));
    position.cursor = at < 0 ? clamp(position.cursor, 0, rows.length - 1) : at;
  }
}

export function closeDialog(state: UiState): void {
  state.mode = { name: 'browse' };
  state.scroll = 0;
}

export function moveCursor(state: UiState, step: number): void {
  const position = state.positions[state.view];
  position.cursor = clamp(position.cursor + step, 0, shownRows(state, state.view).length - 1);
  state.scroll = 0;
}

export function tell(state: UiState, text: string, colour: StatusNotice['colour'] = 'yellow'): void {
  state.notice = { text, colour };
}
