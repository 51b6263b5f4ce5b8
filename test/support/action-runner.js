// Plays the steps of action.yml as GitHub's runner does, with a folder in the sandbox's home for its cache.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { REPOSITORY } from './sandbox.js';

const { inputs: declared } = parse(readFileSync(join(REPOSITORY, 'action.yml'), 'utf8'));

function useCache(box, uses, { key, path }) {
  expect(path, 'The cache refuses "." and ".." in a path').not.toMatch(/\/\.\.?(\/|$)/);
  const entry = box.path(`~/cache/${key}`);
  if (uses.startsWith('actions/cache/save@')) cpSync(path, entry, { recursive: true });
  else if (box.exists(entry)) {
    cpSync(entry, path, { recursive: true });
    return { 'cache-hit': 'true' };
  }
  return {};
}

/** Returns the last shell's result, the names of the steps that `ran`, and their `outputs` by id. */
export function runSteps(box, steps, { inputs = {}, actionPath }) {
  const done = { ran: [], outputs: {} };
  const evaluate = (expression) => {
    const [context, name, , output] = expression.split('.');
    return context === 'inputs' ? (inputs[name] ?? declared[name].default) : (done.outputs[name][output] ?? '');
  };
  const fill = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, expression) => evaluate(expression));
  const fillAll = (map = {}) => Object.fromEntries(Object.entries(map).map(([name, text]) => [name, fill(text)]));
  const holds = (condition) => {
    const [, expression, value] = /^(\S+) != '(.*)'$/.exec(condition);
    return evaluate(expression) !== value;
  };
  for (const step of steps) {
    if (done.code || (step.if && !holds(step.if))) continue;
    done.ran.push(step.name);
    if (step.uses) {
      done.outputs[step.id] = useCache(box, step.uses, fillAll(step.with));
      continue;
    }
    box.write({ '~/step.sh': fill(step.run), '~/output': '' });
    const env = { ...fillAll(step.env), GITHUB_ACTION_PATH: actionPath, GITHUB_OUTPUT: box.path('~/output') };
    Object.assign(done, box.exec('bash', ['--noprofile', '--norc', '-eo', 'pipefail', box.path('~/step.sh')], { env }));
    done.outputs[step.id] = Object.fromEntries(box.lines('~/output').map((line) => line.split(/=(.*)/, 2)));
  }
  return done;
}
