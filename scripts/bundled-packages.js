// What the build says of the packages that it bundles, which no user's lock file shows.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each package that one of esbuild's metafiles names, once, in order of name. */
export function bundledPackages(root, metafiles) {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const packages = [...folders].map((relative) => {
    const folder = join(root, relative);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    return [`${name}@${version}`, { name, version, license, folder }];
  });
  return [...new Map(packages).values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

/** Their licences must travel with their code. */
export function licenceNotices(packages) {
  const notices = packages.map(({ name, version, license, folder }) => {
    const file = readdirSync(folder)
      .sort()
      .find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}

const component = (type, { name, version, license }) => ({
  type,
  name,
  version,
  purl: `pkg:npm/${name.replace('@', '%40')}@${version}`,
  licenses: license && [{ expression: license }],
});

/** A software bill of materials in CycloneDX, which vulnerability scanners read. */
export const billOfMaterials = (own, packages) => ({
  bomFormat: 'CycloneDX',
  specVersion: '1.5',
  version: 1,
  metadata: { component: component('application', own) },
  components: packages.map((each) => component('library', each)),
});
