// How the rules report what a simulation shows.

import { firstBlock, guardsCall } from '../analysis/blocking.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { RuleContext, RuleFinding } from '../rule.js';
import { type Simulation, simulations, watched } from './simulation.js';
import type { Place } from './world.js';

export interface Flaw {
  place: Place;
  /** The rest of a sentence that starts with the code's name. */
  problem: string;
  /** Flaws with the same fix have one cause. */
  fix: string;
  /** It seldom costs anything, so it is only a note. */
  isHarmless?: boolean;
}

export const quote = (text: string) => `\`${text.replaceAll('\n', '\\n')}\``;

export function isGuard({ hookCode, text }: Simulation): boolean {
  const { hook } = hookCode;
  const mayBlock = () => firstBlock(hookCode) !== undefined || /\b(deny|block)\b|\breturn 2\b/.test(text);
  return (guardsCall(hook) || hook.event === 'UserPromptSubmit') && !hook.fields.async && mayBlock();
}

export function simulatedFindings(
  context: RuleContext,
  isAsked: (simulation: Simulation) => boolean,
  flawsOf: (simulation: Simulation) => Flaw[],
): RuleFinding[] {
  return simulations(context)
    .filter(isAsked)
    .flatMap((simulation) => {
      const { hook } = simulation.hookCode;
      const flaws = watched(() => (simulation.hangs ? [] : flawsOf(simulation))) ?? [];
      const { givenUp, hookCode } = simulation;
      const [code = hookCode.inline] = hookCode.scripts;
      if (givenUp)
        context.skipped.push({
          severity: 'info',
          subject: `What ${nameOf(hook, code)} does with some sample calls`,
          reason: givenUp,
          ...placeIn(hook, code, 0),
        });
      return flaws
        .filter((flaw, at) => flaws.findIndex(({ fix }) => fix === flaw.fix) === at)
        .map(({ place: { code, start }, problem, fix, isHarmless }) => ({
          severity: isHarmless ? 'info' : 'warning',
          message: `${nameOf(hook, code)} ${problem}.`,
          fix,
          cause: { key: fix },
          ...placeIn(hook, code, start),
        }));
    });
}
