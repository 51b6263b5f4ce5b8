// Whoever opens the repository after `init` has the hooks that they had before it.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { installCopy } from '../../support/installation.js';
import { hasHistory, release } from '../../support/releases.js';
import { BASELINE } from '../../support/sandbox.js';
import { DRIVERS } from '../clients.js';
import { expectGuardedSession, teamProject } from './team-project.js';

const ADOPTIONS = {
  init: (box) => box.must('init'),
  'init --ordered': (box) => box.must('init', '--ordered'),
  'record: true': (box) => {
    box.must('init', '--ordered');
    box.apply(`${box.read(BASELINE)}record: true\n`);
  },
};

/** A PATH with every program but Node. Codex and Gemini CLI are started by one, so they get a Node for that alone. */
function withoutNode(box, client) {
  mkdirSync(box.path('~/bin'));
  for (const name of readdirSync('/usr/bin').filter((each) => !each.startsWith('node')))
    symlinkSync(`/usr/bin/${name}`, box.path(`~/bin/${name}`));
  if (client === 'codex' || client === 'gemini')
    box.write({
      '~/bin/node': `#!/bin/sh\ncase $* in *dispatch.cjs*) exit 127 ;; esac\nexec '${process.execPath}' "$@"\n`,
    });
  return { env: { PATH: box.path('~/bin') } };
}

const timesTold = ({ told }) => told.split(/hookctl (?:is not installed|cannot start)/).length - 1;

describe.each(Object.keys(DRIVERS))('on %s', (client) => {
  describe.each(Object.keys(ADOPTIONS))('after %s', (adoption) => {
    function adopted() {
      const box = teamProject(client);
      ADOPTIONS[adoption](box);
      return commitAll(box);
    }

    async function expectNoWorseOff(box, options) {
      DRIVERS[client].prepare(box);
      const session = await expectGuardedSession(box, client, options);
      expect(box.git('status', '--porcelain')).toBe('');
      return session;
    }

    test('a clone without hookctl has every hook, and hears of that once', async () => {
      expect(timesTold(await expectNoWorseOff(adopted().clone()))).toBe(1);
    });

    test('a clone without Node has every hook', async () => {
      const box = adopted().clone();
      installCopy(box, 'node_modules/hookctl');
      expect(timesTold(await expectNoWorseOff(box, withoutNode(box, client)))).toBe(1);
    });

    test.runIf(hasHistory)(
      'a clone with the last release has every hook, and that release writes nothing',
      async () => {
        const box = adopted().clone();
        installCopy(box, 'node_modules/hookctl', release('last'));
        expect(box.exec(process.execPath, ['node_modules/hookctl/bin/hookctl.js', 'apply']).code).toBe(2);
        expect(timesTold(await expectNoWorseOff(box))).toBe(1);
      },
    );

    test('a worktree has every hook', async () => {
      const main = adopted();
      DRIVERS[client].prepare(main).git('worktree', 'add', '-q', '../side');
      expect(timesTold(await expectNoWorseOff(main.sibling('side')))).toBe(0);
    });

    test('a bare clone runs the hook that installs hookctl', async () => {
      const box = adopted().clone();
      installCopy(box, '~/package');
      await expectNoWorseOff(box);
      expect(box.exists('node_modules/hookctl/dist')).toBe(true);
    });
  });
});
