import { CLIENTS } from '../clients/index.js';
import { currentFolder, isCurrentProfile } from '../clients/profiles.js';
import type { Change } from '../model/change.js';
import type { Profile } from '../model/profile.js';
import type { Plan } from '../plan/compile.js';
import { ungovernedFolders } from '../plan/profiles.js';
import { UserError } from '../support/errors.js';
import { groupBy } from '../support/json.js';
import { dirname } from '../support/path.js';
import { displayPath } from '../support/paths.js';
import { suggestion } from '../support/suggest.js';
import { say } from './output.js';

/** Names the folders that a command is about, where there is more than the usual one. */
export function sayProfiles(plan: Plan): void {
  for (const client of plan.clients) {
    const own = plan.profiles.filter((profile) => profile.client === client);
    const label = (profile: Profile) =>
      `${profile.name ?? 'unnamed'} (${displayPath(profile.dir)}${isCurrentProfile(profile) ? ', in use here' : ''})`;
    if (own.length > 1 || own[0]?.name) say(`${CLIENTS[client].title} profiles: ${own.map(label).join(', ')}`);
  }
  for (const { client } of ungovernedFolders(plan))
    say(`${displayPath(currentFolder(client))} is in use here, and is no profile. \`hookctl init --user\` adds it.`);
}

export function sayFormerProfiles({ files }: Plan, changes: readonly Change[]): void {
  const former = changes.filter(
    ({ file, profile, target }) => profile && target.type === 'entries' && !files.some(({ path }) => path === file),
  );
  for (const [file, [first]] of groupBy(former, ({ file }) => file))
    say(
      `The profile "${first?.profile}" has left the baseline, so none of the baseline's hooks run in ${displayPath(dirname(file))}. Its settings stay as they are. \`hookctl undo --user --list\` has the backup of any hooks that init took from it.`,
    );
}

/** Each client's profile of this name. Throws when there is none. */
export function profilesNamed(profiles: readonly Profile[], name: string): Profile[] {
  const found = profiles.filter((profile) => profile.name === name);
  if (found.length > 0) return found;
  const names = [...new Set(profiles.flatMap((profile) => profile.name ?? []))];
  throw new UserError(`The user's baseline has no profile "${name}". ${suggestion(name, names)}`);
}
