// A gate is about the code that was tested, so it is open or closed for each work tree.

import { readText } from '../../formats/read.js';
import type { SimpleCommand } from '../../shell/commands.js';
import { hasWildcard } from '../../shell/wildcards.js';
import { realPath, statOf } from '../../support/files.js';
import { toList } from '../../support/json.js';
import { dirname, join, relative, resolve } from '../../support/path.js';
import { linkedWorktrees, mainCheckout } from '../../support/repository.js';
import { CallDisk } from '../calls/disk.js';
import type { Hit, ToolCall } from '../calls/match.js';
import { holds, isUnknown, namedFile } from '../calls/paths.js';
import { startFolder } from '../calls/start-folder.js';
import type { Pattern } from '../calls/types.js';
import type { BuiltinCall } from '../types.js';

const MAKES_TREE = /^git (worktree add|clone) /;

/** A tree is stored by the way to it from the baseline's root, which may move. */
export const storedTree = (tree: string, { scope }: BuiltinCall) => relative(realPath(scope.root), tree);

/** A record without a tree is of the project's. */
export function treeAt(stored: string | undefined, call: BuiltinCall): string {
  const disk = CallDisk.of(call);
  return stored === undefined ? (disk.checkout ?? disk.project) : resolve(realPath(call.scope.root), stored);
}

/** When git made a work tree. One that is made again at the same path has not been tested. */
export function madeAt(tree: string): number | undefined {
  const own = statOf(join(tree, '.git'));
  return (own?.isFile() ? own : statOf(join(tree, '.git', 'description')))?.mtimeMs;
}

const sessionTree = (call: BuiltinCall) => CallDisk.of(call).workTreeOf(startFolder(call)) ?? treeAt(undefined, call);

function allTrees(call: BuiltinCall): string[] {
  const { checkout } = CallDisk.of(call);
  const main = checkout && mainCheckout(checkout);
  return [sessionTree(call), ...(main ? [main, ...linkedWorktrees(main)].map(realPath) : [])];
}

const runs = ({ line }: ToolCall, regex: RegExp) =>
  line?.commands.some(({ spellings }) => spellings.some((text) => regex.test(text)));

/** The folders that a path from a shell line stands for. Undefined where neither the line nor the disk shows them. */
function instancesOf(path: string, seen: ToolCall): string[] | undefined {
  const disk = CallDisk.of(seen.call);
  const whole = disk.absolute(path);
  if (disk.exists(whole)) return [whole];
  if (isUnknown(path) || /\{\}|\*\*/.test(path)) return undefined;
  // Any other folder that is not there yet may turn out to be a link.
  if (!hasWildcard(whole)) return runs(seen, MAKES_TREE) || runs(seen, /^mkdir /) ? [whole] : undefined;
  return disk.expanded(whole).length > 0 ? disk.expanded(whole) : undefined;
}

function treeOfFolder(given: string, seen: ToolCall): string {
  const { call } = seen;
  const disk = CallDisk.of(call);
  // A linked work tree's own folder of git's lies in the main tree, and names the linked one.
  const pointer = disk.exists(join(given, 'commondir')) && readText(join(given, 'gitdir'));
  const folder = pointer ? dirname(resolve(given, pointer.trim())) : given;
  const isNew = !disk.exists(folder) && runs(seen, MAKES_TREE);
  return isNew ? folder : (disk.workTreeOf(folder) ?? disk.repositoryOf(folder) ?? sessionTree(call));
}

function treesOfCommand({ workTree, folder, searched = [] }: SimpleCommand, seen: ToolCall): string[] | undefined {
  const folders = [workTree ?? folder, ...searched].map((path) => instancesOf(path, seen));
  if (!folders.every((each) => each !== undefined)) return undefined;
  const tops = folders.slice(1).flat().map(realPath);
  const inside = tops.flatMap((top) => allTrees(seen.call).filter((tree) => holds(top, tree)));
  return [...folders.flat().map((each) => treeOfFolder(each, seen)), ...inside];
}

function treesOfFiles(paths: readonly string[], { inAnyRepository }: Pattern, call: BuiltinCall): string[] {
  const disk = CallDisk.of(call);
  const trees = paths
    .flatMap((path) => (hasWildcard(dirname(path)) ? [path, ...disk.expanded(dirname(disk.absolute(path)))] : path))
    .flatMap((path) => (hasWildcard(path) ? [path, ...disk.expanded(disk.absolute(path))] : path))
    .flatMap((path) => disk.workTreeOf(path) ?? (inAnyRepository && disk.repositoryOf(path)) ?? []);
  return trees.length > 0 ? trees : [sessionTree(call)];
}

/** The work trees that a hit is about. Undefined if the line does not show which they are. */
function knownTreesOf({ pattern, at }: Hit, seen: ToolCall): string[] | undefined {
  const { call, line } = seen;
  const command = line?.commands[at];
  if (line?.error) return undefined;
  if (!command) return treesOfFiles(toList(namedFile(call.input)), pattern, call);
  if (pattern.commands) return treesOfCommand(command, seen);
  const paths = [...command.writes, ...command.mayWrite];
  return paths.some(isUnknown) ? undefined : treesOfFiles(paths, pattern, call);
}

/** The work trees that a hit may be about. */
export const treesOf = (hit: Hit, seen: ToolCall) => [...new Set(knownTreesOf(hit, seen) ?? allTrees(seen.call))];

/** The trees that these resets close. Undefined means all, as for a file that every tree shares, or a call of a server. */
export function treesResetBy(resets: readonly Hit[], seen: ToolCall): string[] | undefined {
  const isOfOneTree = ({ pattern: { commands, paths }, isUnread }: Hit) =>
    !isUnread && (commands || paths?.every(({ from }) => !/^([/~]|[a-zA-Z]:)|\.\./.test(from)));
  const trees = resets.map((hit) => (isOfOneTree(hit) ? knownTreesOf(hit, seen) : undefined));
  return trees.every((each) => each !== undefined) ? [...new Set(trees.flat())] : undefined;
}
