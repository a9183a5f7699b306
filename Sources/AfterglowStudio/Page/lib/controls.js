import { bound, h, set, vary } from './dom.js';
import { icon } from './icons.js';

/**
 * A value that a control shows and changes.
 * @template T
 * @typedef {{get: () => T, put: (value: T) => unknown, help?: string, range?: [number, number]}} Value
 */

/**
 * @param {string} label With the kind `bare`, only screen readers and tooltips tell it.
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {{icon?: import('./icons.js').Icon, kind?: string}} options
 */
export function button(label, onclick, { icon: name, kind = '' } = {}) {
  const attributes = { type: 'button', class: `button ${kind}`, 'aria-label': label, onclick };
  const isBare = kind.includes('bare');
  return h(
    'button',
    { ...attributes, title: isBare ? label : undefined },
    name && icon(name),
    !isBare && h('span', {}, label),
  );
}

/** @type {(title: string, ...children: import('./dom.js').Child[]) => HTMLElement} */
export const section = (title, ...children) => h('section', {}, h('h3', {}, title), ...children);

/** @param {number} value */
export const percent = (value) => `${Math.round(value * 100)}%`;

/**
 * @param {string} label
 * @param {Value<any>} value
 * @param {{range?: [number, number], step?: number, text?: (value: number) => string}} options
 */
export function slider(label, value, { range = value.range || [0, 1], step = 0.01, text = percent } = {}) {
  const [min, max] = range;
  /** @type {HTMLInputElement} */
  const input = h('input', {
    type: 'range',
    min,
    max,
    step,
    'aria-label': label,
    oninput: () => value.put(Number(input.value)),
  });
  const output = h('output');
  const row = h('div', { class: 'slider', title: value.help }, h('span', {}, label), output, h('div', 'track', input));
  return bound(row, () => {
    input.value = String(value.get());
    output.textContent = text(Number(value.get()));
    vary(row, { to: (Number(input.value) - min) / (max - min) });
  });
}

/**
 * A slider with two handles, for a setting such as "0.2,0.9".
 * @param {string} label
 * @param {Value<string>} value
 */
export function rangeSlider(label, value) {
  const read = () => value.get().split(',').map(Number);
  const inputs = ['from', 'to'].map((end, index) => {
    const oninput = () => {
      const [low, high] = read();
      const moved = Number(inputs[index].value);
      value.put((index ? [low, Math.max(moved, low)] : [Math.min(moved, high), high]).join());
    };
    return /** @type {HTMLInputElement} */ (
      h('input', { type: 'range', max: 1, step: 0.01, 'aria-label': `${label} ${end}`, oninput })
    );
  });
  const output = h('output');
  const row = h(
    'div',
    { class: 'slider two', title: value.help },
    h('span', {}, label),
    output,
    h('div', 'track', ...inputs),
  );
  return bound(row, () => {
    const [from, to] = read();
    [inputs[0].value, inputs[1].value] = [String(from), String(to)];
    // Where the handles meet, the one that can still move lies on top.
    inputs[0].style.zIndex = from > 0.5 ? '1' : '';
    output.textContent = `${Math.round(from * 100)}–${percent(to)}`;
    vary(row, { from, to });
  });
}

/**
 * Buttons of which one is chosen.
 * @template T
 * @param {string} label
 * @param {Value<T>} value
 * @param {[T, string, Node?][]} options Each value, its name and what stands for it, if not that name.
 * @param {string} kind
 */
export function choice(label, value, options, kind = 'segments') {
  const buttons = options.map(([option, name, face]) => {
    const element = h(
      'button',
      { type: 'button', 'aria-label': name, title: face && name, onclick: () => value.put(option) },
      face || name,
    );
    return bound(element, () => set(element, { 'aria-pressed': value.get() === option }));
  });
  return h('div', { class: kind, role: 'group', 'aria-label': label }, ...buttons);
}

/** @param {string} paint Any CSS background. */
export const swatch = (paint) => vary(h('span', 'swatch'), { paint });

/** @type {(label: string, value: Value<any>) => HTMLElement} */
export function toggle(label, value) {
  /** @type {HTMLInputElement} */
  const input = h('input', { type: 'checkbox', role: 'switch', onchange: () => value.put(input.checked) });
  bound(input, () => (input.checked = String(value.get()) === 'true'));
  return h('label', { class: 'toggle', title: value.help }, h('span', {}, label), input);
}

/** @type {(label: string, value: Value<string>, placeholder?: string, tag?: 'input' | 'textarea') => HTMLElement} */
export function textField(label, value, placeholder = '', tag = 'input') {
  /** @type {HTMLInputElement | HTMLTextAreaElement} */
  const input = h(tag, { placeholder, maxlength: 2000, rows: 1, oninput: () => value.put(input.value) });
  bound(input, () => input.value === value.get() || (input.value = value.get()));
  return h('label', 'field', h('span', {}, label), input);
}

/** @type {(label: string, value: Value<string>) => HTMLElement} */
export function colorWell(label, value) {
  /** @type {HTMLInputElement} */
  const input = h('input', {
    type: 'color',
    class: 'well',
    'aria-label': label,
    title: label,
    oninput: () => value.put(input.value),
  });
  return bound(input, () => (input.value = /^#\w{6}/.test(value.get()) ? value.get().slice(0, 7) : '#555555'));
}
