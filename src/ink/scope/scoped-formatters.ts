import type { Overrides } from '../../host/overrides.js';
import { currentScope } from './scope.js';

type Format = (date?: Date | number) => unknown;

const RealIntl = Intl;
const { prototype } = Intl.DateTimeFormat;
const realMembers: object = Object.create(null, Object.getOwnPropertyDescriptors(prototype));

/** An `Intl.DateTimeFormat` that is given no date reads the system's clock. This gives it the app's. */
export function overrideFormatters(overrides: Overrides): void {
  overrides.wrap(prototype, 'formatToParts', formatHandler);
  // `format` is a getter, which gives a function that is bound to its formatter.
  overrides.intercept(prototype, 'format', (formatter) => {
    const format = Reflect.get(realMembers, 'format', formatter) as Format;
    return currentScope() ? new Proxy(format, formatHandler) : format;
  });
  // Fake timers put an `Intl` in place whose formatters read the test's clock.
  if ('clock' in Intl) overrides.wrap(Intl, 'DateTimeFormat', realInScope);
}

const formatHandler: ProxyHandler<Format> = {
  apply: (outer, self, [date]: unknown[]) =>
    Reflect.apply(outer, self, [date === undefined && currentScope() ? Date.now() : date]),
};

const realInScope: ProxyHandler<Intl.DateTimeFormatConstructor> = {
  apply: (fake, self, args) => Reflect.apply(currentScope() ? RealIntl.DateTimeFormat : fake, self, args),
  construct: (fake, args) => Reflect.construct(currentScope() ? RealIntl.DateTimeFormat : fake, args),
};
