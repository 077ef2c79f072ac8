// Ways out of the page that stay on this device: downloads and the clipboard.

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveBlob(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  // The browser may still be asking where to save it.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

/**
 * Asks where to save, where the browser can, since only then is it known that the file was written.
 * The content must be complete: choosing an existing file empties it, and it may be the open one.
 * @param {string} name
 * @param {Blob} content
 * @param {(written: File) => Promise<void>} whenWritten
 * @returns {Promise<"written" | "downloaded" | "needs_click" | "cancelled">}
 */
export async function saveWhereChosen(name, content, whenWritten) {
  // This throws if the browser had no room for the content, and no file is emptied for nothing.
  await content.slice(-1).arrayBuffer();
  let handle;
  try {
    if (window.showSaveFilePicker && !navigator.userActivation.isActive) return "needs_click";
    handle = await window.showSaveFilePicker?.({ suggestedName: name });
  } catch (error) {
    // A browser that a script drives dismisses the picker by itself.
    const dismissed = /** @type {Error} */ (error).name === "AbortError";
    if (dismissed && !navigator.webdriver) return "cancelled";
  }
  if (!handle) {
    saveBlob(name, content);
    return "downloaded";
  }
  await content.stream().pipeTo(await handle.createWritable());
  await whenWritten(await handle.getFile());
  return "written";
}

/**
 * @param {string} svg with a width and a height
 * @returns {Promise<Blob>}
 */
export async function pngFromSvg(svg) {
  const pixelsPerUnit = 3;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * pixelsPerUnit, image.height * pixelsPerUnit);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * Through a copy event, which unlike `navigator.clipboard` also works over plain HTTP.
 * @param {string} text
 * @returns {boolean} false if the browser refused, and the clipboard holds what it held before
 */
export function copyText(text) {
  let copied = false;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
    copied = true;
  };
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}
