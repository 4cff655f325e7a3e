import { decode } from '../../../lib/node/pages/decode.js';
import { declaredCharset, editDocument, scriptLiteral } from '../../../lib/node/pages/html.js';

async function edit(html) {
  const classic = [];
  const editScript = async ({ code, isModule }) => `${isModule ? 'module' : 'classic'}(${code})`;
  const text = await editDocument(html, { first: '@', editScript, meetClassicScript: (src) => classic.push(src) });
  return { text, classic };
}

test.each([
  '<!doctype html>\n<html lang="en">\n<head id="h">@\n<title>a</title>',
  '<!-- <head> --><!DOCTYPE html><html>@<body><header></header>',
  '<!doctype html>@<canvas></canvas>',
  '@<script src="early.js"></script><html><head></head>',
  '@',
])('the first script goes before all others, and after the doctype: %s', async (expected) => {
  expect((await edit(expected.replace('@', ''))).text).toBe(expected);
});

test('inline scripts are edited, and other blocks are not', async () => {
  const others = '<script type="x-shader/x-vertex">c</script><textarea><script>d</script></textarea><script> </script>';
  const { text, classic } = await edit(
    `<script>a</script><script type=" MODULE ">b</script>${others}<script src="e.js">f</script><script type="module" src="g.js"></script>`,
  );
  expect(text).toBe(
    `@<script>classic(a)</script><script type=" MODULE ">module(b)</script>${others}<script src="e.js">f</script><script type="module" src="g.js"></script>`,
  );
  expect(classic).toEqual(['e.js']);
});

test('whatever would refuse a changed script is taken out, as are the scripts of another tickback', async () => {
  const { text } = await edit(
    `<head><script data-tickback>old</script><meta http-equiv="Content-Security-Policy" content="script-src 'none'">` +
      '<link rel=modulepreload href=a.js integrity=sha256-a><script src=b.js INTEGRITY="sha256-b"></script>' +
      '<script type=importmap>{"imports":{"integrity":"/i.js"},"integrity":{"/i.js":"sha256-c"}}</script>',
  );
  expect(text).toBe(
    `<head>@<meta  content="script-src 'none'"><link rel=modulepreload href=a.js ><script src=b.js ></script>` +
      '<script type=importmap>{"imports":{"integrity":"/i.js"},"no-integrity":{"/i.js":"sha256-c"}}</script>',
  );
});

test('text cannot end the script that holds it', () => {
  const text = '</script><!--';
  expect(scriptLiteral(text)).not.toContain('<');
  expect(JSON.parse(scriptLiteral(text))).toBe(text);
});

test.each([
  ['a byte order mark', Buffer.from('\ufeff<meta charset=big5>é€', 'utf16le'), 'é€'],
  ['a meta charset', Buffer.from('<meta charset="Shift_JIS">\x83\x51', 'latin1'), 'ゲ'],
  [
    'a meta content type',
    Buffer.from('<meta http-equiv=Content-Type content="text/html; charset=latin1">\xc3\xa9', 'latin1'),
    'Ã©',
  ],
  ['an unknown name', Buffer.from('<meta charset=klingon>é€'), 'é€'],
  ['nothing, in UTF-8', Buffer.from('<p>é€'), 'é€'],
  ['nothing, in windows-1252', Buffer.from('<p>\xe9\x80', 'latin1'), 'é€'],
])('a page is decoded by %s', (_, bytes, ending) => {
  expect(decode(bytes, declaredCharset(bytes.toString('latin1'))).replace(/^<.*>/, '')).toBe(ending);
});
