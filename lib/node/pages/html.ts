import MagicString from 'magic-string';
import { type DefaultTreeAdapterTypes, html as spec, parse } from 'parse5';

type Element = DefaultTreeAdapterTypes.Element;
type ParentNode = DefaultTreeAdapterTypes.ParentNode;

/** The attribute of the scripts that tickback puts into a page. */
export const OWN_SCRIPT = 'data-tickback';

const CLASSIC_TYPE = /^(?:|(?:text|application)\/(?:x-)?(?:java|ecma)script|text\/(?:jscript|javascript1\.[0-5]))$/;

export interface InlineScript {
  code: string;
  isModule: boolean;
  /** Where the code lies in the document. */
  start: number;
  end: number;
}

export interface DocumentEdits {
  /** HTML that goes before every script of the page. */
  first: string;
  /** Gives the code that takes the place of an inline script's. */
  editScript(script: InlineScript): Promise<string>;
  /** Is told the `src` of each script that is not a module. */
  meetClassicScript(src: string): void;
}

/**
 * Edits the text in place, so that the page keeps its doctype, its elements and its line numbers.
 * Its content security policy and integrity hashes go, since they would refuse every changed script.
 */
export async function editDocument(
  html: string,
  { first, editScript, meetClassicScript }: DocumentEdits,
): Promise<string> {
  const document = parse(html, { sourceCodeLocationInfo: true });
  const text = new MagicString(html);
  for (const element of elementsIn(document)) {
    const place = element.sourceCodeLocation;
    if (!place?.startTag) continue;
    const drop = (name: string): unknown =>
      place.attrs?.[name] && text.remove(place.attrs[name].startOffset, place.attrs[name].endOffset);
    if (/^content-security-policy$/i.test(attribute(element, 'http-equiv') ?? '')) drop('http-equiv');
    drop('integrity');
    if (element.tagName !== 'script' || !place.endTag) continue;

    const [start, end] = [place.startTag.endOffset, place.endTag.startOffset];
    const code = html.slice(start, end);
    const type = (attribute(element, 'type') ?? '').trim().toLowerCase();
    const src = attribute(element, 'src');
    // The other server may be Vite with tickback's plugin.
    if (attribute(element, OWN_SCRIPT) !== undefined) text.remove(place.startOffset, place.endOffset);
    else if (src !== undefined) {
      if (CLASSIC_TYPE.test(type)) meetClassicScript(src);
    } else if (code.trim() === '') continue;
    else if (type === 'importmap') text.update(start, end, withoutIntegrity(code));
    else if (type === 'module' || CLASSIC_TYPE.test(type))
      text.update(start, end, await editScript({ code, isModule: type === 'module', start, end }));
  }
  return text.appendLeft(startOfHead(document), first).toString();
}

/** Puts HTML before every script of a page, and changes nothing else. */
export function putFirst(html: string, first: string): string {
  const at = startOfHead(parse(html, { sourceCodeLocationInfo: true }));
  return html.slice(0, at) + first + html.slice(at);
}

/** The encoding that a `meta` element names. Only the ASCII in `html` needs to be right. */
export function declaredCharset(html: string): string | undefined {
  for (const element of elementsIn(parse(html))) {
    if (element.tagName !== 'meta') continue;
    const isContentType = /^content-type$/i.test(attribute(element, 'http-equiv') ?? '');
    const inContent = isContentType ? /charset\s*=\s*["']?([\w-]+)/i.exec(attribute(element, 'content') ?? '') : null;
    const charset = attribute(element, 'charset') ?? inContent?.[1];
    // Bytes that spell out their encoding in ASCII are not UTF-16, so HTML reads them as UTF-8.
    if (charset) return charset.replace(/^utf-16.*/i, 'utf-8');
  }
  return undefined;
}

/** A value as an expression that cannot end its script element. */
export function scriptLiteral(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

/** A page may leave out the tags of `html` and `head`. Anything before its doctype would put it into quirks mode. */
function startOfHead(document: DefaultTreeAdapterTypes.Document): number {
  const [html, head] = elementsIn(document);
  const doctype = document.childNodes.find((node) => node.nodeName === '#documentType');
  const before = head.sourceCodeLocation?.startTag ?? html.sourceCodeLocation?.startTag ?? doctype?.sourceCodeLocation;
  return before?.endOffset ?? 0;
}

function* elementsIn(parent: ParentNode): Generator<Element> {
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue;
    if (node.namespaceURI === spec.NS.HTML) yield node;
    yield* elementsIn(node);
  }
}

function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((each) => each.name === name)?.value;
}

function withoutIntegrity(importMap: string): string {
  return importMap.replace(/"integrity"(?=\s*:\s*\{)/, '"no-integrity"');
}
