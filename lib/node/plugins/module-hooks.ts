// Node runs this in a thread of its own, for ES modules.
import type { LoadHook } from 'node:module';
import * as modules from 'node:module';
import { fileURLToPath } from 'node:url';
import { rewriteForNode } from './node-rewriter.js';

/** Every version of Node that loads TypeScript has this. */
type TypeStripping = { stripTypeScriptTypes(code: string): string };

export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  const isTypeScript = String(loaded.format) === 'module-typescript';
  if (!url.startsWith('file:') || !(loaded.format === 'module' || isTypeScript)) return loaded;
  const text = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
  const code = isTypeScript ? (modules as unknown as TypeStripping).stripTypeScriptTypes(text) : text;
  return { ...loaded, format: 'module', source: rewriteForNode(code, fileURLToPath(url), 'module') };
};
