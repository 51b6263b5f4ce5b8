import { BASELINE } from './sandbox.js';

/** Adopts the hooks in their order, and asks for a pin, for `sweep` to run last, and for the log of `usage`. */
export function adoptWholeJob(box) {
  box.must('init', '--ordered');
  box.apply(
    box
      .read(BASELINE)
      .replace('    mode: merge\n', '$&    pins: { model: opus }\n')
      .replace('  sweep:\n', '$&    cleanup: true\n')
      .replace('  usage:\n', '$&    expect: { file: logs/usage.jsonl, within: 1 }\n'),
  );
}
