// Where hookctl and Node are, so that a `run` script finds them when neither is on the client's PATH.
// The scripts that users have committed read this file: Node on the first line, the package on the second.

import { join } from 'node:path';
import { writePrivate } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { nodePath } from '../support/system.js';
import { stateHome } from './scope.js';

export const locationPath = () => join(stateHome(), 'location');

export function recordLocation(): void {
  writePrivate(locationPath(), `${nodePath}\n${packageRoot}\n`);
}
