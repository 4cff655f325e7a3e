// An ESLint rule that keeps imports running one way.
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const { exports: entries } = JSON.parse(readFileSync(resolve(ROOT, 'package.json'), 'utf8'));

/**
 * What each layer of lib/ may import, besides itself and `base`. The files at the top of lib/ are the layer `rewind`.
 * @type {Record<string, string[] | undefined>}
 */
const LAYERS = {
  panel: ['inspector', 'browser', 'recording'],
  node: ['inspector', 'recording', 'rewind'],
  text: ['recording'],
  browser: ['recording', 'rewind'],
  inspector: ['console', 'rewind', 'recording'],
  console: ['rewind', 'recording'],
  rewind: ['replay', 'timeline', 'capture', 'recording', 'store'],
  replay: ['timeline', 'capture', 'recording'],
  timeline: ['capture', 'recording', 'store'],
  capture: ['store'],
  recording: ['store'],
  store: [],
  base: [],
};

/**
 * @param {string} file
 * @returns {{ top: string, layer: string }} The layer matters only where `top` is lib.
 */
function placeOf(file) {
  const [top, folder, ...rest] = relative(ROOT, file).split(sep);
  return { top, layer: rest.length > 0 ? folder : 'rewind' };
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined} Why that file may not import that module.
 */
function objection(file, specifier) {
  const from = placeOf(file);
  if (/^tickback(\/|$)/.test(specifier)) {
    if (from.top === 'lib') return 'Inside lib/, import by relative path.';
    return specifier.replace('tickback', '.') in entries ? undefined : `${specifier} is not in package.json's exports.`;
  }
  if (!specifier.startsWith('.')) return undefined;
  if (!/\.(js|json|css)$/.test(specifier)) return 'End a relative import in .js, or Node cannot load the build.';

  const to = placeOf(resolve(dirname(file), specifier));
  if (to.top !== from.top) return `${from.top}/ may not reach into ${to.top}/. Only public entries cross that line.`;
  if (from.top !== 'lib') return undefined;

  const below = LAYERS[from.layer];
  if (!below) return `lib/${from.layer}/ is not a layer. Give it a place in scripts/eslint-layers.js.`;
  const allowed = new Set([from.layer, ...below, 'base']);
  return allowed.has(to.layer)
    ? undefined
    : `${from.layer} may not import ${to.layer}, only ${[...allowed].join(', ')}.`;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layers = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    /** @param {import('estree').Literal} node */
    ':matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType) > Literal.source'(
      node,
    ) {
      const message = objection(context.filename, String(node.value));
      if (message) context.report({ node, message });
    },
  }),
};
