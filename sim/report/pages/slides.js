// The animation for a slide: one frame as SVG, or every cycle as a video. Both are laid out as the page is.
/* global pictureFont, byId, readPalette, SvgContext, inLightTheme, saveSvg, make, saveFile */
/* exported saveFrame, saveVideo */

const slideTitleHeight = 36;

/** Paints an element's text where the page has it, line by line. @param {CanvasRenderingContext2D} context @param {Element} element */
function paintText(context, element) {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  Object.assign(context, { textAlign: "left", textBaseline: "middle" });
  for (let node = nodes.nextNode(); node?.parentElement; node = nodes.nextNode()) {
    const style = getComputedStyle(node.parentElement);
    /** @type {{text: string, box: DOMRect}[]} */
    const lines = [];
    for (const { 0: word, index = 0 } of (node.textContent ?? "").matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const [box, line] = [range.getBoundingClientRect(), lines.at(-1)];
      if (line?.box.top === box.top) line.text += ` ${word}`;
      else lines.push({ text: word, box });
    }
    if (node.parentElement.matches(".chip")) {
      const { x, y, width, height } = node.parentElement.getBoundingClientRect();
      context.fillStyle = style.backgroundColor;
      context.fillRect(x, y, width, height);
    }
    Object.assign(context, {
      fillStyle: style.color,
      font: `${style.fontWeight} ${style.fontSize} ${pictureFont}`,
    });
    for (const { text, box } of lines) context.fillText(text, box.x, box.y + box.height / 2);
  }
}

/** In even pixels, as video needs. @param {Panel[]} shown */
function slideSize(shown) {
  const { width, height } = byId("arrays").getBoundingClientRect();
  const widest = Math.max(width, ...shown.map(({ array, scale }) => array.width * scale + 24));
  return {
    width: 2 * Math.ceil(widest / 2),
    height: 2 * Math.ceil((height + slideTitleHeight + 16) / 2),
  };
}

/** @param {CanvasRenderingContext2D} context @param {Panel[]} shown @param {{width: number, height: number}} size */
function paintSlide(context, shown, { width, height }) {
  const palette = readPalette();
  const origin = byId("arrays").getBoundingClientRect();
  /** @param {DOMRect} place @param {number} scale @param {() => void} paint */
  const paintAt = ({ x, y }, scale, paint) => {
    context.save();
    context.translate(x, y);
    context.scale(scale, scale);
    paint();
    context.restore();
  };
  context.fillStyle = palette.card;
  context.fillRect(0, 0, width, height);
  Object.assign(context, {
    fillStyle: palette.text,
    font: `bold 18px ${pictureFont}`,
    textAlign: "left",
    textBaseline: "middle",
  });
  context.fillText(`${document.title}, cycle ${shown[0].cycle}`, 10, slideTitleHeight / 2);
  paintAt(new DOMRect(-origin.x, slideTitleHeight - origin.y), 1, () => {
    for (const { element, canvas, array, scale, cycle, chosen, matrices } of shown) {
      const { x, y } = canvas.getBoundingClientRect();
      paintText(context, element);
      paintAt(new DOMRect(x + (canvas.parentElement?.scrollLeft ?? 0), y), scale, () =>
        array.paint(context, palette, cycle, chosen),
      );
      for (const picture of matrices.all)
        paintAt(picture.canvas.getBoundingClientRect(), 1, () => picture.paint(context, palette));
    }
  });
}

/** @param {Panel[]} shown */
function saveFrame(shown) {
  const [title, size] = [`${document.title}, cycle ${shown[0].cycle}`, slideSize(shown)];
  const context = new SvgContext(title, size.width, size.height);
  inLightTheme(() => paintSlide(context.asContext, shown, size));
  saveSvg(title, context.svg);
}

/**
 * Records the page while it plays, so this takes as long as the video does.
 * @param {Panel[]} shown @param {number} milliseconds for each cycle
 * @param {(cycle: number) => boolean} turnTo shows a cycle, and gives false to end the video
 */
async function saveVideo(shown, milliseconds, turnTo) {
  const size = slideSize(shown);
  const canvas = Object.assign(make("canvas"), size);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // Slide programs all play MP4, but not every browser writes it.
  const mp4 = "video/mp4;codecs=avc1";
  const [mimeType, extension] = MediaRecorder.isTypeSupported(mp4)
    ? [mp4, "mp4"]
    : ["video/webm", "webm"];
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 8e6 });
  const hold = async (/** @type {number} */ time) => {
    inLightTheme(() => paintSlide(context, shown, size));
    await new Promise((resume) => setTimeout(resume, time));
  };
  const recorded = new Promise(
    (resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)),
  );
  recorder.start();
  // The first and the last frame are held longer, which also lets the encoder start and finish.
  turnTo(0);
  await hold(500);
  for (let cycle = 0; turnTo(cycle); ++cycle) await hold(milliseconds);
  await hold(500);
  await hold(200);
  recorder.stop();
  saveFile(document.title, extension, await recorded);
}
