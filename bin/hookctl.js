#!/usr/bin/env node
// These checks come before any other code is loaded, since that code could not run far enough to explain itself.

function refuse(message) {
  console.error(`hookctl: ${message}`);
  process.exit(2);
}

if (process.platform === 'win32')
  refuse(
    'native Windows is not supported, because the hooks need a POSIX shell. Install hookctl and your agent in WSL.',
  );
if (typeof process.getBuiltinModule !== 'function')
  refuse(`Node 20.19 or later is needed, and ${process.execPath} is ${process.version}.`);

require('../dist/hookctl.cjs');
