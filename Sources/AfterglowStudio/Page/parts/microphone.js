// Runs on the browser's audio thread, and hands the microphone's samples to the page in runs of 2,048.
const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

const run = new Float32Array(2048);
let filled = 0;

registerProcessor(
  'microphone',
  class extends AudioWorkletProcessor {
    /** @param {Float32Array[][]} inputs */
    process([[samples = new Float32Array()]]) {
      for (const sample of samples) {
        run[filled] = sample;
        filled = (filled + 1) % run.length;
        if (!filled) this.port.postMessage(run);
      }
      return true;
    }
  },
);

export {};
