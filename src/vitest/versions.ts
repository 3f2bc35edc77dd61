import { createRequire } from 'node:module';

/** Throws one sentence, with the command that puts it right, unless this Node and this vitest are supported. */
export async function requireSupportedVersions(folder: string): Promise<void> {
  // Code that few tests need is loaded on first use, with require().
  if (!process.features.require_module) {
    throw new Error(
      `Node ${process.versions.node} cannot require() an ES module, so use Node 20.19, 22.12 or later, as with: nvm install 24`,
    );
  }
  const { version } = createRequire(import.meta.url)('vitest/package.json') as { version: string };
  const { describeUnsupported } = await import('../host/packages/supported.js');
  const sentence = await describeUnsupported('vitest', version, folder);
  if (sentence) throw new Error(sentence);
}
