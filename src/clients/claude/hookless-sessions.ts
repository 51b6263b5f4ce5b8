// Whether past sessions ran the settings' hooks. Most runs leave no trace, but two kinds always do: the transcript
// lists every Stop hook, and hookctl records a session whose SessionStart it receives.

import { existsSync } from 'node:fs';
import { callsHookctl } from '../../model/registration.js';
import { scopesOf } from '../../store/scope.js';
import { sessionDirOf } from '../../store/sessions.js';
import { statOf } from '../../support/files.js';
import { type JsonObject, toList, valueAt } from '../../support/json.js';
import { basename, join } from '../../support/path.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import { firstLine, timeOf, transcriptsIn } from '../common/history.js';
import type { ClientSetup } from '../types/diagnostics.js';
import { isSettingsFile } from '../types/sources.js';
import { claudeFaults } from './faults.js';
import { projectFolders } from './history.js';

const TRANSCRIPTS_READ = 12;
const LINES_READ = 1000;
/** Shorter than the time for which hookctl keeps its records of sessions. */
const RECENT_MS = 14 * 86_400_000;

/** The hooks whose runs would show. */
interface TraceableHooks {
  /** The prefixes of the Stop hooks' names in a transcript. */
  onStop: string[];
  hasStartEntry: boolean;
}

function traceableHooks({ sources }: ClientSetup): TraceableHooks {
  const entries = sources
    .filter(isSettingsFile)
    .flatMap(({ value = {} }) => (claudeFaults(value).length > 0 ? [] : groupedHooks.read(value)));
  return {
    onStop: entries
      .filter(({ event, handler }) => event === 'Stop' && handler.type === 'command')
      .filter(({ handler }) => !handler.if && !handler.async && !handler.asyncRewake)
      .map(({ handler }) => String(handler.statusMessage ?? handler.command)),
    hasStartEntry: entries.some((entry) => entry.event === 'SessionStart' && callsHookctl(entry)),
  };
}

/** A program that embeds the client chooses which settings it loads, and a project can turn the user's hooks off. */
function hadTheSettings({ scope, reader }: ClientSetup, { cwd, entrypoint, isSidechain }: JsonObject): boolean {
  if (isSidechain || (entrypoint !== 'cli' && entrypoint !== 'sdk-cli')) return false;
  if (scope.kind === 'project') return cwd === scope.root;
  return ['settings.json', 'settings.local.json'].every(
    (name) => valueAt(reader.peek(join(String(cwd), '.claude', name)), ['disableAllHooks']) !== true,
  );
}

/** Undefined when the transcript cannot tell. An organisation's own hooks may have run, so not every record counts. */
function showsHooks(path: string, { onStop, hasStartEntry }: TraceableHooks): boolean | undefined {
  let [lines, isBare, hasEnded, hasRun] = [0, true, false, false];
  firstLine(path, (line) => {
    const commands = toList(line.hookInfos).map((info) => String(valueAt(info, ['command'])));
    hasRun =
      commands.some((command) => onStop.some((name) => command.startsWith(name))) ||
      String(valueAt(line, ['attachment', 'command'])).includes('hookctl/run');
    // Under --bare, which skips hooks, the model is told nothing of its environment.
    isBare &&= valueAt(line, ['attachment', 'type']) !== 'environment';
    if (hasRun) return true;
    // The limit must not fall between a turn's end and the record of its hooks.
    hasEnded ||= lines < LINES_READ / 2 && valueAt(line, ['message', 'stop_reason']) === 'end_turn';
    lines += 1;
    return lines >= LINES_READ;
  });
  if (hasRun) return true;
  return !isBare && (hasStartEntry || hasEnded) ? false : undefined;
}

/** For each recent session whose transcript is conclusive, whether it ran the settings' hooks. Newest first. */
export function hooksInSessions(setup: ClientSetup, changedAt: number): boolean[] {
  const traceable = traceableHooks(setup);
  if (traceable.onStop.length === 0 && !traceable.hasStartEntry) return [];
  const since = Math.max(changedAt, Date.now() - RECENT_MS);
  const sessions = projectFolders(setup.scope)
    .flatMap((folder) => transcriptsIn(folder))
    .map((path) => ({ path, time: statOf(path)?.mtimeMs ?? 0 }))
    .filter(({ time }) => time > since)
    .sort((a, b) => b.time - a.time)
    .slice(0, TRANSCRIPTS_READ)
    .map(({ path }) => ({ path, first: firstLine(path, ({ cwd }) => cwd) ?? {} }))
    .filter(({ first }) => timeOf(first.timestamp) > since && hadTheSettings(setup, first));
  // Scripts, and hooks themselves, often start the client with hooks turned off. So interactive sessions take
  // precedence.
  const interactive = sessions.filter(({ first }) => first.entrypoint === 'cli');
  return (interactive.length > 0 ? interactive : sessions).flatMap(({ path }) => {
    const wasRecorded = scopesOf(setup.scope).some((each) => existsSync(sessionDirOf(each, basename(path, '.jsonl'))));
    return wasRecorded || (showsHooks(path, traceable) ?? []);
  });
}
