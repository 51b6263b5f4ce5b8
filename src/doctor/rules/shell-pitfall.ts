import type { Call } from '../../shell/trace.js';
import { isObject, tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { type HookCode, hookCodes, isFirstOfPeers, mentions } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { unseenFailure } from '../analysis/shell-exits.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { defineRule } from '../rule.js';

/** `grep -c` prints 0 and also fails when nothing matches. */
function doubledCount({ values, capturedBy: name, start, end }: Call, { bare, prints }: Code): CodeFlaw | undefined {
  const counts = values[0] === 'grep' && values.some((value) => /^-[a-zA-Z]*c[a-zA-Z]*$/.test(value));
  if (!counts || !name || !/^\s*\|\|\s*echo +["']?0["']?\s*\)/.test(bare.slice(end))) return undefined;
  const rest = bare.slice(end);
  const value = `\\$\\{?${name}\\b`;
  if (new RegExp(`\\b${name}=.*${value}|\\$\\{${name}[/%#]`).test(rest)) return undefined;
  const isComputed = new RegExp(
    `${value}[^ ]* +(-eq|-lt|-le|==?) |\\(\\(.*\\b${name}\\b|--argjson \\w+ "?${value}`,
  ).test(rest);
  const isShown = prints.some(
    (print) =>
      print.start > end &&
      !print.conditions.includes(name) &&
      new RegExp(value).test(bare.slice(print.start, print.end)),
  );
  return {
    start,
    problem: `adds "|| echo 0" to grep -c, which prints its own 0, so without a match $${name} is two lines and no number`,
    fix: 'Write "|| true".',
    // A failed test for "more than 0" gives the right answer by luck.
    isHarmless: !isComputed && !isShown,
  };
}

function missingTask(call: Call, hookCode: HookCode, { project, disk }: DoctorContext): CodeFlaw | undefined {
  const { values, folder, start } = call;
  const [program = '', action, task = '', ...rest] = values.filter((value) => !/^(-s|--silent)$/.test(value));
  if (!project || !/^p?npm$/.test(program) || action !== 'run' || !/^\w[\w:-]*$/.test(task)) return undefined;
  const { hook, all } = hookCode;
  const isAtRoot =
    !hook.inPlugin &&
    hook.scope === 'project' &&
    (folder === project || (folder === '.' && !all.some(({ bare }) => /\b(cd|pushd)\b/.test(bare))));
  const hasOptions = rest[0] !== '--' && rest.some((value) => value.startsWith('-'));
  const isOptional = call.conditions.includes(task) || mentions(hookCode, 'package.json');
  if (!isAtRoot || hasOptions || isOptional) return undefined;
  const tasks = valueAt(tryParseJson(disk.text(join(project, 'package.json')) ?? ''), ['scripts']);
  if (!isObject(tasks) || task in tasks) return undefined;
  return {
    start,
    problem: `runs "${program} run ${task}", but package.json has no such script`,
    fix: 'Add the script, or name one that is there.',
    // The next command may be the one that is meant for this project.
    isHarmless: all.some(({ trace }) =>
      trace?.calls.some(
        (other) =>
          other.values[0] !== 'echo' &&
          other.values.length > 2 &&
          call.tested &&
          other.start > start &&
          other.conditions.includes(task),
      ),
    ),
  };
}

export const shellPitfall = defineRule({
  id: 'shell-pitfall',
  // A script tests a `$?` that is always 0, gets two zeros from `grep -c … || echo 0`, or runs a script that
  // `package.json` does not have.
  description: 'A shell command does not give what the script expects',
  check: (context) =>
    hookCodes(context)
      .filter(isFirstOfPeers)
      .flatMap((hookCode) =>
        hookCode.own.flatMap((code) => {
          const calls = code.trace?.calls ?? [];
          const counts = calls.flatMap((call) => doubledCount(call, code) ?? []);
          return warningsIn(hookCode.hook, code, [
            counts.find(({ isHarmless }) => !isHarmless) ?? counts[0],
            unseenFailure(code, hookCode),
            ...calls.map((call) => missingTask(call, hookCode, context)),
          ]);
        }),
      ),
});
