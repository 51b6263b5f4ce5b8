// A gate is about the code that was tested, so it is open or closed for each work tree.

import { relative, resolve } from 'node:path';
import { realPath } from '../../support/files.js';
import { linkedWorktrees, mainCheckout } from '../../support/repository.js';
import { CallDisk } from '../calls/disk.js';
import type { Hit, ToolCall } from '../calls/match.js';
import { namedFile } from '../calls/paths.js';
import { startFolder } from '../calls/start-folder.js';
import type { BuiltinCall } from '../types.js';

const isUnknown = (path: string) => /[$`]/.test(path);

/** A tree is stored by the way to it from the baseline's root, which may move. */
export const storedTree = (tree: string, { scope }: BuiltinCall) => relative(realPath(scope.root), tree);

/** A record without a tree is of the project's. */
export function treeAt(stored: string | undefined, call: BuiltinCall): string {
  const disk = CallDisk.of(call);
  return stored === undefined ? (disk.checkout ?? disk.project) : resolve(realPath(call.scope.root), stored);
}

const sessionTree = (call: BuiltinCall) => CallDisk.of(call).workTreeOf(startFolder(call)) ?? treeAt(undefined, call);

function allTrees(call: BuiltinCall): string[] {
  const { checkout } = CallDisk.of(call);
  const main = checkout && mainCheckout(checkout);
  return [sessionTree(call), ...(main ? [main, ...linkedWorktrees(main)].map(realPath) : [])];
}

function treesOfFolder(folder: string, { call, line }: ToolCall): string[] {
  if (isUnknown(folder)) return allTrees(call);
  const disk = CallDisk.of(call);
  const isNew =
    !disk.exists(disk.absolute(folder)) &&
    line?.commands.some(({ spellings }) => spellings.some((text) => /^git (worktree add|clone) /.test(text)));
  return [isNew ? disk.absolute(folder) : (disk.workTreeOf(folder) ?? disk.repositoryOf(folder) ?? sessionTree(call))];
}

/** The work trees that a hit is about. If the line does not show which one it is, that is all of them. */
export function treesOf({ pattern, at }: Hit, seen: ToolCall): string[] {
  const { call, line } = seen;
  const command = line?.commands[at];
  if (command && pattern.commands) return [...new Set(treesOfFolder(command.workTree ?? command.folder, seen))];
  if (line?.error) return [...new Set(allTrees(call))];
  const file = namedFile(call.input);
  const paths = command ? [...command.writes, ...command.mayWrite] : file ? [file] : [];
  const disk = CallDisk.of(call);
  const trees = paths.flatMap((path) => (command && isUnknown(path) ? allTrees(call) : (disk.workTreeOf(path) ?? [])));
  return trees.length > 0 ? [...new Set(trees)] : [sessionTree(call)];
}

/** The trees that these resets close. Undefined means all, as for a file that every tree shares, or a call of a server. */
export function treesResetBy(resets: readonly Hit[], seen: ToolCall): string[] | undefined {
  const isOfOneTree = ({ pattern: { commands, paths }, isUnread }: Hit) =>
    !isUnread && (commands || paths?.every(({ from }) => !/^[/~]|\.\./.test(from)));
  return resets.every(isOfOneTree) ? [...new Set(resets.flatMap((hit) => treesOf(hit, seen)))] : undefined;
}
