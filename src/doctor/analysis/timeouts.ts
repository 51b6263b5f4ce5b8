/** Long timeouts that people mean are whole minutes, and those that they mistake are whole seconds in milliseconds. */
export const looksLikeMilliseconds = (seconds: number) =>
  (seconds >= 3000 && seconds !== 3600 && seconds !== 7200) || (seconds >= 1000 && seconds % 500 === 0);
