import { describe } from 'vitest';
import { geminiDefinitions } from '../../definitions.js';
import { compareCalls, compareSessions, sessionsOf } from './harness.js';
import { alone, combined, endsTurn, fieldReplies, oddEndings, prints, randomRows, specific } from './replies.js';

// Gemini checks no types, so these only choose the values to try. A headless run hangs on "ask".
const KINDS = {
  continue: ['boolean'],
  suppressOutput: ['boolean'],
  decision: ['"allow"', '"approve"', '"block"', '"deny"'],
};
const top = Object.fromEntries(geminiDefinitions().top.map((name) => [name, KINDS[name] ?? ['string']]));
const DENY = { decision: 'deny', reason: 'reason_ROW_HOOK' };
// Many calls that differ in one digit would trip its loop detector.
const settings = { model: { disableLoopDetection: true } };

function endingsOf(event, more = []) {
  const fields = [
    ...fieldReplies(event, top, { additionalContext: ['string'] }),
    ...more.map((inner) => specific(event, inner)),
  ];
  return [...fields.map(prints), ...fields.map((reply) => prints(combined(DENY, reply))), ...oddEndings(DENY)];
}

function toolRows(event, more, count) {
  const lasting = endingsOf(event, more).filter((ending) => !endsTurn(ending));
  const own = more.map((inner) => prints(specific(event, inner)));
  return [...lasting.map(alone), { endings: own.slice(0, 2) }, ...randomRows([...lasting, ...own, ...own], count)];
}

const rewrites = [
  { command: 'touch other_ROW_HOOK' },
  { description: 'text_ROW_HOOK' },
  { command: 'touch other_ROW_HOOK', description: 'x' },
  null,
];
compareCalls(
  'gemini',
  'BeforeTool',
  toolRows(
    'BeforeTool',
    rewrites.map((tool_input) => ({ tool_input })),
    12,
  ),
  { settings },
);

const tailCall = { name: 'write_file', args: { file_path: 'other_ROW_HOOK', content: 'x' } };
compareCalls(
  'gemini',
  'AfterTool',
  toolRows('AfterTool', [{ tailToolCallRequest: tailCall }, { tailToolCallRequest: null }], 8),
  { settings, matcher: 'shell' },
);

describe.each(['SessionStart', 'BeforeAgent', 'AfterAgent'])('%s', (event) => {
  compareSessions(
    'gemini',
    sessionsOf(event, randomRows(endingsOf(event, [{ clearContext: true }]), 2), { script: [] }),
  );
});
