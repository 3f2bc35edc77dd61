import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { foldersUpward } from '../../host/packages/manifest.js';
import { portablePath } from '../../host/portable-path.js';
import { realPathOf } from '../../host/real-path.js';
import type { Finding, Report } from '../../messages/finding.js';
import type { Place } from '../../messages/input-error.js';
import { visible } from '../../messages/visible.js';
import { explain, isInFile } from './text.js';

/**
 * GitHub Actions workflow commands: one annotation for each finding, and a line of log for each report. GitHub
 * shows only a step's first ten errors, so one error of each report comes first, and says what to do.
 */
export function formatGithub(reports: readonly Report[]): string {
  const root = repositoryRoot();
  const leads: string[] = [];
  const rest: string[] = [];
  for (const { title, findings, summary } of reports) {
    const sorted = findings.toSorted((a, b) => Number(isAboutVersion(b)) - Number(isAboutVersion(a)));
    const lead = sorted.find(({ severity }) => severity === 'error');
    for (const finding of sorted) {
      if (finding === lead) leads.push(annotate(finding, title, root, `\n${summary}`));
      else rest.push(annotate(finding, title, root));
    }
    // The runner obeys a line that starts with "::", and "##[" anywhere in one.
    rest.push(`inkproof: ${visible(`${title}: ${summary}`).replaceAll('\n', ' ').replaceAll('##[', '## [')}`);
  }
  return [...leads, ...rest].map((line) => `${line}\n`).join('');
}

/** A finding about the version points at the line to edit, so it is annotated first. */
function isAboutVersion({ rule }: Finding): boolean {
  return rule.startsWith('version/');
}

/** GitHub takes paths from the top of the repository. In a workspace that is the outermost, not a submodule. */
function repositoryRoot(): string {
  const folders = foldersUpward(process.cwd());
  const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));
  const named = process.env['GITHUB_WORKSPACE'];
  const workspace = named ? folders.indexOf(realPathOf(named)) : -1;
  if (workspace < 0) return folders.find(isRepository) ?? process.cwd();
  return folders.slice(0, workspace + 1).findLast(isRepository) ?? folders[workspace]!;
}

function pathFrom(root: string, file: string): string {
  const path = realPathOf(file);
  return path.startsWith(root + sep) ? portablePath(path, root) : file;
}

const commands = { error: 'error', warning: 'warning', note: 'notice' };

/** `definedAt` is the place in the contract, for a finding about output that is in no file. */
function annotate(
  finding: Finding & { definedAt?: Place },
  report: string,
  root: string,
  advice = '',
): string {
  const { event, rule, severity } = finding;
  const { file, line, column }: Place = isInFile(finding) ? finding : (finding.definedAt ?? {});
  const place = file === undefined ? {} : { file: pathFrom(root, file), line, col: column };
  const properties = Object.entries({ ...place, title: event ? `${rule} in ${event}` : rule })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escape(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
  const subject =
    isInFile(finding) || finding.line === undefined ? report : `${report}, line ${finding.line}`;
  return `::${commands[severity]} ${properties.join(',')}::${escape(`${explain(finding)}\n${subject}${advice}`)}`;
}

function escape(text: string): string {
  return visible(text).replaceAll('%', '%25').replaceAll('\n', '%0A');
}
