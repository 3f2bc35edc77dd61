/** The versions that inkproof works with, each as `>=X.Y.0 <Z`. Its peer ranges are open, so that they never block an install. */
export const supported = {
  node: { title: 'Node', range: '>=20.19.0' },
  ink: { title: 'Ink', range: '>=4.4.0 <9' },
  react: { title: 'React', range: '>=18.0.0 <20' },
  vitest: { title: 'vitest', range: '>=2.1.0 <6' },
} as const;

export type SupportedName = keyof typeof supported;

/** One sentence with the command that puts it right, or `undefined` if the version is supported. */
export async function describeUnsupported(
  name: SupportedName,
  version: string,
  folder: string,
): Promise<string | undefined> {
  const { title, range } = supported[name];
  // Every test file asks this, and loading semver would take longer than rendering a screen.
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const [leastMajor = 0, leastMinor = 0, , tooNew = Infinity] = range.match(/\d+/g)!.map(Number);
  if (major < tooNew && (major - leastMajor || minor - leastMinor) >= 0) return undefined;
  // Every run checks its versions, and few need upgrade advice, so that code is loaded only here.
  const { findRemedy } = await import('./upgrade.js');
  const remedy = await findRemedy(name, version, range, folder);
  return remedy && `${title} ${version} ${remedy}`;
}
