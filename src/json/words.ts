/** `toolCallId` and `tool_call_id` both give `tool call id`. */
export function wordsOf(key: string): string {
  const spaced = key.replaceAll(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.replaceAll(/[^a-z\d]+/g, ' ').trim();
}
