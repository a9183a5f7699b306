import { address, ask, request, unpack } from './lib/api.js';
import { button } from './lib/controls.js';
import { fill, h, vary } from './lib/dom.js';
import { icon } from './lib/icons.js';
import { paint } from './lib/live.js';
import { dismiss, notices, notify, report } from './lib/notify.js';

const viewer = String(Math.random()).slice(2);
const colors = ['#ff2060', '#40c0ff', '#ffd030', '#4fe3a3', '#b49cff'];
const color = colors[Math.floor(Math.random() * colors.length)];

const [canvas, badge] = [h('canvas', { role: 'img', 'aria-label': 'The live picture' }), h('span', 'badge on-air')];
const picture = h('div', { class: 'picture', hidden: true }, canvas, h('div', 'badges', badge));
const waiting = h('div', 'empty', icon('eye'), h('p', {}, 'Nobody is live just now. The picture will come by itself.'));
const name = h('input', { class: 'name', placeholder: 'Name', 'aria-label': 'Your name', maxlength: 40 });
const text = h('input', { placeholder: 'Say something', 'aria-label': 'Comment', maxlength: 200, required: true });

/** @param {Event} event */
async function onsubmit(event) {
  event.preventDefault();
  await ask('POST', 'react', { name: name.value, text: text.value });
  text.value = '';
}

/** Asks for each frame when the one before is shown, so a slow line misses frames and never falls behind. */
async function watch() {
  for (let after = 0; ; ) {
    try {
      const packet = await unpack(await (await request('GET', address('frame', '', { after, viewer }))).arrayBuffer());
      const { number, isLive, size, viewers } = packet.facts;
      after = number;
      dismiss('connection');
      [picture.hidden, waiting.hidden] = [!isLive, isLive];
      if (!size) continue;
      paint(canvas, packet);
      vary(picture, { aspect: size[0] / size[1] });
      badge.textContent = `Live · ${viewers} watching`;
    } catch (error) {
      notify(/** @type {Error} */ (error).message, { kind: 'error', topic: 'connection', stays: true });
      await new Promise((resume) => setTimeout(resume, 3000));
    }
  }
}

addEventListener('unhandledrejection', ({ reason }) => report(reason));
fill(
  vary(document.body, { heart: color }),
  h('header', 'top', h('img', { src: 'icon.svg', alt: '' }), h('h1', {}, 'Afterglow')),
  h('main', 'stage', picture, waiting),
  h(
    'form',
    { class: 'row', onsubmit },
    name,
    text,
    h('button', { class: 'button bare round small', 'aria-label': 'Send' }, icon('send')),
    button('Send a heart', () => ask('POST', 'react', { color }), { icon: 'heart', kind: 'bare round' }),
  ),
  notices,
);
watch();
