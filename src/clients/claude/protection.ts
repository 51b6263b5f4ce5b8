import type { Scope } from '../../model/plan.js';
import type { JsonObject } from '../../support/json.js';
import { relative } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import type { ProtectedPaths } from '../types/config.js';

/** A rule and the sandbox spell the same path differently. In a rule, one slash is the project and two are the root. */
export function spellingsOf(file: string, { kind, root }: Scope): { rule: string; sandbox: string } {
  if (kind === 'project') return { rule: `/${relative(root, file)}`, sandbox: `./${relative(root, file)}` };
  const inHome = `~/${relative(homeFolder(), file)}`;
  return isInside(homeFolder(), file) ? { rule: inHome, sandbox: inHome } : { rule: `/${file}`, sandbox: file };
}

/**
 * The sandbox's list has no effect until the user turns the sandbox on. It leaves packages out, because a package manager
 * could then no longer install them, and absent files, because the sandbox may put an empty file in the place of one.
 */
export function claudeProtection(scope: Scope, { files, absent, packages }: ProtectedPaths): JsonObject {
  const paths = files.map((file) => spellingsOf(file, scope));
  const patterns = [
    ...[...files, ...absent].sort().map((file) => spellingsOf(file, scope).rule),
    ...packages.map((name) => `/**/node_modules/${name}/**`),
  ];
  return {
    permissions: { ask: patterns.map((pattern) => `Edit(${pattern})`) },
    sandbox: { filesystem: { denyWrite: paths.map(({ sandbox }) => sandbox) } },
  };
}
