import { isObject, type JsonObject } from '../../support/json.js';
import type { Pattern } from '../calls/types.js';
import { GuardedStateFile } from '../state.js';
import type { Limit } from './limit.js';

export type GateRules = {
  block: Pattern[];
  until: Pattern[];
  resetBy: Pattern[];
  same: string[][];
  limit?: Limit;
  reason?: string;
  ask?: boolean;
  warn?: boolean;
  /** A digest of `until` and `same`. What passed under other rules is no pass under these. */
  edition: string;
};

/** A prerequisite that succeeded. */
export interface Pass {
  time: string;
  /** In one masked line, for recall and the handoff. */
  call: string;
  /** The `same` fields that it verified. */
  values: JsonObject;
  /** The work tree that it holds for. See work-trees.ts. */
  tree?: string;
  /** When git made that tree. */
  made?: number;
}

export interface GateState {
  edition: string;
  passes: Pass[];
  /** The ids of prerequisite calls that were running when the gate was last reset, and of those running now. */
  overtaken: string[];
  running: string[];
  /** The work trees of each that is running. */
  runningIn?: Record<string, string[]>;
  /** What the next denial should add: why a prerequisite did not count, or what undid it. It never quotes a call. */
  remark?: string;
}

export const emptyGate = ({ edition }: GateRules): GateState => ({ edition, passes: [], overtaken: [], running: [] });

export const DAMAGED = "The gate's record of this session was damaged or lost, so earlier calls no longer count.";

export const gateFile = (sessionDir: string, id: string) =>
  new GuardedStateFile<GateState>(
    sessionDir,
    `gate-${id}`,
    ({ passes, overtaken, running }) =>
      Array.isArray(overtaken) &&
      Array.isArray(running) &&
      Array.isArray(passes) &&
      passes.every((each) => isObject(each) && isObject(each.values)),
  );

export function readGate(sessionDir: string, id: string, rules: GateRules): GateState | 'damaged' {
  const stored = gateFile(sessionDir, id).read() ?? emptyGate(rules);
  if (stored === 'damaged') return stored;
  if (stored.edition === rules.edition) return stored;
  return { ...emptyGate(rules), remark: "The gate's rules have changed, so earlier calls no longer count." };
}
