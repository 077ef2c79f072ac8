// Text in the computer's own fonts, for letters that the page's font lacks.

/**
 * @param {string} text
 * @param {number} sizePx
 * @param {number} heightPx
 * @returns {Uint8Array} each pixel's opacity, row after row
 */
export function drawText(text, sizePx, heightPx) {
  const canvas = new OffscreenCanvas(Math.max(4, text.length) * heightPx, heightPx);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return new Uint8Array(heightPx);
  context.font = `${sizePx}px sans-serif`;
  const { width, actualBoundingBoxLeft, actualBoundingBoxRight } = context.measureText(text);
  // An accent of its own has no width, and lies left of its place.
  const left = Math.max(0, actualBoundingBoxLeft);
  const widthPx = Math.ceil(Math.max(1, left + Math.max(width, actualBoundingBoxRight)));
  context.fillText(text, left, 0.8 * heightPx);
  const { data } = context.getImageData(0, 0, widthPx, heightPx);
  return Uint8Array.from({ length: widthPx * heightPx }, (_, pixel) => data[4 * pixel + 3]);
}
