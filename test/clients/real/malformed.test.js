// What a malformed value costs on Codex and Gemini CLI, and that doctor says the same.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { DRIVERS } from '../clients.js';

const hook = (mark, fields) => ({ type: 'command', command: `sleep 0.2; touch ${mark}`, ...fields });
const group = (...hooks) => ({ hooks });
const OWN = hook('own');

// Each value has hooks around it. The widest of their marks that is missing tells what was lost.
const asEvent = (value) => ({ value, marks: ['file', 'own'] });
const asGroup = (value) => ({ value: [value, group(hook('event'))], marks: ['file', 'event', 'own'] });
const asHandler = (value) => ({ ...asGroup(group(value, hook('group'))), marks: ['file', 'event', 'group', 'own'] });
const withMatcher = (matcher) => asGroup({ matcher, hooks: [OWN] });
const withFields = (fields) => asHandler(hook('own', fields));

/** A name, the value, and what it costs on Codex and on Gemini CLI. Without a cost, it is not tried there. */
const ROWS = [
  ['a group without its list', asEvent(group(OWN)), 'file', 'nothing'],
  ['a command in place of the groups', asEvent('touch own'), 'file', 'own'],
  ['a command in place of a group', asGroup('touch own'), 'file', 'own'],
  ['a hook without its group', asGroup(OWN), 'own', 'own'],
  ['a hook without its list', asGroup({ hooks: OWN }), 'file', 'own'],
  ['a list as a matcher', withMatcher(['startup']), 'file', 'event'],
  ['null as a matcher', withMatcher(null), 'nothing', 'nothing'],
  ['a command in place of a hook', asHandler('touch own'), 'file', 'own'],
  ['no type', withFields({ type: undefined }), 'file', 'own'],
  ['an unknown type', withFields({ type: 'Command' }), 'file', 'own'],
  ['a prompt hook', withFields({ type: 'prompt' }), 'own'],
  ['an MCP hook without its server', withFields({ type: 'mcp_tool' }), 'file'],
  ['a list as a command', withFields({ command: ['touch', 'own'] }), 'file', 'own'],
  ['an empty command', withFields({ command: '' }), 'own', 'own'],
  ['a timeout in quotes', withFields({ timeout: '30000' }), 'file', 'nothing'],
  ['a timeout with a unit', withFields({ timeout: '30s' }), 'file', 'own'],
  ['a timeout with a fraction', withFields({ timeout: 30.5 }), 'file'],
  ['a negative limit on context', withFields({ additionalContextLimit: -1 }), 'file'],
  ['null as async', withFields({ async: null }), 'file'],
  ['a number as a status message', withFields({ statusMessage: 5 }), 'file'],
  ['a number as the command for Windows', withFields({ commandWindows: 5 }), 'file'],
  ['an unknown onFailure', withFields({ onFailure: 'stop' }), 'file'],
  ['null in optional fields', withFields({ timeout: null, statusMessage: null, onFailure: null }), 'nothing'],
];

function reportedLoss(box) {
  const finding = box.findings().find(({ id }) => id.endsWith('-discarded'));
  if (!finding) return 'nothing';
  if (finding.id === 'file-discarded') return 'file';
  return /every \w+ hook/.test(finding.message) ? 'event' : 'own';
}

describe.each([
  ['codex', 'UserPromptSubmit', 0],
  ['gemini', 'BeforeAgent', 1],
])('%s', (client, otherEvent, column) => {
  const { file, prepare, run } = DRIVERS[client];
  const rows = ROWS.flatMap(([name, row, ...costs]) => (costs[column] ? [[name, costs[column], row]] : []));

  test.each(rows)('%s costs: %s', async (_, cost, { value, marks }) => {
    const box = prepare(sandbox({ [file]: { hooks: { [otherEvent]: [group(hook('file'))], SessionStart: value } } }));
    await run(box);
    const lost = marks.find((mark) => !box.exists(mark)) ?? 'nothing';
    expect({ lost, reported: reportedLoss(box) }).toEqual({ lost: cost, reported: cost });
  });
});

test("Gemini CLI loses another file's hooks too over a list as a matcher, on the events that have matchers", async () => {
  const events = ['BeforeTool', 'AfterTool', 'SessionEnd', 'PreCompress', 'BeforeAgent', 'AfterAgent'];
  const onEach = (groupOf) => ({ hooks: Object.fromEntries(events.map((event) => [event, [groupOf(event)]])) });
  const { file, run, shell } = DRIVERS.gemini;
  const box = sandbox({
    [file]: onEach(() => ({ matcher: ['x'], hooks: [OWN] })),
    [`~/${file}`]: onEach((event) => group(hook(event))),
  });
  await run(box, [shell('true')]);
  const reported = box
    .findings()
    .flatMap((finding) => finding.places ?? finding)
    .flatMap(({ message }) => /discards every (\w+) hook/.exec(message)?.[1] ?? []);
  expect(reported).toEqual(events.slice(0, 4));
  expect(events.filter((event) => !box.exists(event))).toEqual(reported);
});

test('Codex does not start over a malformed hook in config.toml', async () => {
  const { prepare, run } = DRIVERS.codex;
  const toml = '[[hooks.Stop]]\nhooks = [{ type = "command", command = "true", timeout = "30" }]\n';
  const box = prepare(sandbox({ '.codex/config.toml': toml }));
  expect(await run(box)).toMatchObject({ exitCode: 1, requests: [] });
  expect(reportedLoss(box)).toBe('file');
});

test('Codex loads a file with a malformed hook on an event that it lacks', async () => {
  const { file, prepare, run } = DRIVERS.codex;
  const box = prepare(sandbox({ [file]: { hooks: { SessionStart: [group(OWN)], Setup: [group({ type: 'http' })] } } }));
  await run(box);
  expect(box.exists('own')).toBe(true);
  expect(box.findings().map(({ id }) => id)).not.toContain('file-discarded');
});
