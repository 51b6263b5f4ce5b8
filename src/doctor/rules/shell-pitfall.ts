import { hookCodes, isFirstOfPeers } from '../analysis/hook-code.js';
import { unseenFailure } from '../analysis/shell-exits.js';
import { earlyEnds } from '../analysis/traps/exit-codes.js';
import { ruledOut } from '../analysis/traps/manifest.js';
import { doubledCount, fusedLists, lostInSubshell, misusedCommand } from '../analysis/traps/values.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

const worstOf = (flaws: readonly CodeFlaw[]) => flaws.find(({ isHarmless }) => !isHarmless) ?? flaws[0];

export const shellPitfall = defineRule({
  id: 'shell-pitfall',
  // A script tests an exit code that is always 0, ends under `set -e` when a search finds nothing, falls into a trap of
  // the shell, grep or jq, such as `grep -c … || echo 0`, or runs what `package.json` does not provide.
  description: 'A shell command does not give what the script expects',
  check: (context) =>
    hookCodes(context)
      .filter(isFirstOfPeers)
      .flatMap((hookCode) =>
        hookCode.all.flatMap((code) => {
          const calls = code.trace?.calls;
          if (!calls) return [];
          // A library's functions may be for other hooks, but it is still wrong where it joins lists.
          if (!hookCode.own.includes(code)) return warningsIn(hookCode.hook, code, fusedLists(code));
          return warningsIn(hookCode.hook, code, [
            worstOf(calls.flatMap((call) => doubledCount(call, code) ?? [])),
            unseenFailure(code, hookCode),
            worstOf(earlyEnds(code)),
            ...fusedLists(code),
            ...lostInSubshell(code),
            ...calls.map((call) => misusedCommand(call, code) ?? ruledOut(call, hookCode, context)),
          ]);
        }),
      ),
});
