export const frameworks = { react: 'React', vue: 'Vue', vanilla: 'Vanilla' } as const;
export const features = { tests: 'Tests', lint: 'Linting', ci: 'CI workflow' } as const;

export type Framework = keyof typeof frameworks;
export type Feature = keyof typeof features;

export interface Answers {
  framework: Framework;
  name: string;
  features: Feature[];
}

export const defaults: Answers = { framework: 'react', name: 'my-app', features: ['tests'] };

/** Why npm would refuse this package name, if it would. */
export function findNameFault(name: string): string | undefined {
  if (name.length > 214) return 'Use at most 214 characters.';
  if (!/^[a-z0-9][a-z0-9._-]*$/.test(name)) return 'Use lowercase letters, digits and dashes, as in my-app.';
  return undefined;
}

/** The project's files, by path. */
export function planFiles({ framework, name, features: chosen }: Answers): Record<string, string> {
  const has = (feature: Feature): boolean => chosen.includes(feature);
  const { dependencies, source } = starters[framework];
  const manifest = {
    name,
    private: true,
    type: 'module',
    scripts: {
      dev: 'vite',
      build: 'vite build',
      ...(has('tests') && { test: 'vitest run' }),
      ...(has('lint') && { lint: 'oxlint' }),
    },
    dependencies,
    devDependencies: {
      vite: '^7.0.0',
      ...(has('tests') && { vitest: '^4.0.0' }),
      ...(has('lint') && { oxlint: '^1.0.0' }),
    },
  };
  const steps = ['npm install', has('lint') && 'npm run lint', has('tests') && 'npm test', 'npm run build'];
  return {
    'package.json': lines(JSON.stringify(manifest, null, 2)),
    'README.md': lines(`# ${name}`, '', 'Run `npm install`, then `npm run dev`.'),
    'index.html': lines(
      '<!doctype html>',
      `<title>${name}</title>`,
      '<div id="app"></div>',
      '<script type="module" src="/src/main.js"></script>',
    ),
    'src/greeting.js': lines(`export const greeting = 'Hello from ${name}';`),
    'src/main.js': lines("import { greeting } from './greeting.js';", ...source),
    ...(has('tests') && {
      'src/greeting.test.js': lines(
        "import { expect, test } from 'vitest';",
        "import { greeting } from './greeting.js';",
        '',
        `test('greets by name', () => expect(greeting).toBe('Hello from ${name}'));`,
      ),
    }),
    ...(has('lint') && { '.oxlintrc.json': lines('{ "categories": { "correctness": "error" } }') }),
    ...(has('ci') && {
      '.github/workflows/ci.yml': lines(
        'on: [push, pull_request]',
        'jobs:',
        '  check:',
        '    runs-on: ubuntu-latest',
        '    steps:',
        '      - uses: actions/checkout@v4',
        ...steps.filter(Boolean).map((step) => `      - run: ${step}`),
      ),
    }),
  };
}

const starters: Record<Framework, { dependencies: Record<string, string>; source: string[] }> = {
  react: {
    dependencies: { react: '^19.0.0', 'react-dom': '^19.0.0' },
    source: [
      "import { createElement } from 'react';",
      "import { createRoot } from 'react-dom/client';",
      '',
      "createRoot(document.querySelector('#app')).render(createElement('h1', null, greeting));",
    ],
  },
  vue: {
    dependencies: { vue: '^3.5.0' },
    source: ["import { createApp, h } from 'vue';", '', "createApp(() => h('h1', greeting)).mount('#app');"],
  },
  vanilla: { dependencies: {}, source: ['', "document.querySelector('#app').textContent = greeting;"] },
};

function lines(...text: string[]): string {
  return `${text.join('\n')}\n`;
}
