// Takes the `prepare` script out of package.json while the package is packed, and puts it back afterwards.
//
// An install from git needs that script. In a tarball, which is built already, npm would warn about it, and refuse it under
// --strict-allow-scripts. The second step needs nothing from the first, so the next pack mends one that was interrupted.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const file = join(import.meta.dirname, '..', 'package.json');
const manifest = JSON.parse(readFileSync(file, 'utf8'));
const { prepare: _, ...others } = manifest.scripts;
manifest.scripts = process.argv[2] === 'before' ? others : { prepare: 'node scripts/prepare.js', ...others };
writeFileSync(`${file}.new`, `${JSON.stringify(manifest, null, 2)}\n`);
renameSync(`${file}.new`, file);
