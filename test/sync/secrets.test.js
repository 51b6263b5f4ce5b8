import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, setLive, team } from '../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

// Every secret here is made up, and holds this text so that one search finds a leak.
const FAKE = 'Zq7xK2mV9p';
const long = (length) => (FAKE + 'a8Bc3De1Fg6Hj4Kl0Mn5'.repeat(5)).slice(0, length);

const ENV = {
  AWS_BEARER_TOKEN_BEDROCK: FAKE,
  ANTHROPIC_CUSTOM_HEADERS: `X-Gateway: ${FAKE}`,
  DB_PASSWORD: `pa$$${FAKE}`,
  DB_PASS: `$${FAKE}!`,
  PGPASSWORD: FAKE,
  clientSecret: FAKE,
  SENTRY_DSN: `https://${long(32)}@errors.example.com/1`,
  DATABASE_URL: `postgres://app:p$${FAKE}@db.example.com/app`,
  ENDPOINT: `https://example.com/v1?api_key=${FAKE}`,
  HOOK: `https://hooks.slack.com/services/T0000/B0000/${long(24)}`,
  OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer ${long(20)}`,
  A: `ghp_${long(36)}`,
  B: `sk-ant-api03-${long(60)}`,
  C: `npm_${long(36)}`,
  D: `SG.${long(22)}.${long(43)}`,
  E: long(40),
  F: `eyJ${long(20)}.${long(20)}.${long(20)}`,
  SSHPASS: FAKE,
  FLAGS: `--verbose --token ${FAKE}`,
};

const HARMLESS = {
  MAX_THINKING_TOKENS: '8000',
  ANTHROPIC_MODEL: 'claude-sonnet-4-5-20250929',
  ANTHROPIC_BASE_URL: 'https://gateway.example.com/v1',
  GITHUB_TOKEN: '$GH_TOKEN',
  TOKEN_FILE: '~/.config/token',
  GOOGLE_APPLICATION_CREDENTIALS: './keys/service.json',
};

const baselineOf = (box) => parse(box.read(BASELINE)).clients;
const committed = (box) => box.read(BASELINE) + box.read('.hookctl/lock.json');

test('init leaves secrets in the live file and names each, and imports what only sounds like one', () => {
  const rules = [`Bash(curl -H "X-Api-Key: ${FAKE}" *)`, `Bash(curl -u me:${FAKE} *)`, `Bash(TOKEN=${FAKE} make)`];
  const settings = { env: { ...ENV, ...HARMLESS }, permissions: { allow: [...rules, 'Bash(ls)'] } };
  const box = sandbox({ [SETTINGS]: { ...settings, ...hooksOf({ Stop: [`notify --api-key ${FAKE}`] }) } });
  const { stdout, stderr } = box.must('init');
  expect(committed(box) + stdout + stderr + box.must('diff').stdout).not.toContain(FAKE);
  expect(baselineOf(box).claude.settings).toEqual({ env: HARMLESS, permissions: { allow: ['Bash(ls)'] } });
  for (const name of Object.keys(ENV)) expect(stderr).toContain(`env.${name} `);
  expect(box.json(SETTINGS)).toMatchObject(settings);
});

test('a secret in any command is found, and a hash in a path is none', () => {
  const leaking = [
    `echo ${long(24)}`,
    `WEATHER_KEY=${FAKE} ./weather.sh`,
    `curl https://api.example.com/bot123456789:${long(35)}/send`,
    `curl https://ping.example.com/${long(22)}/done`,
    `mysql -uroot -p${FAKE}`,
    `sshpass -p ${FAKE} ssh host`,
    `redis-cli -h cache -a ${FAKE}`,
    `docker login -u me -p ${FAKE}`,
  ];
  const plain = ['/nix/store/8f3k2j9d0s7a6m5n4b3v2c1x0z9l8q7w-jq/bin/jq .', 'mysql -p', 'mkdir -p build/output'];
  const rules = (commands) => commands.map((command) => `Bash(${command})`);
  const all = [...leaking, ...plain];
  const box = sandbox({
    [SETTINGS]: { apiKeyHelper: leaking[0], permissions: { allow: rules(all) }, ...hooksOf({ Stop: all }) },
  });
  box.must('init');
  expect(committed(box)).not.toContain(FAKE);
  expect(baselineOf(box).claude.settings).toEqual({ permissions: { allow: rules(plain) } });
  expect(Object.values(parse(box.read(BASELINE)).hooks).map(({ run }) => run)).toEqual(plain);
});

test("an MCP server's arguments, headers and URL are looked at too", () => {
  const mcpServers = {
    a: { command: 'server', args: ['--api-key', FAKE] },
    b: { httpUrl: 'https://example.com', headers: { 'X-Auth': FAKE } },
    c: { httpUrl: `https://example.com/mcp/${long(32)}` },
  };
  const box = sandbox({ '.gemini/settings.json': { mcpServers } });
  box.must('init');
  expect(committed(box)).not.toContain(FAKE);
  expect(baselineOf(box).gemini.settings.mcpServers).toEqual({ b: { httpUrl: 'https://example.com' } });
  expect(box.must('promote', '--all').stderr).toContain('would not start in a clone without mcpServers.a.args');
  expect(Object.keys(baselineOf(box).gemini.settings.mcpServers)).toEqual(['b']);
  box.must('promote', 'mcpServers.a.command', 'mcpServers.a.args');
  expect(baselineOf(box).gemini.settings.mcpServers.a).toEqual(mcpServers.a);
});

test('from a file that git ignores, nothing is taken unless its key is named', () => {
  const box = commitAll(
    sandbox({
      '.gitignore': '.claude/\n.codex/\n',
      [SETTINGS]: { model: 'opus', env: { DOOR: 'open sesame', DEBUG: '1' } },
      '.codex/config.toml': '[mcp_servers.a]\ncommand = "server"\nargs = ["sesame"]\nhttp_headers = { X = "sesame" }\n',
    }),
  );
  expect(box.must('init', '--client', 'claude', 'codex').stderr).toContain('model, env.DOOR, env.DEBUG');
  box.must('promote', '--all');
  expect(committed(box)).not.toContain('sesame');
  expect(baselineOf(box).claude?.settings).toBeUndefined();
  box.must('promote', 'env.DOOR');
  expect(baselineOf(box).claude.settings.env.DOOR).toBe('open sesame');
});

test('promote --all leaves the same secrets', () => {
  const box = setLive(team(), { env: { ...ENV, ...HARMLESS } });
  box.must('promote', '--all');
  expect(baselineOf(box).claude.settings.env).toEqual(HARMLESS);
});
