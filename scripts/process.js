// Stands for `node:process`. A bundle copies each property of a module that it imports, and on Windows Node aborts if
// `title` is read in a console that has none.
export default process;
export const { env, execArgv, execPath, hrtime, platform } = process;
export const cwd = () => process.cwd();
