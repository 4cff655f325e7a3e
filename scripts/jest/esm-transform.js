// A jest transformer that turns plain ES modules into CommonJS.
import { transformSync } from 'esbuild';

export default {
  /**
   * @param {string} source
   * @param {string} sourcefile
   * @returns {{ code: string, map: string }}
   */
  process(source, sourcefile) {
    return transformSync(source, {
      sourcefile,
      format: 'cjs',
      sourcemap: true,
      supported: { 'dynamic-import': false },
    });
  },
};
