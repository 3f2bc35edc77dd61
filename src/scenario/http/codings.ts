import type { Transform } from 'node:stream';
import zlib from 'node:zlib';

interface Coding {
  whole: (bytes: Buffer) => Buffer;
  stream: () => Transform;
}

const zip: Coding = { whole: zlib.unzipSync, stream: zlib.createUnzip };
const { zstdDecompressSync, createZstdDecompress } = zlib as {
  zstdDecompressSync?: Coding['whole'];
  createZstdDecompress?: Coding['stream'];
};

/** How to undo each `Content-Encoding`. Node has zstd from 22.15. */
export const CODINGS: Map<string, Coding> = new Map([
  ['gzip', zip],
  ['x-gzip', zip],
  ['deflate', zip],
  ['br', { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress }],
]);
if (zstdDecompressSync) CODINGS.set('zstd', { whole: zstdDecompressSync, stream: createZstdDecompress! });
