import stringWidth from 'string-width';
import { CLIENTS } from '../../../clients/index.js';
import { isCurrentProfile } from '../../../clients/profiles.js';
import { surroundingSession } from '../../../clients/runtimes.js';
import { type EvidenceState, type HookStatus, hookStatuses } from '../../../evidence/hook-status.js';
import type { Scope } from '../../../model/plan.js';
import { loadPlan } from '../../../plan/compile.js';
import { commandFor } from '../../../store/scope.js';
import { chooseSession, readSession } from '../../../store/sessions.js';
import { formatDuration } from '../../../support/duration.js';
import { count, oneLine } from '../../../support/text.js';
import { ago } from '../../../support/time.js';
import { OUTCOME_COLOURS } from '../../outcomes.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { sayProfiles } from '../../profiles.js';
import { scopeFor } from '../../scope.js';
import { hintAtUser } from '../../user-hint.js';
import type { ListOptions } from './command.js';

const HEADINGS = ['', 'hook', 'match', 'turn', 'runs', 'last run', 'median', ''];
function describeEvidence({ expects, state, misses }: EvidenceState): string {
  const states = {
    seen: paint('green', 'seen'),
    waiting: 'not seen yet',
    missing: paint('red', `missing for ${count(misses, 'run')}`),
    unknown: paint('yellow', 'cannot be counted'),
  };
  return `${oneLine(expects, 60)}: ${states[state]}`;
}

function row(hook: HookStatus): string[] {
  const { position, lastRun, lastOutcome, medianMs, recorded } = hook;
  const remarks = [
    hook.profiles && `only in ${hook.profiles.join(' and ')}`,
    position === null && 'standalone',
    !recorded && 'run by the client, not counted',
    hook.parallel && 'parallel',
    hook.cleanup && 'cleanup',
    hook.failClosed && 'fails closed',
    lastOutcome && lastOutcome !== 'ok' && paint(OUTCOME_COLOURS[lastOutcome], `last: ${lastOutcome}`),
    ...hook.evidence.map(describeEvidence),
  ];
  const counts = [String(hook.runsThisTurn), String(hook.runs), ago(lastRun)];
  return [
    String(position ?? '-'),
    oneLine(hook.id),
    oneLine(hook.match ?? '*', 30),
    ...(recorded ? counts : ['', '', '']),
    medianMs === null ? '' : formatDuration(medianMs),
    remarks.filter(Boolean).join(', '),
  ];
}

function printTable(hooks: readonly HookStatus[]): void {
  const rows = hooks.map(row);
  const widths = HEADINGS.map((_, at) => Math.max(...[HEADINGS, ...rows].map((cells) => stringWidth(cells[at] ?? ''))));
  const line = (cells: readonly string[]) =>
    `  ${cells.map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell))).join('  ')}`.trimEnd();
  const severalClients = new Set(hooks.map(({ client }) => client)).size > 1;
  print(paint('dim', line(HEADINGS)));
  for (const [index, { client, event }] of hooks.entries()) {
    const previous = hooks[index - 1];
    if (previous?.event !== event || previous.client !== client)
      print(paint('bold', severalClients ? `${event} (${CLIENTS[client].title})` : event));
    print(line(rows[index] ?? []));
  }
}

/** Undefined stands for the session that was active last. */
function sessionFor(scope: Scope, named: string | undefined): string | undefined {
  const surrounding = surroundingSession();
  return named ? chooseSession(scope, named).id : surrounding && readSession(scope, surrounding)?.id;
}

export async function runList({ json, session, ...options }: ListOptions): Promise<number> {
  const scope = await scopeFor(options);
  const plan = loadPlan(scope);
  const hooks = await hookStatuses(plan, sessionFor(scope, session));
  const disabled = plan.hooks.filter(({ spec }) => spec.enabled === false).map(({ id }) => id);
  if (json) {
    const profiles = plan.profiles.map((profile) => ({
      ...profile,
      name: profile.name ?? null,
      current: isCurrentProfile(profile),
    }));
    printJson({ hooks, disabled, profiles });
    return EXIT.fine;
  }
  sayProfiles(plan);
  if (hooks.length > 0) printTable(hooks);
  else if (disabled.length === 0) {
    const hint = await hintAtUser(
      scope,
      (user) => loadPlan(user).hooks.length > 0,
      "The user's baseline has some: add --user.",
    );
    say(`The baseline has no hooks. Add one with \`${commandFor(scope, 'add NAME --on EVENT')}\`.${hint}`);
  }
  if (disabled.length > 0) print(paint('dim', `Disabled: ${disabled.join(', ')}`));
  return EXIT.fine;
}
