// Tells a command that another tool has installed from one that the user wrote. Such a tool finds its entries again by
// their text, to update or remove them, so a baseline that held them would bring back what it has removed.

import { hookMentions } from '../../clients/common/hook-text.js';
import { CLIENT_IDS } from '../../model/clients.js';
import type { Registration } from '../../model/registration.js';
import { readShellLine } from '../../shell/commands.js';
import { listFolder } from '../../support/files.js';
import { toList } from '../../support/json.js';
import { basename, dirname, extname } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';

const CLIENT = CLIENT_IDS.join('|');
const INTERPRETER = /^((ba|da|z)?sh|node|bun|deno|tsx|python[\d.]*|ruby|perl|pwsh|powershell|uv|go)(\.exe)?$/;
/** Programs whose arguments are the user's own words, or name the user's own tasks. */
const EVERYDAY =
  /^(echo|printf|say|notify-send|logger|cat|jq|e?grep|test|\[+|cd|mkdir|touch|rm|command|which|type|git|make|just|task|npm|pnpm|yarn|pre-commit|lefthook)$/;
/** In a program's name, its subcommands or its options, these show that it was made to be called by a client. */
const MADE_FOR_CLIENTS = new RegExp(`(^|[-_/])hooks?($|[-_@])|status-?line|(${CLIENT})-|-(${CLIENT})`);
const HOOK_SUBCOMMAND = new RegExp(`^hooks? (${CLIENT})`);
const MOVING_VERSION = /.@(latest|next|alpha|beta)$/;
/** The places where a program keeps its own files. The group is the name of its folder. */
const PROGRAM_FOLDER =
  /(?:^|\/)(?:node_modules\/|site-packages\/|Application Support\/|Applications\/|AppData\/\w+\/|\.config\/|\.cache\/|\.local\/(?:share|lib)\/|\.\w+\/plugins\/|\.)(\.?[\w@][^/]*)(?=\/)/g;
/** Folders in those places that the user fills. */
const USERS_FOLDER = new RegExp(
  `^\\.?(${CLIENT}|cursor|github|vscode|hookctl|agents?|ai|ci|dev|devcontainer|husky|local|config|bin|tools|.*(dotfiles|scripts|hooks))$`,
);
/** A comment in the command, or near the top of its script. */
const MARKER =
  /^(?:.*\n){0,5}.{0,500}(?:#|\/\/ ).{0,80}(?:(?:managed|installed) by|-managed\b|hook-version|auto-?generated|do not edit)/i;

/** A tool that unpacks itself below a client's folder brings a way to remove or update itself. */
function isUnpacked(script: string): boolean {
  const isNested = new RegExp(`/\\.(${CLIENT})/(?!hooks/[^/]+$)[^/]+/`).test(script);
  return isNested && listFolder(dirname(script)).some((name) => /^(uninstall\b|VERSION$)/.test(name));
}

function isToolsCommand(words: readonly string[], root: string): boolean {
  const isInterpreted = INTERPRETER.test(basename(words[0] ?? ''));
  const start = isInterpreted ? words.findIndex((word, at) => at > 0 && /^[^-\s][^\n(;]*[/\\]/.test(word)) : 0;
  const [written, ...args] = start < 0 ? [] : words.slice(start);
  if (!written || EVERYDAY.test(written)) return false;
  if (HOOK_SUBCOMMAND.test(args.join(' '))) return true;
  const path = written
    .replaceAll('\\', '/')
    .replace(/^(~|\$\{?HOME\}?)(?=\/)/, homeFolder)
    .replace(/^\$\{?\w+_PROJECT_DIR[^/]*|^(?=\.)/, (variable) => (variable ? root : `${root}/`));
  // The project and the home may themselves be in a hidden folder.
  const base = [root, homeFolder()].find((folder) => path.startsWith(`${folder}/`)) ?? '';
  const folders = [...path.slice(base.length).matchAll(PROGRAM_FOLDER)]
    .map(([, name = '']) => name.toLowerCase())
    .filter((name) => !USERS_FOLDER.test(name));
  const isOnPath = !isInterpreted && /^(@[^/]+\/)?[^/]+$/.test(path) && !/\.(sh|py|[cm]?[jt]s)$/.test(path);
  const isProgram = isOnPath || (/\/\.?bin\/[^/]+$/.test(path) && !extname(path));
  if (!isProgram) return folders.length > 0 || isUnpacked(path);
  // A folder such as ~/.cargo/bin holds other people's programs too.
  if (folders.some((name) => basename(path).startsWith(name))) return true;
  const said = [...(isOnPath ? [path] : []), ...args.slice(0, 3).filter((word) => /^[\w-]+$/.test(word))];
  return MOVING_VERSION.test(path) || said.some((word) => MADE_FOR_CLIENTS.test(word));
}

/** For an entry of `file`, in the scope with this root. Where nothing shows a tool, the entry is the user's. */
export function isInstalled(entry: Registration, file: string, root: string): boolean {
  const { command, args } = entry.handler;
  if (typeof command !== 'string') return false;
  const line = args ? [command, ...toList(args)].map((word) => shellQuote(String(word))).join(' ') : command;
  return (
    readShellLine(line).commands.some(({ words, isShell }) => !isShell && isToolsCommand(words, root)) ||
    hookMentions(MARKER, entry, file, root)
  );
}
