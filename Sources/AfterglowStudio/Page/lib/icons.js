import { svg } from './dom.js';

/** @type {(x: number, y: number, r: number) => string} */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const screen = 'M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z';

const paths = {
  key: `${screen}${circle(12, 10.5, 2.7)}M7 20c0-5.5 10-5.5 10 0`,
  sketch: 'M3 16c3-8 7-13 9-11s-7 12-4 14 7-9 10-8-2 7 0 8c1 .5 2-.5 3-2',
  expose: `${circle(12, 13, 8)}M12 13l3.5-3.5M10 2h4`,
  waveform: 'M4 10v4M8 6v12M12 3v18M16 8v8M20 10.5v3',
  card: 'M8 7V5a2 2 0 0 1 2-2h9a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2h-2M5 7h10a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2zM3 18l4.5-4.5L15 21',
  picture: `${screen}${circle(15.5, 9, 1.3)}M3 16l5-5 9 9`,
  camera: `M5 7h2.5L9 4.5h6L16.5 7H19a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2z${circle(12, 13, 3.5)}`,
  video: 'M5 6h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM15 11l6-3.5v9L15 13',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 18v3',
  command: `${screen}M7.5 9l3 3-3 3M13 15h3.5`,
  reset: 'M4 4v5h5M4.5 9A8 8 0 1 1 4 13',
  play: 'M8 5v14l11-7z',
  pause: 'M8.5 5v14M15.5 5v14',
  close: 'M6 6l12 12M18 6L6 18',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  down: 'M7 10l5 5 5-5',
  left: 'M15 5l-7 7 7 7',
  right: 'M9 5l7 7-7 7',
  upload: 'M12 16V4M7 9l5-5 5 5M4 16v2a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-2',
  download: 'M12 4v12M7 11l5 5 5-5M4 16v2a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-2',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  dropper: 'M13 6l5 5M14 7l3-3a2.1 2.1 0 0 1 3 3l-3 3M14 7l-9 9-1 4 4-1 9-9',
  swap: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  heart: 'M12 20C5 15 3 12 3 8.8A4.6 4.6 0 0 1 12 7a4.6 4.6 0 0 1 9 1.8C21 12 19 15 12 20z',
  send: 'M21 3L10 14M21 3l-7 18-4-7-7-4z',
  eye: `M2 12c5-9 15-9 20 0-5 9-15 9-20 0z${circle(12, 12, 2.7)}`,
  data: 'M9 4C5 4 8.5 12 4 12c4.5 0 1 8 5 8M15 4c4 0 .5 8 5 8-4.5 0-1 8-5 8',
  hint: `${circle(12, 12, 9)}M12 11v5M12 8v.01`,
  error: `${circle(12, 12, 9)}M12 8v5M12 16v.01`,
  done: `${circle(12, 12, 9)}M8 12.5l3 3 5-6`,
};

/** @typedef {keyof typeof paths} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg(
    'svg',
    { class: `icon icon-${name}`, viewBox: '0 0 24 24', 'aria-hidden': true },
    svg('path', { d: paths[name] }),
  );
