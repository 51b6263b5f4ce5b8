// The skill's own steps, read from a generated copy, so that the tests follow whatever it tells a model.

export const CLAUDE_SKILL = '.claude/skills/hookctl-project/SKILL.md';
export const SHARED_SKILL = '.agents/skills/hookctl/SKILL.md';

export function readSkill(box) {
  const text = box.read(CLAUDE_SKILL);
  const block = (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(text)[1];
  const commands = block('sh').trim().split('\n');
  const [, script, log] = /add (\S+).* --expect-file (\S+)/.exec(commands[0]);
  return { description: /^description: (.*)/m.exec(text)[1], commands, script, log, yaml: block('yaml') };
}

/** What a model would write for "add a hook that logs usage". */
export const usageScript = (log) => `import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const { tool_name, tool_input } = JSON.parse(readFileSync(0, 'utf8'));
const log = join(process.env.CLAUDE_PROJECT_DIR, '${log}');
mkdirSync(dirname(log), { recursive: true });
appendFileSync(log, JSON.stringify({ tool: tool_name, command: tool_input.command }) + '\\n');
`;
