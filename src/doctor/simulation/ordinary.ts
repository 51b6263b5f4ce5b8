// What goes wrong when a hook gets an everyday payload of its own event, whether the programs that it starts succeed or fail.

import { isToolEvent } from '../../model/events.js';
import { checksIn, isCheck } from '../analysis/checks.js';
import { mayReply } from '../analysis/messages.js';
import type { RuleContext } from '../rule.js';
import { type Flaw, simulatedFindings } from './findings.js';
import { bash, type Probe } from './payloads.js';
import { fileToolOf } from './probes/differences.js';
import type { Answer, Simulation } from './simulation.js';
import { isKnown } from './world.js';

const EXTENSION = /\.(py|tsx?|jsx?|go|rs|rb|php|java|kt|swift|dart|cs)\b(?!\()/;

function ordinaryProbes(simulation: Simulation): Probe[] {
  const { hookCode, project, text } = simulation;
  const { event } = hookCode.hook;
  if (event === 'UserPromptSubmit') return [{ tool: 'prompt', subject: 'Fix the failing test.' }];
  if (!isToolEvent(event) && !/^(before|after)(Shell|File)/.test(event)) return [{ tool: 'none', subject: '' }];
  const tool = fileToolOf(simulation);
  const ending = EXTENSION.exec(text)?.[0] ?? '.ts';
  const command = text.includes('commit') ? 'git commit -m "Add a test"' : 'git push';
  return [...(tool ? [{ tool, subject: `${project}/src/app${ending}` }] : []), bash(command)];
}

const SAYS_SOMETHING = /"(block|deny|ask|systemMessage|additional_?[cC]ontext|followup_message)"/;
/** Programs that say something on stdout whatever their result. */
const TALKS = /^(npm|pnpm|yarn) (?!.*(-s|--silent)\b)(test|run)\b|\b(pytest|vitest|(cargo|go) test)\b/;
const REPORTS_ON_STDERR =
  /\b(cargo (check|clippy|build)|go (vet|build)|jest|py_compile|unittest|black|prettier|--quiet)\b/;

/** A program's own output that lands on stdout before a reply. */
function voidedReply({ stdout, world, output }: Answer): Flaw[] {
  const reply = stdout.findIndex(({ text }) => /^\s*\{/.test(text) && SAYS_SOMETHING.test(text));
  if (reply < 0 || output.code === 2) return [];
  const failures = [...world.guesses].flatMap(([question, answer]) => (answer ? [] : question));
  return stdout.slice(0, reply).flatMap(({ text, place }) => {
    const { words = [] } =
      world.starts.find((each) => each.place.code === place.code && each.place.start === place.start) ?? {};
    const line = words.join(' ');
    const hasFailed = failures.some((question) => question.startsWith(`${line} succeeds`));
    const reports = hasFailed && isCheck(words) && !REPORTS_ON_STDERR.test(line);
    if (isKnown(text) || !(reports || TALKS.test(line))) return [];
    return {
      place: world.outermost(place),
      problem: `lets ${words.filter(isKnown).slice(0, 2).join(' ')} print on stdout before its JSON reply, so the reply is not read as JSON`,
      fix: "Capture the program's output, or send it to stderr.",
    };
  });
}

const checksAndReplies = ({ hookCode }: Simulation) =>
  !hookCode.hook.fields.async &&
  mayReply(hookCode) &&
  hookCode.own.some((code) => checksIn(code, hookCode.all).length > 0);

/** For `reply-ignored`. */
export const voidedReplies = (context: RuleContext) =>
  simulatedFindings(context, checksAndReplies, (simulation) =>
    ordinaryProbes(simulation)
      .flatMap((probe) => simulation.answers(probe))
      .flatMap((answer) => (answer ? voidedReply(answer) : [])),
  );
