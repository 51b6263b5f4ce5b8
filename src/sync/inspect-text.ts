import { decode, encode, newlineOf, readBytes } from '../formats/read.js';
import { plainText, readBlock, withBlock } from '../formats/text-block.js';
import type { DesiredText } from '../plan/desired.js';
import { stampOf } from '../support/files.js';
import { BLOCK, type Change, WHOLE_FILE } from './change.js';
import type { Drift } from './drift.js';
import { conflictError } from './live.js';
import type { FileMemory } from './memory.js';

export function inspectText(desired: DesiredText, memory: FileMemory | undefined): Drift {
  const { path: file, mode, text: baseline } = desired;
  const stamp = stampOf(file);
  const bytes = readBytes(file);
  const { text, encoding } = bytes ? decode(bytes, file) : { text: '', encoding: 'utf-8' as const };
  const conflict = conflictError(text, file);
  if (conflict) throw conflict;

  const applied = memory?.applied.kind === 'text' ? memory.applied : undefined;
  const last = applied?.text;
  const live = mode === 'merge' ? readBlock(text, file) : bytes && plainText(text);
  const origin = live === last || (applied && applied.mode !== mode) ? 'baseline' : 'live';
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
      return baseline === undefined ? undefined : encode(baseline.replaceAll('\n', newlineOf(text)), encoding);
    // A file that holds just the template, unmarked, would otherwise hold it twice.
    const isCopy = live === undefined && [baseline, last].includes(plainText(text));
    const next = isCopy
      ? withBlock('', baseline, file).replaceAll('\n', newlineOf(text))
      : withBlock(text, baseline, file);
    return next === '' ? undefined : encode(next, encoding);
  };
  return { desired, bytes, stamp, changes: live === baseline ? [] : [change], render };
}
