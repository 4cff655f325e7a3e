import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { messageOf } from '../../base/errors.js';
import { type Launch, ORIGINAL_SIZE } from '../../page/launch.js';
import { browserScript } from '../own-files.js';
import type { Rewriter } from '../plugins/rewriter.js';
import { isOwnHost } from '../server/access.js';
import { listen } from '../server/listen.js';
import { watchChanges } from './changes.js';
import { decode } from './decode.js';
import { Editor } from './editor.js';
import { declaredCharset } from './html.js';
import { GLOBAL_SCRIPT, launchTags, OWN_PATH } from './launch-tags.js';
import { refuse, type Resource, type Site } from './site.js';
import { traceStack } from './source-maps.js';

export interface PageServerOptions {
  site: Site;
  launch: Launch;
  rewriter?: Rewriter;
  port?: number;
}

export interface PageServer {
  readonly origin: string;
  /** The game's page. */
  readonly url: string;
  traceStack(stack: string): Promise<string>;
  close(): Promise<void>;
}

const HOST = '127.0.0.1';
const HEADERS = {
  'Cache-Control': 'no-store',
  // Another site's page must not load the game's scripts or pictures.
  'Cross-Origin-Resource-Policy': 'same-origin',
};
/** The page holds back its own sockets and forms. This stops those of its workers too, where no recorder runs. */
const RERUN_POLICY = "connect-src http: https: data: blob:; form-action 'none'";

/** Serves a game on loopback, with tickback first in each of its pages. */
export async function servePage({ site, launch, rewriter, port = 0 }: PageServerOptions): Promise<PageServer> {
  const editor = new Editor(site, rewriter);
  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) =>
      response.headersSent ? response.destroy() : refuse(response, 502, messageOf(error)),
    );
  });
  const changes = launch.mode === 'develop' ? watchChanges(server, HOST) : undefined;
  /** A classic script that names no encoding has that of its page. */
  let pageCharset: string | undefined;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: target = '', method, headers } = request;
    if (!isOwnHost(headers.host ?? '', HOST) || !target.startsWith('/'))
      return refuse(response, 403, 'This server does not answer to that name. Use the address in its link.');
    if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'This server only hands out files.');
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (launch.mode !== 'develop') response.setHeader('Content-Security-Policy', RERUN_POLICY);
    if (target.startsWith(OWN_PATH)) return answerOwnPath(target, editor, response);

    // What the game fetches as data stays as it is. A client that is no browser does not say what a file is for.
    const purpose = headers['sec-fetch-dest'];
    // A real service worker would answer in this server's place, also after it has stopped.
    if (purpose === 'serviceworker') return sendText(response, 'text/javascript', '');
    const isPage = !purpose || purpose === 'document' || purpose === 'iframe';
    const page = isPage && (await site.read(target, 'html', headers));
    if (page) return sendText(response, 'text/html', await editPage(page, target, purpose === 'iframe'));
    const script = (!purpose || purpose === 'script') && (await site.read(target, 'script', headers));
    if (!script) return site.pass(request, response);
    changes?.watch(script.file);
    const inherited = headers['sec-fetch-mode'] === 'no-cors' ? pageCharset : undefined;
    const code = await editor.script(decode(script.bytes, script.charset ?? inherited), target, headers);
    sendScript(response, code, script);
  }

  function editPage({ bytes, charset, file }: Resource, target: string, isFramed: boolean): Promise<string> {
    changes?.watch(file);
    pageCharset = charset ?? declaredCharset(bytes.toString('latin1'));
    // A file is the log of one page, so no frame in that page runs it too.
    const first = isFramed && launch.file ? '' : launchTags(launch, { isWatched: changes !== undefined });
    return editor.document(decode(bytes, pageCharset), target, first);
  }

  const listening = await listen(server, port, HOST);
  const origin = `http://${HOST}:${listening.port}`;
  return {
    origin,
    url: origin + site.entry,
    traceStack: (stack) => traceStack(stack, origin, (target) => editor.mapAt(target)),
    close: async () => void (await Promise.all([changes?.close(), listening.close()])),
  };
}

export async function answerOwnPath(target: string, editor: Editor, response: ServerResponse): Promise<void> {
  if (target === GLOBAL_SCRIPT) return sendText(response, 'text/javascript', await browserScript('tickback.global.js'));
  const made = editor.made(target);
  if (made) sendText(response, made.type, made.text);
  else refuse(response, 404, 'The script has changed since. Load the page again.');
}

/** The page tells a changed asset by its size, so it is told the size from before the edit. */
export function sendScript(response: ServerResponse, code: string, original: Resource): void {
  response.setHeader('Server-Timing', `${ORIGINAL_SIZE};desc=${original.bytes.length}`);
  sendText(response, 'text/javascript', code);
}

function sendText(response: ServerResponse, type: string, text: string): void {
  response.setHeader('Content-Type', `${type}; charset=utf-8`).end(text);
}
