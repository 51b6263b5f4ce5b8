import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { DRIVERS } from '../clients.js';

test.each(Object.entries(DRIVERS))('--last finds the latest call and failure of %s', async (client, driver) => {
  const box = sandbox();
  box.git('init', '-q');
  driver.prepare(box);
  await driver.run(box, [driver.shell('echo fine'), driver.shell('echo broken; exit 3')]);
  const keep = { on: ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'], match: 'Bash', run: 'cat >> got.jsonl' };
  box.apply({ clients: { [client]: {} }, hooks: { keep } }).must('test', 'keep', '--last');
  expect(box.lines('got.jsonl').map((line) => JSON.parse(line))).toMatchObject([
    { hook_event_name: 'PreToolUse', tool_input: { command: 'echo broken; exit 3' } },
    { hook_event_name: 'PostToolUse', tool_response: { stdout: expect.stringContaining('fine') } },
    { hook_event_name: 'PostToolUseFailure', error: expect.stringContaining('broken') },
  ]);
});
