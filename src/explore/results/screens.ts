import type { View } from '../app/views.js';
import { edits } from '../search/actions.js';
import { areAlike } from '../search/likeness.js';
import type { Place, Places } from '../search/places.js';

/** How many views of each place are compared with those of other places. */
const MOST_VIEWS = 8;

/**
 * Gives the places that make up each place's screen. They are those between which a step stayed on one screen or toggled a word,
 * and those whose words differ only in what the user has typed or chosen.
 */
export function groupPlaces(known: Places): Map<Place, Place[]> {
  const places = known.all;
  const screens = new Map(places.map((place) => [place, [place]]));
  const leadsTo = (from: Place[], to: Place[]): boolean =>
    from.some(({ routes }) =>
      [...routes.values()].some((route) => !route.stays && !edits(route.action) && to.includes(route.to!)),
    );
  function join(one: Place, other: Place): void {
    const [kept, gone] = [screens.get(one)!, screens.get(other)!];
    if (kept === gone) return;
    kept.push(...gone);
    for (const place of gone) screens.set(place, kept);
  }

  // Typing may clear an error that Enter has shown. That error is still a screen, whose copy the outline should guard.
  for (const place of places) {
    for (const { to, stays } of place.routes.values())
      if (to && stays && !leadsTo([to], [place]) && !leadsTo([place], [to])) join(place, to);
  }
  for (const place of places) {
    for (const { action, to } of place.routes.values())
      if (to && to.routes.has(`${action}\n${place.id}\n`) && isToggled(place.views[0]!, to.views[0]!))
        join(place, to);
  }
  const mask = known.createMask();
  const forms = places.map(({ views }) => views.slice(0, MOST_VIEWS).map(mask));
  places.forEach((place, index) => {
    for (const [at, other] of places.slice(0, index).entries()) {
      const [own, others] = [screens.get(place)!, screens.get(other)!];
      if (own === others) continue;
      const pairs = forms[index]!.flatMap((one) =>
        forms[at]!.flatMap((two) => (areAlike(one, two) ? { one, two } : [])),
      );
      // Where a key leads from one to the other, they are one screen only if a value has changed between equal words.
      const isValue = pairs.some(
        ({ one, two }) =>
          one.fixed.join() === two.fixed.join() && one.view.fixed.join() !== two.view.fixed.join(),
      );
      if (isValue || (pairs.length > 0 && !leadsTo(own, others) && !leadsTo(others, own))) join(other, place);
    }
  });
  return screens;
}

/** Whether all that differs is one word in a line of several, as in "Verbose: on". */
function isToggled(one: View, other: View): boolean {
  const changed = one.fixed.flatMap((line, index) => (line === other.fixed[index] ? [] : index));
  if (one.shape !== other.shape || one.items.join() !== other.items.join()) return false;
  if (one.fixed.length !== other.fixed.length || changed.length !== 1) return false;
  const [words = [], others = []] = [one, other].map(({ fixed }) => fixed[changed[0]!]!.split(' '));
  const different = words.filter((word, index) => word !== others[index]);
  return words.length > 1 && words.length === others.length && different.length === 1;
}
