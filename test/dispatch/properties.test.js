import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOutput } from '../../src/clients/canonical/output.ts';
import { claudeRuntime } from '../../src/clients/claude/runtime.ts';
import { codexRuntime } from '../../src/clients/codex/runtime.ts';
import { geminiRuntime } from '../../src/clients/gemini/runtime.ts';
import { matches, uniteMatchers } from '../../src/model/matcher.ts';
import { mergeVerdicts } from '../../src/model/verdict.ts';
import { orderChain } from '../../src/plan/order.ts';

const check = (...property) => fc.assert(fc.property(...property), { seed: 20_261, numRuns: 300 });
const fail = (_path, message) => {
  throw new Error(message);
};

/** Hooks in file order, whose constraints follow a hidden order and so have no cycle. */
const chains = fc
  .array(
    fc.record({
      hidden: fc.nat(),
      parallel: fc.boolean(),
      cleanup: fc.boolean(),
      wants: fc.array(fc.nat(11), { maxLength: 2 }),
    }),
    { maxLength: 12 },
  )
  .map((hooks) => {
    const place = ({ cleanup, hidden }) => hidden + (cleanup ? 2 ** 32 : 0);
    return hooks.map((hook, index) => ({
      id: `h${index}`,
      rank: hook.cleanup ? 2 : 0,
      parallel: hook.parallel,
      after: hook.wants
        .filter((other) => hooks[other] && place(hooks[other]) < place(hook))
        .map((other) => `h${other}`),
    }));
  });

test('an order keeps every hook, honours every constraint, and ends with the cleanup hooks', () => {
  check(chains, (hooks) => {
    const ordered = orderChain(hooks, 'Stop', fail);
    const batchOf = new Map(ordered.map(({ id, batch }) => [id, batch]));
    expect([...batchOf.keys()].sort()).toEqual(hooks.map(({ id }) => id).sort());
    for (const hook of ordered) {
      const earlier = [...hook.after, ...hooks.filter(({ rank }) => rank < hook.rank).map(({ id }) => id)];
      for (const id of earlier) expect(batchOf.get(id)).toBeLessThan(hook.batch);
      if (!hook.parallel) expect(ordered.filter(({ batch }) => batch === hook.batch)).toHaveLength(1);
    }
  });
});

test('without constraints, the order is that of the file', () => {
  check(chains, (hooks) => {
    const free = hooks.map((hook) => ({ ...hook, after: [], rank: 0 }));
    expect(orderChain(free, 'Stop', fail).map(({ id }) => id)).toEqual(free.map(({ id }) => id));
  });
});

const STRICTNESS = [undefined, 'allow', 'ask', 'defer', 'deny'];
const text = fc.string({ minLength: 1, unit: 'grapheme' }).map((words) => `<${words}>`);
const verdicts = fc.array(
  fc
    .record({
      decision: fc.constantFrom(...STRICTNESS),
      reason: text,
      contexts: fc.array(text, { maxLength: 2 }),
      messages: fc.array(text, { maxLength: 1 }),
    })
    .map(({ reason, ...verdict }) => ({ ...verdict, reasons: verdict.decision ? [reason] : [] })),
  { maxLength: 6 },
);

test('a merged reply is one that Claude Code accepts, with the strictest decision and nothing lost', () => {
  check(verdicts, (list) => {
    const stdout = claudeRuntime.reply('PreToolUse', mergeVerdicts(list), {});
    const { verdict, error, malformed } = readOutput('PreToolUse', { code: 0, stdout, stderr: '' }, {});
    const strictest = STRICTNESS[Math.max(0, ...list.map(({ decision }) => STRICTNESS.indexOf(decision)))];
    const reasons = list
      .filter(({ decision }) => decision !== 'allow' || strictest === 'allow')
      .flatMap((each) => each.reasons);

    expect([error, malformed, verdict.decision]).toEqual([undefined, undefined, strictest]);
    expect((verdict.reasons ?? []).join()).toBe(reasons.join('\n'));
    expect((verdict.contexts ?? []).join()).toBe(list.flatMap(({ contexts }) => contexts).join('\n\n'));
    expect((verdict.messages ?? []).join()).toBe(list.flatMap(({ messages }) => messages).join('\n'));
  });
});

test('Codex and Gemini CLI refuse a call exactly when some hook does not let it through', () => {
  check(verdicts, (list) => {
    const refusals = list.filter(({ decision }) => STRICTNESS.indexOf(decision) > 1).flatMap(({ reasons }) => reasons);
    const [codex, gemini] = [codexRuntime, geminiRuntime].map(({ reply }) =>
      JSON.parse(reply('PreToolUse', mergeVerdicts(list), {}) || '{}'),
    );
    const { permissionDecision, permissionDecisionReason } = codex.hookSpecificOutput ?? {};

    expect([permissionDecision, gemini.decision]).toEqual(Array(2).fill(refusals.length > 0 ? 'deny' : undefined));
    for (const reason of refusals)
      expect([permissionDecisionReason, gemini.reason]).toEqual(Array(2).fill(expect.stringContaining(reason)));
  });
});

test('a union of matchers takes a tool exactly when one of them does', () => {
  const matcher = fc.constantFrom('Bash', 'Edit|Write', 'Read, Edit', 'Task', 'mcp__.*', '^Web', 'Edit$', '', '*');
  const tool = fc.constantFrom('Bash', 'BashOutput', 'Edit', 'NotebookEdit', 'Agent', 'mcp__a__b', 'WebFetch', 'Read');
  check(fc.array(matcher, { minLength: 1, maxLength: 4 }), tool, (list, name) => {
    expect(matches(uniteMatchers(list), name)).toBe(list.some((each) => matches(each, name)));
  });
});
