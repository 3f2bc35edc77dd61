/** Spells out what a terminal would obey or hide, and what XML cannot hold. Newlines stay. */
export function visible(text: string): string {
  return text.replaceAll(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff\p{Surrogate}]/gu,
    escapeUnit,
  );
}

/** One UTF-16 unit as JSON and regular expressions spell it, such as `\u001b`. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Text for one line or table cell of Markdown, where none of it is markup. */
export function escapeMarkdown(text: string): string {
  // An underscore inside a word starts no emphasis, and most event names have one.
  const markup = /[\\`*[\]<>|&~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
  return visible(text).replaceAll(markup, '\\$&').replaceAll('\n', '<br>');
}

/** The start of a text, in quotes. */
export function quoteText(text: string, most = 60): string {
  return JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
}
