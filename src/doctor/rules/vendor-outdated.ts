import { outdatedCopies } from '../analysis/vendor-lags.js';
import { defineRule } from '../rule.js';

export const vendorOutdated = defineRule({
  id: 'vendor-outdated',
  // The vendored hookctl or a vendored layer is not the installed one, or the vendored layers are not those of the
  // baseline.
  description: 'The vendored hookctl or a vendored layer is not the one that is installed',
  check: ({ plan }) => (plan ? outdatedCopies(plan) : []),
});
