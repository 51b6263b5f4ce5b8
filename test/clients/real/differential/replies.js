// Makes rows of replies from a client's own definition of its fields.
import fc from 'fast-check';

/** Set DIFFERENTIAL_SEED and DIFFERENTIAL_SCALE to search further than the suite does. */
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const SCALE = Number(process.env.DIFFERENTIAL_SCALE ?? 1);

const EXAMPLES = {
  reason: ['reason_ROW_HOOK'],
  stopReason: ['reason_ROW_HOOK'],
  permissionDecisionReason: ['reason_ROW_HOOK'],
  systemMessage: ['message_ROW_HOOK'],
  additionalContext: ['context_ROW_HOOK'],
  sessionTitle: ['title_ROW_HOOK'],
  terminalSequence: ['\u001b]9;Done\u0007'],
  updatedInput: [{ command: 'touch other_ROW_HOOK' }],
  updatedToolOutput: [{ stdout: 'output_ROW_HOOK', stderr: '', interrupted: false }, 'output_ROW_HOOK'],
  updatedMCPToolOutput: ['output_ROW_HOOK'],
};
const BY_KIND = {
  string: ['text_ROW_HOOK'],
  boolean: [true, false],
  array: [[]],
  object: [{}],
  any: ['text_ROW_HOOK'],
};

/** Each valid value of a field, then null, and then a value of another kind. */
function valuesOf(name, kinds) {
  const valid = EXAMPLES[name] ?? kinds.flatMap((kind) => BY_KIND[kind] ?? [JSON.parse(kind)]);
  return [...valid, null, kinds[0].startsWith('"') ? 'maybe' : 7];
}

export const specific = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });

/** A reply for each value of each field, and for a field that no client knows. */
export function fieldReplies(event, top = {}, inner = {}) {
  const each = (fields) =>
    Object.entries(fields).flatMap(([name, kinds]) => valuesOf(name, kinds).map((value) => ({ [name]: value })));
  const { hookSpecificOutput, ...others } = top;
  return [...each(others), { future: 1 }, ...[...each(inner), { future: 1 }].map((fields) => specific(event, fields))];
}

/** One reply with the fields of both. */
export function combined(first, second) {
  const inner = (first.hookSpecificOutput || second.hookSpecificOutput) && {
    ...first.hookSpecificOutput,
    ...second.hookSpecificOutput,
  };
  return { ...first, ...second, ...(inner && { hookSpecificOutput: inner }) };
}

export const prints = (stdout) => ({ stdout });
export const alone = (ending) => ({ endings: [ending] });
export const EXIT_2 = { stderr: 'reason_ROW_HOOK', code: 2 };

/** Every way to end that is not just a JSON reply. `block` is a reply that blocks. */
export function oddEndings(block) {
  const json = JSON.stringify(block);
  return [
    ...[1, 2, 3, 126, 127].map((code) => ({ stderr: 'reason_ROW_HOOK', code })),
    ...[1, 2, 3].map((code) => ({ stdout: block, code })),
    { code: 2 },
    { stdout: {}, ...EXIT_2 },
    { stdout: 'text_ROW_HOOK', ...EXIT_2 },
    { stderr: block },
    ...['text_ROW_HOOK', '[tool] text_ROW_HOOK', '{text_ROW_HOOK', '{"a":}', `[${json}]`].map(prints),
    ...[
      `hi\n${json}`,
      `${json}\nbye`,
      json + json,
      `\n ${json}\n`,
      `\ufeff${json}`,
      JSON.stringify(json),
      JSON.stringify(block, null, 2),
    ].map(prints),
  ];
}

/** Seeded pairs and triples of these endings. */
export function randomRows(endings, count) {
  const row = fc.array(fc.constantFrom(...endings), { minLength: 2, maxLength: 3 });
  return fc.sample(fc.noBias(row), { seed: SEED, numRuns: count * SCALE }).map((chosen) => ({ endings: chosen }));
}

/** Whether a reply would end the turn, and with it a session that has other rows to run. */
export const endsTurn = ({ stdout }) =>
  stdout?.continue === false || stdout?.hookSpecificOutput?.permissionDecision === 'defer';
