const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

/** `5 min ago`, or `never` for no time. */
export function ago(time: string | null): string {
  if (!time) return 'never';
  const ms = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, size]) => ms >= size);
  return unit ? `${Math.floor(ms / unit[1])} ${unit[0]} ago` : 'just now';
}
