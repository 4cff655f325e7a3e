import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layers } from './scripts/eslint-layers.js';

export default defineConfig(
  globalIgnores(['dist', 'coverage', 'test/page/log/golden']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-warning-comments': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['test/engines/games/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{lib,adapters,sandbox}/**/*.{ts,tsx}'],
    // AssemblyScript has rules of its own for imports.
    ignores: ['lib/store/wasm/assembly/**'],
    plugins: { tickback: { rules: { layers } } },
    rules: {
      'tickback/layers': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['sandbox/orchard/*.js'], languageOptions: { globals: globals.browser } },
  {
    // Holes in arrays are among the things that a restore has to get right.
    files: ['test/**'],
    rules: { 'no-sparse-arrays': 'off' },
  },
);
