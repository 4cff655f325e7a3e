// Pixi reads the user agent as it loads, and Node has had a navigator only since version 21.
if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: 'Node.js' } });
