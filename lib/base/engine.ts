interface Runtime {
  readonly process?: { readonly versions?: Readonly<Record<string, string | undefined>>; readonly arch?: string };
  readonly navigator?: { readonly userAgent?: string };
}

/** In this order, since Chrome's user agent names Safari too. Every browser on iOS uses Safari's engine. */
const BROWSERS = [
  [/Firefox\/(\d+)/, 'SpiderMonkey in Firefox'],
  [/Chrome\/(\d+)/, 'V8 in Chromium'],
  [/Version\/([\d.]+).*Safari/, 'JavaScriptCore in Safari'],
  [/AppleWebKit\/(\d+)/, 'JavaScriptCore in WebKit'],
] as const;

/** The JavaScript engine that is running, such as `V8 in Chromium 131`. Engines differ in the last bit of `Math.cos`. */
export function engineName({ process, navigator }: Runtime = globalThis as Runtime): string | undefined {
  const { bun, deno, node, v8 } = process?.versions ?? {};
  if (bun) return `JavaScriptCore in Bun ${bun} on ${process!.arch}`;
  if (v8)
    return `V8 ${v8.split('.', 2).join('.')} in ${deno ? `Deno ${deno}` : `Node ${parseInt(node!)}`} on ${process!.arch}`;
  for (const [pattern, name] of BROWSERS) {
    const version = pattern.exec(navigator?.userAgent ?? '')?.[1];
    if (version) return `${name} ${version}`;
  }
  return undefined;
}
