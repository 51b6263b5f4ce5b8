export type DateOrder = 'mdy' | 'dmy';

/** A date in the one form, or why it was left alone. */
export type DateReading = { date: string } | { problem: string };

const TIME = String.raw`(?:[T ,]+(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)? ?(?<half>[ap]m)?)?`;
const ZONE = String.raw` ?(?:Z|UTC|GMT)?(?:(?<=:.*)(?<sign>[+-])(?<zoneHour>\d\d)(?::?(?<zoneMinute>\d\d))?)?`;
const FORMS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<first>\d\d?)[-/.](?<other>\d\d?)[-/.](?<year>\d{4})`,
  String.raw`(?:[a-z]+, )?(?<day>\d\d?)[ -](?<name>[a-z]{3,9})[ -](?<year>\d{4})`,
  String.raw`(?:[a-z]+,? )?(?<name>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})`,
].map((date) => `^${date}${TIME}${ZONE}$`);
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const UNKNOWN = { problem: 'is not in a date format that hookctl knows' };
const IMPOSSIBLE = { problem: 'is not a real date' };

const format = (ms: number) => ({ date: new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z') });

/** The number of digits tells seconds from milliseconds, microseconds and nanoseconds, from 1973 until 2286. */
function fromEpoch(digits: string): DateReading {
  const extra = [0, 3, 6, 9].find((more) => [9, 10].includes(digits.length - more));
  if (extra === undefined) return { problem: 'is a number that is not clearly a Unix time' };
  return format(Number(digits.slice(0, digits.length - extra)) * 1000);
}

function monthAndDay(first: number, other: number, order: DateOrder | undefined): [number, number] | undefined {
  if (order) return order === 'mdy' ? [first, other] : [other, first];
  if (first > 12) return [other, first];
  return other > 12 || first === other ? [first, other] : undefined;
}

function fromParts(parts: Record<string, string | undefined>, order: DateOrder | undefined): DateReading {
  const number = (key: string) => Number(parts[key] ?? 0);
  const name = parts.name?.toLowerCase();
  const named = name ? MONTHS.findIndex((month) => month.startsWith(name)) + 1 : number('month');
  const pair = parts.first ? monthAndDay(number('first'), number('other'), order) : ([named, number('day')] as const);
  if (!pair) return { problem: 'could be month first or day first' };
  const [month, day] = pair;
  const hour = parts.half ? (number('hour') % 12) + (parts.half.toLowerCase() === 'pm' ? 12 : 0) : number('hour');
  const wanted = [number('year'), month - 1, day, hour, number('minute'), number('second')] as const;
  const time = new Date(Date.UTC(...wanted));
  // Date.UTC carries 30 February over into March.
  const got = [time.getUTCFullYear(), time.getUTCMonth(), time.getUTCDate(), time.getUTCHours(), time.getUTCMinutes()];
  if (got.some((value, at) => value !== wanted[at])) return IMPOSSIBLE;
  const offset = (number('zoneHour') * 60 + number('zoneMinute')) * (parts.sign === '-' ? -60_000 : 60_000);
  return format(time.getTime() - offset);
}

/** Never uses Date.parse, which guesses, and reads a time with no zone in the machine's own. Here that is UTC. */
export function readDate(value: string, order: DateOrder | undefined): DateReading {
  const text = value.trim();
  if (text.length > 64) return UNKNOWN;
  const digits = /^(\d+)(\.\d+)?$/.exec(text)?.[1];
  if (digits) return fromEpoch(digits);
  const parts = FORMS.map((form) => new RegExp(form, 'i').exec(text)?.groups).find(Boolean);
  return parts ? fromParts(parts, order) : UNKNOWN;
}
