// What the simulation shows of guards and of hooks that act, each beside a twin that is free of that fault.
import { describe, expect, test } from 'vitest';
import { readContext } from '../../../src/doctor/context.ts';
import { guardGap } from '../../../src/doctor/rules/guard-gap.ts';
import { guardOverreach } from '../../../src/doctor/rules/guard-overreach.ts';
import { missedCalls } from '../../../src/doctor/simulation/misread.ts';
import { lostRefusals } from '../../../src/doctor/simulation/refusals.ts';
import { projectScope } from '../../../src/store/scope.ts';
import { withEnvironment } from '../../../src/support/environment.ts';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

function messagesOf(script, event, matcher) {
  const box = sandbox({ [SETTINGS]: hooksOf({ [event]: ['bash a.sh'] }, matcher), 'a.sh': `${script}\n` });
  return withEnvironment({ env: box.env, cwd: box.root }, async () => {
    const context = await readContext(projectScope(box.root));
    return [guardGap.check, guardOverreach.check, missedCalls, lostRefusals]
      .flatMap((check) => check(context))
      .map(({ message }) => message);
  });
}

/** Each row is `[words, script, from, to]`. The twin has `to` in place of `from`. */
function twins(event, matcher, rows) {
  test.each(rows)('%s', async (words, script, from, to) => {
    expect(await messagesOf(script, event, matcher)).toContainEqual(expect.stringContaining(words));
    expect(
      await messagesOf(
        script.replace(from, () => to),
        event,
        matcher,
      ),
    ).toEqual([]);
  });
}

const read = (field) => `jq -r .tool_input.${field}`;
const guard = (pattern, reader = read('command')) =>
  `c=$(${reader})\nif echo "$c" | grep -qE '${pattern}'; then exit 2; fi`;

describe('a guard of commands', () => {
  const cut = `grep -o '"command":"[^"]*"'`;
  twins('PreToolUse', 'Bash', [
    ['`cd app && helm uninstall`', guard('^helm +uninstall'), '^', ''],
    ['`cd "my app" && helm uninstall`', guard('helm uninstall', cut), cut, read('command')],
    [
      '`cd app\\nhelm uninstall`',
      '[[ $(jq -r .tool_input.command) =~ (^|&&\\ )helm\\ uninstall ]] && exit 2; exit 0',
      '(^|&&\\ )',
      '',
    ],
    ['does not match `git reset --hard`', guard('git reset \\b--hard'), '\\b', ''],
    ['`git push -u origin main`', guard('git push [a-z]+ main( |$)'), '[a-z]+ ', '[^&]*[ :]'],
    ['`git push origin fix/main-menu`', guard('git push[^&]*\\bmain\\b'), '\\bmain\\b', '[ :]main( |$)'],
    ['`rsync -a src/ out/`', guard('nc '), 'nc ', '\\bnc '],
    [
      'make invalid JSON',
      guard('mkfs').replace('exit 2', () => `printf '{"decision":"block","reason":"%s"}' "$c"`),
      '"$c"; fi',
      'No; fi',
    ],
    ['stops even `ls`', guard('shutdown|'), 'shutdown|', 'shutdown'],
  ]);
});

describe('a guard of files', () =>
  twins('PreToolUse', 'Edit|Write', [
    ['relative path such as `vendor/x`', guard('^vendor/', read('file_path')), '^', '/'],
    ['`.env.example`', guard('\\.env', read('file_path')), 'env', 'env$'],
    [
      'lets Write with `debugger`',
      guard('debugger', `jq -r '.tool_input | .new_string'`),
      '.new_string',
      '.new_string // .content',
    ],
  ]));

describe('a hook that acts', () =>
  twins('PostToolUse', 'Bash|Write', [
    ['not on `git add . && git commit -m x`', `${read('command')} | grep -q '^git commit' && make; exit 0`, '^', ''],
    ['`src/x.ts`', `case $(${read('file_path')}) in src/*.ts) make;; esac`, 'src/', '*/src/'],
  ]));
