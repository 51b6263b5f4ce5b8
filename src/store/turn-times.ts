// How long the hooks of one event hold up a turn.

import { median } from '../support/numbers.js';
import type { EventRecord, RunRecord } from './ledger.js';

/** What one event has added to one turn. This is part of the summary's stored format. */
export interface TurnTime {
  turn: string;
  ms: number;
  /** When the last wait ended, in milliseconds. */
  until: number;
}

const RECENT_TURNS = 15;

/** Adds hookctl's start, or a hook's run. Time that passed for several at once, as for parallel hooks, counts once. */
export function addWait(times: TurnTime[], turn: string, { time, ms = 0 }: EventRecord | RunRecord): void {
  const end = Date.parse(time);
  if (Number.isNaN(end)) return;
  const tally = times.findLast((each) => each.turn === turn);
  if (tally) {
    tally.ms += Math.max(0, Math.min(ms, end - tally.until));
    tally.until = Math.max(tally.until, end);
  } else if (times.push({ turn, ms, until: end }) > RECENT_TURNS) times.shift();
}

/** Of the latest turns in which the event occurred. */
export const usualTurnMs = (times: readonly TurnTime[] = []) => median(times.map(({ ms }) => ms));
