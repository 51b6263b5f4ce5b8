import { canonical, compact, type Json, type JsonObject, type KeyPath } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { maskSecrets } from '../support/secrets.js';
import { linkedTo } from './profile.js';
import type { Registration } from './registration.js';

/** The part of a file that a change is about. */
export type Target =
  /** Applying it sets the key to `value`, or removes the key. `outranks` is the pin for whose sake it is held. */
  | { type: 'key'; path: string[]; value?: Json; outranks?: string[] }
  /** `isLocal` marks a rule that the client saved in the user's own higher-ranking file. That is never drift. */
  | { type: 'member'; path: string[]; isLocal?: true }
  /** hookctl's own entries for one event. */
  | { type: 'entries'; event: string }
  /** The plain entry of a direct hook. `entry` is the live one, if there is one. */
  | { type: 'direct'; event: string; id: string; entry?: Registration }
  /** A hook that hookctl did not register. */
  | { type: 'hook'; entry: Registration }
  /** Something for which the client would discard the file. */
  | { type: 'fault'; path: KeyPath; message: string }
  /** The block or whole content that comes from a template. */
  | { type: 'text' }
  | { type: 'file' };

/** One difference between the baseline and a live file. */
export interface Change {
  file: string;
  /** The name of the profile that the file belongs to. */
  profile?: string;
  key: string;
  kind: 'changed' | 'missing' | 'extra';
  /** Held during a session too. */
  pinned: boolean;
  baseline?: Json;
  live?: Json;
  /** Which side has moved since hookctl last wrote the file. */
  origin: 'live' | 'baseline';
  /** It was edited live, and the baseline has changed too. */
  bothMoved?: true;
  /** The baseline does not name it, and a sync leaves it alone. */
  kept: boolean;
  /** Why a sync leaves it alone although the baseline names it. It is then `kept` too. */
  withheld?: string;
  /** The names of the connections of which it changes a part. The changes of one are written together. */
  connections?: string[];
  /** The credentials that it would send to a new endpoint. Only a command that names them may write it. */
  exposes?: string[];
  /** It went when another program overwrote the file, so its absence was nobody's choice. */
  isLost?: true;
  /** It was lost, and is the user's own or another tool's. `baseline` is what the file had. */
  isRescue?: true;
  target: Target;
}

export const isLocalRule = ({ target }: Change) => target.type === 'member' && Boolean(target.isLocal);

export const WHOLE_FILE = '(file)';
export const BLOCK = '(block)';

/** Equal for one difference seen twice. A foreign hook's key is left out, since its name depends on the others. */
export function changeId({ file, key, kind, pinned, baseline, live, target }: Change): string {
  const sides = [baseline, live].map((side) => (typeof side === 'object' ? [canonical(side)] : side));
  return JSON.stringify([file, target.type === 'hook' ? target.entry.event : key, kind, pinned, sides]);
}

/** A change as users and scripts see it: secrets masked. With `from`, also the file behind a link. */
export function publicChange(
  { file, profile, key, kind, pinned, baseline, live, origin, kept, withheld, target }: Change,
  from?: string,
): JsonObject {
  const masked = (value: Json | undefined) =>
    value === undefined ? undefined : maskSecrets(value, 'path' in target ? target.path : []);
  const real = from === undefined ? undefined : linkedTo(file);
  return compact({
    file: displayPath(file, from),
    realFile: real && displayPath(real, from),
    profile,
    key,
    kind,
    pinned,
    baseline: masked(baseline),
    live: masked(live),
    origin,
    kept,
    withheld,
  });
}
