// Requests and sockets. An asset is fetched again in a replay, and any other answer is stored. What is sent is not logged.
import { listen } from '../../../base/host.js';
import type { Json } from '../../log/format.js';
import { eachMember, hookAccessor, hookConstructor, hookMethod, type Method } from '../../turns/patch.js';
import { isAsset, nameOf } from '../addresses.js';
import { hashAsset } from '../assets.js';
import type { Recorder } from '../recorder.js';
import { storeStream } from '../values.js';

/** The response headers that are stored. Another may hold a token. */
const HEADERS = /^(content-(type|length|range)|date|etag|last-modified|retry-after)$/;

/** What a log has in place of the address of an excluded request. */
export const EXCLUDED = '(excluded)';

/** The first word of a request's kind says how a replay treats it. */
export type Treatment = 'asset' | 'answer';

export function hookNetwork(recorder: Recorder): void {
  const { requests, secrets, events, reads, log } = recorder;
  const kindOf = (method: string, address: unknown): `${Treatment} ${string}` => {
    const name = secrets.hasAddress(address) ? EXCLUDED : nameOf(address);
    return `${isAsset(method, address) ? 'asset' : 'answer'} ${name}`;
  };

  hookMethod(window, 'fetch', (fetch) => (input, init) => {
    const request = input instanceof Request ? input : { url: input, method: 'GET' };
    const kind = kindOf((init as RequestInit | undefined)?.method ?? request.method, request.url);
    const isFromLog = kind.startsWith('answer');
    const store = (response: Response): Json => {
      const { status, statusText, body, ok } = response;
      if (!isFromLog && ok && body) hashAsset(recorder, request.url, response.clone().body!);
      if (!isFromLog || kind.endsWith(EXCLUDED)) return { status };
      const headers: string[][] = [];
      response.headers.forEach((value, name) => HEADERS.test(name) && headers.push([name, value]));
      return { status, statusText, headers, body: body && storeStream(response.clone().body!, log) };
    };
    return requests.gate(kind, () => fetch.call(window, input, init) as Promise<Response>, {
      store,
      isFromLog,
      subject: request.url,
    });
  });

  hookMethod(
    XMLHttpRequest.prototype,
    'open',
    (open) =>
      function (...args) {
        const request = this as XMLHttpRequest;
        const kind = kindOf(String(args[0]), args[1]);
        if (recorder.touch()) events.kinds.set(request, kind);
        const hash = (): void => {
          const { status, response } = request as { status: number; response: unknown };
          const body = request.responseType === 'json' ? JSON.stringify(response) : response;
          if (status === 200 && !(body instanceof Document))
            hashAsset(recorder, args[1], new Blob([body as BlobPart]).stream());
        };
        if (kind.startsWith('asset')) listen(request, 'load', () => recorder.muted(hash), { once: true });
        return open.apply(this, args);
      },
  );
  const logged =
    (member: string) =>
    (real: Method): Method =>
      function (...args) {
        const kind = events.kinds.get(this as object);
        const call = (): unknown => real.apply(this, args);
        const isBody = /^response(Text)?$/.test(member);
        const isHeader = member === 'getResponseHeader';
        if (!kind || (isBody && (kind.startsWith('asset') || kind.endsWith(EXCLUDED)))) return call();
        if (isHeader && !HEADERS.test(String(args[0]).toLowerCase())) return call();
        return reads.read(`${kind} ${member}`, call, isBody);
      };
  const GETTERS = {
    XMLHttpRequest: 'readyState status statusText response responseText',
    'WebSocket EventSource': 'readyState protocol bufferedAmount',
  };
  eachMember(GETTERS, (owner, member) => hookAccessor(owner, member, (get) => ({ get: logged(member)(get) })));
  hookMethod(XMLHttpRequest.prototype, 'getResponseHeader', logged('getResponseHeader'));

  for (const name of ['WebSocket', 'EventSource', 'Worker']) {
    hookConstructor(name, (create, args) => {
      const target = create(args) as EventTarget;
      if (recorder.touch())
        events.kinds.set(target, `${name} ${secrets.hasAddress(args[0]) ? EXCLUDED : nameOf(args[0])}`);
      events.name(target);
      return target;
    });
  }
}
