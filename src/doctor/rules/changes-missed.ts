import { rulesOf } from '../../model/events.js';
import { firstBlock, guardsCall } from '../analysis/blocking.js';
import { RUNS_CHECK } from '../analysis/checks.js';
import { type HookCode, hookCodes, isFirstOfPeers } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

/** A run of git with its options, as a shell line or as a list of arguments. */
const GIT = /\bgit\b(?:["', ]+-C["', ]+[^\s,]+)?["', [(]+(diff|status|ls-files|add|stash)\b([^\n|&;)\]>`]*)/g;
const MESSAGE = /^\s*(echo|printf|print|console\.)[^$]*$/;
const TESTS_EXTENSION = /\.ends[wW]ith\(|\\\.\(?[\w|?]+\)?["']?\$/;
const TESTS_NAME = /\.(env|pem|key)\b/;
const FINDS_SECRETS = /AKIA|PRIVATE KEY|ghp_|\bsk-|api\S{0,6}key/i;
const PICKS_ADDED = /\^(\\*|\[)\+|["']\+["']|["']\+["']?\*|\^-|\^\[-/;
const COMMITS = /git.{1,20}commit/;

interface GitRun {
  action: string;
  args: string[];
  start: number;
}

function gitRuns({ bare }: Code): GitRun[] {
  return [...bare.matchAll(GIT)]
    .filter(({ index }) => !MESSAGE.test(bare.slice(bare.lastIndexOf('\n', index) + 1, index)))
    .map(({ 1: action = '', 2: rest = '', index }) => ({
      action,
      args: rest.replace(/ 2$|["'], *[^"'\s].*/, '').match(/[^\s"',]+/g) ?? [],
      start: index,
    }));
}

const readsIndex = ({ args }: GitRun) => args.includes('--cached') || args.includes('--staged');

/** Before a command runs, the index lacks what that command will add. */
function indexTooEarly(code: Code, runs: readonly GitRun[], hookCode: HookCode): CodeFlaw | undefined {
  const [first] = gitRuns(code);
  const mayFollowAdd = hookCode.all.some(({ bare }) =>
    /git\S{1,14}add\b|\(add\||\|add\b|--all\b|\s-am?\b.*commit|commit.*\W-am?\b/.test(bare),
  );
  if (!first || !runs.every(readsIndex) || mayFollowAdd || !COMMITS.test(code.bare) || !firstBlock(hookCode))
    return undefined;
  return {
    start: first.start,
    problem:
      'checks what is staged before the command runs, so `git add … && git commit` and `git commit -a` commit unchecked changes',
    fix: "Check the working tree too, or move the check to git's own pre-commit hook.",
  };
}

/** An edit is not staged, so after one the index does not have it. */
function editNotStaged(code: Code, runs: readonly GitRun[], { hook, all }: HookCode): CodeFlaw | undefined {
  const first = gitRuns(code).find(readsIndex);
  const followsEdit = /Edit|Write/.test(hook.matcher ?? '') && !/Bash/.test(hook.matcher ?? '');
  if (!first || !followsEdit || runs.some((run) => run.action !== 'add' && !readsIndex(run))) return undefined;
  if (runs[0]?.action === 'add' || all.some(({ bare }) => /file_?path/i.test(bare))) return undefined;
  const stages = runs.some(({ action }) => action === 'add')
    ? ', and its `git add` stages what the user had left out'
    : '';
  return {
    start: first.start,
    problem: `takes the staged files after an edit, which is not staged, so it misses the edited file${stages}`,
    fix: 'Take the file from "tool_input.file_path" in the input.',
  };
}

function newFilesLeftOut(code: Code, runs: readonly GitRun[], hookCode: HookCode): CodeFlaw | undefined {
  const checks = firstBlock(hookCode) || RUNS_CHECK.test(code.bare);
  if (!checks || COMMITS.test(code.bare)) return undefined;
  const own = gitRuns(code);
  const listsChanges = ({ args }: GitRun) =>
    args.includes('--name-only') && args.every((arg) => /^(-|HEAD$|\*)/.test(arg));
  const diff = own.find((run) => listsChanges(run) && !readsIndex(run));
  const asksOtherwise = hookCode.all.some(({ bare }) => /ls-files|--porcelain|untracked|file_path/i.test(bare));
  if (diff && !asksOtherwise && runs.every(({ action }) => action === 'diff'))
    return {
      start: diff.start,
      problem: 'takes the changed files from `git diff`, which leaves out new files, so those are never checked',
      fix: 'Add the files of: git ls-files --others --exclude-standard',
    };
  return TESTS_EXTENSION.test(code.bare.slice(own.find(({ action }) => action === 'status')?.start))
    ? newFolderLeftOut(code, runs)
    : undefined;
}

/** A test of whether there is anything to do, which a turn that only makes files fails. */
function newFilesUnnoticed(code: Code, runs: readonly GitRun[], { all }: HookCode): CodeFlaw | undefined {
  const [first] = gitRuns(code);
  const asksIfChanged =
    first?.action === 'diff' &&
    first.args.every((arg) => /^(--quiet|--exit-code|HEAD|--cached|--staged)$/.test(arg)) &&
    first.args.includes('--quiet');
  const goesOn =
    runs.some(({ action, args }) => action === 'add' && /^(-A|--all|\.)$/.test(args[0] ?? '')) ||
    RUNS_CHECK.test(code.bare.slice(first?.start));
  if (
    !asksIfChanged ||
    runs.every(readsIndex) ||
    !goesOn ||
    all.some(({ bare }) => /ls-files|git\W.*status|untracked/i.test(bare))
  )
    return undefined;
  return {
    start: first.start,
    problem: 'asks `git diff --quiet` whether anything has changed, so it skips work that only adds new files',
    fix: 'Test whether `git status --porcelain` prints anything.',
  };
}

/** A patch has the removed lines too. */
function removedLinesScanned(code: Code, _runs: readonly GitRun[], hookCode: HookCode): CodeFlaw | undefined {
  const isPatch = (run: GitRun) =>
    readsIndex(run) &&
    run.args.every((arg) => /^(--(cached|staged|no-\S+|unified=\d|diff-filter=\w+)?|-U\d|\$\S+|2)$/.test(arg));
  const patch = gitRuns(code).find(isPatch);
  if (!patch || !FINDS_SECRETS.test(code.bare) || !firstBlock(hookCode)) return undefined;
  if (hookCode.all.some(({ bare }) => PICKS_ADDED.test(bare))) return undefined;
  return {
    start: patch.start,
    problem:
      'looks for secrets in the whole diff, with its removed lines, so it blocks the commit that takes a secret out',
    fix: 'Search only the lines that start with +.',
  };
}

/** A push sends every commit that the remote lacks. */
function onlyLastCommit(code: Code, runs: readonly GitRun[], hookCode: HookCode): CodeFlaw | undefined {
  const last = gitRuns(code).find(
    ({ action, args }) => action === 'diff' && args.some((arg) => /^HEAD(~1?|\^)(\.{2,3}HEAD)?$/.test(arg)),
  );
  const isForPush = /git.{1,20}push/.test(`${hookCode.hook.fields.if} ${code.bare}`);
  if (
    !last ||
    !isForPush ||
    runs[0]?.start !== last.start ||
    /@\{(u|upstream|push)\}|origin\/|merge-base/.test(code.bare)
  )
    return undefined;
  return {
    start: last.start,
    problem: 'checks only the changes since HEAD~1 before a push, so the earlier commits of that push go unchecked',
    fix: 'Compare with the remote branch, as in: git diff --name-only @{upstream}...HEAD',
  };
}

/** A guard that goes through the names of the changed files, before they are added. */
function namesBeforeAdd(code: Code, runs: readonly GitRun[], hookCode: HookCode): CodeFlaw | undefined {
  const takesNames = /\[3:\]|(slice|substring)\(3\)|cut -c ?4-|print \$(2|NF)/.test(code.bare);
  return takesNames && firstBlock(hookCode) && /git.{1,20}add\b/.test(code.bare) && TESTS_NAME.test(code.bare)
    ? newFolderLeftOut(code, runs)
    : undefined;
}

function newFolderLeftOut(code: Code, runs: readonly GitRun[]): CodeFlaw | undefined {
  const status = gitRuns(code).find(
    ({ action, args }) => action === 'status' && /^(--porcelain|--short|-s)$/.test(args.join()),
  );
  if (
    !status ||
    runs.some(({ action, args }) => action === 'ls-files' || args.some((arg) => /^-(u|-untracked)/.test(arg)))
  )
    return undefined;
  return {
    start: status.start,
    problem:
      'picks files by name from `git status`, which lists a new folder and not its files, so those are never checked',
    fix: 'Add --untracked-files=all.',
  };
}

export const changesMissed = defineRule({
  id: 'changes-missed',
  // A check takes its files from `git diff` or `git status` in a way that leaves out new ones, reads the index
  // before the edit or the command has been staged, looks at only the last commit of a push, or takes a removed
  // secret for a new one.
  description: 'A check asks git for the changes, and gets the wrong ones',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, own, all } = hookCode;
      const followsWork = hook.event === 'PostToolUse' || rulesOf(hook.event).loops;
      const looks = guardsCall(hook)
        ? [indexTooEarly, removedLinesScanned, onlyLastCommit, namesBeforeAdd]
        : followsWork
          ? [editNotStaged, newFilesLeftOut, newFilesUnnoticed]
          : [];
      const runs = looks.length > 0 && isFirstOfPeers(hookCode) ? all.flatMap(gitRuns) : [];
      if (runs.length === 0) return [];
      return own.flatMap((code) =>
        warningsIn(
          hook,
          code,
          looks.map((look) => look(code, runs, hookCode)),
        ),
      );
    }),
});
