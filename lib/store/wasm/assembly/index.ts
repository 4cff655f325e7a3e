// The hot loops of lib/store, for large states. They read and write the very bytes that the loops there do.
// This is AssemblyScript: `npm run build:kernels` compiles it into lib/store/wasm/kernel-bytes.ts.

export { followWords } from './compare';
export { countMembers, decode, encode, flush, select } from './lane';
