import type { Verdict } from '../../model/verdict.js';
import { pass } from '../../model/verdict.js';
import { commandFor } from '../../store/scope.js';
import { describeError } from '../../support/errors.js';
import { shortHash } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';
import { absolutePath, namedFile } from '../calls/paths.js';
import { StateFile } from '../state.js';
import type { BuiltinCall, BuiltinRun } from '../types.js';
import { type Digest, digestOf, type RecallRules } from './digest.js';
import { recordFile } from './files.js';
import { digestSections } from './sections.js';

/** Short, since it shares the client's cap on context with the standing rules. */
const ROOM = { items: 20, characters: 4000 };

function track(call: BuiltinCall): Verdict {
  const file = namedFile(call.input);
  const how = { wrote: call.input.tool_name !== 'Read', bySubagent: Boolean(call.input.agent_id) };
  if (file && (how.wrote || !how.bySubagent)) recordFile(call.sessionDir, absolutePath(file, call), how);
  return {};
}

/** One changed file is quicker to read again than a session is to restart. */
function adviceFor({ files }: Digest, { scope, session, client }: BuiltinCall): string[] {
  const stale = files ? files.changed.length + files.vanished.length : 0;
  if (!files || stale < 2 || stale * 2 <= files.tracked) return [];
  const command = `${commandFor(scope, 'run')} --from ${shellQuote(session)} -- ${client}`;
  return [
    `hookctl: ${stale} of the ${files.tracked} files that this session knows have changed or vanished since. A fresh start is safer: ${command}`,
  ];
}

function remind(call: BuiltinCall): Verdict {
  const digest = digestOf(call);
  const sections = digestSections(digest, ROOM);
  const messages = [...adviceFor(digest, call), ...digest.problems.map((problem) => `hookctl: ${problem}`)];
  const note = ['# Where this session stands, as recorded by hookctl', ...sections].join('\n\n');
  const record = new StateFile<{ given: string }>(
    call.sessionDir,
    `recall-${call.id}`,
    ({ given }) => typeof given === 'string',
  );
  const isRepeat = call.input.source === 'resume' && record.readOr({ given: '' }).given === shortHash(note);
  try {
    record.write({ given: shortHash(note) });
  } catch (error) {
    messages.push(`hookctl: "${call.id}" may repeat its note on resume: ${describeError(error)}`);
  }
  if (sections.length > 0 && !isRepeat) return { contexts: [note], messages };
  return { ...pass('There is nothing new to recall.'), messages };
}

export const runRecall: BuiltinRun<RecallRules> = (_rules, call) =>
  call.event === 'PostToolUse' ? track(call) : remind(call);
