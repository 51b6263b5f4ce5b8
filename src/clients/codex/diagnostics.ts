import { join } from 'node:path';
import { isToolEvent } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { textField } from '../../model/verdict.js';
import { scopesOf } from '../../store/scope.js';
import { isObject, type JsonObject, valueAt } from '../../support/json.js';
import { ancestors, displayPath } from '../../support/paths.js';
import { count, someOf } from '../../support/text.js';
import { samplePayload } from '../canonical/samples.js';
import { groupedHooks } from '../shared/grouped-hooks.js';
import { resultText } from '../shared/translate.js';
import {
  type ClientDiagnostics,
  type ClientFinding,
  type ClientSetup,
  decider,
  type HookSource,
  type HookSwitch,
  type ParsedFile,
  type SampleRequest,
} from '../types/diagnostics.js';
import { CODEX_EVENTS, codexConfigDir } from './entries.js';
import { PATCH_TOOL } from './tools.js';
import { type Approval, approvalOf, userConfigPath } from './trust.js';
import { worktreesWithoutRun } from './worktrees.js';

function sources(scope: Scope): HookSource[] {
  return scopesOf(scope).flatMap((each): HookSource[] => [
    { path: join(codexConfigDir(each), 'config.toml'), format: 'toml', scope: each.kind },
    { path: join(codexConfigDir(each), 'hooks.json'), format: 'json', scope: each.kind },
  ]);
}

const UNAPPROVED: Record<Exclude<Approval, 'trusted'>, string> = {
  untrusted: 'not approved',
  modified: 'changed since you approved them',
  disabled: 'turned off',
};

function unapprovedHooks({ sources: files, scope }: ClientSetup, config: JsonObject): ClientFinding[] {
  const where = scope.kind === 'project' ? ` in ${scope.root}` : '';
  return files.flatMap(({ path, value = {}, line }) =>
    Object.entries(UNAPPROVED).flatMap(([state, words]): ClientFinding[] => {
      const entries = groupedHooks
        .read(value)
        .filter((entry) => entry.handler.type === 'command' && approvalOf(path, entry, config) === state);
      const [first] = entries;
      if (!first) return [];
      const events = someOf([...new Set(entries.map(({ event }) => event))], 4);
      return [
        {
          severity: state === 'disabled' ? 'warning' : 'error',
          message: `Codex skips ${count(entries.length, 'hook')} in ${displayPath(path)} without a word (${events}): they are ${words}.`,
          fix: `Start \`codex\`${where}, type /hooks, review them, and ${state === 'disabled' ? 'turn them on' : 'press t to trust them all'}. hookctl never approves for you.`,
          file: path,
          line: line(first.path),
        },
      ];
    }),
  );
}

const hasHooks = ({ value = {} }: ParsedFile) => groupedHooks.read(value).length > 0;

function untrustedFolder({ scope, sources: files }: ClientSetup, config: JsonObject): ClientFinding[] {
  const inProject = files.find((file) => file.scope === 'project' && hasHooks(file));
  const level = ancestors(scope.root)
    .map((folder) => valueAt(config, ['projects', folder, 'trust_level']))
    .find(Boolean);
  if (!inProject || level === 'trusted') return [];
  return [
    {
      severity: 'error',
      message: "Codex does not trust this folder, so it ignores the project's hooks and settings.",
      fix: `Start \`codex\` in ${scope.root} and accept its trust dialog.`,
      file: inProject.path,
    },
  ];
}

function missingTrust(setup: ClientSetup): ClientFinding[] {
  const config = setup.sources.find(({ path }) => path === userConfigPath())?.value ?? {};
  return [...untrustedFolder(setup, config), ...unapprovedHooks(setup, config)];
}

function strandedEntries({ scope, governed }: ClientSetup): ClientFinding[] {
  if (scope.kind === 'user' || Object.keys(governed?.chains ?? {}).length === 0) return [];
  const file = join(codexConfigDir(scope), 'hooks.json');
  return worktreesWithoutRun(file).map((worktree) => ({
    severity: 'warning',
    message: `The worktree ${displayPath(worktree)} has no .hookctl/run. Codex takes its entries from this checkout, so none of the baseline's hooks runs there.`,
    fix: 'Commit .hookctl/, and merge that commit into the branch of the worktree.',
    file,
  }));
}

function hookSwitches({ sources: files }: ClientSetup): HookSwitch[] {
  const key = ['features', 'hooks'];
  const source = decider(files, key);
  if (!source || valueAt(source.value, key) !== false || !files.some(hasHooks)) return [];
  return [
    { setting: '"hooks" is false under [features]', stops: 'hooks', fix: 'Remove that line.', file: source.path },
  ];
}

function sample(request: SampleRequest): JsonObject {
  const { error, ...payload } = samplePayload(request);
  const common = {
    ...payload,
    hook_event_name: CODEX_EVENTS[request.event] ?? request.event,
    model: 'gpt',
    turn_id: 'sample-turn',
  };
  if (!isToolEvent(request.event)) return common;
  const { tool_name: tool, tool_input: input, tool_response: response } = payload;
  const after = (result: JsonObject[string]): JsonObject =>
    request.event.startsWith('Post') ? { tool_response: result } : {};
  if (tool !== 'Write' && tool !== 'Edit')
    return { ...common, ...after(Array.isArray(response) ? { content: response } : resultText(response)) };
  const field = (name: string) => textField(isObject(input) ? input : {}, name) ?? '';
  const lines = (sign: string, name: string) => field(name).replace(/\n$/, '').replace(/^/gm, sign);
  const body =
    tool === 'Write'
      ? `Add File: ${field('file_path')}\n${lines('+', 'content')}`
      : `Update File: ${field('file_path')}\n@@\n${lines('-', 'old_string')}\n${lines('+', 'new_string')}`;
  return {
    ...common,
    tool_name: PATCH_TOOL,
    tool_input: { command: `*** Begin Patch\n*** ${body}\n*** End Patch\n` },
    ...after('Exit code: 0\n'),
  };
}

export const codexDiagnostics: ClientDiagnostics = {
  sources,
  misplacedFiles: (scope) =>
    scopesOf(scope).flatMap((each) =>
      ['settings.json', 'config.json', 'hooks/hooks.json'].map((name) => join(codexConfigDir(each), name)),
    ),
  referrers: (scope) => [join(codexConfigDir(scope), 'skills')],
  timeoutUnitMs: 1000,

  hookSwitches,
  missingTrust,
  strandedEntries,

  sample,
};
