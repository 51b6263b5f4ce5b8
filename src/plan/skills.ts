import { isSkill } from '../clients/common/skill.js';
import type { DesiredFile } from '../model/desired.js';
import type { Scope } from '../model/plan.js';
import { isSamePath } from '../support/files.js';
import { outsideFence } from './fence.js';

/** A skill that several clients share is written once. A project does without one that a link would lead elsewhere. */
export function withoutSpareSkills(files: readonly DesiredFile[], { kind, root }: Scope): DesiredFile[] {
  const skills = files.filter((file) => file.kind === 'own' && isSkill(file.path));
  const isSpare = (skill: DesiredFile) =>
    skills.find(({ path }) => isSamePath(path, skill.path)) !== skill ||
    (kind === 'project' && outsideFence(skill.path, root));
  return files.filter((file) => !skills.includes(file) || !isSpare(file));
}
