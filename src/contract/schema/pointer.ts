import { tolerate } from '../../host/tolerate.js';
import type { Path } from '../../json/selector.js';

/** The keys along a `$ref`, unless it is no pointer within the schema. */
export function stepsOf(reference: string): string[] | undefined {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  const steps = reference.split('/').slice(1);
  return tolerate(() =>
    steps.map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~')),
  );
}

/** The inverse of `stepsOf`. */
export function pointerTo(steps: Path): string {
  const escape = (step: string): string =>
    step
      .replaceAll('~', '~0')
      .replaceAll('/', '~1')
      .replace(/[%#\s]/g, encodeURIComponent);
  return `#${steps.map((step) => `/${escape(String(step))}`).join('')}`;
}
