import { tryParseJson } from '../../support/json.js';
import type { RuleContext } from '../rule.js';
import { type Flaw, isGuard, quote, simulatedFindings } from './findings.js';
import { bash } from './payloads.js';
import { CHAINED, FAMILIES } from './probes/spellings.js';
import type { Simulation } from './simulation.js';

function brokenByQuote(simulation: Simulation): Flaw[] {
  return [...FAMILIES, ...CHAINED].flatMap(({ about, command }) => {
    const refusal = about.test(simulation.text) ? simulation.refusal(bash(command), bash('zz')) : undefined;
    if (refusal?.output.code !== 0) return [];
    const line = `${command} && echo "done"`;
    const [answer] = simulation.answers(bash(line), refusal.world.guesses);
    const printed = answer?.stdout.find(({ text }) => text.includes('"done"'));
    if (!answer || !printed || answer.stops || tryParseJson(answer.output.stdout) !== undefined) return [];
    return {
      place: answer.world.outermost(printed.place),
      problem: `refuses ${quote(line)} with a reply that the quotes make invalid JSON, so the command is not stopped`,
      fix: 'Build the reply with a JSON library, or with jq -n --arg.',
    };
  });
}

/** For `reply-ignored`: the refusals that repeat the command, and are lost when it has a quote. */
export const lostRefusals = (context: RuleContext) => simulatedFindings(context, isGuard, brokenByQuote);
