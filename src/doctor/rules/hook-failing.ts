import { commandFor } from '../../store/scope.js';
import { type RunTally, runKey } from '../../store/summary.js';
import { oneLine } from '../../support/text.js';
import { recordedHooks } from '../context.js';
import type { Disk } from '../disk.js';
import { about, type FoundHook } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const PERSISTENT_FAILURES = 3;

const withoutFullStop = (text: string) => text.replace(/\.$/, '');

/** The line that names an error, or else the last. A crash ends with a stack and the runtime's version. */
function causeIn(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => /^\S/.test(line) && !/^(Node\.js|Bun) v\d|^[\]}]$/.test(line));
  return lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.at(-1) ?? stderr;
}

function describeFailure({ name, event }: FoundHook, { failures, error = 'it failed', stderr }: RunTally): string {
  const runs = failures === 1 ? 'its last run' : `its last ${failures} runs`;
  const detail = stderr ? `: ${oneLine(causeIn(stderr), 120)}` : '';
  return `${withoutFullStop(`${name} failed on ${event} in ${runs}, because ${withoutFullStop(error)}${detail}`)}.`;
}

function isEditedSince({ command }: FoundHook, time: string, disk: Disk): boolean {
  const launches = command?.launches ?? [];
  return launches.some(({ path }) => path && (disk.stat(path)?.mtimeMs ?? 0) > Date.parse(time));
}

export const hookFailing = defineRule({
  id: 'hook-failing',
  description: "A hook's latest run failed",
  onThisMachine: true,
  check: (context) =>
    recordedHooks(context).flatMap((hook) => {
      const tally = context.evidence.summary.hooks[runKey(hook.client, hook.event, hook.id)];
      if (!tally?.failures) return [];
      const finding: RuleFinding = {
        severity: tally.failures >= PERSISTENT_FAILURES ? 'error' : 'warning',
        message: describeFailure(hook, tally),
        fix: `Try it with \`${commandFor(context.scope, `test ${hook.id}`)}\`. Its next good run in a session clears this.`,
        ...about(hook, 'command'),
      };
      if (!isEditedSince(hook, tally.lastRun, context.disk)) return finding;
      return { ...finding, severity: 'info', message: `${finding.message} Its script has changed since.` };
    }),
});
