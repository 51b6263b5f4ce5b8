// Stands for `node:process`. Loading that module reads the process's title, which aborts Node on Windows if there is none.
module.exports = process;
