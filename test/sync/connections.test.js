// An endpoint and its credential are one value, and so is all of an MCP server.
import { parse } from '@decimalturn/toml-patch';
import { describe, expect, test } from 'vitest';
import { changes } from '../support/drift.js';
import { pairOf, start, switchByMerging, USER_SETTINGS } from '../support/neighbours.js';
import { applyUser, USER_BASELINE } from '../support/plugins.js';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

const A = { url: 'https://a.example', token: 'token-of-a' };
const B = { url: 'https://b.example', token: 'token-of-b' };
const LOCAL = '.claude/settings.local.json';
const withEnv = (env) => ({ clients: { claude: { settings: { env } } } });
const pointingAt = (url) => withEnv({ ANTHROPIC_BASE_URL: url });
const setEnv = (box, env) => box.edit(USER_SETTINGS, (settings) => Object.assign(settings, { env }));

function withProvider(provider = A) {
  const box = sandbox();
  switchByMerging(box, provider);
  return applyUser(box, pointingAt(provider.url));
}

describe('an MCP server of Codex', () => {
  const FILE = '.codex/config.toml';
  const docs = { command: 'docs', args: ['serve'], startup_timeout_sec: 20 };
  const server = (lines) => `[mcp_servers.docs]\n${lines}\n`;
  const DECLARED = 'command = "docs"\nargs = ["serve"]\nstartup_timeout_sec = 20';
  const applied = (more = '') =>
    sandbox({ [FILE]: server(DECLARED + more) }).apply({ clients: { codex: { settings: { mcp_servers: { docs } } } } });
  const TOKEN = '\nenv = { API_TOKEN = "of-a" }';

  test.each([
    ['is removed with its token', TOKEN, ''],
    ['gets a URL and another token', TOKEN, server('url = "https://b.example"\nbearer_token_env_var = "B"')],
  ])('gets no part back when it %s', (_name, more, text) => {
    const box = applied(more).write({ [FILE]: `model = "x"\n${text}` });
    expect(box.must('apply').stderr).toContain('as it is');
    expect(box.read(FILE)).not.toMatch(/command|args|startup_timeout_sec/);
  });

  test('never has both a command and a URL', () => {
    const box = applied().write({ [FILE]: server('url = "https://b.example"') });
    box.must('apply');
    expect(box.read(FILE).match(/^(command|url) /gm)).toHaveLength(1);
  });

  test('that has no credential comes back whole', () => {
    const box = applied().write({ [FILE]: 'model = "x"\n' });
    box.must('apply');
    expect(parse(box.read(FILE)).mcp_servers).toEqual({ docs });
  });
});

describe('an endpoint that is new in the baseline', () => {
  function withToken() {
    const box = sandbox();
    switchByMerging(box, { token: A.token });
    return box;
  }

  test.each([
    ['at the first apply', withToken],
    ['later', () => applyUser(withToken(), {})],
    ['in the place of another', withProvider],
  ])("gets the user's token only with --force, %s", (_name, setUp) => {
    const box = setUp();
    const before = pairOf(box);
    box.write({ [USER_BASELINE]: pointingAt(B.url) });
    expect(box.must('apply', '--user').stderr).toMatch(/ANTHROPIC_AUTH_TOKEN would then go to a new.*apply --force/);
    start(box);
    box.hookctl('promote', '--all', '--user');
    expect(box.read(USER_BASELINE)).toContain(B.url);
    expect(pairOf(box)).toEqual(before);
    expect(changes(box, '--user')).toContainEqual(expect.objectContaining({ withheld: expect.any(String) }));
    expect(box.findings('--user')).toMatchObject([{ fix: expect.stringContaining('apply --force') }]);
    expect(box.must('apply', '--user', '--force').stderr).toContain(`can now be sent to "${B.url}"`);
    expect([start(box), pairOf(box)]).toEqual(['', { url: B.url, token: A.token }]);
  });

  test("of a project does not get the token in the user's file", () => {
    const box = withToken().apply({});
    expect(start(box.write({ [BASELINE]: pointingAt(B.url) }), 'project')).toContain(
      `in ${USER_SETTINGS} would then go`,
    );
    expect(pairOf(box, SETTINGS).url).toBeUndefined();
  });

  test("of the user does not get the token in a project's local file", () => {
    const box = applyUser(sandbox({ [LOCAL]: { env: { ANTHROPIC_AUTH_TOKEN: A.token } } }), {});
    expect(start(box.write({ [USER_BASELINE]: pointingAt(B.url) }))).toContain('settings.local.json would then go');
    expect(pairOf(box).url).toBeUndefined();
  });

  test.each([
    ['there is no credential', {}],
    ['the baseline names the credential too', { ANTHROPIC_AUTH_TOKEN: A.token }],
  ])('is written when %s', (_name, more) => {
    const box = applyUser(sandbox(), withEnv({ ANTHROPIC_BASE_URL: A.url, ...more }));
    start(box.write({ [USER_BASELINE]: withEnv({ ANTHROPIC_BASE_URL: B.url, ...more }) }));
    expect(pairOf(box).url).toBe(B.url);
  });
});

describe('an endpoint is not restored', () => {
  test.each([
    ['back to the login', [{}]],
    ['back to the login, the token first', [{ url: A.url }, {}]],
    ['to another provider, the token first', [{ ...A, token: B.token }, B]],
  ])('after a switch %s', (_name, steps) => {
    const box = withProvider();
    for (const provider of [...steps, steps.at(-1)]) {
      switchByMerging(box, provider);
      start(box);
      box.must('apply', '--user');
      expect(pairOf(box)).toEqual(provider);
    }
  });

  test('after a token that came later than the baseline has gone with it', () => {
    const box = withProvider({ url: A.url });
    for (const provider of [A, {}]) {
      switchByMerging(box, provider);
      start(box);
    }
    expect(pairOf(box)).toEqual({});
  });

  test('after its removal was promoted, and that was undone', () => {
    const box = withProvider();
    switchByMerging(box, {});
    box.must('promote', 'env.ANTHROPIC_BASE_URL', '--user');
    box.must('undo', '--user');
    start(box);
    expect(pairOf(box)).toEqual({});
  });

  test("beside another's token in a project's local file, also from the next project", () => {
    const box = withProvider({ url: A.url });
    switchByMerging(box, { url: B.url });
    switchByMerging(box, { token: B.token }, LOCAL);
    expect(start(box)).toContain('settings.local.json');
    box.sibling('other').must('apply', '--user');
    expect(pairOf(box).url).toBe(B.url);
  });

  test.each([
    ['ANTHROPIC_BEDROCK_BASE_URL', 'AWS_SECRET_ACCESS_KEY'],
    ['AWS_ENDPOINT_URL', 'AWS_ACCESS_KEY_ID'],
    ['ANTHROPIC_VERTEX_BASE_URL', 'GOOGLE_APPLICATION_CREDENTIALS'],
    ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
    ['PGHOST', 'PGPASSWORD'],
    ['MYSQL_HOST', 'MYSQL_PWD'],
    ['VAULT_ADDR', 'VAULT_TOKEN'],
    ['GITLAB_API', 'GITLAB_TOKEN'],
    ['GITLAB_API_URL', 'GITLAB_PERSONAL_ACCESS_TOKEN'],
    ['SERVICENOW_INSTANCE', 'SERVICENOW_PASSWORD'],
  ])('as %s beside a new %s, while other variables are', (endpoint, credential) => {
    const envOf = ({ url, token }, more) => ({ [endpoint]: url, [credential]: token, OTHER_HOST: 'one', ...more });
    const box = sandbox({ [USER_SETTINGS]: { env: envOf(A) } });
    applyUser(box, withEnv({ [endpoint]: A.url, OTHER_HOST: 'one' }));
    setEnv(box, envOf(B, { OTHER_HOST: 'two' })).must('apply', '--user');
    expect(box.json(USER_SETTINGS).env).toEqual(envOf(B));
  });
});

test("a provider's model is restored for that provider, and not after a switch", () => {
  const envOf = ({ url, token }, model) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: token,
    ANTHROPIC_MODEL: model,
  });
  const box = applyUser(sandbox({ [USER_SETTINGS]: { env: envOf(A, 'a-1') } }), withEnv({ ANTHROPIC_MODEL: 'a-1' }));
  const after = (env) => setEnv(box, env).must('apply', '--user') && box.json(USER_SETTINGS).env.ANTHROPIC_MODEL;
  expect([after(envOf(A, 'a-2')), after(envOf(B, 'b-1'))]).toEqual(['a-1', 'b-1']);
});
