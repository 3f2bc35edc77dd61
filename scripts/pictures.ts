// Draws the pictures in docs/images from real output. Build the package and the examples first.
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { drawPictures } from './pictures/frames.js';
import { photographMap, photographReviewPage } from './pictures/review-page.js';

const pictures = {
  ...drawPictures(),
  'review.png': await photographReviewPage(),
  'map.png': await photographMap(),
};
for (const [name, content] of Object.entries(pictures)) {
  writeFileSync(join(import.meta.dirname, '../docs/images', name), content);
  console.log(`docs/images/${name}`);
}
