import { displayPath } from '../../support/paths.js';
import { hasBrokenLineEnds, hookCodes } from '../analysis/hook-code.js';
import { scriptRepair } from '../fix.js';
import { defineRule } from '../rule.js';

const toLineFeeds = (text: string) => text.replaceAll('\r\n', '\n');

export const scriptLineEnds = defineRule({
  id: 'script-line-ends',
  // CRLF line ends break the shebang or the shell. This is no finding on Windows.
  description: 'A script has Windows line ends',
  check: (context) =>
    hookCodes(context).flatMap(({ hook, scripts }) =>
      scripts.filter(hasBrokenLineEnds).map(({ file }) => ({
        severity: 'error',
        message: `${displayPath(file)} has Windows (CRLF) line ends. The carriage return becomes a part of each line's last word, so the script fails.`,
        fix: 'Save it with LF line ends, and keep them so with "eol=lf" in .gitattributes.',
        hook: hook.id,
        file,
        line: 1,
        repair: scriptRepair(hook, { kind: 'text', file, summary: 'changed CRLF line ends to LF', edit: toLineFeeds }),
      })),
    ),
});
