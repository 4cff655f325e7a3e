// The page of `serveInspector` and of `tickback view`. The build bundles it whole; no entry of the package imports it.
import { render } from 'preact';
import { FilePage } from './file-page.js';
import { ServerPage } from './server-page.js';
import { PAGE_SHEET } from './styles.js';

document.adoptedStyleSheets = [PAGE_SHEET];
const recording = document.getElementById('recording');
const root = document.body.appendChild(document.createElement('div'));
render(recording ? <FilePage element={recording} /> : <ServerPage />, root);
