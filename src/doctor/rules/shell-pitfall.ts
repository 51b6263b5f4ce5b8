import { hookCodes, isFirstOfPeers } from '../analysis/hook-code.js';
import { unseenFailure } from '../analysis/shell-exits.js';
import { earlyEnds } from '../analysis/traps/exit-codes.js';
import { failingStatements } from '../analysis/traps/failing.js';
import { unprintedPaths } from '../analysis/traps/locations.js';
import { programRuns, ruledOut } from '../analysis/traps/manifest.js';
import { doubledCount, fusedLists, lostInSubshell, misusedCommand } from '../analysis/traps/values.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

/** The harmful ones, or else the first. */
function worstOf(flaws: readonly CodeFlaw[]): CodeFlaw[] {
  const harmful = flaws.filter(({ isHarmless }) => !isHarmless);
  return harmful.length > 0 ? harmful : flaws.slice(0, 1);
}

export const shellPitfall = defineRule({
  id: 'shell-pitfall',
  // A script tests an exit code that is always 0, ends under `set -e` when a search finds nothing, falls into a trap of
  // the shell, grep or jq, such as `grep -c … || echo 0`, or runs what `package.json` or `tsconfig.json` rules out.
  // This also covers a statement that cannot work, such as a write into a folder that nothing makes, or a search for
  // a path that a tool never prints.
  description: 'A shell command does not give what the script expects',
  check: (context) =>
    hookCodes(context)
      .filter(isFirstOfPeers)
      .flatMap((hookCode) =>
        hookCode.all.flatMap((code) => {
          const calls = code.trace?.calls;
          // A library's functions may be for other hooks, but it is still wrong where it joins lists.
          if (!hookCode.own.includes(code)) return warningsIn(hookCode.hook, code, calls ? fusedLists(code) : []);
          const failing = failingStatements(code, hookCode, context);
          if (!calls)
            return warningsIn(hookCode.hook, code, [
              ...failing,
              ...programRuns(code).map((run) => ruledOut(run, hookCode, context)),
            ]);
          const counts = warningsIn(
            hookCode.hook,
            code,
            worstOf(calls.flatMap((call) => doubledCount(call, code) ?? [])),
          );
          const others = warningsIn(hookCode.hook, code, [
            ...failing,
            unseenFailure(code, hookCode),
            ...worstOf(earlyEnds(code)).slice(0, 1),
            ...fusedLists(code),
            ...lostInSubshell(code),
            ...unprintedPaths(code, hookCode, context),
            ...calls.map((call) => misusedCommand(call, code) ?? ruledOut(call, hookCode, context)),
          ]);
          return [...counts.map((finding) => ({ ...finding, cause: { key: 'count' } })), ...others];
        }),
      ),
});
