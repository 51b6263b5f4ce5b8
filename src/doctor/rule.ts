import type { ClientFinding } from '../clients/types/diagnostics.js';
import type { Evidence } from '../evidence/counts.js';
import type { DoctorContext } from './context.js';
import type { Repair } from './fix.js';

/** What the findings that are folded into one have in common. */
export interface Cause {
  /** Equal for the findings of one rule that have this cause. */
  key: string;
  /** They are folded even if they are in different files. */
  spansFiles?: true;
  /** What the folded finding calls this place. By default, the label of the hook that the message names. */
  label?: string;
  /** The fix for all the places, if their own fixes differ. */
  fix?: string;
}

/** What a rule reports. The runner adds the rule's id. */
export interface RuleFinding extends ClientFinding {
  id?: never;
  hook?: string;
  /** By default, findings have one cause if their messages differ only in the name of the hook. */
  cause?: Cause;
  /** The hook works today, and fails only in some conditions. Such a finding comes after the others of its severity. */
  isConditional?: boolean;
  /** What a session start shows in place of the message, once for all the findings that have the same. */
  summary?: string;
  /** The line of a script that a heuristic matched. */
  excerpt?: string;
  repair?: Repair;
  /** The finding is true of this machine, and not of the repository. */
  onThisMachine?: boolean;
  /**
   * For a finding from a client's records: the time of its latest run. A session start repeats the finding only after
   * another run.
   */
  lastSeen?: number;
  /** A session start shows the finding once for each `lastSeen`, although it is only a note. */
  isNews?: true;
}

/** Something that a rule could not look at. */
export interface Skipped extends Omit<RuleFinding, 'message'> {
  /** The start of a sentence: `The syntax of a.py`. */
  subject: string;
  /** A clause that can follow "because". */
  reason: string;
}

export interface RuleContext extends DoctorContext {
  evidence: Evidence;
  atSessionStart: boolean;
  /** The rules of this run. */
  ruleIds: string[];
  /** A rule adds what it could not look at, and `not-checked` reports it. */
  skipped: Skipped[];
  /** The rules that ended in an error, for `not-checked` too. */
  failures: { ruleId: string; error: unknown }[];
}

export interface Rule<Id extends string = string> {
  /** Also the name of the rule's file. Stable: users' `doctor.ignore` entries and scripts name it. */
  id: Id;
  /** One sentence, without its full stop. A `//` comment before it takes its place in docs/findings.md. */
  description: string;
  /** All the rule's findings are about this machine, so `--ci` leaves the rule out. */
  onThisMachine?: true;
  check(context: RuleContext): RuleFinding[] | Promise<RuleFinding[]>;
}

export function defineRule<const Id extends string>(rule: Rule<Id>): Rule<Id> {
  return rule;
}
