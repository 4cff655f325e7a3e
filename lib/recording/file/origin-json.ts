// The JSON of a file's origin record, as docs/format.md describes it.
import { damaged } from '../../store/bytes.js';
import type { EngineSpan, Origin, SiteSetup } from '../origin.js';

/** The JSON is parsed at once, so this also bounds how deep it can nest. */
const MAX_BYTES = 2 ** 23;

type Site = [site: string, setup: SiteSetup];

export function encodeOrigin({ engines, setup, firstPlayedId }: Origin): Uint8Array {
  return new TextEncoder().encode(JSON.stringify({ engines, firstPlayedId, setup: [...setup] }));
}

export function decodeOrigin(bytes: Uint8Array): Origin {
  try {
    const json = new TextDecoder().decode(bytes.subarray(0, MAX_BYTES));
    const { engines, firstPlayedId, setup } = JSON.parse(json) as Omit<Origin, 'setup'> & { setup: Site[] };
    if (engines.every(isEngineSpan) && Number.isInteger(firstPlayedId) && setup.every(isSite))
      return { engines, firstPlayedId, setup: new Map(setup) };
  } catch {
    // Text that is not JSON gets the same error as JSON of another form.
  }
  throw damaged('its origin record is broken');
}

function isEngineSpan({ from, name }: EngineSpan): boolean {
  return Number.isInteger(from) && (name === undefined || typeof name === 'string');
}

function isSite([site, { className, forms }]: Site): boolean {
  const isText = (value: unknown): boolean => typeof value === 'string';
  return isText(site) && isText(className) && forms.every((keys) => keys.every(isText));
}
