const inOrder = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true }) < 0;

/** Whether one semantic version is older than another. False when either is unknown. */
export function isBefore(a: string | undefined, b: string | undefined): boolean {
  if (typeof a !== 'string' || typeof b !== 'string') return false;
  const partsOf = (version: string) => version.replace(/\+.*/, '').split(/-(.*)/);
  const [[release = '', preview], [otherRelease = '', otherPreview]] = [partsOf(a), partsOf(b)];
  if (release !== otherRelease) return inOrder(release, otherRelease);
  return preview !== undefined && (otherPreview === undefined || inOrder(preview, otherPreview));
}
