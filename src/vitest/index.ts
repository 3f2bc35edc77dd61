import './matchers/register.js';
import { requireSupportedVersions } from './versions.js';

export { describeLive } from './describe-live.js';
export { describePty } from './describe-pty.js';

// The plugin has already checked the versions, and checking again would slow every test file down.
if (!process.env['INKPROOF_RUN_ID']) await requireSupportedVersions('.');
