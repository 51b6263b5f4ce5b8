import { conflictError } from '../../formats/live-file.js';
import { decode, encodeLike, newlineOf, readBytes } from '../../formats/read.js';
import { plainText, readBlock, withBlock } from '../../formats/text-block.js';
import { BLOCK, type Change, WHOLE_FILE } from '../../model/change.js';
import type { DesiredText } from '../../model/desired.js';
import { type IsLocked, textItem } from '../../plan/lock/lock-items.js';
import type { FileState } from '../../store/file-states.js';
import { stampOf } from '../../support/files.js';
import type { Drift } from './drift.js';

export function inspectText(desired: DesiredText, state: FileState | undefined, isLocked: IsLocked | undefined): Drift {
  const { path: file, mode, text: baseline } = desired;
  const stamp = stampOf(file);
  const bytes = readBytes(file);
  const text = bytes ? decode(bytes, file) : '';
  const conflict = conflictError(text, file);
  if (conflict) throw conflict;

  const applied = state?.applied.kind === 'text' ? state.applied : undefined;
  const last = applied?.text;
  const live = mode === 'merge' ? readBlock(text, file) : bytes && plainText(text);
  const isGenerated = live === last || (live !== undefined && isLocked?.(textItem(desired, live)));
  const origin = isGenerated || (applied && applied.mode !== mode) ? 'baseline' : 'live';
  const change: Change = {
    file,
    key: mode === 'merge' ? BLOCK : WHOLE_FILE,
    kind: live === undefined ? 'missing' : baseline === undefined ? 'extra' : 'changed',
    pinned: false,
    baseline,
    live,
    origin,
    ...(origin === 'live' && applied && last !== baseline && { bothMoved: true }),
    // Text that has left the baseline goes only if nobody has edited it since.
    kept: baseline === undefined && origin === 'live',
    target: { type: 'text' },
  };
  const render = () => {
    if (mode === 'replace')
      return baseline === undefined ? undefined : encodeLike(bytes, baseline.replaceAll('\n', newlineOf(text)));
    // A file that holds just the template, unmarked, would otherwise hold it twice.
    const isCopy = live === undefined && [baseline, last].includes(plainText(text));
    const next = isCopy
      ? withBlock('', baseline, file).replaceAll('\n', newlineOf(text))
      : withBlock(text, baseline, file);
    return next === '' ? undefined : encodeLike(bytes, next);
  };
  return { desired, bytes, stamp, changes: live === baseline ? [] : [change], render };
}
