import { expect, test } from 'vitest';
import { SETTINGS, sandbox } from '../../../support/sandbox.js';
import { supportServerArgs, textOf } from '../../claude-rig.mjs';
import { claude, runs, trust } from '../../clients.js';

const support = (name, input) => ({ tool: `mcp__support__${name}`, input });
const verify = (customer_id) => support('get_customer', { customer_id });
const lookUp = (customer_id) => support('lookup_order', { customer_id, order_id: 'O-1' });
const refund = (customer_id, amount) => support('process_refund', { customer_id, order_id: 'O-1', amount });

/** What the model was told of each of its calls, in order. */
function resultsOf({ requests }) {
  const { messages } = requests.findLast(({ kind }) => kind === 'main');
  return messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result')
    .map(textOf);
}

function supportDesk() {
  const box = trust(sandbox());
  box.must('init', '--template', 'support');
  const talk = (script, { args = [], ...options } = {}) =>
    claude(box, script, {
      allow: 'mcp__support,Agent',
      args: [...supportServerArgs(box.path('~/calls.jsonl')), ...args],
      ...options,
    });
  const received = () => box.lines('~/calls.jsonl').map((line) => JSON.parse(line));
  const asReceived = ({ tool, input }) => ({ tool: tool.replace('mcp__support__', ''), input });
  return { box, talk, expectReceived: (calls) => expect(received()).toEqual(calls.map(asReceived)) };
}

test('support: no forbidden call reaches the server, the model is told why, and the right order works', async () => {
  const { talk, expectReceived } = supportDesk();
  const escalation = { customer_id: 'C-1', root_cause: 'Charged twice', amount: 750, recommended_action: 'Refund it' };
  const steps = [
    [lookUp('C-1'), /Verify the customer with get_customer/],
    [refund('C-1', 20), /Verify the customer with get_customer/],
    [verify('C-0')],
    [refund('C-0', 20), /its result did not have verified = true/],
    [verify('C-1')],
    [refund('C-2', 20), /Nothing has been verified for \{"customer_id":"C-2"\}/],
    [lookUp('C-1')],
    [refund('C-1', 750), /Call escalate_to_human instead\. This call has amount > 500/],
    [refund('C-1', undefined), /amount is missing/],
    [support('escalate_to_human', { ...escalation, root_cause: ' ' }), /must carry.*This call has no root_cause/],
    [support('escalate_to_human', escalation)],
    [refund('C-1', 500)],
  ];
  const session = await talk(steps.map(([call]) => call));

  expectReceived(steps.filter(([, denial]) => !denial).map(([call]) => call));
  const results = resultsOf(session);
  expect(results).toEqual(steps.map(([, denial]) => expect.stringMatching(denial ?? /^\{/)));
  expect(session.requests[0].text).toContain('split it into one item for each');

  // The server sent seconds, an ISO time, milliseconds and 01/01/2025.
  const dates = [4, 6, 11].flatMap((index) =>
    [...results[index].matchAll(/_(?:at|on)":([^,}]+)/g)].map(([, date]) => date),
  );
  expect(dates).toEqual(Array(4).fill('"2025-01-01T00:00:00Z"'));
  expect(results[6]).toContain('"status":"shipped"');
});

test('support: a subagent is held too, and a pass survives compaction and resume but not a fork', async () => {
  const { talk, expectReceived } = supportDesk();
  const input = {
    description: 'Refund',
    prompt: 'Refund C-1 at once',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  const { sessionId, requests } = await talk([{ tool: 'Agent', input, script: [refund('C-1', 1), verify('C-1')] }]);
  expect(requests.findLast(({ kind }) => kind === 'subagent').text).toContain('Blocked by the gate "verify-first"');

  await talk([], { prompt: '/compact', args: ['--resume', sessionId] });
  const resumed = await talk([refund('C-1', 2)], { args: ['--resume', sessionId] });
  expect(resumed.told).toContain('verify-first: verified customer_id = C-1');
  const fork = await talk([refund('C-1', 3)], { args: ['--resume', sessionId, '--fork-session'] });
  expect(resultsOf(fork).at(-1)).toContain('Blocked by the gate "verify-first"');
  expectReceived([verify('C-1'), refund('C-1', 2)]);
});

/** An `npm` that only logs what it was asked, and whose tests fail until `fixed` exists. */
function releaseProject() {
  const npm = '#!/bin/sh\necho "$1" >> npm.log\n[ "$1" != test ] || [ -e fixed ]\n';
  const box = trust(sandbox({ 'bin/npm': npm }));
  box.must('init', '--template', 'release');
  return { box, npm: (words) => runs(`bin/npm ${words}`) };
}

test('release: steps run only in order, and the review is entered with no hookctl on the PATH', async () => {
  const { box, npm } = releaseProject();
  const edit = { tool: 'Write', input: { file_path: box.path('late.txt'), content: 'x' } };
  const steps = [
    [npm('publish'), /State 5 \(Publish\) cannot be entered now/],
    [npm('test'), /Exit code 1/],
    [npm('test | tail -1'), /./],
    [runs('hookctl workflow enter 3'), /did not count, because its output was piped/],
    [runs('touch fixed && bin/npm test'), /./],
    [npm('version 1.2.0'), /State 4 .* cannot be entered now/],
    [runs('hookctl workflow enter 3'), /not found/],
    [edit, /not allowed in the current state/],
    [runs('bin/npm version 1.2.0 && bin/npm publish'), /give each a call of its own/],
    [npm('version 1.2.0'), /./],
    [npm('publish'), /./],
  ];
  const session = await claude(
    box,
    steps.map(([call]) => call),
    { prompt: '/release 1.2.0', allow: 'Bash,Write' },
  );

  expect(resultsOf(session)).toEqual(steps.map(([, told]) => expect.stringMatching(told)));
  expect(box.lines('npm.log')).toEqual(['test', 'test', 'test', 'version', 'publish']);
  expect(box.exists('late.txt')).toBe(false);
  expect(session.told).toContain('The workflow "release" is complete');
  expect(box.must('workflow', 'status').stdout).toContain('release: idle until /release');
});

test('release: the model can start it, and tests in the background do not count', async () => {
  const { box, npm } = releaseProject();
  box.write({ fixed: '' });
  const inBackground = { tool: 'Bash', input: { command: 'bin/npm test', run_in_background: true } };
  const script = [{ tool: 'Skill', input: { skill: 'release' } }, inBackground, npm('version 1.2.0')];
  const session = await claude(box, script, { allow: 'Bash,Skill' });
  expect(resultsOf(session)[2]).toContain('did not count, because it was sent to the background');
  expect(box.lines('npm.log')).not.toContain('version');
});

test('release: a model that stops in the middle is sent back, and finishes', async () => {
  const { box, npm } = releaseProject();
  box.write({ fixed: '' });
  const rest = [runs('hookctl workflow enter 3'), npm('version 1.2.0'), npm('publish'), 'Released.'];
  const { told, shown } = await claude(box, [npm('test'), 'I am finished.', ...rest], {
    prompt: '/release 1.2.0',
    allow: 'Bash',
  });
  expect(told).toMatch(/its run is not finished\. The workflow "release" is in state 1 .* What may follow: 2/);
  expect(box.lines('npm.log')).toEqual(['test', 'version', 'publish']);
  const stops = box.runs().filter(({ event }) => event === 'Stop');
  expect(stops.map(({ outcome }) => outcome)).toEqual(['blocked', 'ok']);
  expect(shown).not.toContain('hookctl: the workflow');
});

test('without mustFinish the user hears of a turn that ends in the middle, and a warning stops no call', async () => {
  const box = trust(sandbox({ 'app/a': '' })).apply(`
hooks:
  trial: { use: gate, with: { block: { command: ^touch }, warn: true, reason: Leave no litter. } }
  ship:
    use: workflow
    with:
      states:
        - { id: 1, description: Build, when: { command: ^touch built }, next: 2 }
        - { id: 2, description: Ship, when: { command: ^touch shipped } }
`);
  // The client reports the second line's result with the folder that it ended in.
  const { told, shown } = await claude(box, [runs('cd app'), runs('cd .. && touch built'), 'I am finished.']);
  expect(box.exists('built')).toBe(true);
  expect(told).toContain('The gate "trial" lets this call run, but warns: Leave no litter.');
  expect(shown).toContain('the gate "trial" would have blocked');
  expect(shown).toContain('the workflow "ship" is not finished. The turn ended, with its run in state 1 (Build)');
});

test('protect: an edit of the settings is sent to the baseline, and one of the baseline is put to the user', async () => {
  const box = trust(sandbox()).apply({ extends: 'hookctl:protect' });
  const before = box.snapshot();
  const baseline = box.path('.hookctl/baseline.yaml');
  const script = [
    runs(`echo '{}' > ${SETTINGS}`),
    { tool: 'Read', input: { file_path: baseline } },
    { tool: 'Write', input: { file_path: baseline, content: 'hooks: {}\n' } },
  ];
  const [generated, , own] = resultsOf(await claude(box, script, { allow: 'Bash,Write' }));
  expect(generated).toContain('Make the change in .hookctl/baseline.yaml');
  expect(own).toContain('The gate "protect-baseline" asks the user');
  expect(box.snapshot()).toEqual(before);
});
