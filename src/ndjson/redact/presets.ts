/**
 * Names a ready-made set of rules.
 *
 * - `tokens` replaces numbers under `usage`, `input_tokens` and the like, but not limits such as
 * `maxOutputTokens`.
 * - `cost` replaces numbers under `cost`, `total_cost_usd` and the like.
 * - `text-durations` replaces `0.04s`, `12 ms` and `1m2s` in any string.
 */
export type Preset = 'tokens' | 'cost' | 'text-durations';

const numbers = (keys: string): object =>
  Object.fromEntries(keys.split(/\s+/).map((key) => [`**.${key}`, 'number']));

/** Rules for values that often vary, but that nothing in a stream tells apart from data. */
export const PRESETS: Record<Preset, object> = {
  tokens: numbers(
    `usage tokens input_tokens output_tokens total_tokens prompt_tokens completion_tokens cached_tokens
    reasoning_tokens cached_input_tokens cache_read_input_tokens cache_creation_input_tokens
    inputTokens outputTokens totalTokens promptTokens completionTokens cachedTokens reasoningTokens thinkingTokens
    cacheReadInputTokens cacheCreationInputTokens promptTokenCount candidatesTokenCount totalTokenCount`,
  ),
  cost: numbers('cost cost_usd costUsd costUSD total_cost totalCost total_cost_usd totalCostUsd'),
  'text-durations': {
    '**': {
      regex:
        /(?<![\w.-])(?:\d{1,4}[hm] ?){0,2}\d{1,12}(?:\.\d{1,12})? ?(?:[nuµμm]?s|(?:milli)?sec(?:ond)?s?)\b/,
      as: 'duration',
    },
  },
};
