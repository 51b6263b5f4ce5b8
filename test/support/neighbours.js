// Stand-ins for the other programs that write a client's settings: installers of hooks, status lines and provider
// switchers. Like the real ones, they know nothing of hookctl, and write the whole file again in their own layout.
import { existsSync, rmSync } from 'node:fs';

export const USER_SETTINGS = '~/.claude/settings.json';

function rewrite(box, file, change) {
  const settings = box.exists(file) ? box.json(file) : {};
  change(settings);
  box.write({ [file]: JSON.stringify(settings, null, 2) });
}

/** Takes out the handlers that `isOwn` knows, and the groups and events that this empties. Returns how many went. */
function strip(settings, isOwn) {
  let removed = 0;
  for (const [event, groups] of Object.entries(settings.hooks ?? {})) {
    const kept = groups.flatMap((group) => {
      const hooks = group.hooks.filter((handler) => !isOwn(handler, group));
      removed += group.hooks.length - hooks.length;
      return hooks.length > 0 ? { ...group, hooks } : [];
    });
    if (kept.length > 0) settings.hooks[event] = kept;
    else delete settings.hooks[event];
  }
  return removed;
}

function append(settings, events, group) {
  settings.hooks ??= {};
  for (const event of events) settings.hooks[event] = [...(settings.hooks[event] ?? []), group];
}

/**
 * A tool that keeps its scripts in `FOLDER/VERSION/`, and knows its entries by that folder in their command, as peon-ping
 * and rtk know theirs by a part of the path. Each run of its hook adds the version to `~/NAME.log`.
 * `update` and `uninstall` return how many entries of its own they found.
 */
export function scriptTool(
  box,
  { name = 'acme', folder = `~/.${name}`, events = ['PreToolUse'], file = USER_SETTINGS, hasStatusLine = false } = {},
) {
  const isOwn = (handler) => String(handler?.command).startsWith(`${box.path(folder)}/`);
  const uninstall = () => {
    let found;
    rewrite(box, file, (settings) => {
      found = strip(settings, isOwn);
      if (isOwn(settings.statusLine)) delete settings.statusLine;
    });
    if (existsSync(box.path(folder))) rmSync(box.path(folder), { recursive: true });
    return found;
  };
  const install = (version = 'v1') => {
    const [hook, status] = ['hook.sh', 'status.sh'].map((script) => box.path(`${folder}/${version}/${script}`));
    box.write({
      [hook]: `#!/bin/sh\necho ${version} >> "$HOME/${name}.log"\n`,
      [status]: `#!/bin/sh\necho ${name} ${version}\n`,
    });
    rewrite(box, file, (settings) => {
      append(settings, events, { matcher: '', hooks: [{ type: 'command', command: hook, timeout: 10 }] });
      if (hasStatusLine) settings.statusLine = { type: 'command', command: status };
    });
  };
  const update = (version) => {
    const found = uninstall();
    install(version);
    return found;
  };
  return { install, update, uninstall, runs: () => box.lines(`~/${name}.log`) };
}

/**
 * A program on the PATH that registers its own subcommand and one deny rule, as entire does. It knows its entries by how
 * their command starts. `uninstall` returns how many it found.
 */
export function commandTool(box, { name = 'tracer', events = ['Stop'], file = USER_SETTINGS } = {}) {
  const rule = `Read(./.${name}/**)`;
  return {
    rule,
    install: () =>
      rewrite(box, file, (settings) => {
        for (const event of events)
          append(settings, [event], { hooks: [{ type: 'command', command: `${name} hooks ${event.toLowerCase()}` }] });
        settings.permissions = { ...settings.permissions, deny: [...(settings.permissions?.deny ?? []), rule] };
      }),
    uninstall() {
      let found;
      rewrite(box, file, (settings) => {
        found = strip(settings, ({ command }) => String(command).startsWith(`${name} `));
        if (settings.permissions?.deny) settings.permissions.deny = settings.permissions.deny.filter((r) => r !== rule);
      });
      return found;
    },
  };
}

/**
 * A status line from npm that replaces whichever is there, and knows its hook by a key on the group, as ccstatusline
 * does. `uninstall` returns how many hooks it found.
 */
export function statusLineTool(box, { name = 'barline', file = USER_SETTINGS } = {}) {
  const [command, _tag] = [`npx -y ${name}@latest`, `${name}-managed`];
  return {
    install: () =>
      rewrite(box, file, (settings) => {
        settings.statusLine = { type: 'command', command, padding: 0 };
        const hooks = [{ type: 'command', command: `${command} --hook` }];
        append(settings, ['PreToolUse'], { _tag, matcher: 'Skill', hooks });
      }),
    uninstall() {
      let found;
      rewrite(box, file, (settings) => {
        delete settings.statusLine;
        found = strip(settings, (_handler, group) => group._tag === _tag);
      });
      return found;
    },
  };
}

let sessions = 0;

/** Starts a session by the repair plugin's entry, which outlasts an overwrite. Returns what the user is told. */
export function start(box, scope = 'user') {
  const plugin = scope === 'user' ? '~/.claude/skills/hookctl-user' : '.claude/skills/hookctl-project';
  const { command } = box.json(`${plugin}/hooks/hooks.json`).hooks.SessionStart[0].hooks[0];
  return box.fire('SessionStart', { session_id: `session-${++sessions}` }, { command }).reply.systemMessage ?? '';
}

export function pairOf(box, file = USER_SETTINGS) {
  const { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: token } = box.json(file).env ?? {};
  return { url, token };
}

const providerEnv = ({ url, token }) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: token });

/** Replaces a provider's variables, and keeps the rest of the file. `{}` goes back to the client's own login. */
export function switchByMerging(box, provider, file = USER_SETTINGS) {
  rewrite(box, file, (settings) => {
    settings.env = { ...settings.env, ...providerEnv(provider) };
  });
}

/** Writes a stored profile over the whole file. `settings` are the profile's other keys. */
export function switchByOverwriting(box, { settings = {}, ...provider }, file = USER_SETTINGS) {
  box.write({ [file]: JSON.stringify({ ...settings, env: { ...settings.env, ...providerEnv(provider) } }, null, 2) });
}

/** Writes both of Codex's files from a stored profile: the key in one, and the endpoint in the other. */
export function switchCodex(box, { name = 'custom', url, token, model = 'gpt-5' }) {
  box.write({
    '~/.codex/auth.json': { OPENAI_API_KEY: token },
    '~/.codex/config.toml': `model_provider = "${name}"
model = "${model}"

[model_providers.${name}]
name = "${name}"
base_url = "${url}"
wire_api = "responses"
requires_openai_auth = true
`,
  });
}
