import { knownSubjects, TOOL_NAMES } from '../../clients/canonical/vocabulary.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { Severity } from '../../clients/types/diagnostics.js';
import type { MatcherFlaw, MatcherPart } from '../../clients/types/protocol.js';
import { isToolEvent, rulesOf } from '../../model/events.js';
import { alternatives, matches, parseMatcher } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { narrowingMatcher } from '../analysis/matchers.js';
import { toolMeantBy } from '../analysis/tool-names.js';
import { fieldRepair } from '../fix.js';
import { about, type FoundHook, protocolOf, stepOf } from '../hooks.js';
import { unmatchedCalls } from '../records/unmatched.js';
import { defineRule, type RuleFinding } from '../rule.js';

const PERMISSION_RULE = /(?:^|[|,]\s*)([A-Z]\w+|mcp__\w+)\((?!\?)/;

function ruleFlaw(part: string, hook: FoundHook): MatcherFlaw | undefined {
  const tool = isToolEvent(hook.event) ? PERMISSION_RULE.exec(part)?.[1] : undefined;
  if (!tool) return undefined;
  const field = stepOf(hook) ? `"standalone: { if: ${tool}(…) }"` : `"if": "${tool}(…)" on the hook`;
  return {
    why: 'a matcher sees only the name of the tool, and this is a permission rule',
    fix: `Match "${tool}", and put the rule in ${field}.`,
    certain: true,
  };
}

function nameFlaw(name: string, { event, client }: FoundHook): MatcherFlaw | undefined {
  const known = knownSubjects(event);
  const isTool = isToolEvent(event);
  if (known.includes(name) || (isTool && /^mcp__.+__./.test(name))) return undefined;
  if (isTool && name.startsWith('mcp_')) {
    const fix = `For all the tools of a server, write "mcp__${name.replace(/^mcp_*|_*$/g, '') || 'SERVER'}__.*".`;
    return { why: `"${name}" is compared with a tool's whole name`, fix, certain: true };
  }
  if (/\s/.test(name) && known.length > 0)
    return { why: 'a space does not separate names', fix: 'Separate them with |.', certain: true };
  const near = nearest(name, known);
  if (near?.toLowerCase() === name.toLowerCase())
    return { why: 'matchers are case-sensitive', fix: `Write "${near}".`, certain: true, recased: near };
  const { matchField, values } = rulesOf(event);
  if (!isTool && TOOL_NAMES.includes(name))
    return {
      why: `on ${event} it is tried on ${matchField}, not on a tool's name`,
      fix: 'Remove the matcher, or use a tool event.',
      certain: true,
    };
  // Another client may pass on tools and values of its own under their own names.
  if (known.length === 0 || (!RUNTIMES[client].speaksCanonical && !near)) return undefined;
  const meant = near ?? known.find((value) => name.toLowerCase().startsWith(value));
  const choices = isTool ? `Common tools are ${known.slice(0, 8).join(', ')}.` : `Choose from: ${known.join(', ')}.`;
  const kind = isTool ? 'tool' : `${matchField} of ${event}`;
  return {
    why: `"${name}" is no ${kind}${values ? '' : ' that hookctl knows'}`,
    fix: meant ? `Did you mean "${meant}"?` : choices,
    certain: Boolean(values || near),
  };
}

function patternFlaw(part: string, hook: FoundHook): MatcherFlaw | undefined {
  const known = knownSubjects(hook.event);
  const pattern = `(?:${part})`;
  if (known.length === 0 || parseMatcher(pattern).kind === 'invalid' || known.some((name) => matches(pattern, name)))
    return undefined;
  if (!isToolEvent(hook.event))
    return {
      why: `it takes no ${rulesOf(hook.event).matchField} of ${hook.event}`,
      fix: `Choose from: ${known.join(', ')}.`,
      certain: Boolean(rulesOf(hook.event).values),
    };
  const rule = ruleFlaw(part, hook);
  if (rule) return rule;
  if (/\\\.|[/ ]/.test(part.replace(/\[[^\]]*\]/g, ''))) {
    const fix = 'Match the tool, and test tool_input in the script.';
    return {
      why: 'a matcher sees only the name of the tool, never a path or a command, and in a regex a space is a part of the name',
      fix,
      certain: true,
    };
  }
  if (/^\^mcp__[A-Za-z\d-]+(__)?\$$/.test(part)) return nameFlaw(part.slice(1, -1), hook);
  const recased = part.startsWith('.*') ? undefined : known.find((name) => matches(pattern, name.toLowerCase()));
  return recased
    ? { why: 'matchers are case-sensitive', fix: `The tool is called "${recased}".`, certain: true }
    : undefined;
}

function examineParts(hook: FoundHook, matcher: string): MatcherPart[] {
  const own = protocolOf(hook).examineMatcher?.(matcher, hook.event);
  if (own) return own;
  const parsed = parseMatcher(matcher);
  if (parsed.kind === 'names') return parsed.names.map((part) => ({ part, flaw: nameFlaw(part, hook) }));
  if (parsed.kind !== 'invalid') return alternatives(matcher).map((part) => ({ part, flaw: patternFlaw(part, hook) }));
  const fix = /^\*|[|/]\*/.test(matcher)
    ? 'It is a regex on a name, not a glob: write .* for any text.'
    : 'Fix the regex, or list names, such as "Edit|Write".';
  return [
    {
      part: matcher,
      flaw: ruleFlaw(matcher, hook) ?? { why: `it is not a valid regex (${parsed.why})`, fix, certain: true },
    },
  ];
}

function severityOf({ certain }: MatcherFlaw, isDead: boolean): Severity {
  if (isDead) return certain ? 'error' : 'warning';
  return certain ? 'warning' : 'info';
}

function flawIn(hook: FoundHook): RuleFinding | undefined {
  const matcher = narrowingMatcher(hook);
  const { matchField, unmerged } = rulesOf(hook.event);
  // Only its client knows what a matcher is tried on in an event of its own.
  if (!matcher || !(matchField || (unmerged && protocolOf(hook).examineMatcher))) return undefined;
  const parts = examineParts(hook, matcher);
  // "Bash|bash" and "Bash|Shell" are redundant on purpose.
  const isSpare = ({ part, flaw }: MatcherPart) =>
    parts.some((other) => !other.flaw && (other.part === flaw?.recased || other.part === toolMeantBy(part)));
  const flawed = parts.filter((each) => each.flaw && !isSpare(each));
  const { part, flaw } = flawed.find((each) => each.flaw?.certain) ?? flawed[0] ?? {};
  if (!flaw) return undefined;
  const isDead = parts.every((each) => each.flaw);
  const cost = isDead ? 'so the hook never runs' : `so the part "${part}" matches nothing`;
  const recased = parts.map((each) => each.flaw?.recased ?? each.part).join('|');
  const fix = flaw.recased ? `Write "${recased}".` : flaw.fix;
  return {
    severity: severityOf(flaw, isDead),
    message: `${hook.name} has the matcher "${matcher}", but ${flaw.why}, ${cost}.`,
    fix,
    cause: { key: [flaw.why, isDead, fix].join() },
    ...about(hook, 'matcher'),
    repair: flaw.recased
      ? fieldRepair(hook, 'matcher', recased, `wrote the matcher "${matcher}" as "${recased}"`)
      : undefined,
  };
}

export const matcherDead = defineRule({
  id: 'matcher-dead',
  // A matcher, or one part of it, matches nothing. It is in the wrong case, or it is a permission rule, a path, an
  // invalid regex, or an MCP server's name without `__.*`. This also covers a matcher that [has never matched a
  // call](hooks.md#the-clients-records).
  description: 'A matcher, or a part of it, can never match, or never has',
  check: (context) => context.hooks.flatMap((hook) => flawIn(hook) ?? unmatchedCalls(hook, context)),
});
