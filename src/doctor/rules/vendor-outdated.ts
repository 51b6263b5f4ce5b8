import { outdatedCopies } from '../analysis/vendor-lags.js';
import { defineRule } from '../rule.js';

export const vendorOutdated = defineRule({
  id: 'vendor-outdated',
  description: 'The vendored hookctl or a vendored layer is not the one that is installed',
  check: ({ plan }) => (plan ? outdatedCopies(plan) : []),
});
