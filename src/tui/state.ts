import type { Finding } from '../doctor/finding.js';
import type { HookStatus } from '../evidence/hook-status.js';
import type { Change } from '../model/change.js';
import type { Comparison } from '../sync/compare/comparison.js';
import type { Before, PromotedHook } from '../sync/promote/promote-hook.js';
import type { Proposal } from '../sync/promote/proposal.js';
import type { Line, Style } from './text.js';

export const VIEWS = ['Drift', 'Hooks', 'Doctor', 'History'] as const;
export type ViewName = (typeof VIEWS)[number];

/** One thing in a view's list. */
export interface Row {
  /** The same for the same thing after a reload, so that the cursor and the marks stay on it. */
  id: string;
  /** Shown above the first of the neighbours that share it. */
  heading?: string;
  /** What the filter looks in. Secrets are masked. */
  words(): string;
  label(width: number): Line;
  title: Line;
  detail(width: number): Line[];
  /** Present when it can be marked. */
  change?: Change;
}

export interface Listing {
  rows: Row[];
  /** The number on its tab. */
  badge?: number;
  /** What to say when there are no rows. */
  empty: string;
}

export interface Mark {
  action: 'promote' | 'restore';
  change: Change;
  before?: Before;
}

/** Data that is read after the first frame. */
export type Loaded<T> = { value: T } | { problem: string } | undefined;

export interface Data {
  comparison: Comparison;
  /** Why the baseline cannot be loaded now. The comparison is then the last good one. */
  broken?: string;
  hooks: Loaded<HookStatus[]>;
  findings: Loaded<Finding[]>;
}

export interface Position {
  cursor: number;
  /** The first line of the list that is in sight. */
  top: number;
  filter: string;
}

export type Mode =
  | { name: 'browse' | 'filter' | 'help' }
  | { name: 'place'; row: string; change: Change; hook: PromotedHook; slot: number }
  | { name: 'review'; proposal: Proposal; lines(width: number): Line[] };

export interface State {
  data: Data;
  listings: Record<ViewName, Listing>;
  view: ViewName;
  positions: Record<ViewName, Position>;
  mode: Mode;
  marks: Map<string, Mark>;
  /** How far the detail pane, the review or the help is scrolled. */
  scroll: number;
  /** Shown until the next key. */
  notice?: { text: string; style: Style };
}

export function shownRows({ listings, positions, view }: State): Row[] {
  const terms = positions[view].filter.toLowerCase().split(' ').filter(Boolean);
  const { rows } = listings[view];
  if (terms.length === 0) return rows;
  return rows.filter((row) => {
    const words = `${row.heading ?? ''} ${row.words()}`.toLowerCase();
    return terms.every((term) => words.includes(term));
  });
}

export const currentRow = (state: State): Row | undefined => shownRows(state)[state.positions[state.view].cursor];

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));

/** Computes a row's words once, and only if a filter needs them. */
export function lazy<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
