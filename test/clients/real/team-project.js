// A project as a team has it before hookctl, in each client's own terms: a guard, and two hooks each at a start and a stop.
import { expect } from 'vitest';
import { hooksOf, sandbox } from '../../support/sandbox.js';
import { DRIVERS } from '../clients.js';

const NAMES = {
  claude: { file: '.claude/settings.json', before: 'PreToolUse', shell: 'Bash', stop: 'Stop' },
  codex: { file: '.codex/hooks.json', before: 'PreToolUse', shell: 'Bash', stop: 'Stop' },
  gemini: { file: '.gemini/settings.json', before: 'BeforeTool', shell: 'run_shell_command', stop: 'AfterAgent' },
  copilot: { file: '.github/hooks/team.json', before: 'PreToolUse', shell: 'Bash', stop: 'Stop' },
};

const logs = (name, more = '') => `#!/bin/sh\necho ${name} >> ran.log\n${more}\n`;

/** Where a session finds ~/package, `setup.sh` installs it, as `npm install` would. */
export function teamProject(client) {
  const { file, before, shell, stop } = NAMES[client];
  const hooks = {
    ...hooksOf({ [before]: ['hooks/guard.sh'] }, shell).hooks,
    ...hooksOf({ SessionStart: ['hooks/setup.sh', 'hooks/greet.sh'], [stop]: ['hooks/lint.sh', 'hooks/sweep.sh'] })
      .hooks,
  };
  const box = sandbox({
    [file]: { ...(client === 'copilot' && { version: 1 }), hooks },
    '.gitignore': 'node_modules\nran.log\n*.made\n',
    'hooks/guard.sh': logs('guard', 'grep -q forbidden.made || exit 0\necho Not that. >&2\nexit 2'),
    'hooks/setup.sh': logs(
      'setup',
      '[ ! -d ~/package ] || { mkdir -p node_modules && mv ~/package node_modules/hookctl; }',
    ),
    ...Object.fromEntries(['greet', 'lint', 'sweep'].map((name) => [`hooks/${name}.sh`, logs(name)])),
  });
  box.git('init', '-q', '-b', 'main');
  return box;
}

/** Runs a session, in which the guard must block its one call, and each hook must run as often as without hookctl. */
export async function expectGuardedSession(box, client, options) {
  const { run, shell } = DRIVERS[client];
  box.write({ 'ran.log': '' });
  const session = await run(box, [shell('touch forbidden.made'), shell('touch allowed.made')], options);
  expect([box.exists('forbidden.made'), box.exists('allowed.made')]).toEqual([false, true]);
  expect(box.lines('ran.log').sort()).toEqual(['greet', 'guard', 'guard', 'lint', 'setup', 'sweep']);
  box.remove('allowed.made');
  return session;
}
