import './matchers/register.js';
import { requireSupportedVersions } from './versions.js';

export { describeLive } from './describe-live.js';
export { describePty } from './describe-pty.js';

// The plugin has checked already, and the check would slow every test file down.
if (!process.env['INKPROOF_RUN_ID']) await requireSupportedVersions('.');
