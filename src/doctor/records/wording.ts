// What the findings that come from past runs have in common.

import { commandFor } from '../../store/scope.js';
import { formatPlace } from '../../support/errors.js';
import { shellQuote, someOf } from '../../support/text.js';
import { localTime } from '../../support/time.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook } from '../hooks.js';
import type { RuleFinding } from '../rule.js';
import type { TrackRecord } from './track-record.js';

export const dayOf = (time: number) => localTime(new Date(time).toISOString()).slice(0, 10);

/** `command` gets the hook's id. */
export function commandOn({ id, origin }: FoundHook, context: DoctorContext, command: (id: string) => string): string {
  return `\`${commandFor('plan' in origin ? origin.plan.scope : context.scope, command(shellQuote(id)))}\``;
}

export const tryAgain = (hook: FoundHook, context: DoctorContext) =>
  commandOn(hook, context, (id) => `test ${id} --last`);

/** For the start of a sentence. */
export function whoOf([first, ...others]: TrackRecord['hooks']): string {
  if (others.length === 0) return first.name;
  const names = [first, ...others].map((hook) => `"${hook.id}" (${formatPlace(hook.place())})`);
  return `One of the hooks ${someOf(names, 6)}`;
}

/** Ties a finding to its hook, and to none where it may be any of several. */
export function blame([first, ...others]: TrackRecord['hooks']): Pick<RuleFinding, 'hook' | 'file' | 'line'> {
  return others.length === 0 ? about(first, 'command') : {};
}

export const UNTOLD = "The client's record does not say which.";
