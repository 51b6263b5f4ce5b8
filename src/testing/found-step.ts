// A hook that no baseline declares, as a direct step, so that a test runs it in the same way as a baseline's.

import { existsSync } from 'node:fs';
import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import type { PluginLaunch } from '../clients/types/plugins.js';
import { isSettingsFile } from '../clients/types/sources.js';
import type { HookCall } from '../dispatch/hook-call.js';
import type { DoctorContext } from '../doctor/context.js';
import { type FoundHook, folderOf, sourceFileOf } from '../doctor/hooks.js';
import { rulesOf } from '../model/events.js';
import type { Action, Step } from '../model/plan.js';
import { makePrivateFolder } from '../support/files.js';
import { compact, isObject, type JsonObject, mapValues } from '../support/json.js';
import { join, resolve } from '../support/path.js';
import { safeName } from '../support/paths.js';

interface FoundStep extends Step {
  found: { hook: FoundHook; settings: JsonObject[] };
}

/** The entry that a step was made of. Undefined for a baseline's step. */
export const foundOf = (step: Step) => (step as Partial<FoundStep>).found;

const filled = (text: string, values: Record<string, string> = {}) =>
  text.replace(/\$\{([^}]+)\}/g, (whole, name: string) => (Object.hasOwn(values, name) ? String(values[name]) : whole));

/** The action names no script to check, since the client runs the command without checking. */
function actionOf({ command, fields }: FoundHook, plugin?: PluginLaunch): Action {
  if (!command) return { kind: 'client' };
  const asWritten = { scripts: [], base: '' };
  return command.argv
    ? { kind: 'exec', argv: command.argv.map((word) => filled(word, plugin?.inArguments)), ...asWritten }
    : { kind: 'shell', command: filled(String(fields.command), plugin?.inCommand), ...asWritten };
}

function timeoutOf(hook: FoundHook): number {
  const { client, event, fields, timeoutMs = CLIENTS[client].defaultTimeoutMs(event) } = hook;
  const limit = DIAGNOSTICS[client].timeLimitSeconds?.(hook) ?? Number.POSITIVE_INFINITY;
  return fields.async ? 0 : Math.min(timeoutMs, limit * 1000);
}

export function foundStep(hook: FoundHook, { files }: DoctorContext): FoundStep {
  const { id, client, event, matcher, fields, usesDialect, failClosed } = hook;
  const apart = compact({
    if: fields.if,
    async: fields.async || undefined,
    asyncRewake: fields.asyncRewake || undefined,
  });
  const settings = files
    .filter((file) => file.client === client && isSettingsFile(file))
    .map(({ value = {} }) => value);
  return {
    id,
    match: matcher && matcher !== '*' && (usesDialect || rulesOf(event).matchField) ? matcher : undefined,
    action: actionOf(hook),
    timeoutMs: timeoutOf(hook),
    failClosed,
    cleanup: false,
    batch: 0,
    expect: [],
    direct: true,
    standalone: Object.keys(apart).length > 0 || rulesOf(event).unmerged ? apart : undefined,
    usesDialect: usesDialect || undefined,
    found: { hook, settings },
  };
}

/** An installed plugin may keep what it needs in its own folder. Any other gets an empty one, which the test deletes. */
function dataFolder(name: string, hook: FoundHook, { sessionDir }: HookCall): string {
  const source = sourceFileOf(hook);
  const own = !source?.isPublished && source?.plugin?.data;
  if (own && existsSync(own)) return own;
  const folder = join(sessionDir, 'plugin-data', safeName(name));
  makePrivateFolder(folder);
  return folder;
}

function pluginLaunch({ hook, settings }: FoundStep['found'], call: HookCall): PluginLaunch | undefined {
  const { name, root = hook.component?.root } = sourceFileOf(hook)?.plugin ?? {};
  if (root === undefined) return undefined;
  const data = name === undefined ? '' : dataFolder(name, hook, call);
  return DIAGNOSTICS[hook.client].plugins?.launch({ name, root, data, project: call.project, settings });
}

/** The step's action and the call, with what the client adds for this one entry. */
export function launchOf(found: FoundStep['found'], call: HookCall): { action: Action; call: HookCall } {
  const { client, fields, origin } = found.hook;
  const plugin = pluginLaunch(found, call);
  const folder = folderOf(fields, found.hook);
  const isAlias = 'entry' in origin && Object.values(CLIENTS[client].eventAliases ?? {}).includes(origin.entry.event);
  const payload = isAlias && DIAGNOSTICS[client].aliasPayload?.(call.payload);
  const own = found.hook.usesDialect && isObject(fields.env) ? mapValues(fields.env, String) : {};
  return {
    action: actionOf(found.hook, plugin),
    call: {
      ...call,
      env: { ...call.env, ...plugin?.variables, ...own },
      cwd: folder === undefined ? call.cwd : resolve(call.project, folder),
      raw: payload ? Buffer.from(`${JSON.stringify(payload)}\n`) : call.raw,
    },
  };
}
