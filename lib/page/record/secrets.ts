import { resolve } from './addresses.js';

export type Pattern = string | RegExp;

/** What a game keeps out of its log. In a string, `*` stands for any text. */
export interface Exclusions {
  /** Keys of `localStorage` and `sessionStorage`, and names of IndexedDB databases. */
  storage?: readonly Pattern[];
  /** A CSS selector for fields, or for elements that hold fields. */
  fields?: string;
  /** Requests and sockets whose answers are left out. A string need match only a part of the address. */
  urls?: readonly Pattern[];
}

const ALWAYS_SECRET =
  '[type=password i],[autocomplete*=password i],[autocomplete*=cc- i],[autocomplete*=one-time-code i]';

/** Decides what must not be logged. */
export class Secrets {
  private readonly storage: RegExp[] = [];
  private readonly urls: RegExp[] = [];
  private fields = ALWAYS_SECRET;
  /** A field stays secret when a "show password" button changes its type. */
  private readonly secretFields = new WeakSet<Element>();

  add({ storage = [], fields, urls = [] }: Exclusions): void {
    this.storage.push(...storage.map((pattern) => toRegExp(pattern, true)));
    this.urls.push(...urls.map((pattern) => toRegExp(pattern, false)));
    if (fields) this.fields += `,${fields}`;
  }

  hasKey(key: string): boolean {
    return this.storage.some((pattern) => key.search(pattern) >= 0);
  }

  hasAddress(address: unknown): boolean {
    return this.urls.some((pattern) => resolve(address).href.search(pattern) >= 0);
  }

  hasField(field: unknown): boolean {
    if (!(field instanceof Element)) return false;
    if (field.closest(this.fields)) this.secretFields.add(field);
    return this.secretFields.has(field);
  }
}

/** What a log holds in place of a secret field's text. It tells only whether the field was empty. */
export function mask(text: string): string {
  return text && 'xxxxxxxx';
}

function toRegExp(pattern: Pattern, isWhole: boolean): RegExp {
  if (typeof pattern !== 'string') return pattern;
  const source = pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
  return new RegExp(isWhole ? `^${source}$` : source, 's');
}
