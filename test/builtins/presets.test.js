import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { Agent, bash, touching } from './agent.js';

// These commands are only ever sent to the dispatcher as text. Nothing runs them.

const extending = (preset, rest) => new Agent(sandbox().apply({ extends: `hookctl:${preset}`, ...rest }));
const gateOf = (agent, call) => /gate "([\w-]+)"/.exec(agent.send('PreToolUse', call).reason ?? '')?.[1];

test.each([
  [
    'guard-delete',
    [
      'rm -rf /',
      'sudo rm -fr /*',
      'rm -r -f ~',
      'rm --recursive --force "$HOME"',
      '/bin/rm -Rf ${HOME}/',
      'rm ~/* -rf',
      'cd ~ && rm -rf *',
      'rm -rf build /usr',
      'rm -rf *',
      'rm -rf "$PWD"',
      'rm -rf ..',
      'rm -rf .git',
      "bash -c 'rm -rf ~/.ssh'",
      'echo $(rm -rf /etc/)',
      'rm -rf --no-preserve-root "$X"',
      'find / -delete',
      'sudo chmod -R 777 /',
    ],
  ],
  [
    'guard-disk',
    [
      'dd if=/dev/zero of=/dev/sda bs=1M',
      'cat a.img > /dev/nvme0n1',
      'echo > /dev/mapper/root',
      'sudo mkfs.ext4 -F /dev/sdb1',
      'wipefs -a /dev/sdb',
    ],
  ],
  [
    'guard-git',
    [
      'git push --force',
      'git push origin main -f',
      'git -C app push origin +main',
      'git reset --hard HEAD~1',
      'git clean -xfd',
      'git checkout -- .',
      'git restore .',
      'git stash clear',
    ],
  ],
  [
    undefined,
    [
      'rm -rf node_modules',
      'rm -rf ./dist/* /tmp/build ~/.cache/tool 2>/dev/null',
      'cd dist && rm -rf *',
      'rm -rf "$tmp" ""',
      'rm -rf *.log .git/index.lock',
      'rm -rf dist && ls /',
      'git rm -r --cached .',
      'git commit -m "never rm -rf / or git push --force"',
      "cat > notes.md <<'EOF'\nrm -rf /\nEOF",
      'grep -r "git reset --hard" .',
      'find ~ -name "*.pyc" -delete',
      'chmod -R u+w ./vendor/',
      'dd if=/dev/sda of=/dev/null count=1',
      'mkfs.ext4 disk.img',
      'git push --force-with-lease origin fix-f',
      'git push --follow-tags',
      'git reset --soft HEAD~1',
      'git clean -fdn',
      'git checkout -- src/a.js',
      'git restore --staged .',
    ],
  ],
])('guard: the gate %s answers its commands', (gate, commands) => {
  const agent = extending('guard');
  expect(commands.map((command) => [command, gateOf(agent, bash(command))])).toEqual(
    commands.map((command) => [command, gate]),
  );
});

test('guard: one gate can be dropped', () => {
  const agent = extending('guard', { hooks: { 'guard-git': false } });
  expect(['git reset --hard', 'rm -rf ~'].map((command) => gateOf(agent, bash(command)))).toEqual([
    undefined,
    'guard-delete',
  ]);
});

test('protect: every generated file is sent to the baseline, and the baseline is put to the user', () => {
  const agent = extending('protect', { clients: { claude: {}, codex: {}, gemini: {} } });
  const [own, generated] = [true, false].map((wanted) =>
    Object.keys(agent.box.snapshot()).filter((path) => path.endsWith('baseline.yaml') === wanted),
  );
  expect(generated.length).toBeGreaterThan(4);
  const decisionOn = (call) => agent.send('PreToolUse', call).decision;
  expect(generated.filter((path) => decisionOn(touching('Edit', path)) !== 'deny')).toEqual([]);
  expect(decisionOn(touching('Write', own[0]))).toBe('ask');

  const table = [
    ['jq . a > b && mv b .claude/settings.json', 'deny'],
    ['cd .claude; sed -i s/a/b/ settings.json', 'deny'],
    ['echo x >> .hookctl/baseline.yaml', 'ask'],
    ['cat .claude/settings.json > copy.json', undefined],
    ['cp .claude/settings.json backup.json', undefined],
    ['echo x > .hookctl/notes.md', undefined],
  ];
  expect(table.map(([command]) => [command, decisionOn(bash(command))])).toEqual(table);
  expect(decisionOn(touching('Read', generated[0]))).toBeUndefined();
});
