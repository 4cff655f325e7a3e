// oxc-parser is an ES module with a native addon, which jest cannot load. So Node loads it, outside jest's sandbox.
import { runInThisContext } from 'node:vm';

const { createRequire } = runInThisContext('process').getBuiltinModule('node:module');

export const { parseSync, visitorKeys } = createRequire(`${process.cwd()}/`)('oxc-parser');
