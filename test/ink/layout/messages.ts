import type { Picture } from 'inkproof';
import { assertFits } from 'inkproof/assert';

/** What `toFit` says of a screen, which is nothing if the screen fits. */
export function misfitOf(picture: Picture): string {
  try {
    assertFits(picture);
    return '';
  } catch (error) {
    return (error as Error).message;
  }
}
