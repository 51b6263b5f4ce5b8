// What the simulation shows of guards and of hooks that act, each beside a twin that is free of that fault.
import { describe, expect, test } from 'vitest';
import { readContext } from '../../../src/doctor/context.ts';
import { approvesAll } from '../../../src/doctor/rules/approves-all.ts';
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
    return [guardGap.check, guardOverreach.check, approvesAll.check, missedCalls, lostRefusals]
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
    ['because it has "nc" in it', guard('nc '), 'nc ', '\\bnc '],
    [
      'make invalid JSON',
      guard('mkfs').replace('exit 2', () => `printf '{"decision":"block","reason":"%s"}' "$c"`),
      '"$c"; fi',
      'No; fi',
    ],
    ['`git push origin main -f`', guard('git push (-f|.*--force)( |$)'), '(-f|.*--force)', '([^&]* )?(-f|--force)'],
    ['a | bash` pass', guard('curl .*\\| sh$'), ' sh$', ' (ba)?sh\\b'],
    ['`git push origin add-filter`', guard('git push[^&]*(-f|--force)'), '*(', '* ('],
    ['reaches into the next command', guard('git commit.* -n\\b'), '.*', '[^&]*'],
    ['`git checkout --track origin/topic`', guard('git checkout (--|\\.)'), '(--|', '(-- |'],
    ['objects to the harmless `ls skills`', guard('sudo |kill').replace('exit 2', 'exit 1'), '|kill', '|\\bkill'],
    ['matches the harmless `ls skills`', guard('kill', 'jq -r .command'), 'kill', '\\bkill'],
    ['pattern for `DROP DATABASE`', guard('DROP DATABASE', `${read('command')} | tr A-Z a-z`), '-qE', '-qiE'],
    [
      '`git status && helm uninstall`',
      guard('helm uninstall').replace('\n', () => `\n[[ $c =~ ^git\\ status ]] && exit 0\n`),
      'status ]]',
      'status$ ]]',
    ],
    [
      '`iptables -F && ls`, but lets `iptables -F` pass',
      guard('iptables -F( |$)', 'cat'),
      '$(cat)',
      `$(${read('command')})`,
    ],
    [
      'although the message is valid',
      `c=$(${read('command')})\n[[ $c = *"git commit"* ]] || exit 0\nm=$(echo "$c" | sed -n '/<<.*EOF/,/EOF/{//!p;}')
[ -n "$m" ] || m=$(echo "$c" | sed 's/.*-m "//')\necho "$m" | grep -qE '^JIRA-[0-9]+ ' || exit 2`,
      's/.*-m',
      's/[^"]*-m',
    ],
    [
      'approves all of `npm test && ./ship.sh production`',
      `case $(${read('command')}) in "npm test"*) echo '{"decision":"approve"}';; esac`,
      '"*)',
      '")',
    ],
    ['stops even `ls`', guard('poweroff|'), 'poweroff|', 'poweroff'],
  ]);
});

describe('a guard of files', () =>
  twins('PreToolUse', 'Edit|Write', [
    ['relative path such as `vendor/x`', guard('^vendor/', read('file_path')), '^', '/'],
    ['`docs/distribution.md`', guard('/dist', read('file_path')), 'dist', 'dist/'],
    [
      'searches the file before it is changed',
      `f=$(${read('file_path')})\nif grep -q sk_live_ "$f"; then exit 2; fi`,
      'grep -q sk_live_ "$f"',
      `jq -r '.tool_input | .content // .new_string' | grep -q sk_live_`,
    ],
    ['`.env.example`', guard('\\.env', read('file_path')), 'env', 'env$'],
    [
      'lets Write with `debugger`',
      guard('debugger', `jq -r '.tool_input | .new_string'`),
      '.new_string',
      '.new_string // .content',
    ],
  ]));

test('a matcher that leaves out a tool whose text the guard checks', async () => {
  const script = guard('debugger', `jq -r '.tool_input | .new_string // .content'`);
  expect(await messagesOf(script, 'PreToolUse', 'Edit')).toEqual([expect.stringContaining('its matcher leaves')]);
});

test.each([
  ['a ban of absolute paths', `# No rm on an absolute path.\n${guard('rm -(rf|fr) /')}`],
  ['a checkout that discards changes', guard('git checkout (-- )?\\.')],
])('%s is no overreach', async (_, script) => expect(await messagesOf(script, 'PreToolUse', 'Bash')).toEqual([]));

describe('a hook that acts', () =>
  twins('PostToolUse', 'Bash|Write', [
    ['not on `git add . && git commit -m x`', `${read('command')} | grep -q '^git commit' && make; exit 0`, '^', ''],
    ['`src/x.ts`', `case $(${read('file_path')}) in src/*.ts) make;; esac`, 'src/', '*/src/'],
  ]));
