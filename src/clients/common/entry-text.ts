// The commands of hookctl's own entries. model/registration.ts recognises an entry by this text. One command serves a
// POSIX shell and PowerShell, since a committed file is read on every system. PowerShell reads `<# … #>` as a comment,
// and a quote after a backtick as a literal. To sh, those same quotes enclose text.

import type { ClientId } from '../../model/clients.js';
import type { EventName } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { type Registration, readFallback } from '../../model/registration.js';
import { EXIT_BLOCK, EXIT_WHOLE, READY } from '../../model/run-marks.js';
import { stopsPowerShellParser } from '../../shell/sh-syntax.js';
import { commandFor } from '../../store/scope.js';
import { UserError } from '../../support/errors.js';
import { compact, type JsonObject, withValue } from '../../support/json.js';
import { relative } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';
import { RUNTIMES, withGuests } from '../runtimes.js';
import type { Unfiltered } from '../types/config.js';
import { hasPowerShellPart, withPartOf } from './powershell-part.js';

/** How a client's entries start the `run` script: a command for each shell, to which arguments are added. */
export interface Launcher {
  client: ClientId;
  scope: Scope;
  /** The script's path, for double quotes. */
  script: string;
  powershell: string;
}

/** The dispatcher enforces each hook's own timeout. A sum of those would make two branches' entries conflict. */
export const LONG_SECONDS = 86_400;

/** The user's folder is spelt out, since a launch from the desktop lacks the variable that may have chosen it. */
function userFolders({ folder }: Scope): [string, string] {
  const path = isInside(homeFolder(), folder) ? relative(homeFolder(), folder) : folder;
  if (/["'`$\\\n]/.test(path))
    throw new UserError('a quote, a $ or a \\ in this path cannot go into an entry. Use another XDG_CONFIG_HOME.', {
      file: folder,
    });
  return path === folder ? [path, path] : [`$HOME/${path}`, `$env:USERPROFILE/${path}`];
}

/** `project` is the project's folder in a POSIX shell. */
export function launcherOf(client: ClientId, scope: Scope, project: string): Launcher {
  const named = `$env:${RUNTIMES[client].projectVariable}`;
  // A client's variant starts hooks in the project's folder, without the variable.
  const mayBeUnset = withGuests([client], scope).some((id) => RUNTIMES[id].variant);
  const inProject = [project, mayBeUnset ? `$(if(${named}){${named}}else{$PWD})` : named].map(
    (top) => `${top}/.hookctl`,
  );
  const [folder, onWindows] = scope.kind === 'user' ? userFolders(scope) : inProject;
  return { client, scope, script: `${folder}/run`, powershell: `node "${onWindows}/run.cjs"` };
}

const forPosix = (label: string) => `echo ${label} \\\`' <#' >/dev/null;`;

export const forBoth = (sh: string, powershell: string) =>
  `${forPosix('hookctl')} ${sh}; exit #> >$null; ${powershell}`;

/** Whether a client that pastes the payload into a command's text runs these entries. */
const isPastedInto = ({ client, scope }: Launcher) =>
  withGuests([client], scope).some((id) => RUNTIMES[id].pastesPayload);

/** In PowerShell, `set` keeps what is piped into it. */
const keepingInput = (label = '') => `set hookctl -Description ${label}\\\`' <#' >/dev/null;`;

/** Where the payload is pasted in, a command ends with a brace that closes a block in both shells, and not with a comment. */
function commandOf(launcher: Launcher, sh: string, powershell: string): string {
  if (!isPastedInto(launcher)) return forBoth(sh, powershell);
  return `${keepingInput()} { ${sh}; exit; : '#>; if(1){${powershell}; echo \`'; }`;
}

const callOf = ({ client, script }: Launcher, args: string) => `sh "${script}" ${client} ${args}`;

function tryOf(launcher: Launcher, args: string): string {
  const call = `${launcher.powershell} ${launcher.client} ${args}`;
  return `try{${isPastedInto(launcher) ? `if($hookctl){$hookctl|${call}}else{${call}}` : call}}catch{}`;
}

/** Inside a block, PowerShell would otherwise make a variable of that name, which no program sets. */
const presetCode = (code: number) => `$global:LASTEXITCODE=${code};`;

const restore = (scope: Scope) =>
  `the run script of hookctl is missing or damaged. Restore it with: ${commandFor(scope, 'apply')}`;

export const chainInPowerShell = (launcher: Launcher, args: string) => `${tryOf(launcher, args)}; exit 0`;

/** The command never fails, since a client may treat a failure as a denial, or loop on it. */
export function chainCommand(launcher: Launcher, args: string): string {
  const notice = RUNTIMES[launcher.client].reply('Stop', { messages: [`hookctl: ${restore(launcher.scope)}`] }, {});
  const tell = `echo ${shellQuote(notice.trim())}`;
  // An empty script succeeds.
  const isEmpty = `!(Get-Item -Force -LiteralPath ${launcher.powershell.replace(/^node /, '')}).Length`;
  return commandOf(
    launcher,
    `${callOf(launcher, args)} && [ -s "${launcher.script}" ] || ${tell}`,
    `${presetCode(1)} ${tryOf(launcher, args)}; if($LASTEXITCODE -or ${isEmpty}){${tell}}; exit 0`,
  );
}

/** An entry that only carries context, or repeats another, does not report a missing script. */
export const quietCommand = (launcher: Launcher, args: string) =>
  commandOf(launcher, `${callOf(launcher, args)} || true`, chainInPowerShell(launcher, args));

/** For each shell, what goes before a denial so that a call of another tool passes. */
function unlessOtherTool({ client }: Launcher, { variable, field, tools }: Unfiltered): [string, string] {
  const names = [...new Set([RUNTIMES[client].projectVariable, variable])];
  const globs = tools.map((tool) => `*\\"${tool}\\"*`).join('|');
  const regex = tools.join('|').replaceAll('*', '.*');
  return [
    `case "${names.map((name) => `$${name}`).join('')}$(cat)" in ${globs}) false;; \\{*\\"${field}\\"*) ;; *) false;; esac || `,
    `$p=if(!"${names.map((name) => `$env:${name}`).join('')}"){[Console]::In.ReadToEnd()}; if("$p" -match "\\x22${field}\\x22" -and "$p" -notmatch "\\x22(${regex})\\x22"){exit 0}; `,
  ];
}

/** An extra entry for a gate's tools, which denies the call when the `run` script is missing. */
export function checkCommand(
  launcher: Launcher,
  event: EventName,
  { entryEvent = event, unfiltered }: { entryEvent?: string; unfiltered?: Unfiltered } = {},
): string {
  const reasons = [`Blocked: a gate guards this tool, and ${restore(launcher.scope)}`];
  const denial = shellQuote(RUNTIMES[launcher.client].reply(event, { decision: 'deny', reasons }, {}).trim());
  const args = `${entryEvent} --check`;
  const [inSh, inPowerShell] = unfiltered ? unlessOtherTool(launcher, unfiltered) : ['', ''];
  return commandOf(
    launcher,
    `${callOf(launcher, args)} 2>/dev/null; [ $? = ${EXIT_WHOLE} ] || ${inSh}echo ${denial}`,
    `${presetCode(1)} ${tryOf(launcher, args)}; if($LASTEXITCODE -ne ${EXIT_WHOLE}){${inPowerShell}echo ${denial}}; exit 0`,
  );
}

export const standaloneArguments = (event: string, id: string) => `${event} --hook ${shellQuote(id)}`;

export const standaloneInPowerShell = (launcher: Launcher, args: string) =>
  `${presetCode(0)} ${tryOf(launcher, args)}; if($LASTEXITCODE -eq ${EXIT_BLOCK}){exit 2}; exit 0`;

/**
 * The script passes the hook's exit 2 as 75, which no shell error produces. `failure` is the code for any other error.
 */
export function standaloneCommand(launcher: Launcher, event: string, id: string, failure = '1'): string {
  const args = standaloneArguments(event, id);
  const sh = `${callOf(launcher, args)} || exit $(($? == ${EXIT_BLOCK} ? 2 : ${failure}))`;
  return commandOf(launcher, sh, standaloneInPowerShell(launcher, args));
}

/** The fields in which a client may have a command for PowerShell alone. */
const POWERSHELL_FIELDS = ['commandWindows', 'powershell'];
const READY_IN_POWERSHELL = /^try\{if\(node .*?\{exit 0\}\}catch\{\}; \$LASTEXITCODE=0; (throw "[^"]*" # )?/;

/** PowerShell parses the whole line before it runs any, so it must take a command that only sh can read for a comment. */
export const refusalOf = (handler: JsonObject) =>
  !hasPowerShellPart(handler) && stopsPowerShellParser(String(handler.command))
    ? 'throw "This hook needs sh." #'
    : undefined;

export const readyArguments = (client: ClientId, { id, event }: { id: string; event: EventName }) =>
  `${READY} ${client} ${event} ${id}`;

export const readyInPowerShell = ({ powershell }: Launcher, args: string) =>
  `try{if(${powershell} ${args} 2>$null){exit 0}}catch{}; $LASTEXITCODE=0;`;

/**
 * The script prints `exit 0` when the dispatcher will run the hook. So a script that is missing, empty or damaged lets
 * the hook's own command run. The id comes first, where a client's list of hooks shows it.
 */
export function fallbackEntry(
  launcher: Launcher,
  entry: Registration,
  hook: { id: string; event: EventName },
  lastArgument?: string,
): Registration {
  const { command, powershell } = entry.handler;
  const args = readyArguments(launcher.client, hook);
  const inPosix = `eval "$(sh "${launcher.script}" ${lastArgument ? `${args} ${lastArgument}` : args} 2>/dev/null)";`;
  const inPowerShell = readyInPowerShell(launcher, args);
  const refusal = refusalOf(entry.handler);
  // Such a client counts an empty reply as a failure. The line break ends a comment of sh's.
  const start = RUNTIMES[launcher.client].pastesPayload
    ? `${keepingInput(hook.id)} set --; ${inPosix} : '#>; ${inPowerShell.replace('{exit', '{echo "{}";exit')} ${refusal ?? '$hookctl |'} <#' #>\n`
    : `${forPosix(hook.id)} ${inPosix} : '#> >$null; ${inPowerShell} ${refusal ?? '$null=echo `'}'; `;
  const handler = compact({
    ...entry.handler,
    command: `${start}${command}`,
    powershell: powershell && `${inPowerShell} ${powershell}`,
  });
  return { ...entry, handler };
}

/** The plain entry that a fallback entry was made from. Any other entry is returned as it is. */
export function withoutFallback<Entry extends Registration>(entry: Entry): Entry {
  const { command } = readFallback(entry) ?? {};
  if (command === undefined) return entry;
  const handler = POWERSHELL_FIELDS.reduce(
    (fields, name) => {
      const own = typeof fields[name] === 'string' ? fields[name].replace(READY_IN_POWERSHELL, '') : fields[name];
      return withValue(fields, [name], name === 'commandWindows' && own === command ? undefined : own);
    },
    withValue(entry.handler, ['command'], command),
  );
  return { ...entry, handler };
}

/**
 * Converts a live entry to a fallback entry if `wanted` is one, and otherwise to a plain one. The command's spelling is
 * kept.
 */
export function inFormOf(wanted: Registration, live: Registration): Registration {
  const inner = withoutFallback(wanted).handler;
  const plain = withPartOf(inner, withoutFallback(live));
  if (!readFallback(wanted)) return plain;
  const { args, ...handler } = plain.handler;
  const own = args ? inner : plain.handler;
  for (const name of ['command', ...POWERSHELL_FIELDS]) {
    const whole = wanted.handler[name];
    if (typeof whole === 'string')
      handler[name] = whole.slice(0, -String(inner[name] ?? inner.command).length) + (own[name] ?? own.command);
  }
  return { ...plain, handler };
}

/** Whether a file's bytes name a `run` script. This works even on a file that does not parse. */
export const namesRunScript = (bytes: Buffer | undefined) => bytes?.includes('hookctl/run');
