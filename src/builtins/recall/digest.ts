import { readText } from '../../formats/read.js';
import { describeError } from '../../support/errors.js';
import type { JsonObject } from '../../support/json.js';
import { displayPath, expandPath } from '../../support/paths.js';
import { maskSecrets, maskText } from '../../support/secrets.js';
import { describePatterns } from '../calls/describe.js';
import { describeTotal, readTotals } from '../gate/limit.js';
import { type Pass, readGate } from '../gate/state.js';
import { builtinsIn } from '../steps.js';
import type { SessionPlace } from '../types.js';
import { Workflow } from '../workflow/workflow.js';
import { tracePaths } from '../wrap-up/traces.js';
import { sessionFiles, type TrackedFile } from './files.js';

export type RecallRules = { notes?: string };

/** What hookctl knows of a session: all of it from tool results and files, none from the transcript. */
export interface Digest {
  gates: { id: string; open: boolean; until: string; passes: Pass[] }[];
  /** What each gate with a `limit` has counted. `of` says what is added up, and for whom. */
  totals: { id: string; of: string; total: number; max: number }[];
  workflows: { id: string; state: string | null; summary: string }[];
  /** Null when no `recall` hook tracks them. `tracked` counts those that the main conversation has seen. */
  files: { tracked: number; written: string[]; changed: string[]; vanished: string[] } | null;
  notes: { file: string; text: string }[];
  /** What could not be read, and is therefore missing above. */
  problems: string[];
}

function gatesOf({ chains, sessionDir }: SessionPlace, problems: string[]): Digest['gates'] {
  return builtinsIn(chains, 'gate')
    .filter(({ options }) => options.until.length > 0)
    .map(({ id, options }) => {
      const state = readGate(sessionDir, id, options);
      if (state === 'damaged') problems.push(`The record of the gate "${id}" is damaged, so it is closed.`);
      const stored = state === 'damaged' ? [] : state.passes;
      const passes = stored.map((each) => ({
        ...each,
        call: maskText(String(each.call)),
        values: maskSecrets(each.values) as JsonObject,
      }));
      return { id, open: passes.length > 0, until: describePatterns(options.until), passes };
    });
}

function totalsOf({ chains, sessionDir }: SessionPlace, problems: string[]): Digest['totals'] {
  return builtinsIn(chains, 'gate').flatMap(({ id, options: { limit } }) => {
    const totals = limit && readTotals(sessionDir, id, limit);
    if (totals === 'damaged') problems.push(`The totals of the gate "${id}" are damaged, so it is closed.`);
    if (!limit || typeof totals !== 'object') return [];
    return Object.entries(totals.done).map(([group, total]) => ({
      id,
      of: describeTotal(limit, group),
      total,
      max: limit.max,
    }));
  });
}

function workflowsOf({ chains, scope, sessionDir }: SessionPlace, problems: string[]): Digest['workflows'] {
  return Workflow.allIn(chains, scope, sessionDir).flatMap((workflow) => {
    const run = workflow.read();
    if (run === 'damaged') problems.push(workflow.describe(run));
    return typeof run === 'object' ? { id: workflow.id, state: run.state, summary: workflow.describe(run) } : [];
  });
}

function filesOf(place: SessionPlace, notes: readonly string[], problems: string[]): Digest['files'] {
  const { files: all, isDamaged } = sessionFiles(place.sessionDir);
  if (isDamaged) problems.push('Part of the record of files is damaged, so more may have changed.');
  // Traces are meant to vanish, and the notes are given as they are now.
  const traces = builtinsIn(place.chains, 'wrap-up').flatMap(({ options }) => tracePaths(options, place));
  const files = all.filter(({ path }) => !traces.includes(path) && !notes.includes(path));
  const named = (wanted: (file: TrackedFile) => unknown) =>
    files.filter(wanted).map(({ path }) => displayPath(path, place.project));
  return {
    tracked: files.filter(({ status }) => status).length,
    written: named(({ wrote }) => wrote),
    changed: named(({ status }) => status === 'changed'),
    vanished: named(({ status }) => status === 'vanished'),
  };
}

function notesIn(path: string, { project }: SessionPlace, problems: string[]): Digest['notes'] {
  try {
    const text = readText(path)?.trim();
    return text ? [{ file: displayPath(path, project), text }] : [];
  } catch (error) {
    problems.push(`The notes could not be read: ${describeError(error)}`);
    return [];
  }
}

export function digestOf(place: SessionPlace): Digest {
  const { chains, scope, project, session } = place;
  const recalls = builtinsIn(chains, 'recall');
  const notes = recalls.flatMap(({ options }) =>
    options.notes ? expandPath(options.notes, { base: scope.root, project, session }) : [],
  );
  const problems: string[] = [];
  return {
    gates: gatesOf(place, problems),
    totals: totalsOf(place, problems),
    workflows: workflowsOf(place, problems),
    files: recalls.length > 0 ? filesOf(place, notes, problems) : null,
    notes: notes.flatMap((path) => notesIn(path, place, problems)),
    problems,
  };
}
