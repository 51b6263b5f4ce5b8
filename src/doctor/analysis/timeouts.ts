/**
 * An intended long timeout is usually whole minutes. A mistaken one is usually whole seconds, written in milliseconds.
 */
export const looksLikeMilliseconds = (seconds: number) =>
  (seconds >= 3000 && seconds !== 3600 && seconds !== 7200) || (seconds >= 1000 && seconds % 500 === 0);
