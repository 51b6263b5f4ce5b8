import { CLIENTS } from '../clients/index.js';
import { RUNTIMES } from '../clients/runtimes.js';
import { ignoredInBaseline } from '../doctor/analysis/ignored-settings.js';
import { type Change, publicChange } from '../model/change.js';
import type { Scope } from '../model/plan.js';
import { fileLabel } from '../model/profile.js';
import type { Plan } from '../plan/compile.js';
import { subfolderProblem } from '../plan/subfolders.js';
import type { Backup } from '../store/backups.js';
import { moduleRecordFile } from '../store/module-record.js';
import { commandFor } from '../store/scope.js';
import { isLive, listSessions } from '../store/sessions.js';
import { stampOf } from '../support/files.js';
import { groupBy, isObject, type Json, sameValue } from '../support/json.js';
import { basename } from '../support/path.js';
import { oneLine } from '../support/text.js';
import { type DiffLine, previewWrite } from '../sync/write/preview.js';
import type { FileWrite } from '../sync/write/write.js';
import { paint, print, say } from './output.js';

const short = (value: Json | undefined) => oneLine(JSON.stringify(value), 70);

/** One line on what applying a change does to the live file. */
function describe(change: Change): string {
  const { key, kind, target } = change;
  const { baseline, live } = publicChange(change);
  if (target.type === 'file')
    return paint('yellow', { missing: '+ created', changed: '~ rebuilt', extra: '- removed' }[kind]);
  if (target.type === 'text')
    return paint('yellow', `${{ missing: '+', changed: '~', extra: '-' }[kind]} ${key}: the template's text`);
  if (target.type === 'fault') return paint('red', `- ${key}: ${target.message}`);
  if (target.type === 'direct' && kind === 'changed' && isObject(live) && isObject(baseline)) {
    const fields = Object.keys({ ...live, ...baseline }).filter((name) => !sameValue(live[name], baseline[name]));
    const sides = fields.map((name) => `${name} ${short(live[name] ?? null)} → ${short(baseline[name] ?? null)}`);
    return paint('yellow', `~ ${key}: ${sides.join(', ')}`);
  }
  const detail = (text: string) => (target.type === 'entries' ? key : `${key}: ${text}`);
  if (kind === 'missing') return paint('green', `+ ${detail(short(baseline))}`);
  if (kind === 'extra') return paint('red', `- ${detail(short(live))}`);
  return paint('yellow', `~ ${detail(`${short(live)} → ${short(baseline)}`)}`);
}

/** Prints what a sync does, or would do, file by file. */
export function printChanges(changes: readonly Change[]): void {
  for (const [file, own] of groupBy(changes, (change) => change.file)) {
    print(paint('bold', fileLabel(file, { profile: own[0]?.profile })));
    print(own.map((change) => `  ${describe(change)}`).join('\n'));
  }
}

const LINE_COLOURS = { '+': 'green', '-': 'red', ' ': 'dim', '@': 'dim' } as const;

export function printDiffLines(lines: readonly DiffLine[], indent: string): void {
  for (const { sign, text } of lines)
    print(indent + paint(LINE_COLOURS[sign], sign === '@' ? `line ${text}:` : `${sign} ${text}`));
}

/** Prints writes line by line, except hookctl's own records, whose digests tell a reader nothing. */
export function printWrites(writes: readonly FileWrite[]): void {
  for (const write of writes) {
    print(paint('bold', fileLabel(write.path, { profile: write.changes[0]?.profile })));
    if (write.dependent || basename(write.path) === 'run.conf') print(`  ${paint('yellow', '~ rebuilt')}`);
    else printDiffLines(previewWrite(write), '  ');
  }
}

export function sayOverwritten(scope: Scope, overwrittenBackup: Backup | undefined): void {
  const undo = overwrittenBackup && commandFor(scope, `undo ${overwrittenBackup.id}`);
  if (undo) say(`Another program had dropped keys or hooks of your own. \`${undo}\` brings them back.`);
}

/** A client loads a hooks module when it is launched. */
export function sayLateModule({ scope, clients, files }: Plan): void {
  const paths = clients.map((id) => RUNTIMES[id].wrappers.hooksModule?.file(scope));
  const module = files.find((file) => paths.includes(file.path) && file.kind === 'own' && file.text !== '');
  const record = moduleRecordFile(scope).peek();
  if (module && record && record.stamp !== stampOf(module.path) && listSessions(scope).some(isLive))
    say(
      "The hooks module has changed since a running session began. Until the next launch, cleanup may not wait for other sources, and a plugin's hooks may still be on.",
    );
}

export function sayGaps(plan: Plan): void {
  const problem = subfolderProblem(plan);
  if (problem) say(`${problem.message} ${problem.fix}`);
  for (const { severity, message, fix } of ignoredInBaseline(plan)) if (severity !== 'info') say(`${message} ${fix}`);
  for (const line of new Set(
    plan.gaps.map(({ client, hook, message }) => `On ${CLIENTS[client].title}, hook "${hook}": ${message}`),
  ))
    say(line);
}
