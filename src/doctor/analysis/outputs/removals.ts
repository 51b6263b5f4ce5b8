// Whether a hook may remove a file again.

import { UNKNOWN } from '../../../shell/values.js';
import { basename, dirname } from '../../../support/path.js';
import { ancestors, homeFolder, isInside } from '../../../support/paths.js';
import { escapeRegex } from '../../../support/text.js';
import type { Code } from '../scripts/code.js';
import type { Effects } from './walk.js';

const SHELL_REMOVAL = /\b(rm|mv|logrotate)\b|-delete\b/;
const PROGRAM_REMOVAL = /\b(unlink|rmtree|rmSync|renameSync|os\.(remove|rename|replace)|File(Utils)?\.(delete|rm))/;
/** Nearly every hook names these folders. */
const COMMON_FOLDER = /^(\.(claude|codex|gemini|github|hookctl|local|config)|hooks|plugins)$/;

function patternOf(removal: string): RegExp {
  // The target of `..` from an unknown folder is unknown too.
  const parts = removal.replace(/^.*\/\.\.?(?=\/|$)/s, UNKNOWN).replace(/\/+$/, '');
  const source = parts.split(/(\0|\*\*\/|[*?]|\[.*?\])/).map((part, index) => {
    if (index % 2 === 0) return escapeRegex(part);
    return part === UNKNOWN || part === '**/' ? '.*' : '[^/]*';
  });
  return new RegExp(`^${source.join('')}$`);
}

/** Whether the hook removes files in code that the walk does not read: in a string, or in another language. */
function removesUnseen(code: Code, { reached }: Effects): boolean {
  const { language, bare, runs } = code;
  if (!reached.has(code)) return SHELL_REMOVAL.test(bare) || PROGRAM_REMOVAL.test(bare);
  if (language !== 'shell') return runs.some(({ words }) => SHELL_REMOVAL.test(words.join(' ')));
  return PROGRAM_REMOVAL.test(bare);
}

/** A removal with an unknown path counts if the hook names the file or one of its folders. */
export function mayRemove(path: string, effects: Effects, all: readonly Code[], project = '/'): boolean {
  const places = ancestors(path);
  const isBlind = (removal: string) => removal.startsWith(UNKNOWN) && !/\w/.test(removal);
  const patterns = effects.removals.filter((removal) => !isBlind(removal)).map(patternOf);
  if (patterns.some((pattern) => places.some((place) => pattern.test(place)))) return true;
  if (!effects.removals.some(isBlind) && !all.some((code) => removesUnseen(code, effects))) return false;
  const names = ancestors(dirname(path))
    .filter((folder) => !isInside(folder, project) && !isInside(folder, homeFolder()))
    .map((folder) => basename(folder))
    .filter((name) => !COMMON_FOLDER.test(name));
  const named = new RegExp(`(?<![\\w-])(${[basename(path), ...names].map(escapeRegex).join('|')})(?![\\w-])`);
  return all.some(({ bare }) => named.test(bare));
}
