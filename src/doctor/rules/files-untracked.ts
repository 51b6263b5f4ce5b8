import { join } from '../../support/path.js';
import { someOf } from '../../support/text.js';
import { gitState } from '../analysis/repository.js';
import { defineRule } from '../rule.js';

export const filesUntracked = defineRule({
  id: 'files-untracked',
  // Git ignores a file that the hooks need, so a clone or a worktree lacks it.
  description: "Git ignores a file that the project's hooks need",
  async check(context) {
    const git = await gitState(context);
    if (git === 'unreadable') {
      const reason = 'git could not read this repository';
      context.skipped.push({ severity: 'info', subject: 'What a clone would lack', reason });
      return [];
    }
    if (!git || git.ignored.length === 0) return [];
    const { hookFiles, needed, ignored } = git;
    const isPrivate = hookFiles.every((name) => ignored.includes(name));
    const breaksClones = !isPrivate && needed.some((name) => ignored.includes(name));
    return [
      {
        severity: breaksClones ? 'warning' : 'info',
        message: `Git ignores ${someOf(ignored, 4)}, so in a worktree or a clone the hooks ${isPrivate ? 'are absent' : 'fail'}.`,
        fix: 'If they are meant for everyone, take them out of .gitignore and commit them.',
        isConditional: true,
        file: join(context.scope.root, ignored[0] ?? ''),
      },
    ];
  },
});
