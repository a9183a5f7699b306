import { ask, engine } from './lib/api.js';
import { fill, h, set, vary } from './lib/dom.js';
import { icon } from './lib/icons.js';
import { notices, report } from './lib/notify.js';
import { Work } from './lib/work.js';
import { listExports } from './parts/exports.js';
import { needs } from './parts/library.js';
import { Screen } from './parts/screen.js';
import { cardTool } from './tools/card.js';
import { exposeTool } from './tools/expose.js';
import { keyTool } from './tools/key.js';
import { sketchTool } from './tools/sketch.js';
import { waveformTool } from './tools/waveform.js';

/** @typedef {import('./parts/reviewer.js').Configuration['panels']} Panels */

/** @type {Panels} */
const all = ['details', 'formats', 'download'];

/** @type {{tool: import('./lib/api.js').Tool, title: string, accent: string, panels: Panels, build: (screen: Screen) => void}[]} */
const tools = [
  { tool: 'key', title: 'Key', accent: '#4fe3a3', panels: all, build: keyTool },
  { tool: 'sketch', title: 'Sketch', accent: '#ff6f9c', panels: all, build: sketchTool },
  { tool: 'expose', title: 'Exposure', accent: '#ffc84f', panels: all, build: exposeTool },
  { tool: 'waveform', title: 'Waveform', accent: '#ff8d5c', panels: ['details', 'download'], build: waveformTool },
  { tool: 'card', title: 'Cards', accent: '#b49cff', panels: all, build: cardTool },
];

const links = tools.map(({ tool, title, accent }) =>
  vary(h('a', { href: `#${tool}` }, icon(tool), h('span', {}, title)), { accent }),
);
const nav = h('nav', { 'aria-label': 'Tools' }, h('img', { src: 'icon.svg', alt: 'Afterglow' }), ...links);
/** @type {Screen | undefined} */
let current;

async function open() {
  const { hash } = location;
  const chosen = tools.find(({ tool }) => hash === `#${tool}`) || tools[0];
  const work = await Work.load(chosen.tool);
  if (hash !== location.hash) return;
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  if (current) current.closing.abort();
  current = new Screen(chosen.title, work, chosen);
  links.forEach((link, index) => set(link, { 'aria-current': tools[index] === chosen ? 'page' : undefined }));
  document.title = `${chosen.title} · Afterglow`;
  fill(vary(document.body, { accent: chosen.accent }), nav, current.element, notices);
  chosen.build(current);
}

/** Makes the files that were named on the command line the sources of the tools that they suit, once for each run. */
async function useGivenFiles() {
  const { given, viewerToken } = engine;
  if (!given.length || localStorage.getItem('given') === viewerToken) return;
  localStorage.setItem('given', viewerToken);
  for (const { tool } of tools) {
    const work = await Work.load(tool);
    const files = given.filter(
      tool === 'card'
        ? ({ kind }) => kind === 'picture'
        : needs[tool === 'waveform' ? 'sound' : tool === 'expose' ? 'video' : 'footage'].suits,
    );
    if (!files.length) continue;
    if (tool === 'card') {
      work.step.photo = (work.step.photo || []).map((/** @type {string} */ item, /** @type {number} */ index) =>
        files[index] && item.includes('=samples/') ? `${item.split('=')[0]}=${files[index].name}` : item,
      );
    } else {
      work.recipe.source.file = files[0].name;
      Object.assign(work.step, { pick: undefined, object: undefined, title: undefined, cover: undefined });
    }
    await ask('PUT', 'recipe', { tool, recipe: JSON.stringify(work.recipe), format: '' });
  }
  if (!location.hash && given[0].kind !== 'video')
    history.replaceState(null, '', given[0].kind === 'sound' ? '#waveform' : '#card');
}

async function start() {
  Object.assign(engine, await ask('GET', 'studio'));
  vary(document.body, { spring: `linear(${engine.spring.join()})` });
  await useGivenFiles();
  addEventListener('hashchange', open);
  await open();
  for (const { id, tool, state } of await listExports()) {
    const { title, ...owner } = tools.find((each) => each.tool === tool) || tools[0];
    if (!['waiting', 'running'].includes(state) || !current) continue;
    const screen = current.work.tool === tool ? current : new Screen(title, await Work.load(owner.tool), owner);
    if (screen !== current) screen.closing.abort();
    screen.follow(id);
  }
}

document.body.append(notices);
addEventListener('unhandledrejection', ({ reason }) => report(reason));
for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault());
start();
