// Runs the real GitHub Copilot CLI headless against a scripted stand-in for the OpenAI chat completions API.
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { runGroup } from './run-group.mjs';

const FAKE_KEY = 'fake-key-for-tests';
const MODEL = 'stand-in';
/** The client unpacks 235 MB into each new home, unless the runs share this folder. */
const UNPACKED = join(import.meta.dirname, 'node_modules', '.cache', 'copilot');

function reply(turn, n) {
  const calls = turn.tools?.map(({ name, input }, index) => ({
    index,
    id: `call_${n}_${index}`,
    // Text input is for a free-form tool, such as apply_patch.
    ...(typeof input === 'string'
      ? { type: 'custom', custom: { name, input } }
      : { type: 'function', function: { name, arguments: JSON.stringify(input ?? {}) } }),
  }));
  const tokens = turn.inputTokens ?? 10;
  return {
    message: calls ? { role: 'assistant', tool_calls: calls } : { role: 'assistant', content: turn.text },
    finish_reason: calls ? 'tool_calls' : 'stop',
    usage: { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 },
  };
}

function send(res, { message, finish_reason, usage }, stream) {
  const head = { id: 'chatcmpl-1', created: 1, model: MODEL };
  if (!stream) {
    const body = { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage };
    return void res.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }
  const chunk = (rest) => `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...rest })}\n\n`;
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  res.write(chunk({ choices: [{ index: 0, delta: message, finish_reason: null }] }));
  res.write(chunk({ choices: [{ index: 0, delta: {}, finish_reason }], usage }));
  res.end('data: [DONE]\n\n');
}

/**
 * Starts the stand-in API. Each request that offers tools takes the next turn of `script`; once the
 * script is used up, the answer is "done". `inputTokens` on a turn sets the usage it reports, and
 * `status` answers with that HTTP error. Compaction, and requests without tools, get a fixed
 * answer and go to `sideRequests`. Anything else, proxy tunnels included, is refused and goes to `refused`.
 */
export async function startCopilotModel(script) {
  const seen = { requests: [], sideRequests: [], refused: [] };
  const server = createServer(async (req, res) => {
    const chunks = [];
    for await (const chunk of req) chunks.push(chunk);
    if (req.url !== '/v1/chat/completions') {
      seen.refused.push(req.url);
      return void res.writeHead(404).end();
    }
    const body = JSON.parse(Buffer.concat(chunks).toString());
    const compacting = String(body.messages.at(-1).content).startsWith('Please create a detailed summary');
    if (compacting || !body.tools?.length) {
      seen.sideRequests.push({ path: req.url, body });
      return send(res, reply({ text: 'summary' }, 0), body.stream);
    }
    const n = seen.requests.push({ path: req.url, body });
    const turn = script[n - 1] ?? { text: 'done' };
    if (turn.status) return void res.writeHead(turn.status).end('{"error":{"message":"scripted error"}}');
    send(res, reply(turn, n), body.stream);
  });
  server.on('connect', (req, socket) => {
    seen.refused.push(req.url);
    socket.destroy();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, ...seen, close };
}

/**
 * The child's environment; no settings file is written. Offline mode turns off sign-in, telemetry,
 * web tools, the GitHub MCP server and updates. The stand-in is also the HTTPS proxy, and drops every tunnel.
 */
export function copilotEnv(home, url) {
  return {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    HOME: home,
    COPILOT_PKG_CACHE_HOME: UNPACKED,
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: FAKE_KEY,
    COPILOT_MODEL: MODEL,
    // Exactly "true" both approves every tool and trusts the folder. "1" only approves.
    COPILOT_ALLOW_ALL: 'true',
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
  };
}

/**
 * Runs `copilot -p` with JSON Lines output. `script` is a list of `{ text }` or
 * `{ tools: [{ name, input }] }`. The folder is trusted and every tool approved, unless `env` sets
 * COPILOT_ALLOW_ALL to undefined. `exitCode` is null after a timeout.
 */
export async function runCopilot({ bin, home, cwd, prompt, script, args = [], env = {}, timeoutMs = 60_000, start }) {
  mkdirSync(home, { recursive: true });
  const model = await startCopilotModel(script);
  try {
    const argv = ['--output-format', 'json', ...args, '--prompt', prompt];
    const result = await runGroup(bin, argv, {
      cwd,
      env: { ...copilotEnv(home, model.url), ...env },
      timeoutMs,
      start,
    });
    const sessionId = /"type":"result".*"sessionId":"([^"]+)"/.exec(result.stdout)?.[1];
    const { requests, sideRequests, refused } = model;
    return { ...result, sessionId, requests, sideRequests, refused };
  } finally {
    model.close();
  }
}
