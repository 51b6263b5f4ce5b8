import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/sandbox.js';

// The built bundle is called in this process, on a plan that the CLI compiled: a process a call would take minutes.
const { runBuiltin } = createRequire(import.meta.url)(join(REPOSITORY, 'dist/builtins.cjs'));

const IDS = [1, 2, 3, 4, 5];

/** Each state has an earlier parent, so all can be reached. Further edges go anywhere, loops included. */
const workflows = fc
  .record({
    hasStart: fc.boolean(),
    shapes: fc.tuple(
      ...IDS.map(() =>
        fc.record({
          parent: fc.nat(),
          extra: fc.subarray(IDS, { maxLength: 1 }),
          skippable: fc.boolean(),
          isManual: fc.constantFrom(false, false, true),
          isStrict: fc.constantFrom(false, false, true),
        }),
      ),
    ),
  })
  .map(({ hasStart, shapes }) => ({
    start: hasStart ? { skill: 'go' } : undefined,
    states: shapes.map(({ extra, skippable, isManual, isStrict }, index) => ({
      id: IDS[index],
      description: 'A step',
      when: isManual ? undefined : { command: `^step${IDS[index]}$` },
      next: [...IDS.filter((_id, child) => child > 0 && shapes[child].parent % child === index), ...extra],
      skippable,
      allow: isStrict ? { command: '^ls$' } : undefined,
    })),
  }));

const actions = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      id: fc.constantFrom(...IDS),
      ends: fc.constantFrom('well', 'well', 'well', 'failed', 'piped'),
    }),
  },
  { weight: 2, arbitrary: fc.constantFrom('start', 'ls', 'pwd') },
);

/** The rules, restated as plainly as possible. `at` is 'idle', 0 before the first state, or a state's id. */
class Model {
  constructor({ start, states }) {
    this.states = states;
    this.rest = start ? 'idle' : 0;
    this.at = this.rest;
  }

  state = (id) => this.states[id - 1];

  reaches(from, id, passed = []) {
    const next = from === 0 ? [1] : this.state(from).next;
    const skips = (over) =>
      this.state(over).skippable && !passed.includes(over) && this.reaches(over, id, [...passed, over]);
    return next.includes(id) || next.some(skips);
  }

  allows(action) {
    if (this.at === 'idle' || action === 'ls') return true;
    const isStrict = Boolean(this.state(this.at)?.allow);
    return action === 'pwd' ? !isStrict : action.id === this.at || this.reaches(this.at, action.id);
  }

  ran({ id, ends }) {
    if (this.at === 'idle' || !id) return;
    // hookctl carries out `enter` itself, whatever became of the shell command.
    if (ends === 'well' || !this.state(id).when) this.at = this.state(id).next.length > 0 ? id : this.rest;
  }
}

test('random calls get the verdicts of a reference model, and the run is on disk only while it lasts', async () => {
  const specs = fc.sample(workflows, { seed: 5, numRuns: 40 });
  const box = sandbox().apply({
    hooks: Object.fromEntries(specs.map((spec, index) => [`w${index}`, { use: 'workflow', with: spec }])),
  });
  const steps = box.json(`${box.state}/plan.json`).chains.claude.PreToolUse;
  const seen = { sessions: 0, allowed: 0, denied: 0, ended: 0 };

  const property = fc.asyncProperty(
    fc.nat(specs.length - 1),
    fc.array(actions, { minLength: 15, maxLength: 30 }),
    async (index, script) => {
      const [step, model] = [steps[index], new Model(specs[index])];
      const session = `s${seen.sessions++}`;
      const place = {
        id: step.id,
        scope: { kind: 'project' },
        project: box.root,
        session,
        sessionDir: box.path(`~/${session}`),
        runtime: {},
      };
      const send = (event, input) =>
        runBuiltin('workflow', step.action.options, { ...place, chains: { PreToolUse: [step] }, event, input });
      for (const action of script) {
        if (action === 'start') {
          await send('UserPromptSubmit', { prompt: '/go' });
          if (model.rest === 'idle') model.at = 0;
          continue;
        }
        const own =
          action.id && (model.state(action.id).when ? `step${action.id}` : `hookctl workflow enter ${action.id}`);
        const call = {
          tool_name: 'Bash',
          tool_input: { command: `${own ?? action}${action.ends === 'piped' ? ' | ls' : ''}` },
        };
        const isAllowed = (await send('PreToolUse', call)).decision !== 'deny';
        expect(isAllowed).toBe(model.allows(action));
        seen[isAllowed ? 'allowed' : 'denied'] += 1;
        if (!isAllowed) continue;
        const { contexts = [] } = await send(action.ends === 'failed' ? 'PostToolUseFailure' : 'PostToolUse', call);
        if (contexts.join().includes('is complete')) seen.ended += 1;
        model.ran(action);
        const file = `${place.sessionDir}/workflow-${step.id}.json`;
        expect(box.exists(file) ? Number(box.json(file).state) : model.rest).toBe(model.at);
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 150 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});
