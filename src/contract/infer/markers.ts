import { isObject, type JsonObject } from '../../json/value.js';
import { createEventNamer } from '../../ndjson/event-name.js';
import { findDiscriminator, isSuggestive } from './discriminator.js';
import { isLabel, type StabilityTest } from './words.js';

/** How objects are named: by the values of some fields or, where a line has none, by the key that it has. */
export interface Scheme {
  discriminator: string[];
  markers: string[];
}

export function findScheme(events: readonly JsonObject[], isStable: StabilityTest): Scheme {
  const withMarkers = (discriminator: string[], fits: MarkerTest): Scheme | undefined => {
    const nameOf = createEventNamer(discriminator);
    const markers = findMarkers(
      events.filter((event) => nameOf(event) === ''),
      fits,
    );
    return markers && { discriminator, markers };
  };

  if (events.some((event) => 'jsonrpc' in event || ('id' in event && 'result' in event && !hasType(event)))) {
    const hasCalls = events.some(({ method }) => typeof method === 'string');
    const scheme = withMarkers(hasCalls ? ['method'] : [], (key) => key === 'result' || key === 'error');
    if (scheme && (hasCalls || scheme.markers.length > 0)) return scheme;
  }

  const discriminator = findDiscriminator(events, isStable);
  const namesAll = (paths: string[]): boolean => events.map(createEventNamer(paths)).every(Boolean);
  const suggestive = discriminator.filter(isSuggestive);
  if (namesAll(suggestive) || discriminator.some((path) => namesAll([path])))
    return { discriminator, markers: [] };
  // No single field names every line, so the lines may be named by which key they have.
  const isUsable = namesAll(discriminator) || discriminator.length === 0;
  const fits = createMarkerTest(suggestive, isStable);
  // Lines that differ in some plain field, as those of a log do, are not yet events of different kinds.
  const isWrapper: MarkerTest = (key, event) =>
    fits(key, event) && (isObject(event[key]) || Object.keys(event).length === 1);
  const scheme = withMarkers(suggestive, isUsable ? isWrapper : fits);
  if (scheme && suggestive.length + scheme.markers.length > 1) return scheme;
  return { discriminator: isUsable || suggestive.length > 0 ? discriminator : [], markers: [] };
}

export type MarkerTest = (key: string, event: JsonObject) => boolean;

/**
 * With a discriminator, a key names an event only if it holds an object. Any other unnamed line is taken to lack its
 * discriminator.
 */
export function createMarkerTest(discriminator: string[], isStable: StabilityTest): MarkerTest {
  return (key, event) =>
    isLabel(key) && isStable(key) && (discriminator.length === 0 || isObject(event[key]));
}

/** Keys of which each event has exactly one, if there are such. */
export function findMarkers(events: readonly JsonObject[], fits: MarkerTest): string[] | undefined {
  const holders = new Map<string, { at: number[]; wraps: boolean; fits: boolean }>();
  events.forEach((event, at) => {
    for (const [key, value] of Object.entries(event)) {
      if (!holders.has(key)) holders.set(key, { at: [], wraps: isObject(value), fits: fits(key, event) });
      holders.get(key)!.at.push(at);
    }
  });
  const candidates = [...holders]
    .filter(([, holder]) => holder.fits)
    .sort(([, a], [, b]) => Number(b.wraps) - Number(a.wraps) || b.at.length - a.at.length);
  const cover = (keys: typeof candidates): string[] | undefined => {
    const marked = new Set<number>();
    const markers: string[] = [];
    for (const [key, { at }] of keys) {
      if (at.some((one) => marked.has(one))) continue;
      markers.push(key);
      for (const one of at) marked.add(one);
    }
    return marked.size === events.length && markers.length <= maxMarkers ? markers : undefined;
  };
  // A key that every line has tells none apart, so it is the last resort.
  return cover(candidates.filter(([, { at }]) => at.length < events.length)) ?? cover(candidates);
}

const maxMarkers = 100;

function hasType(event: JsonObject): boolean {
  return Object.keys(event).some((key) => key !== 'result' && isLabel(key) && isSuggestive(key));
}
