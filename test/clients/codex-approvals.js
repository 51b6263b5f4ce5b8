import { createInterface } from 'node:readline';
import { appendCodexConfig, programOf } from './clients.js';

/** Asks Codex itself for its hooks, with the hash that approving each one would store. */
export async function listCodexHooks(box, cwd = '.') {
  const server = box.spawn(programOf('codex'), [
    'app-server',
    '-c',
    'features.plugins=false',
    '-c',
    'features.apps=false',
    '-c',
    'analytics.enabled=false',
  ]);
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1)
      [{ method: 'initialized' }, { id: 2, method: 'hooks/list', params: { cwds: [box.path(cwd)] } }].forEach(send);
    if (id === 2) {
      server.stdin.end();
      return result.data[0];
    }
  }
  throw new Error('Codex did not list its hooks.');
}

export const approve = (box, hooks) =>
  appendCodexConfig(
    box,
    hooks
      .map(({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`)
      .join('\n'),
  );
