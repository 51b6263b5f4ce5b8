// A call as a `run` script writes it: its process id, folder, three arguments and variables, each ended by a NUL. Then
// come an empty field and the payload. A shell variable cannot hold a NUL, so nothing needs quoting.

export interface Call {
  /** The process id of the script. */
  caller: number;
  cwd: string;
  /** FOLDER CLIENT EVENT, as for a cold dispatcher. */
  argv: string[];
  env: NodeJS.ProcessEnv;
  stdin: Buffer;
}

const NEWLINE = 10;

/** Undefined until the bytes hold a whole call. They must end with a NUL. */
export function parseCall(bytes: Buffer): Call | undefined {
  const end = bytes.indexOf('\0\0');
  if (end < 0 || bytes.length === end + 2) return undefined;
  const [caller, cwd = '', folder = '', client = '', event = '', ...pairs] = bytes.toString('utf8', 0, end).split('\0');
  const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
  // The client ends its payload with a newline, which the shell has dropped.
  bytes[bytes.length - 1] = NEWLINE;
  return { caller: Number(caller), cwd, argv: [folder, client, event], env, stdin: bytes.subarray(end + 2) };
}
