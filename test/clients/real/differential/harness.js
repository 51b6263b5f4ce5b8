// Runs one set-up on a real client natively, and again through the dispatcher, and compares what a user can observe.
//
// What is observed becomes a list of facts, such as `ran Stop-0 {input}`, `told reason_r001_0` or `file made_r001`.
// Hooks say things with marks of the form KIND_ROW_HOOK, by which a fact is traced to its row.
import { readdirSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { DRIVERS, recordAll, textIn } from '../../clients.js';
import { unexplained, without } from './differences.js';

const MARK = /\b(?:reason|context|message|output|text|title|variable)_r\d+_\d+/g;
/** Fields that differ from one session to the next. */
const VOLATILE =
  /^(\w+_id|\w*transcript_path|timestamp|\w*[dD]uration\w*|agentId|pid|usage|total\w+|outputFile|llm_re\w+)$/;

function normalised(text) {
  const steady = (key, value) => (VOLATILE.test(key) ? undefined : value);
  return JSON.stringify(JSON.parse(text), steady).replace(
    /(PGID|duration_ms): \d+|shellId: \d+|Wall time: [\d.]+|Chunk ID: \w+|\ba[0-9a-f]{16}\b|[0-9a-f-]{36}/g,
    '',
  );
}

/** Clients take the last hook to finish for the last word. So each waits until the one before it has gone. */
const WAIT_FOR_EARLIER = `
turn="$ROOT/order/$EVENT.$row"
echo $$ >"$turn.$HOOK"
if [ "$HOOK" != 0 ] && [ -e "$ROOT/rows/$row.$HOOK" ]; then
  for _ in {1..1000}; do
    read -r earlier 2>/dev/null <"$turn.$((HOOK - 1))" && ! kill -0 "$earlier" 2>/dev/null && break
    sleep 0.01
  done
  sleep 0.05
fi`;

/** Only the dispatcher sets HOOKCTL_CLIENT, so the name of the saved input tells who ran the hook. */
function hookScript(box, event, index, body) {
  return `#!/bin/bash
ROOT='${box.root}' EVENT=${event} HOOK=${index}
read -rd '' input
printf %s "$input" >"$ROOT/seen/$EVENT-$HOOK.$$.\${HOOKCTL_CLIENT:+dispatched}"
${body}
`;
}

/** A hook is a script's body, or an object with `body`, `matcher`, `group` fields and the handler's own. */
function hooksFor(box, events = {}) {
  const groupOf = (event) => (hook, position) => {
    const { body, matcher, group, script = position, ...fields } = typeof hook === 'string' ? { body: hook } : hook;
    const path = `hooks/${event}-${script}.sh`;
    if (body !== undefined) box.write({ [path]: hookScript(box, event, script, body) });
    return { matcher, ...group, hooks: [{ type: 'command', command: box.path(path), ...fields }] };
  };
  return Object.fromEntries(Object.entries(events).map(([event, hooks]) => [event, hooks.map(groupOf(event))]));
}

const marksIn = (text) => [...new Set(text.match(MARK))];

async function observe(box, client, { script, options }) {
  box.write({ 'seen/.keep': '', 'order/.keep': '' });
  const result = await DRIVERS[client].run(box, typeof script === 'function' ? script(box) : script, options);
  const sent = result.requests.filter(({ kind }) => kind !== 'side');
  const shown = result.stdout.split('\n').filter((line) => !/"hook_(started|progress|response)"/.test(line));
  const transcripts =
    client === 'claude' && box.exists('~/.claude/projects') ? textIn(box.snapshot('~/.claude/projects')) : '';
  const made = readdirSync(box.root).filter((name) => /^(made|other)_/.test(name));
  const inputs = readdirSync(box.path('seen')).filter((name) => name !== '.keep');
  const facts = [
    `requests ${sent.length}`,
    ...inputs.map((name) => `ran ${name.split('.')[0]} ${normalised(box.read(`seen/${name}`))}`),
    ...made.map((name) => `file ${name}`),
    ...marksIn(sent.map((request) => textIn(request.messages ?? request.body)).join('\n')).map(
      (mark) => `told ${mark}`,
    ),
    ...marksIn(shown.join('\n') + result.stderr)
      .filter((mark) => mark.startsWith('message'))
      .map((mark) => `shown ${mark}`),
    ...marksIn(transcripts.match(/"customTitle":"[^"]*"/g)?.at(-1) ?? '').map((mark) => `titled ${mark}`),
  ];
  for (const name of ['seen', 'order', '~/.claude/projects', ...made].filter(box.exists)) box.remove(name);
  const byClient = inputs.filter((name) => !name.endsWith('.dispatched')).map((name) => name.split('.')[0]);
  return { facts: facts.sort(), byClient };
}

/** The commands in a file that are the user's own, with nothing of hookctl's around them. */
function plainCommands(box, file) {
  const handlers = Object.values(box.json(file).hooks).flatMap((groups) =>
    groups.flatMap((group) => group.hooks ?? group),
  );
  return handlers.map(({ command }) => command).filter((command) => !command.includes('hookctl/run'));
}

/**
 * A comparison of the client with itself would prove nothing. So a hook may pass the dispatcher by only where the row
 * leaves it a plain entry that the client loads. Any other such run came from a fallback entry.
 */
function expectDispatched(box, file, { isLeftInPlace, otherHooks = {}, isOtherIdle }, byClient) {
  if (!isLeftInPlace) expect(plainCommands(box, file)).toEqual([]);
  const plain = [file, ...(isOtherIdle ? [] : Object.keys(otherHooks))].flatMap((each) => plainCommands(box, each));
  const byFallback = byClient.filter((hook) => !plain.includes(box.path(`hooks/${hook}.sh`)));
  expect(byFallback, 'hooks that their fallback entries ran').toEqual([]);
}

/** The facts of a native run, and of one after `init` with `record: true`. */
async function runBoth(client, setup, whenDone) {
  // A client that runs another's hooks is tried on those with `owner`.
  const { owner = client, clientFlags = ['--client', owner] } = setup;
  const [{ file }, { prepare }] = [DRIVERS[owner], DRIVERS[client]];
  const box = prepare(sandbox(setup.files, { whenDone }));
  for (const [path, events] of Object.entries({ [file]: setup.hooks, ...setup.otherHooks }))
    box.write({ [path]: { ...(path === file && setup.settings), hooks: hooksFor(box, events) } });
  setup.prepare?.(box);
  const native = await observe(box, client, setup);
  for (const args of setup.inits ?? [[]]) box.must('init', ...clientFlags, ...args);
  const managed = await observe(recordAll(box), client, setup);
  expectDispatched(box, file, setup, managed.byClient);
  return { native: native.facts, managed: managed.facts };
}

function expectSame(client, row, { native, managed }) {
  // What the row is about must really happen on the client.
  for (const fact of row.natively ?? []) expect(native.map((each) => each.split(' {')[0])).toContain(fact);
  if (!row.runsNoHook) expect(native.filter((fact) => fact.startsWith('ran '))).not.toEqual([]);
  const difference = { lost: without(native, managed), gained: without(managed, native) };
  const left = unexplained(difference, { client, row, native });
  expect(left, JSON.stringify(left)).toEqual({ lost: [], gained: [] });
}

/** Rows of replies to one event, by name, each as a session. */
export const sessionsOf = (event, rows, setup) =>
  Object.fromEntries(rows.map((row, index) => [`${index + 1}: ${nameOf(row)}`, asSession(event, row, setup)]));

/** Tests rows that each need a session of their own. */
export function compareSessions(client, rows) {
  test.each(Object.entries(rows))('%s', async (_, row) => {
    const script = row.script ?? [DRIVERS[client].shell('touch made_r001')];
    expectSame(client, row, await runBoth(client, { ...row, script }));
  });
}

const tagOf = (index) => `r${String(index + 1).padStart(3, '0')}`;
const shellQuote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The body of a hook that prints and exits as `ending` says. In it, ROW and HOOK become part of its marks. */
export function bodyOf({ stdout = '', stderr = '', code = 0 }, tag = tagOf(0), hook = 0) {
  const text = (value) =>
    shellQuote(
      (typeof value === 'string' ? value : JSON.stringify(value)).replaceAll('ROW', tag).replaceAll('HOOK', hook),
    );
  return `printf %s ${text(stdout)}; printf %s ${text(stderr)} >&2; exit ${code}`;
}

/** As many hooks as the longest row has, each playing its part of whichever row the input names. */
function players(rows, fixedRow) {
  const row = fixedRow ? `row=${fixedRow}` : '[[ $input =~ _(r[0-9]{3}) ]]; row=${BASH_REMATCH[1]}';
  const body = `${row}${WAIT_FOR_EARLIER}\n[ ! -e "$ROOT/rows/$row.$HOOK" ] || . "$ROOT/rows/$row.$HOOK"`;
  const files = rows.flatMap(({ endings }, index) =>
    endings.map((ending, hook) => [`rows/${tagOf(index)}.${hook}`, bodyOf(ending, tagOf(index), hook)]),
  );
  return {
    hooks: Array(Math.max(...rows.map(({ endings }) => endings.length))).fill(body),
    files: Object.fromEntries(files),
  };
}

const nameOf = ({ endings }) =>
  endings.map((ending) => JSON.stringify(ending).replaceAll('hookSpecificOutput', 'specific')).join(' + ');

/** A row of replies as a session of its own. A Stop hook lets the second Stop pass. */
function asSession(event, row, setup = {}) {
  const { hooks, files } = players([row], tagOf(0));
  const once = (body) => `[[ $input != *'"stop_hook_active":true'* ]] || exit 0\n${body}`;
  return { ...row, event, ...setup, files: { ...files, ...setup.files }, hooks: { [event]: hooks.map(once) } };
}

/** Tests rows of replies to a tool event in one session, with one call for each row. No row may end the turn. */
export function compareCalls(
  client,
  event,
  rows,
  { call = (tag) => DRIVERS[client].shell(`touch made_${tag}`), matcher, ...setup } = {},
) {
  describe(event, () => {
    const cleanups = [];
    let running;
    afterAll(() => cleanups.map((cleanup) => cleanup()));
    test.each(rows.map((row, index) => [nameOf(row), row, tagOf(index)]))(
      '%s',
      { timeout: 900_000 },
      async (_, row, tag) => {
        const { hooks, files } = players(rows);
        const script = rows.map((_row, index) => call(tagOf(index)));
        const options = { timeoutMs: 400_000, ...setup.options };
        running ??= runBoth(
          client,
          { ...setup, options, files, script, hooks: { [event]: hooks.map((body) => ({ body, matcher })) } },
          (cleanup) => cleanups.push(cleanup),
        );
        const [native, managed] = Object.values(await running).map((facts) =>
          facts.filter((fact) => fact.includes(`_${tag}`)),
        );
        expectSame(client, { ...row, event }, { native, managed });
      },
    );
  });
}
