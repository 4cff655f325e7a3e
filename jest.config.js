import { readFileSync } from 'node:fs';
import { pathsToModuleNameMapper } from 'ts-jest';

const { paths } = JSON.parse(readFileSync(new URL('tsconfig.json', import.meta.url), 'utf8')).compilerOptions;

/** Packages that ship only ES modules, which jest cannot load as they are. */
const ESM_PACKAGES = ['three', 'preact', 'pixi\\.js', 'earcut', 'devalue'];

/**
 * Reading a global is very slow in jest's sandbox, so modules get these as arguments. That cuts the time of a test that
 * records a game by about a third. A global that a test or tickback replaces, such as Date, must not be listed.
 */
const HOT_GLOBALS =
  `Array ArrayBuffer BigInt Boolean DataView Float32Array Float64Array Infinity Int32Array JSON Map Math
  Number Object Reflect Set String Symbol Uint8Array Uint16Array Uint32Array WeakMap WeakSet`.split(/\s+/);

const shared = {
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
  moduleNameMapper: {
    // One file in place of over 200, which every test file would load anew.
    '^rxjs$': '<rootDir>/node_modules/rxjs/dist/bundles/rxjs.umd.js',
    '^oxc-parser$': '<rootDir>/scripts/jest/oxc-parser.js',
    ...pathsToModuleNameMapper(paths, { prefix: '<rootDir>/' }),
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1'],
  },
  transform: {
    '\\.tsx?$': ['ts-jest', { tsconfig: '<rootDir>/test/tsconfig.json' }],
    '\\.m?js$': '<rootDir>/scripts/jest/esm-transform.js',
  },
  transformIgnorePatterns: [`/node_modules/(?!(${ESM_PACKAGES.join('|')})/)`],
  sandboxInjectedGlobals: HOT_GLOBALS,
};

/** The project of the files that are named `NAME.KIND.test.ts`. */
const project = (kind) => ({ ...shared, displayName: kind, testMatch: [`<rootDir>/test/**/*.${kind}.test.{ts,tsx}`] });

/** @type {import('jest').Config} */
export default {
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['<rootDir>/test/**/*.test.{ts,tsx}', '!**/*.{process,browser,soak}.test.*'],
    },
    project('process'),
    {
      ...project('browser'),
      globalSetup: '<rootDir>/scripts/jest/start-chromium.js',
      globalTeardown: '<rootDir>/scripts/jest/stop-chromium.js',
    },
    project('soak'),
  ],
  maxWorkers: '100%',
  testSequencer: '<rootDir>/scripts/jest/sequencer.js',
  // Many tests start a process or a browser, on machines that may be busy.
  testTimeout: 300_000,
};
