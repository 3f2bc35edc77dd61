import { Text } from 'ink';
import { useEffect, useState } from 'react';

/** Starts `run` as it mounts, and shows what `run` last passed to its argument. */
export function Job({ run }) {
  const [text, setText] = useState('working');
  useEffect(() => void run(setText), [run]);
  return <Text>{text}</Text>;
}
