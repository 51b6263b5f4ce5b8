import { describeExpectation } from '../../evidence/describe.js';
import type { RowCount } from '../../evidence/sqlite.js';
import { rulesOf } from '../../model/events.js';
import type { Expectation } from '../../model/plan.js';
import { type PluginExpectation, type PluginRule, pluginSource } from '../../model/plugins.js';
import { evidenceKey } from '../../store/summary.js';
import { formatPlace } from '../../support/errors.js';
import type { KeyPath } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { count } from '../../support/text.js';
import { isInstalled, whyNoHook } from '../analysis/plugins.js';
import { hookctl } from '../commands.js';
import { declaredHooks } from '../context.js';
import { stepOf } from '../hooks.js';
import { filesOfPlugin } from '../module-state.js';
import { unwrittenOutputs } from '../records/unwritten.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function shortfall(expectation: Expectation, rows: RowCount | undefined): string {
  const what = describeExpectation(expectation);
  if (expectation.kind !== 'sqlite')
    return `without ${expectation.kind === 'file' ? 'writing' : 'printing any'} ${what}`;
  const { filled = 0, total = 0, lacks } = rows ?? {};
  const state = expectation.column ? `${filled} of ${count(total, 'row')} filled` : count(total, 'row');
  return `without adding to ${what} (${lacks ? `there is no such ${lacks}` : state})`;
}

/** Whose evidence it is: a baseline's hook, or a plugin's. */
interface Owner {
  /** The owner's id in the ledger. */
  id: string;
  /** The owner's name, for the start of a sentence. */
  name: string;
  path: KeyPath;
  /** Says what the owner did `times` times. */
  did(times: string): string;
  advice: string;
  /** The values of the variables that its hook gets, where they are known. */
  variables?: Record<string, string | undefined>;
}

const VARIABLE = /\$\{([A-Za-z_]\w*)\}|\$([A-Z_][A-Z0-9_]+)/;

/** hookctl does not have the hook's variables, so it reads such a path literally. */
function unexpanded({ name, variables }: Owner, expectation: Expectation): RuleFinding | undefined {
  const path = expectation.kind === 'output' ? '' : expectation.path;
  const [written, braced, bare] = VARIABLE.exec(path) ?? [];
  if (!written) return undefined;
  const value = variables?.[braced ?? bare ?? ''];
  return {
    severity: 'warning',
    message: `${name} is expected to write ${path}, but hookctl does not expand ${written}, so it cannot find that.`,
    fix: value
      ? `Write ${path.replace(written, () => displayPath(value, '/'))}.`
      : 'Write the path itself. It may hold ~, {project} and {session}.',
  };
}

function checkExpectation(owner: Owner, expectation: Expectation, context: RuleContext): RuleFinding[] {
  const { evidence, plan } = context;
  const key = evidenceKey(owner.id, expectation.key);
  const place = { hook: owner.id, ...plan?.baseline.locate([...owner.path, 'expect']) };
  const { misses = 0, lastSeen } = evidence.summary.evidence[key] ?? {};
  const misspelt = !lastSeen && unexpanded(owner, expectation);
  if (misspelt) return [{ ...misspelt, ...place }];
  const rows = evidence.counts.get(key);
  if (rows && 'problem' in rows) {
    context.skipped.push({
      severity: 'warning',
      subject: `The output of ${owner.name.replace(/^./, (first) => first.toLowerCase())}`,
      reason: `${describeExpectation(expectation)} could not be counted: ${rows.problem}`,
      fix: 'Check the path under "sqlite".',
      ...place,
    });
    return [];
  }
  if (misses < expectation.within) return [];
  const history = lastSeen ? `Its output was last seen on ${lastSeen.slice(0, 10)}.` : 'Its output has never appeared.';
  return [
    {
      severity: 'error',
      message: `${owner.name} ${owner.did(count(misses, 'time'))} ${shortfall(expectation, rows)}. ${history}`,
      fix: `${owner.advice} If it writes only now and then, raise "within".`,
      ...place,
    },
  ];
}

function ofHooks(context: RuleContext): RuleFinding[] {
  return declaredHooks(context).flatMap((hook) => {
    const { id, name } = hook;
    const advice = `See what it does with ${hookctl(context.scope, 'test', id)}.`;
    const owner: Owner = { id, name, path: ['hooks', id], did: (times) => `ran ${times}`, advice };
    return (stepOf(hook)?.expect ?? []).flatMap((expectation) => checkExpectation(owner, expectation, context));
  });
}

function adviceOn(rule: PluginRule, { on, match }: PluginExpectation, context: RuleContext): string {
  const own = context.hooks.filter(({ source, event }) => source === pluginSource(rule.name) && event === on);
  const [first] = own;
  if (!first)
    return `No ${on} hook of that plugin was found, so check "on". ${hookctl(context.scope, 'list --all')} shows its hooks.`;
  const isNarrow = !match && rulesOf(on).matchField && own.every(({ matcher }) => matcher && matcher !== '*');
  const narrow = isNarrow ? ` It runs only for "${first.matcher}", so give the expectation that "match".` : '';
  return `Its hook is at ${formatPlace(first.place())}.${narrow}`;
}

function ofPlugins(context: RuleContext): RuleFinding[] {
  const { plan } = context;
  return (plan?.plugins ?? [])
    .filter((rule) => plan && isInstalled(context, plan, rule))
    .flatMap((rule) =>
      rule.expect.flatMap((expectation) => {
        // `plugin-missing` names the cause.
        if (whyNoHook(context, rule, expectation.on)) return [];
        const [file] = filesOfPlugin(context, rule);
        const owner: Owner = {
          id: pluginSource(rule.name),
          name: `The plugin "${rule.name}"`,
          path: ['plugins', rule.name],
          did: (times) => `got ${expectation.on} ${times}`,
          advice: adviceOn(rule, expectation, context),
          variables: file?.plugin && { CLAUDE_PLUGIN_DATA: file.plugin.data },
        };
        return checkExpectation(owner, expectation, context);
      }),
    );
}

export const outputMissing = defineRule({
  id: 'output-missing',
  // The hook runs, or a plugin gets its event, and what its `expect` names does not appear. It is also reported if that
  // path has a variable that hookctl does not expand. [Without an `expect`](hooks.md#without-expect), it is a warning
  // about what the hook's code plainly writes.
  description: 'A hook runs, and its expected output does not appear',
  onThisMachine: true,
  check: async (context) => [...ofHooks(context), ...ofPlugins(context), ...(await unwrittenOutputs(context))],
});
