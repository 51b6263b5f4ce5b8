import { canonical, compact, type Json, type JsonObject, type KeyPath } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { maskSecrets } from '../support/secrets.js';
import { linkedTo } from './profile.js';
import type { Registration } from './registration.js';

/** The part of a file that a change is about. */
export type Target =
  /**
   * Applying the change sets the key to `value`, or removes the key. `outranks` is the pin that the key would override.
   */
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
  /** The value is enforced during a session too. */
  pinned: boolean;
  baseline?: Json;
  live?: Json;
  /** Which side has changed since hookctl last wrote the file. */
  origin: 'live' | 'baseline';
  /** The value was edited in the live file, and the baseline has changed too. */
  bothMoved?: true;
  /** The baseline does not name the value, so a sync leaves it alone. */
  kept: boolean;
  /** Why a sync leaves the value alone although the baseline names it. Such a change is `kept` too. */
  withheld?: string;
  /** The connections that this change affects. All the changes to one connection are written together. */
  connections?: string[];
  /**
   * The credentials that this change would send to a new endpoint. Only a command that names them may write the change.
   */
  exposes?: string[];
  /** The value disappeared when another program overwrote the file, so nobody chose to remove it. */
  isLost?: true;
  /** The lost value belongs to the user or to another tool. `baseline` is the value that the file had. */
  isRescue?: true;
  target: Target;
}

export const isLocalRule = ({ target }: Change) => target.type === 'member' && Boolean(target.isLocal);

export const WHOLE_FILE = '(file)';
export const BLOCK = '(block)';

/** A stable id for a change. A foreign hook's key is left out, since that key depends on the other hooks' names. */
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
