import { userScope } from '../../store/scope.js';
import { compact, valueAt } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { peekJson } from '../common/peek.js';
import type { Stakes } from '../types/config.js';
import { codexConfigDir } from './entries.js';

export const codexStakes: Stakes = {
  connections: [
    {
      name: 'the model provider',
      endpoints: /^((profiles\..+\.)?(model_provider|(openai|chatgpt)_base_url)|model_providers\..+\.base_url)$/,
      credentials:
        /^(OPENAI_API_KEY|account_id|model_providers\..+\.(env_key|\w*bearer_token|\w*api_key|requires_openai_auth|(\w*headers|auth|query_params)\..+))$/,
      models: /^(model|review_model)$/,
      details: /^model_providers\./,
    },
  ],
  // A sign-in's tokens are renewed all the time, so the account stands for them.
  valuesBeside(file, scope) {
    const path = join(scope === 'user' ? dirname(file) : codexConfigDir(userScope()), 'auth.json');
    const auth = peekJson(path);
    const { OPENAI_API_KEY } = auth;
    const value = compact(
      OPENAI_API_KEY ? { OPENAI_API_KEY } : { account_id: valueAt(auth, ['tokens', 'account_id']) },
    );
    return [{ file: path, value, outranks: false }];
  },
  grants: ['sandbox_workspace_write.writable_roots'],
  bans: [],
  strictness: {
    approval_policy: ['untrusted', ['on-request', null], 'on-failure', 'never'],
    sandbox_mode: ['read-only', ['workspace-write', null], 'danger-full-access'],
    'sandbox_workspace_write.network_access': [[false, null], true],
    'features.hooks': [[true, null], false],
  },
  plugins: ['plugins', 'marketplaces'],
  commands: ['notify'],
};
