// PowerShell that compares the input's path, which is absolute, with a relative one.

import type { CodeFlaw } from '../code-findings.js';
import type { Code } from './scripts/code.js';

const MAKES_RELATIVE =
  /GetRelativePath|MakeRelative|-Relative\b|\.Substring\(|\.Replace\(\s*["(]*\$|-replace\s+[("^]*(\$|\[regex\])/i;
/** A pattern that holds only at the start of a path, and not for a drive's letter or a slash. */
const ANCHORED = String.raw`["']\^\(?(?:\\\.)?(?:\w{2}|\[\^/\])`;

/** The variables that hold the whole path: by assignment, with other slashes, or as a function's first parameter. */
function holdersOfPath(bare: string): string[] {
  const holders = [String.raw`[\w.]+\.file_path`];
  for (let round = 0; round < 3; round++) {
    const held = String.raw`\$(?:${holders.join('|')})\b`;
    const assigned = new RegExp(
      String.raw`\$(\w+) *= *(?:\[string\])?${held}(?: +-replace +['"]\\+['"].*|\.Replace\(['"]\\.*)?\s*$`,
      'gim',
    );
    for (const [, name = ''] of bare.matchAll(assigned)) holders.push(name);
    for (const [, name, parameter = ''] of bare.matchAll(/function +([\w-]+)\s*\{\s*param\(\s*(?:\[\w+\])?\$(\w+)/gi))
      if (new RegExp(String.raw`${name} +(-\w+ +)?${held}`, 'i').test(bare)) holders.push(parameter);
  }
  return holders;
}

export function relativeComparison({ file, bare }: Code): CodeFlaw | undefined {
  if (!/\.ps1$/i.test(file ?? '') || !/\.file_path\b/i.test(bare) || MAKES_RELATIVE.test(bare)) return undefined;
  const path = String.raw`\$(?:${holdersOfPath(bare).join('|')})`;
  const direct = String.raw`${path}(?: +-(?:not)?match +${ANCHORED}| +-(?:(?:not)?like|eq|ne) +["']\.?\w{2}[\w.-]*[./\\]|\.StartsWith\(["']\.?\w{2})`;
  const list = new RegExp(String.raw`foreach *\(\$(\w+) in \$(\w+)\)\s*\{\s*if *\(${path} +-match +\$\1\b`, 'i').exec(
    bare,
  )?.[2];
  const listed = list ? String.raw`|(?<=[$]${list} *= *@\((?:(?!\n\s*\))[\s\S])*?)${ANCHORED}` : '';
  const found = new RegExp(direct + listed, 'i').exec(bare);
  if (!found) return undefined;
  return {
    start: found.index,
    problem: 'compares "file_path" with a relative path, but it is absolute, so that test never matches',
    fix: "Take the project's folder off the path first.",
  };
}
