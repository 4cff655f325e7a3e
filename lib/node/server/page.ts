import { createHash } from 'node:crypto';

export interface PageFile {
  name: string;
  bytes: Uint8Array;
}

/** The whole page, in one piece: that of a server, or with a file, one that works offline. */
export async function pageHtml(file?: PageFile): Promise<string> {
  // Loaded on demand, since it is large and most programs that import `tickback/node` never serve it.
  const script = await (await import('./page-script.js')).pageScript();
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}' 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    ...(file ? [] : ["connect-src 'self'"]),
  ];
  // As base64, nothing from the file can end its element.
  const base64 = (data: string | Uint8Array): string => Buffer.from(data).toString('base64');
  return [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    '<title>tickback</title>',
    '<link rel="icon" href="data:,">',
    '<body>',
    file
      ? `<script type="text/plain" id="recording" data-name="${base64(file.name)}">${base64(file.bytes)}</script>`
      : '',
    `<script>${script}</script>`,
    '',
  ].join('\n');
}
