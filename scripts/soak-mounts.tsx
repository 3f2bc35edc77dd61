import { Spinner } from '@inkjs/ui';
import { Box, Static, Text, useInput } from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import { type ReactNode, useState } from 'react';

// The argument scales the count, as that of the soak does.
const MOUNTS_PER_SAMPLE = Math.ceil(1000 * Number(process.argv[2] ?? 1));
const MOUNTS = 5 * MOUNTS_PER_SAMPLE;
const MOST_GROWTH = 4 * 2 ** 20;

function App(): ReactNode {
  const [keys, setKeys] = useState<string[]>([]);
  useInput((input) => setKeys([...keys, input]));
  return (
    <Box borderStyle="round">
      <Static items={keys}>{(key) => <Text key={key}>{key}</Text>}</Static>
      <Spinner label="working" />
    </Box>
  );
}

const warnings: Error[] = [];
process.on('warning', (warning) => warnings.push(warning));

const samples: number[] = [];
for (let mount = 1; mount <= MOUNTS; mount++) {
  if (mount % 2 === 0) renderSnapshot(<App />);
  else {
    const screen = await renderScreen(<App />);
    await screen.press('a');
    await screen.advance(80);
    await screen.close();
  }
  if (mount % MOUNTS_PER_SAMPLE > 0) continue;
  globalThis.gc?.();
  // `external` holds Yoga's WebAssembly memory.
  const { heapUsed, external } = process.memoryUsage();
  samples.push(heapUsed + external);
}

const growth = (samples.at(-1) ?? 0) - (samples[0] ?? 0);
console.log(
  `${MOUNTS} mounts: ${samples.map((bytes) => (bytes / 2 ** 20).toFixed(1)).join(', ')} MB after each ${MOUNTS_PER_SAMPLE}; ${warnings.length} warnings`,
);
if (growth > MOST_GROWTH || warnings.length > 0) process.exitCode = 1;
