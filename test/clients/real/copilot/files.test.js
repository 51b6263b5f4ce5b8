// Hooks in Copilot CLI's own files run after `init` as they did before.
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { copilot, DRIVERS, recordAll } from '../../clients.js';

const runs = (bash) => ({ version: 1, hooks: { PreToolUse: [{ bash }] } });

/** What the hooks and the call have written to `ran`, in one session. */
async function session(box) {
  box.write({ ran: '' });
  await copilot(box, [DRIVERS.copilot.shell('echo call >> ran')]);
  return box.lines('ran').sort();
}

test('hookctl takes the hook files that the client takes', async () => {
  const taken = ['a/b/c/d/e/f/deep.json', 'folder.json/inner.json', 'top.json'];
  const names = [...taken, '.parked.json', '.off/old.json', 'UPPER.JSON'];
  const box = sandbox(Object.fromEntries(names.map((name) => [`.github/hooks/${name}`, runs(`echo ${name} >> ran`)])));
  const expected = [...taken, 'call'].sort();
  expect(await session(box)).toEqual(expected);

  box.must('init');

  expect(await session(box)).toEqual(expected);
  expect(await session(recordAll(box))).toEqual(expected);
  expect(box.runs()).toHaveLength(taken.length);
});

test("a hook finds its script by its file's folder", async () => {
  const script = (name) => `#!/bin/sh\necho ${name} >> ran\n`;
  const folders = { top: '.github/hooks', inner: '.github/hooks/guard', user: '~/.copilot/hooks/mine' };
  const box = sandbox();
  for (const [name, folder] of Object.entries(folders))
    box.write({ [`${folder}/hooks.json`]: runs('"$COPILOT_HOOK_DIR/hook.sh"'), [`${folder}/hook.sh`]: script(name) });
  const expected = ['call', 'inner', 'top', 'user'];
  expect(await session(box)).toEqual(expected);

  box.must('init');
  box.must('init', '--user');

  expect(await session(box)).toEqual(expected);
  expect(await session(recordAll(box))).toEqual(expected);
});
