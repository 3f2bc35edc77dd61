import { explore, renderScreen } from 'inkproof';

/** Explores an app, and gives its map and findings whether it has any or not. */
export async function found(create, options = {}) {
  try {
    return { map: await explore(create, options), findings: [], message: '' };
  } catch (error) {
    if (!error.findings) throw error;
    return error;
  }
}

/** Each finding as its kind and the arguments of its steps. */
export async function findingsOf(create, options = {}) {
  const { findings } = await found(create, options);
  return findings.map(({ kind, steps }) => [kind, ...steps.map(([, argument]) => argument)].join(' '));
}

/** Takes a finding's steps as a user's test would. */
export async function replay(element, { steps, columns, rows }) {
  const screen = await renderScreen(element, { columns, rows });
  for (const [call, argument] of steps) await screen[call](argument);
  return screen;
}
