#!/usr/bin/env node
// Gives the agent context: whatever this prints on stdout. The event arrives as JSON on stdin.
// Try it: hookctl test {{id}}
console.log(`Today is ${new Date().toLocaleDateString('sv')}.`);
