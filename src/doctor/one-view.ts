// A project's hooks run beside the user's, so both scopes are examined, and many faults are found in both.

import { groupBy } from '../support/json.js';
import type { Finding } from './finding.js';
import { byGravity, findingKey } from './runner.js';

const placeKey = ({ id, file, line }: Finding) => [id, file, line].join();

/**
 * Maps each of the project's findings to the user's finding for the same fault. The two may be worded differently, as
 * when one counts the runs of one project and the other of all. So the unmatched findings at one location are paired
 * up.
 */
function twinsOf(project: readonly Finding[], user: readonly Finding[]): Map<Finding, Finding> {
  const twins = new Map<Finding, Finding>();
  const unpaired = new Set(user);
  const pair = (findings: readonly Finding[], keyOf: (finding: Finding) => string) => {
    const candidates = groupBy([...unpaired], keyOf);
    for (const finding of findings) {
      const twin = candidates.get(keyOf(finding))?.shift();
      if (twin && unpaired.delete(twin)) twins.set(finding, twin);
    }
  };
  pair(project, findingKey);
  pair(
    project.filter((finding) => finding.file && !twins.has(finding)),
    placeKey,
  );
  return twins;
}

const saysMore = (finding: Finding, twin: Finding) =>
  byGravity(finding, twin) < 0 || (byGravity(finding, twin) === 0 && Boolean(finding.repair) && !twin.repair);

/** What a project adds to the user's findings. */
export function beyondUser(project: readonly Finding[], user: readonly Finding[]): Finding[] {
  const twins = twinsOf(project, user);
  return project.filter((finding) => {
    const twin = twins.get(finding);
    return !twin || saysMore(finding, twin);
  });
}

/** The findings of both, each once. A hook keeps the id that it has in the project. */
export function withUser(project: readonly Finding[], user: readonly Finding[]): Finding[] {
  const twins = twinsOf(project, user);
  const paired = new Set(twins.values());
  const merged = project.map((finding) => {
    const twin = twins.get(finding);
    if (!twin) return finding;
    return { ...(saysMore(finding, twin) ? finding : twin), hook: finding.hook, repair: twin.repair ?? finding.repair };
  });
  return [...merged, ...user.filter((finding) => !paired.has(finding))];
}
