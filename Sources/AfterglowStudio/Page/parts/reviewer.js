import { address, ask, baseName } from '../lib/api.js';
import { button, section } from '../lib/controls.js';
import { copyable, openDialog } from '../lib/dialog.js';
import { clock, fill, h, set, vary } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { runExport } from './exports.js';
import { discard, thumbnail } from './library.js';

/**
 * All that one tool's reviewer differs by.
 * @typedef {object} Configuration
 * @property {string} tool Whose results it shows.
 * @property {string} accent
 * @property {('details' | 'formats' | 'download')[]} panels
 */

const stills = ['png', 'jpg', 'webp'];
const videos = ['mp4', 'webm', 'mov', 'gif'];

/** @param {string} name */
const formatOf = (name) => name.slice(name.lastIndexOf('.') + 1);

/** @type {(tool: string) => Promise<string[]>} */
export async function listResults(tool) {
  /** @type {{items: {name: string, tool: string}[]}} */
  const { items } = await ask('GET', 'results');
  return items.filter((item) => item.tool === tool).map((item) => item.name);
}

/** @param {string} name */
function display(name) {
  const [src, format] = [address('file', name), formatOf(name)];
  if ([...stills, 'gif', 'svg'].includes(format)) return h('img', { src, alt: baseName(name) });
  if (videos.includes(format))
    return h('video', { src, controls: true, autoplay: true, loop: true, playsinline: true });
  return h('div', 'empty', icon('data'), h('p', {}, 'Waveform data, as peaks.js and wavesurfer.js read it.'));
}

/** @param {string} name */
async function details(name) {
  const { size, duration, bytes, made, command } = await ask('GET', address('details', name));
  const rows = [
    ['Size', size && size.join(' × ')],
    ['Length', duration && (duration < 60 ? `${duration.toFixed(1)} s` : clock(duration))],
    ['File', bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`],
    ['Made', new Date(made * 1000).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })],
  ].filter(([, value]) => value);
  return section(
    'Details',
    h('dl', {}, ...rows.flatMap(([label, value]) => [h('dt', {}, label), h('dd', {}, value)])),
    command && copyable(command, 'Copy the command'),
  );
}

/**
 * Shows a tool's results.
 * @param {Configuration} configuration
 * @param {string} [fresh] A result that has just been made, which is to be saved or taken again.
 */
export async function review({ tool, accent, panels }, fresh) {
  const [view, side, strip] = [h('div', 'view'), h('aside'), h('div', 'filmstrip')];
  const dialog = vary(openDialog('Review', 'reviewer', view, side, strip), { accent });
  /** @type {string[]} */
  let names = [];
  let current = '';

  /** @param {string} [name] */
  const load = async (name) => {
    const place = Math.max(names.indexOf(current), 0);
    names = await listResults(tool);
    fill(
      strip,
      ...names.map((each) => h('button', { 'aria-label': baseName(each), onclick: () => show(each) }, thumbnail(each))),
    );
    await show(name && names.includes(name) ? name : names[Math.min(place, names.length - 1)]);
  };

  /** @param {number} by */
  const step = (by) => {
    const name = names[names.indexOf(current) + by];
    if (name) show(name);
  };

  /** @param {string} name */
  const formats = (name) => {
    const others = ([stills, videos].find((kind) => kind.includes(formatOf(name))) || []).filter(
      (other) => other !== formatOf(name),
    );
    /** @param {string} format */
    const convert = async (format) => load((await runExport(tool, { afterglow: 1, source: name }, format)) || name);
    return (
      others.length > 0 &&
      section(
        'Make a copy as',
        h('div', 'row', ...others.map((format) => button(format.toUpperCase(), () => convert(format)))),
      )
    );
  };

  /** @param {string} name */
  const actions = (name) => {
    const isFresh = name === fresh;
    const changed = () => [dialog.open && load(name), document.dispatchEvent(new Event('results'))];
    const remove = () => {
      if (isFresh) dialog.close();
      return discard(name, changed);
    };
    const save = {
      class: 'button primary',
      href: address('file', name),
      download: baseName(name),
      onclick: () => isFresh && dialog.close(),
    };
    return h(
      'div',
      'row decide',
      button(isFresh ? 'Retake' : 'Delete', remove, { icon: isFresh ? 'reset' : 'trash' }),
      panels.includes('download') && h('a', save, icon('download'), isFresh ? 'Save' : 'Download'),
    );
  };

  /** @param {string | undefined} name */
  const show = async (name) => {
    current = name || '';
    const index = names.indexOf(current);
    [...strip.children].forEach((child, place) => set(child, { 'aria-current': place === index }));
    if (!name) {
      fill(side);
      fill(view, h('div', 'empty', icon('picture'), h('p', {}, 'What you make with this tool will be here.')));
      return;
    }
    strip.children[index].scrollIntoView({ inline: 'nearest', block: 'nearest' });
    fill(
      view,
      display(name),
      index > 0 && button('Newer', () => step(-1), { icon: 'left', kind: 'bare glass before' }),
      index < names.length - 1 && button('Older', () => step(1), { icon: 'right', kind: 'bare glass after' }),
    );
    const facts = panels.includes('details') && (await details(name));
    if (current === name)
      fill(side, h('h2', {}, baseName(name)), facts, panels.includes('formats') && formats(name), actions(name));
  };

  dialog.addEventListener('keydown', ({ key, target }) => {
    if (!(target instanceof HTMLVideoElement) && (key === 'ArrowLeft' || key === 'ArrowRight'))
      step(key === 'ArrowLeft' ? -1 : 1);
  });
  dialog.addEventListener('close', () => document.dispatchEvent(new Event('results')));
  await load(fresh);
}
