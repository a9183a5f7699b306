import { h, vary } from './dom.js';
import { icon } from './icons.js';

/** Where all notices stand. An open dialog takes it in, as nothing outside one can be pressed. */
export const notices = h('div', 'notices');

/** @typedef {{close: () => void, progress: (share?: number) => void}} Notice */

/** @type {Map<string, Notice>} */
const shown = new Map();

/**
 * The one style for hints, errors and progress.
 * @param {string} text
 * @param {object} options
 * @param {'hint' | 'error' | 'done' | 'progress'} [options.kind]
 * @param {[string, () => unknown]} [options.action] A button's label and what it does.
 * @param {string} [options.topic] A notice replaces the one before on its topic.
 * @param {boolean} [options.stays]
 * @returns {Notice}
 */
export function notify(text, { kind = 'hint', action, topic = text, stays = kind === 'progress' } = {}) {
  dismiss(topic);
  const bar = h('div', { class: 'bar', role: 'progressbar', 'aria-label': text });
  const close = () => {
    element.remove();
    if (shown.get(topic) === notice) shown.delete(topic);
  };
  const element = h(
    'div',
    { class: `notice ${kind}`, role: kind === 'error' ? 'alert' : 'status' },
    kind === 'progress' ? h('span', 'spinner') : icon(kind),
    h('p', {}, text),
    action && h('button', { class: 'link', onclick: () => [close(), action[1]()] }, action[0]),
    kind === 'progress' ? bar : h('button', { class: 'plain', 'aria-label': 'Dismiss', onclick: close }, icon('close')),
  );
  /** @type {Notice} */
  const notice = {
    close,
    progress: (share = 0) => vary(bar, { share }).setAttribute('aria-valuenow', String(Math.round(share * 100))),
  };
  shown.set(topic, notice);
  notices.append(element);
  if (!stays) setTimeout(close, (action || kind === 'error' ? 8000 : 2500) + 35 * text.length);
  return notice;
}

/** @param {string} topic */
export function dismiss(topic) {
  const notice = shown.get(topic);
  if (notice) notice.close();
}

/** @param {unknown} error */
export const report = (error) => notify(error instanceof Error ? error.message : String(error), { kind: 'error' });
