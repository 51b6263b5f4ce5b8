import { basename, resolve } from 'node:path';
import { matches } from '../../model/matcher.js';
import { isKnown } from '../../shell/values.js';
import { formatPlace } from '../../support/errors.js';
import { displayPath } from '../../support/paths.js';
import { type HookCode, hookCodes, placeIn } from '../analysis/hook-code.js';
import { overlap, shareChain } from '../analysis/overlap.js';
import type { FileUse } from '../analysis/scripts/code.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook, stepOf } from '../hooks.js';

// What only shows when the hooks of one event are seen together.

/** Groups items under each of their keys, so that no check compares every hook with every other. */
function grouped<T>(items: readonly T[], keyOf: (item: T) => string | undefined): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The client runs identical commands once, unless one of them is a plugin's. */
const runsOnce = (a: FoundHook, b: FoundHook) =>
  [a, b].every((hook) => !stepOf(hook) && !hook.inPlugin) &&
  a.command?.code === b.command?.code &&
  a.fields.if === b.fields.if;

const startTogether = (a: FoundHook, b: FoundHook) =>
  a !== b &&
  overlap(a, b) &&
  !runsOnce(a, b) &&
  (!shareChain(a, b) || stepOf(a)?.batch === stepOf(b)?.batch) &&
  !a.usesDialect &&
  !b.usesDialect;

const lowered = (name: string) => name.replace(/^./, (first) => first.toLowerCase());

export function doubleRegistrations({ hooks }: DoctorContext): Finding[] {
  const workOf = ({ client, event, command }: FoundHook) => {
    const [launch] = command?.launches.slice(-1) ?? [];
    const [{ calls = [], assigned = new Set() } = {}] = command?.traces ?? [];
    if (!launch?.path || calls.length !== 1 || assigned.size > 0 || command?.launches.length !== 1) return undefined;
    return [client, event, launch.path, ...launch.call.values.slice(launch.index + 1)].join('\n');
  };
  return grouped(hooks, workOf).flatMap((group) =>
    group.flatMap((hook, index): Finding[] => {
      const twin = group.find((other, at) => at < index && overlap(other, hook) && !runsOnce(other, hook));
      if (!twin) return [];
      return [
        {
          id: 'registered-twice',
          severity: 'warning',
          message: `${displayPath(hook.command?.launches[0]?.path ?? '')} is registered on ${hook.event} here and at ${formatPlace(twin.place('command'))}, so it runs twice.`,
          fix: 'Remove one of the two.',
          ...about(hook, 'command'),
        },
      ];
    }),
  );
}

const remedy = (hook: FoundHook) =>
  stepOf(hook)
    ? 'Put both in one chain, and order them with "after" or "cleanup: true".'
    : 'Being listed last does not make a hook run last. `hookctl init` runs them in order, and "cleanup: true" puts one at the end.';

function fileRaces(bodies: readonly HookCode[], project = '/'): Finding[] {
  const uses = bodies.flatMap(({ hook, own, events }) =>
    // Code that serves several events may use the file on another.
    events.length > 1 ? [] : own.flatMap((code) => code.uses.map((use) => ({ hook, code, use }))),
  );
  const isSame = (a: FileUse, b: FileUse) =>
    !isKnown(a.path + b.path) || resolve(project, a.path) === resolve(project, b.path);
  return grouped(uses, ({ hook, use }) => `${hook.event} ${basename(use.path)}`).flatMap((group): Finding[] => {
    for (const action of ['deletes', 'overwrites', 'appends to'] as const) {
      for (const { hook, code, use } of group.filter((each) => each.use.action === action)) {
        const isHarmed = ({ action: theirs }: FileUse) =>
          action === 'appends to' ? theirs === 'reads' : theirs !== 'deletes';
        const other = group.find(
          (each) =>
            isHarmed(each.use) &&
            isSame(use, each.use) &&
            (!code.file || code.file !== each.code.file) &&
            startTogether(hook, each.hook),
        );
        if (!other) continue;
        const message = `${hook.name} ${action} ${basename(use.path)}, which ${lowered(other.hook.name)} ${other.use.action}. They start together, so the result depends on which is quicker.`;
        return [
          {
            id: 'hooks-race',
            severity: action === 'appends to' ? 'info' : 'warning',
            message,
            fix: remedy(hook),
            ...placeIn(hook, code, use.start),
          },
        ];
      }
    }
    return [];
  });
}

function rewriteRaces(bodies: readonly HookCode[]): Finding[] {
  const rewriters = bodies.flatMap(({ hook, own }) => {
    const code = hook.event === 'PreToolUse' ? own.find(({ bare }) => bare.includes('updatedInput')) : undefined;
    return code ? { hook, code } : [];
  });
  return rewriters.flatMap(({ hook, code }, index): Finding[] => {
    const other = rewriters.find((each, at) => at < index && startTogether(hook, each.hook));
    if (!other) return [];
    const message = `${hook.name} and ${lowered(other.hook.name)} both reply with updatedInput. They start together, so one of the two rewrites is lost.`;
    const fix = `${stepOf(hook) ? 'Remove' : 'Run `hookctl init`, then remove'} "parallel" from both, so that each gets the other's result.`;
    return [
      {
        id: 'hooks-race',
        severity: 'warning',
        message,
        fix,
        ...placeIn(hook, code, code.bare.indexOf('updatedInput')),
      },
    ];
  });
}

export function races(context: DoctorContext): Finding[] {
  return [...fileRaces(hookCodes(context), context.project), ...rewriteRaces(hookCodes(context))];
}

/** Compaction drops what was injected at start-up. Some leave it out on purpose, so this is only a note. */
export function compactionGaps(context: DoctorContext): Finding[] {
  const speaks = ({ all }: HookCode) =>
    all.some(
      ({ prints, bare }) => bare.includes('additionalContext') || prints.some(({ stream }) => stream === 'stdout'),
    );
  const bodies = hookCodes(context).filter(({ hook }) => hook.event === 'SessionStart' && !hook.usesDialect);
  const restorers = context.hooks.filter((hook) => {
    const action = stepOf(hook)?.action;
    if (hook.event !== 'SessionStart' || !matches(hook.matcher, 'compact')) return false;
    if (action?.kind === 'builtin') return action.name === 'inject';
    return !matches(hook.matcher, 'startup') || bodies.some((body) => body.hook === hook && speaks(body));
  });
  return bodies
    .filter(
      (body) =>
        matches(body.hook.matcher, 'startup') &&
        speaks(body) &&
        !restorers.some(({ client }) => client === body.hook.client),
    )
    .map(({ hook }) => ({
      id: 'compaction-gap',
      severity: 'info',
      message: `${hook.name} gives the agent context at start-up, but no hook gives it again after compaction, which drops it.`,
      fix: 'Add "compact" to its matcher, or let the built-in "inject" carry the rules.',
      ...about(hook, 'matcher'),
    }));
}
