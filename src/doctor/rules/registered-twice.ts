import { CLIENTS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { formatPlace } from '../../support/errors.js';
import { displayPath } from '../../support/paths.js';
import { groupedBy, overlap, runAsOne } from '../analysis/overlap.js';
import { about, type FoundHook, stepOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** Equal for a hook that both baselines have, as when they extend one layer. */
function declarationOf(hook: FoundHook): string | undefined {
  const { client, event, id, command } = hook;
  return stepOf(hook) && command && [client, event, id, command.code].join('\n');
}

/** Equal for hooks that run one script with the same arguments. Undefined for a command that does anything more. */
function workOf({ client, event, command }: FoundHook): string | undefined {
  if (command?.launches.length !== 1) return undefined;
  const [launch] = command.launches;
  const [{ calls, assigned, error }] = command.traces;
  if (error || !launch?.path || calls.length !== 1 || assigned.size > 0) return undefined;
  return [client, event, launch.path, ...launch.call.values.slice(launch.index + 1)].join('\n');
}

const textOf = ({ client, event, command }: FoundHook) => command && [client, event, command.code].join('\n');

/** A client that also runs another's entries runs a script that is in both files twice. */
function inHostsFileToo(hook: FoundHook, hooks: readonly FoundHook[]): RuleFinding[] {
  const { guest } = RUNTIMES[hook.client];
  const work = guest && !guest.skipsRepeats && !stepOf(hook) && workOf({ ...hook, client: guest.host });
  if (!work) return [];
  const matchers = [hook.matcher?.toLowerCase(), undefined, '', '*'];
  const twin = hooks.find(
    (other) =>
      ['project', 'local'].includes(other.source) &&
      !stepOf(other) &&
      workOf(other) === work &&
      (!hook.matcher || matchers.includes(other.matcher?.toLowerCase())),
  );
  if (!twin) return [];
  const { title } = CLIENTS[hook.client];
  return [
    {
      severity: 'warning',
      message: `${hook.name} is also registered at ${formatPlace(twin.place('command'))}, which ${title} reads too, so there it runs twice.`,
      fix: 'Remove one of the two.',
      cause: { key: twin.place().file, label: hook.label },
      ...about(hook, 'command'),
    },
  ];
}

export const registeredTwice = defineRule({
  id: 'registered-twice',
  // One script runs twice for one event, because it is registered under two spellings, by a plugin too, or by both
  // baselines. An identical command in two settings files, in a settings file and an agent, or twice in one plugin, is
  // no finding where the client runs it once. Codex and Copilot CLI run every entry, and Copilot CLI those of Claude Code too.
  description: 'One script runs twice for one event',
  check: ({ hooks }) => [
    ...groupedBy(hooks, (hook) => workOf(hook) ?? declarationOf(hook) ?? textOf(hook)).flatMap((group) =>
      group.flatMap((hook, index): RuleFinding | [] => {
        const earlier = group.find((other, at) => at < index && overlap(other, hook) && !runAsOne(other, hook));
        if (!earlier) return [];
        if (declarationOf(hook) && declarationOf(hook) === declarationOf(earlier))
          return {
            severity: 'warning',
            message: `${hook.name} is in both the project's baseline and the user's, so it runs twice on ${hook.event}.`,
            fix: 'Keep it, or the layer that has it, in only one of the two.',
            ...about(hook, 'command'),
          };
        const script = workOf(hook) ? displayPath(hook.command?.launches[0]?.path ?? '') : hook.label;
        return {
          severity: 'warning',
          message: `${script} is registered on ${hook.event} here and at ${formatPlace(earlier.place('command'))}, so it runs twice.`,
          fix: 'Remove one of the two.',
          cause: { key: earlier.place().file, label: hook.label },
          ...about(hook, 'command'),
        };
      }),
    ),
    ...hooks.flatMap((hook) => inHostsFileToo(hook, hooks)),
  ],
});
