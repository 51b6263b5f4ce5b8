import type { Baseline } from '../baseline/load.js';
import type { PluginSpec } from '../baseline/schema.js';
import { show } from '../baseline/validate.js';
import { matcherProblem } from '../builtins/option-types.js';
import { CLIENTS } from '../clients/index.js';
import { RUNTIMES } from '../clients/runtimes.js';
import { compileExpectation } from '../evidence/expectations.js';
import { CLIENT_IDS, type ClientId } from '../model/clients.js';
import { asEvent, EVENT_NAMES, type EventName, rulesOf } from '../model/events.js';
import { type PluginExpectation, type PluginRule, turnsOff } from '../model/plugins.js';
import type { Fail } from '../support/errors.js';
import { toList } from '../support/json.js';
import { suggestion } from '../support/suggest.js';

const PLUGIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*(@[\p{L}\p{N}_.-]+)?$/u;

function eventNamed(name: string, fail: (message: string) => never): EventName {
  const event = asEvent(name);
  return EVENT_NAMES.includes(event) ? event : fail(`"${name}" is not an event. ${suggestion(name, EVENT_NAMES)}`);
}

function compileExpect({ expect }: PluginSpec, failInPlugin: Fail): PluginExpectation[] {
  return toList(expect).map((spec, index) => {
    const at = ['expect', ...(Array.isArray(expect) ? [index] : [])];
    const fail: Fail = (path, message) => failInPlugin([...at, ...path], message);
    const { match, output, file, sqlite } = spec;
    if (output) fail(['output'], 'hookctl cannot see what a plugin\'s hook prints. Expect a "file" or "sqlite".');
    if (!file === !sqlite) fail([], 'an "expect" needs exactly one of "file" and "sqlite". For several, write a list.');
    const name = spec.on ?? fail([], 'a plugin\'s "expect" needs the event of its hook, such as "on: Stop".');
    const on = eventNamed(name, (message) => fail(['on'], message));
    if (rulesOf(on).unmerged)
      fail(['on'], `hookctl has no entry for a whole ${on} event, so it cannot count those events.`);
    const problem = match && (rulesOf(on).matchField ? matcherProblem(match) : `${on} takes no matcher. Remove it.`);
    if (problem) fail(['match'], `the matcher is ${show(match)}. ${problem}`);
    return { ...compileExpectation(spec, [on], fail), on, match };
  });
}

function compilePlugin(name: string, spec: PluginSpec, baseline: Baseline): PluginRule {
  const fail: Fail = (path, message) => baseline.fail(['plugins', name, ...path], message);
  if (!PLUGIN_NAME.test(name)) fail([], `${show(name)} is not a plugin's name. Write NAME, or NAME@MARKETPLACE.`);
  if (/^hookctl-(project|user)(@|$)/.test(name)) fail([], `"${name}" is hookctl's own repair plugin. Remove it here.`);
  const events = typeof spec.off === 'boolean' ? [] : toList(spec.off);
  const rule: PluginRule = {
    name,
    off: spec.off === true ? 'all' : events.map((event) => eventNamed(event, (message) => fail(['off'], message))),
    expect: compileExpect(spec, fail),
  };
  const silenced = rule.expect.find(({ on }) => turnsOff(rule, on));
  if (silenced) fail(['expect'], `the ${silenced.on} hooks of "${name}" are off, so they leave no evidence. Keep one.`);
  return rule;
}

export function compilePlugins(baseline: Baseline, clients: readonly ClientId[]): PluginRule[] {
  const rules = Object.entries(baseline.value.plugins ?? {}).flatMap(([name, spec]) =>
    spec ? compilePlugin(name, spec, baseline) : [],
  );
  const owners = CLIENT_IDS.filter((id) => RUNTIMES[id].wrappers.hooksModule);
  const [own] = Object.keys(baseline.layers.at(-1)?.value.plugins ?? {});
  // A shared layer may declare plugins although this project uses another client.
  if (own && !owners.some((id) => clients.includes(id))) {
    const titles = owners.map((id) => CLIENTS[id].title).join(' and ');
    baseline.fail(
      ['plugins'],
      `"plugins" is for ${titles}, which is not among the "clients". Add that client, or remove "plugins".`,
    );
  }
  return rules;
}
