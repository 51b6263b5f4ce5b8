// An entry that answers from its payload's text alone. It needs neither hookctl nor the `run` script.

import { powerShellQuote, shellQuote } from '../../support/text.js';
import { forBoth } from '../common/entry-text.js';

/** The parts of a regex that both grep -E and PowerShell can read. It ignores case. */
export type Pattern = readonly string[];

export interface Search {
  pattern: Pattern;
  reply: string;
}

/**
 * Prints the reply of the first search that matches. A payload that does not match `filter` costs one grep. The searches
 * see a Windows path with slashes. Each long part is spelt once, in a variable, since Windows limits a command's length.
 */
export function searchCommand(filter: Pattern, searches: readonly Search[]): string {
  const parts = [...new Set([filter, ...searches.map(({ pattern }) => pattern)].flat())].filter(
    (part) => !/^[(|)]+$/.test(part),
  );
  const spell = (pattern: Pattern) =>
    `"${pattern.map((part) => (parts.includes(part) ? `$r${parts.indexOf(part)}` : part)).join('')}"`;
  const sh = [
    `export LC_ALL=C; ${parts.map((part, index) => `r${index}=${shellQuote(part)}`).join(' ')}`,
    `p=$(grep -Ei ${spell(filter)}) || exit 0`,
    String.raw`has() { printf '%s\n' "$p" | sed 's,\\\\,/,g' | grep -Eiq "$1"; }`,
    ...searches.map(({ pattern, reply }) => `has ${spell(pattern)} && echo ${shellQuote(reply)} && exit`),
    'true',
  ];
  const powershell = [
    ...parts.map((part, index) => `$r${index}=${powerShellQuote(part)}`),
    String.raw`$p=[Console]::In.ReadToEnd().Replace('\\','/')`,
    `if($p -notmatch ${spell(filter)}){exit 0}`,
    ...searches.map(({ pattern, reply }) => `if($p -match ${spell(pattern)}){echo ${powerShellQuote(reply)}; exit 0}`),
    'exit 0',
  ];
  return forBoth(sh.join('; '), powershell.join('; '));
}
