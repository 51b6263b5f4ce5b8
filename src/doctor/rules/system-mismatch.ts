import { type SystemBound, systemBound } from '../../shell/system-bound.js';
import { groupBy } from '../../support/json.js';
import { displayPath, isInside } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { type HookCode, hookCodes, isFirstOfPeers } from '../analysis/hook-code.js';
import { miscasedPaths } from '../analysis/path-case.js';
import { obstacleOnWindows, onlySystem, signsOfUse } from '../analysis/systems.js';
import { trapsOnWindows } from '../analysis/traps/windows.js';
import { nameOf, placeIn, warningsIn } from '../code-findings.js';
import { about, type FoundHook } from '../hooks.js';
import { isIgnored } from '../ignored.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';
import { gitBashFor } from '../this-windows.js';

function onThisMachine(hook: FoundHook, context: RuleContext): RuleFinding[] {
  const obstacle = obstacleOnWindows(hook, gitBashFor(hook.client, context.env) !== undefined, context);
  if (!obstacle) return [];
  const { why, fix, isPartial } = obstacle;
  return [
    {
      severity: isPartial ? 'warning' : 'error',
      message: `${hook.name} ${isPartial ? 'does not block as it should' : 'cannot work'} on this machine: ${why}.`,
      fix,
      ...about(hook, 'command'),
    },
  ];
}

/** Git Bash is taken for granted, since nearly everyone who clones a repository on Windows has it. */
function limitOf(hook: FoundHook, context: RuleContext) {
  const only = onlySystem(hook);
  if (only) return { ...only, hook, limit: `Only on ${only.system}` };
  const obstacle = context.onWindows ? undefined : obstacleOnWindows(hook, true, context);
  return obstacle && { ...obstacle, hook, limit: 'Not on Windows' };
}

const isCommitted = ({ scope, source }: FoundHook) => scope === 'project' && source !== 'local';

/** One note for all the committed hooks, since a project may be meant for one system. */
function elsewhere(hooks: readonly FoundHook[], context: RuleContext): RuleFinding[] {
  const limited = hooks
    .filter(isCommitted)
    .filter((hook) => !isIgnored({ id: 'system-mismatch', ...about(hook, 'command') }, context))
    .flatMap((hook) => limitOf(hook, context) ?? []);
  const [first] = limited;
  if (!first) return [];
  const sentences = [...groupBy(limited, ({ limit }) => limit)].map(([limit, alike]) => {
    const ids = [...new Set(alike.map(({ hook }) => `"${hook.id}"`))];
    return `${limit}: ${someOf(ids, 5)} (${ids.length > 1 ? 'for the first, ' : ''}${alike[0]?.why}).`;
  });
  const { file, line } = first.hook.place('command');
  const message = `Some hooks do not work on every system. ${sentences.join(' ')}`;
  return [{ severity: 'info', message, fix: first.fix, file, line }];
}

/** The shell code of a committed hook that fails on macOS or on Linux. */
function inShellCode({ hook, command, inline, all }: HookCode, context: RuleContext): RuleFinding[] {
  const { disk } = context;
  const { root } = context.scope;
  const launched = command.launches.flatMap(({ path }) => path ?? []);
  return all.flatMap((code) => {
    const { trace, text, file } = code;
    if (!trace || trace.error || (file ? !isInside(root, file) : command.inPowerShell)) return [];
    const note = (
      failsOn: SystemBound['failsOn'],
      problem: string,
      label: string,
      fix: string,
      start: number,
    ): RuleFinding => {
      const sign = signsOfUse(context)[failsOn];
      const isUsed = sign ? ` The project seems to be used there, since it has "${sign}".` : '';
      return {
        severity: sign ? 'warning' : 'info',
        message: `${nameOf(hook, code)} ${problem}, which fails on ${failsOn}.${isUsed}`,
        fix,
        cause: { key: failsOn, spansFiles: true, label },
        ...placeIn(hook, code, start),
      };
    };
    // Where the case counts, a script that cannot be found is `script-missing`.
    const isReported = (path: string) => code === inline && launched.includes(path) && !disk.isFile(path);
    const miscased = hook.inPlugin ? [] : miscasedPaths(trace, text, root, disk);
    return [
      ...systemBound(trace, text).map(({ failsOn, what, fix, start }) =>
        note(failsOn, `uses ${what}`, what, fix, start),
      ),
      ...miscased
        .filter(({ path }) => !isReported(path))
        .map(({ path, spelt, start }) =>
          note(
            'Linux',
            `spells ${spelt} as ${displayPath(path, root)}`,
            displayPath(path, root),
            `Write ${spelt}.`,
            start,
          ),
        ),
    ];
  });
}

export const systemMismatch = defineRule({
  id: 'system-mismatch',
  // A hook [cannot work on some system](doctor.md#other-systems). For committed hooks and their shell code, it is a
  // note, or a warning if the project shows that it is used on that system. When doctor runs on Windows, each hook that cannot work there is an error.
  description: 'A hook cannot work on Windows, macOS or Linux',
  check(context) {
    const here = new Map(context.hooks.map((hook) => [hook, context.onWindows ? onThisMachine(hook, context) : []]));
    const others = context.hooks.filter((hook) => here.get(hook)?.length === 0);
    const committed = hookCodes(context).filter(({ hook }) => isCommitted(hook));
    return [
      ...[...here.values()].flat(),
      ...elsewhere(others, context),
      ...committed.flatMap((code) => inShellCode(code, context)),
      ...committed
        .filter(isFirstOfPeers)
        .flatMap((each) => each.own.flatMap((code) => warningsIn(each.hook, code, trapsOnWindows(code, each)))),
    ];
  },
});
