import type { JsonObject } from '../../support/json.js';
import { resolve } from '../../support/path.js';

export interface CanonicalCall {
  tool_name: string;
  tool_input: JsonObject;
}

const FILE_HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+?)\s*$/;

/** The text of one side of a patch: its context lines, and those with this sign. */
function side(lines: readonly string[], sign: '+' | '-'): string {
  return lines
    .filter((line) => line.startsWith(sign) || line.startsWith(' '))
    .map((line) => `${line.slice(1)}\n`)
    .join('');
}

/** A patch as the calls that Claude Code would have made: one for each file, and for each end of a move. */
export function patchCalls(patch: string, cwd: string): CanonicalCall[] {
  const sections: { verb: string; file_path: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = FILE_HEADER.exec(line) ?? [];
    const last = sections.at(-1);
    if (verb && path)
      sections.push({ verb, file_path: resolve(cwd, path), lines: verb === 'Move to' && last ? last.lines : [] });
    else last?.lines.push(line);
  }
  return sections.map(({ verb, file_path, lines }): CanonicalCall => {
    if (verb === 'Add File' || verb === 'Move to')
      return { tool_name: 'Write', tool_input: { file_path, content: side(lines, '+') } };
    return { tool_name: 'Edit', tool_input: { file_path, old_string: side(lines, '-'), new_string: side(lines, '+') } };
  });
}
