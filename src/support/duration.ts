const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/;

/** Seconds, or text such as `500ms`, `30s` and `2m`, in milliseconds. NaN for anything else. */
export function toMilliseconds(duration: number | string): number {
  if (typeof duration === 'number') return Math.round(duration * 1000);
  const [, amount, unit = 's'] = DURATION.exec(duration) ?? [];
  return Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
