import { existsSync } from 'node:fs';
import { EVERY_TOOL, toExtendedRegex } from '../clients/common/tool-pattern.js';
import { readText } from '../formats/read.js';
import { failureBlocks, isToolEvent, staysClosed } from '../model/events.js';
import { allSteps, type Chains, type Scope, type Step } from '../model/plan.js';
import { readPlan } from '../store/plan.js';
import { runConfPath } from '../store/scope.js';
import { lastGoodPlan } from './lock/changed-layers.js';

function namesIn(pattern: string): string[] {
  const parts = pattern.replace(/\^\(([\w|:-]+)\)\$/g, '$1').split('|');
  return parts.map((part) => part.replace(/^[(^]+|[)$]+$/g, ''));
}

/** A sentence on the tools that these patterns deny. */
function denial(patterns: readonly string[]): string[] {
  const names = [...new Set(patterns.flatMap(namesIn))];
  if (names.length === 0) return [];
  const tools = names.includes(EVERY_TOOL) ? 'every tool is denied' : `these tools are denied: ${names.join(', ')}`;
  return [`Until that is fixed, because a gate or another fail-closed hook guards them, ${tools}.`];
}

function withoutPlan(scope: Scope): string[] {
  const gates = [...(readText(runConfPath(scope)) ?? '').matchAll(/^gate \S+ \S+ (.*)/gm)];
  return [
    'Its scripts run in no order, and its built-ins do not run.',
    // After a list of names come the other clients' names for the same tools.
    ...denial(gates.map(([, tools = '']) => tools.replace(/(?<=^\^\([\w|:-]+\)\$)\|.*/, ''))),
  ];
}

/** Whether the step's script was deleted with its layer's folder, as when a package is removed. */
const hasLostScript = ({ action }: Step) =>
  'scripts' in action && action.scripts.length > 0 && !existsSync(action.base);

function withLastPlan(chains: Chains, noun: string): string[] {
  const lost = allSteps(chains).filter(({ step }) => hasLostScript(step));
  if (lost.length === 0) return [`The last good ${noun} stays in force.`];
  const ids = new Set(lost.map(({ step }) => `"${step.id}"`));
  const guards = lost.filter(({ step, event }) => step.failClosed && failureBlocks(event));
  const tools = guards.filter(({ event }) => isToolEvent(event) && staysClosed(event));
  const events = new Set(guards.filter((guard) => !tools.includes(guard)).map(({ event }) => event));
  return [
    `The last good ${noun} stays in force, but the scripts of these hooks are gone: ${[...ids].join(', ')}.`,
    ...denial(tools.map(({ step }) => toExtendedRegex(step.match))),
    ...[...events].map((event) => `A fail-closed hook among them blocks ${event}.`),
  ];
}

/** Says in whole sentences what stays in force while a scope's baseline cannot be compiled. */
export function meanwhile(scope: Scope, noun: 'baseline' | 'one' = 'baseline'): string {
  const chains = (readPlan(scope) ?? lastGoodPlan(scope))?.chains;
  return (chains ? withLastPlan(chains, noun) : withoutPlan(scope)).join(' ');
}
