#!/usr/bin/env node
// These checks come before any other code is loaded, since that code could not run far enough to explain itself.

const { existsSync, writeSync } = require('node:fs');
const { dirname, join } = require('node:path');

function refuse(message) {
  console.error(`hookctl: ${message}`);
  process.exit(2);
}

// A `run` script that finds only a shim asks what is behind it. See try_shim in templates/run.sh.
if (process.env.HOOKCTL_LOCATE) {
  writeSync(1, `<node>${process.execPath}<copy>${dirname(__dirname)}</copy>\n`);
  process.exit(0);
}

if (typeof process.getBuiltinModule !== 'function')
  refuse(`Node 20.19 or later is needed, and ${process.execPath} is ${process.version}.`);
if (!existsSync(join(__dirname, '../dist')))
  refuse(
    `${dirname(__dirname)} was never built, as when install scripts are refused. Install hookctl's tarball, which npm pack makes in its repository.`,
  );

require('../dist/hookctl.cjs');
