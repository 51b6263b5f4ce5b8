import type { Outcome } from '../store/ledger.js';

export const OUTCOME_COLOURS = {
  ok: 'green',
  blocked: 'yellow',
  asked: 'yellow',
  failed: 'red',
  timeout: 'red',
  muted: 'dim',
  skipped: 'dim',
} as const satisfies Record<Outcome | 'asked', string>;
