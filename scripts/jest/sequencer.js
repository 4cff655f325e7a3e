// Starts the long test files first, so that no core is left to finish one alone at the end.
import { createRequire } from 'node:module';

/** @type {typeof import('@jest/test-sequencer').default} */
const Sequencer = createRequire(import.meta.url)('@jest/test-sequencer').default;

/** @typedef {import('@jest/test-result').Test} Test */

const LONGEST_FIRST = ['soak', 'process', 'browser', 'unit'];

/** @type {(test: Test) => number} */
const rankOf = (test) => LONGEST_FIRST.indexOf(test.context.config.displayName?.name ?? 'unit');

export default class extends Sequencer {
  /**
   * Within a project jest's own order holds: by the last run's times, or by size on a first run.
   * @override
   * @param {Test[]} tests
   * @returns {Promise<Test[]>}
   */
  async sort(tests) {
    return (await super.sort(tests)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}
