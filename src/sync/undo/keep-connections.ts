import { FORMATS } from '../../formats/format.js';
import { parseLive } from '../../formats/live-file.js';
import { encodeLike } from '../../formats/read.js';
import type { FileState } from '../../store/file-states.js';
import { historyOf } from '../compare/match-entries.js';
import { Pairing } from '../compare/pairing.js';

type Texts = Record<'before' | 'written' | 'now' | 'next', Buffer | undefined>;

/** What an undo may write, if that is not `next`: the same, without the pairs that `next` would make. */
export function keepingConnections(state: FileState | undefined, texts: Texts): Buffer | undefined {
  const desired = state?.applied;
  if (desired?.kind !== 'data' && desired?.kind !== 'overrides') return undefined;
  const { path, format } = desired;
  const [before, written, now, next] = [texts.before, texts.written, texts.now, texts.next].map((bytes) =>
    parseLive(bytes, path, format),
  );
  if (next?.state !== 'sound') return undefined;
  const held = (parsed: typeof now) => (parsed?.state === 'sound' ? parsed.value : {});
  const lastGood = () => (desired.kind === 'data' ? historyOf(desired, state).lastGood?.() : undefined);
  const value = new Pairing(desired, state, lastGood).withoutNewPairs(
    next.value,
    held(now),
    held(before),
    held(written),
  );
  return value && encodeLike(texts.next, FORMATS[format].patch(next.text, value));
}
