import semver from 'semver';
import { findInstalled } from '../../host/packages/manifest.js';
import { addCommand, installCommand } from '../../host/packages/package-manager.js';
import { describeUnsupported, supported, type SupportedName } from '../../host/packages/supported.js';
import { majorOf, type Project } from './project.js';
import type { Runner } from './runner.js';

export interface Requirements {
  /** A sentence for each package whose version is not supported, with the command that upgrades it. */
  unsupported: string[];
  /** The commands that install what is missing, in order. */
  commands: string[];
}

/** A project with no `runner` tests no screens, and so needs only inkproof. */
export async function checkRequirements(project: Project, runner: Runner | undefined): Promise<Requirements> {
  const { folder, declared, agent } = project;
  const judged: SupportedName[] = runner ? ['ink', 'react'] : [];
  if (runner?.name === 'vitest') judged.push('vitest');
  const sentences = new Map<string, string>();
  for (const name of judged) {
    const version = versionToJudge(project, name);
    const sentence = version && (await describeUnsupported(name, version, folder));
    // One command upgrades both Ink and React, and it is given once.
    const command = sentence?.split('so run: ')[1];
    if (sentence && command && !sentences.has(command)) sentences.set(command, sentence);
  }

  const isMissing = (name: string): boolean => !(name in declared) && !findInstalled(folder, name);
  const runtime = runner ? Object.entries(chooseInk(project)).filter(([name]) => isMissing(name)) : [];
  const development = [
    ...(runner?.name === 'vitest' ? chooseVitest(project, isMissing('vitest')) : []),
    ...(isMissing('inkproof') ? ['inkproof'] : []),
  ];
  const commands = [
    ...(runtime.length > 0 ? [runtime.map(([name, range]) => `${name}@${range}`)] : []),
    ...(development.length > 0 ? [['-D', ...development]] : []),
  ].map((words) => addCommand(agent, words, folder));
  const needsInstall = [...judged, 'inkproof'].some(
    (name) => name in declared && !findInstalled(folder, name),
  );
  return {
    unsupported: [...sentences.values()],
    commands: needsInstall && commands.length === 0 ? [installCommand(agent)] : commands,
  };
}

/** Ink 4 and 5 run only on React 18, and later ones only on React 19. Ink 7 and later need Node 22. */
function chooseInk(project: Project): { ink: string; react: string } {
  const isOnReact18 = (majorOf(project, 'ink') ?? 6) < 6 || (majorOf(project, 'react') ?? 19) < 19;
  return isOnReact18 ? { ink: '^5.2.1', react: '^18.3.1' } : { ink: '^6.8.0', react: '^19.3.0' };
}

function chooseVitest({ folder, agent, declared }: Project, isMissing: boolean): string[] {
  // These are the Node versions that vitest 4 and Vite 8 both run on.
  const isMainstream = semver.satisfies(process.versions.node, '^20.19 || ^22.12 || >=24');
  const vite = isMainstream ? 'vite@^8.0.0' : 'vite@^6.4.0';
  if (isMissing) return isMainstream ? ['vitest@^4.1.4'] : ['vitest@^3.2.4', vite];
  // vitest 5 has Vite only as a peer, and Yarn installs no peers.
  const vitest = findInstalled(folder, 'vitest');
  const lacksVite = agent.startsWith('yarn') && vitest && !findInstalled(vitest.folder, 'vite');
  return lacksVite && !('vite' in declared) ? [vite] : [];
}

/** The installed version. Before an install, the lowest declared one, if no declared one is supported. */
function versionToJudge({ folder, declared }: Project, name: SupportedName): string | undefined {
  const installed = findInstalled(folder, name)?.version;
  if (installed !== undefined) return installed;
  const range = name in declared ? semver.validRange(declared[name]) : null;
  if (range === null || semver.intersects(range, supported[name].range)) return undefined;
  return semver.minVersion(range)?.version;
}
