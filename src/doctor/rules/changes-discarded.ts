import { hookCodes, isFirstOfPeers } from '../analysis/hook-code.js';
import type { Code, ProgramRun } from '../analysis/scripts/code.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

const OF_WHOLE_TREE = /^(reset( -q)? --hard|clean -[dxq]*f[dxq]*$|(checkout|restore)( HEAD)?( --)? \.$)/;

function discard({ words, start, isElsewhere }: ProgramRun, { bare }: Code): CodeFlaw | undefined {
  if (words[0] !== 'git' || isElsewhere) return undefined;
  const action = words.slice(words[1] === '-C' ? 3 : 1).join(' ');
  const list = /^[^\n]*?\b(?:checkout|restore)(?: --)? +\$\{?(\w+)/.exec(bare.slice(start, start + 200))?.[1];
  const takesAllChanged = list && new RegExp(`\\b${list}=.*\\bdiff --name-only *(2>|\\)|\\| *head)`).test(bare);
  // A clone, such as a cache of the hook's own, holds nobody's work.
  const isSafe = /\bstash\b|\bclone\b|\bworktree\b|\bfetch\b|--porcelain/.test(bare);
  if (isSafe || !(takesAllChanged || OF_WHOLE_TREE.test(action))) return undefined;
  return {
    start,
    problem: `runs git ${action.split(' ')[0]} on every changed file, so it also throws away the user's uncommitted work`,
    fix: 'Undo only the files that the hook has changed, or let it work on a copy.',
  };
}

export const changesDiscarded = defineRule({
  id: 'changes-discarded',
  // A hook runs `git reset --hard`, `git clean`, or `git checkout` on all the changed files.
  description: 'A hook throws away uncommitted work',
  check: (context) =>
    hookCodes(context)
      .filter(isFirstOfPeers)
      .flatMap(({ hook, own }) =>
        own.flatMap((code) => warningsIn(hook, code, [code.runs.map((run) => discard(run, code)).find(Boolean)])),
      ),
});
