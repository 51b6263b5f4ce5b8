import type { Change } from '../model/change.js';
import type { Comparison } from '../sync/compare/comparison.js';
import type { Before, PromotedHook } from '../sync/promote/promote-hook.js';
import type { Proposal } from '../sync/promote/proposal.js';
import { type DriftRow, driftListing, type HistoryRow, historyListing } from './listings/changes.js';
import { type DoctorRow, doctorListing } from './listings/doctor.js';
import { type HooksRow, hooksListing } from './listings/hooks.js';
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

export interface ListPosition {
  cursor: number;
  /** The first line of the list that is in sight. */
  top: number;
  filter: string;
}

export interface PlaceMode {
  name: 'place';
  rowId: string;
  change: Change;
  hook: PromotedHook;
  /** How many of the chain's hooks run before the new one. */
  slot: number;
}

export interface ReviewMode {
  name: 'review';
  proposal: Proposal;
  marks: ChangeMark[];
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
  mode: { name: 'browse' } | { name: 'filter' } | { name: 'help' } | PlaceMode | ReviewMode;
  /** The marks, by row id. */
  marks: Map<string, ChangeMark>;
  /** How far the detail pane, the review or the help is scrolled. */
  scroll: number;
  /** Shown until the next key. */
  notice?: StatusNotice;
}

export function initialState(comparison: Comparison): UiState {
  const data: ViewData = { comparison, explained: new Map() };
  const start = (): ListPosition => ({ cursor: 0, top: 0, filter: '' });
  return {
    data,
    listings: {
      Drift: driftListing(data),
      Hooks: hooksListing(data),
      Doctor: doctorListing(data),
      // Reading the backups can fail, so it is left to a reload, which shows such a problem.
      History: { rows: [], empty: 'Reading the backups…' },
      Sessions: { rows: [], empty: 'Reading the ledger…' },
    },
    view: 'Drift',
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

export function currentRow(state: UiState, view = state.view): RowOfView[ViewName] | undefined {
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

export function tell(state: UiState, text: string, colour: StatusNotice['colour'] = 'yellow'): void {
  state.notice = { text, colour };
}
