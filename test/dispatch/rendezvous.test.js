// Several processes receive one event.

import { readdirSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { recordNode } from '../support/installation.js';
import { finished, REPOSITORY, recording, sandbox } from '../support/sandbox.js';

const RACER = `
import { Rendezvous, waitUntil } from './src/store/rendezvous.ts';
const [name, racers] = process.argv.slice(2);
const start = Rendezvous.of('start');
start.publish('ready-' + name, '');
await waitUntil(() => start.topics('ready').length === Number(racers));
const events = Array.from({ length: 200 }, (_, event) => event);
const claimed = events.filter((event) => {
  const rendezvous = Rendezvous.of(event);
  if (!rendezvous.claim('lead', name)) return false;
  rendezvous.publish('reply', event + ' '.repeat(20_000) + event);
  return true;
});
start.publish('done-' + name, '');
await waitUntil(() => start.topics('done').length === Number(racers));
const taken = events.flatMap((event) => Rendezvous.of(event).take('reply')?.replace(/ +/, '=') ?? []);
console.log(JSON.stringify({ claimed, taken }));
`;

test('of processes that race, exactly one claims each event, and exactly one takes each whole reply', async () => {
  const box = sandbox();
  buildSync({
    stdin: { contents: RACER, resolveDir: REPOSITORY },
    outfile: box.path('racer.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    define: { BUNDLE_FOLDER: '"."', PACKAGE_VERSION: '"0"', BUILD_ID: '"0"' },
  });
  const names = ['a', 'b', 'c', 'd'];
  const racers = names.map((name) => finished(box.spawn(process.execPath, ['racer.mjs', name, names.length])));
  const results = (await Promise.all(racers)).map(({ stdout }) => JSON.parse(stdout));
  const events = Array.from({ length: 200 }, (_, event) => event);
  expect(results.flatMap(({ claimed }) => claimed).sort((a, b) => a - b)).toEqual(events);
  expect(results.flatMap(({ taken }) => taken).sort()).toEqual(events.map((event) => `${event}=${event}`).sort());
});

/** Starts all of a prompt's entries at once, as Claude Code does. Returns their contexts, and how many started Node. */
async function prompt(box) {
  const files = ['.claude/settings.json', '.claude/skills/hookctl-project/hooks/hooks.json'];
  const groups = files.flatMap((file) => box.json(file).hooks.UserPromptSubmit ?? []);
  const commands = groups.flatMap(({ hooks }) => hooks.map(({ command }) => command));
  const entries = commands.filter((command) => /run" claude UserPromptSubmit( --relay|[^ ]| [^-]|$)/.test(command));
  recordNode(box, `#!/bin/sh\necho node >> ~/started\nexec ${process.execPath} "$@"\n`);
  const results = await Promise.all(entries.map((entry) => finished(box.launch('UserPromptSubmit', {}, entry))));
  const contexts = results.flatMap(({ stdout }) =>
    stdout ? JSON.parse(stdout).hookSpecificOutput.additionalContext : [],
  );
  return { entries: entries.length, contexts, nodes: box.lines('~/started').length };
}

const fourHooks = (run) => ({
  hooks: Object.fromEntries([1, 2, 3, 4].map((n) => [`h${n}`, { on: 'UserPromptSubmit', run: run(n) }])),
});

test('silent hooks start one Node in all, and leave no reply behind', async () => {
  const box = recording().apply(fourHooks((n) => `true ${n}`));
  expect(await prompt(box)).toEqual({ entries: 4, contexts: [], nodes: 1 });
  expect(readdirSync(box.path('~/.local/state/hookctl/claims')).filter((name) => /reply-[123]/.test(name))).toEqual([]);
});

test('hooks with more context than one reply holds get all of it through, still with one Node', async () => {
  const box = recording().apply(fourHooks((n) => `printf %09000d ${n}`));
  const { contexts, nodes } = await prompt(box);
  expect([contexts.sort(), nodes]).toEqual([[1, 2, 3, 4].map((n) => String(n).padStart(9000, '0')), 1]);
});
