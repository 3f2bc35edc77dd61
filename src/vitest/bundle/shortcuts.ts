/**
 * Two of Ink's dependencies spend a fifth of a test file's time starting up. These edits to the bundled copy
 * give the same results sooner. Each applies only to the exact text that it was written for.
 */
const shortcuts: { file: RegExp; from: string; to: string }[] = [
  {
    // V8 expands this property to thousands of strings. Each of them has one of the characters that is tested first.
    file: /[\\/]string-width[\\/]index\.js$/,
    from: 'const rgiEmojiRegex = /^\\p{RGI_Emoji}$/v;',
    to: `const rgiEmojiRegex = {
      test(text) {
        return /[\\p{Emoji_Presentation}\\uFE0F]/u.test(text) && (this.full ??= new RegExp('^\\\\p{RGI_Emoji}$', 'v')).test(text);
      },
    };`,
  },
  {
    // Yoga fetches its WebAssembly from a data URL, which loads all of Node's HTTP client. Without fetch, it decodes it.
    file: /[\\/]yoga-wasm-base64-esm\.js$/,
    from: 'var loadYoga =',
    to: 'const fetch = undefined; var loadYoga =',
  },
];

export function takeShortcuts(file: string, source: string): string {
  const shortcut = shortcuts.find((each) => each.file.test(file));
  return shortcut ? source.replace(shortcut.from, () => shortcut.to) : source;
}
