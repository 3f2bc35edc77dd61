import { createHash } from 'node:crypto';
import type { InkScreen } from '../../ink/render-screen.js';
import { findLayoutFaults, type LayoutFault } from '../../screen/fit/faults.js';
import { describeLayoutFaults } from '../../screen/fit/message.js';
import { quotesRefusal } from './guard.js';
import { findHints, findSuggestedTexts, type Hint } from './hints.js';
import { type Problem, problemOf } from './problems.js';
import type { Session } from './session.js';
import { plain, type Views } from './views.js';

/** What is learned by painting a state. */
export interface Look {
  area: string;
  hints: Hint[];
  suggestedTexts: string[];
}

const JUNK = /undefined|(?<![A-Za-z])NaN|\[object Object\]/;
const MOST_LOOKS = 5000;

/** Looks at the screen of one size. Painting takes longer than a step, so each layout is painted once. */
export class Checks {
  readonly #views: Views;
  readonly #invariant: ((screen: InkScreen) => unknown) | undefined;
  readonly #looks = new Map<string, { look: Look; problems: Problem[] }>();

  constructor(views: Views, invariant: ((screen: InkScreen) => unknown) | undefined) {
    [this.#views, this.#invariant] = [views, invariant];
  }

  /** `hasWritten` says that the frame has more than the tree shows, as after a `console.log`. */
  async run(session: Session, hasWritten: boolean): Promise<{ look: Look; problems: Problem[] }> {
    const { lines, styles } = session.state.tree;
    const layout = createHash('md5')
      .update(JSON.stringify([lines, styles, session.exit]))
      .digest('base64url');
    if (this.#looks.size > MOST_LOOKS) this.#looks.clear();
    let seen = hasWritten ? undefined : this.#looks.get(layout);
    if (!seen) {
      const area = session.liveArea;
      const look = { area, hints: findHints(area), suggestedTexts: findSuggestedTexts(area) };
      seen = { look, problems: this.#findProblems(session) };
      // `describe` reads the live screen, which will have changed by the time this entry is used, so the kept copy
      // has none.
      this.#looks.set(layout, {
        look,
        problems: seen.problems.map((each) => ({ ...each, describe: String })),
      });
    }
    try {
      await this.#invariant?.(session.screen);
      return seen;
    } catch (error) {
      return { look: seen.look, problems: [...seen.problems, problemOf('invariant', error)] };
    }
  }

  #findProblems(session: Session): Problem[] {
    const { screen, state } = session;
    const texts = state.tree.lines.map(({ text }) => text);
    if (texts.some(quotesRefusal)) return [];
    const problems: Problem[] = [];
    const rows = screen.frame.split('\n');
    const words = (text = ''): string => plain([this.#views.wordsOf(text)]).join();

    // A wrapped row may split the word.
    const junk =
      rows.find((row) => JUNK.test(row)) ??
      texts.find((text) => JUNK.test(text) && rows.join('').includes(JUNK.exec(text)![0]));
    if (junk !== undefined) {
      const describe = (): string => `${JSON.stringify(JUNK.exec(junk)![0])} is on the screen.`;
      problems.push({
        kind: 'junk-text',
        cause: words(texts.find((text) => JUNK.test(text)) ?? junk),
        describe,
      });
    }
    const faults = findLayoutFaults(screen);
    if (faults.length > 0) {
      const damaged = (fault: LayoutFault): string[] =>
        'lost' in fault ? [fault.text] : fault.kind === 'too-wide' ? fault.rows.map((row) => rows[row]!) : [];
      const cause = faults.flatMap(damaged).map(words).find(Boolean) ?? '';
      problems.push({ kind: 'overflow', cause, describe: () => describeLayoutFaults(screen, faults) });
    }
    if (screen.viewport.trim() === '' && !session.exit && !session.wasRefused)
      problems.push({ kind: 'blank', cause: '', describe: () => 'The app runs, and shows nothing.' });
    return problems;
  }
}
