// Fills in the first page's addresses, which are known only once the servers run.

/** Where `tickback serve` has the orchard. */
declare const ORCHARD_URL: string;

for (const link of Array.from(document.querySelectorAll<HTMLAnchorElement>('a.served'))) link.href = ORCHARD_URL;
for (const code of Array.from(document.querySelectorAll('pre')))
  code.textContent = code.textContent!.replaceAll('PAGE', new URL('orchard/tester.html', location.href).href);

export {};
