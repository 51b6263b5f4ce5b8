// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the client's placeholders
import { expect, test } from 'vitest';
import { pluginFiles } from '../../../support/plugins.js';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs } from '../../clients.js';

const KEEP = `#!/bin/sh
cat > "$HOME/$1.json"
echo "$PWD $CLAUDE_PROJECT_DIR $CLAUDE_PLUGIN_ROOT $CLAUDE_PLUGIN_DATA $2" > "$HOME/$1.env"
`;
/** By event, the fields besides `cwd` and `transcript_path` that a transcript has. */
const FIELDS = {
  UserPromptSubmit: ['prompt'],
  PreToolUse: ['tool_name', 'tool_input', 'tool_use_id'],
  PostToolUse: ['tool_name', 'tool_input', 'tool_use_id', 'tool_response'],
  PostToolUseFailure: ['tool_name', 'tool_input', 'tool_use_id', 'error'],
  Stop: [],
};

test("--last gives a plugin's hook what Claude Code gave it", async () => {
  const events = Object.keys(FIELDS);
  const entry = (event) => ({ command: '${CLAUDE_PLUGIN_ROOT}/keep.sh', args: [event, '${CLAUDE_PLUGIN_DATA}'] });
  const box = sandbox({
    ...pluginFiles('kit', Object.fromEntries(events.map((event) => [event, [entry(event)]]))),
    '~/.claude/skills/kit/keep.sh': KEEP,
    'sub/x': '',
  });
  await claude(box, [runs('cd sub'), runs('echo fine'), runs('echo broken >&2; exit 3')]);
  const received = (event) => {
    const payload = box.json(`~/${event}.json`);
    return [box.read(`~/${event}.env`), ...['cwd', 'transcript_path', ...FIELDS[event]].map((name) => payload[name])];
  };

  const { hooks } = JSON.parse(box.must('list', '--all', '--json').stdout);
  expect(hooks.map(({ event }) => event)).toEqual(events);
  for (const { id, event } of hooks) {
    const real = received(event);
    box.remove(`~/${event}.json`);
    box.must('test', id, '--last');
    expect(received(event), event).toEqual(real);
  }
});
