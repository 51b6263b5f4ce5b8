import type { Expectation } from '../model/plan.js';

/** What an expectation asks for, in a few words. */
export function describeExpectation(expectation: Expectation): string {
  switch (expectation.kind) {
    case 'file':
      return expectation.contains ? `/${expectation.contains}/ in ${expectation.path}` : expectation.path;
    case 'output':
      return expectation.pattern ? `output that matches /${expectation.pattern}/` : 'output';
    case 'sqlite':
      return `${[expectation.table, expectation.column].filter(Boolean).join('.')} in ${expectation.path}`;
  }
}
