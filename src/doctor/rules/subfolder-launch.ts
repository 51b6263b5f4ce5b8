import { workingFolder } from '../../support/errors.js';
import { realPath } from '../../support/files.js';
import { isInside } from '../../support/paths.js';
import { clientSetups } from '../analysis/client-setups.js';
import { defineRule } from '../rule.js';

export const subfolderLaunch = defineRule({
  id: 'subfolder-launch',
  description: "A client started in this folder would not load the project's hooks",
  onThisMachine: true,
  check(context) {
    const { kind, root } = context.scope;
    const here = realPath(workingFolder());
    if (kind === 'user' || here === root || !isInside(root, here)) return [];
    return clientSetups(context)
      .filter(({ diagnostics, setup }) => diagnostics.needsProjectRoot?.(setup))
      .map(({ config, setup: { governed } }) => {
        const noRepair = governed ? ', and the repair plugin will not load' : '';
        const alternative = governed ? `, or with \`hookctl run -- ${config.program}\`` : '';
        return {
          severity: 'info',
          message: `Started from this subfolder, ${config.title} loads none of the project's hooks${noRepair}.`,
          fix: `Start it in ${root}${alternative}.`,
        };
      });
  },
});
