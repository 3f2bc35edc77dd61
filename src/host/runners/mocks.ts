import { shared } from '../shared.js';

type CreateMock = () => { (): unknown; mock: { invocationCallOrder: number[] } };

/** The runner's way to make a mock function, where its set-up file has supplied one. */
export const runnerMocks: { create?: CreateMock } = shared('mocks', () => ({}));

/** Whether `work` calls any of the runner's mocks. The runner numbers their calls in one sequence, so a gap shows that. */
export async function callsMock(work: () => Promise<unknown>): Promise<boolean> {
  const marker = runnerMocks.create?.();
  marker?.();
  await work();
  marker?.();
  const [before = 0, after = 1] = marker?.mock.invocationCallOrder ?? [];
  return after > before + 1;
}
