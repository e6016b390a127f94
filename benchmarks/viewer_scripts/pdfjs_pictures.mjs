// Draw a PDF as Firefox does, one pixel to the point. Each page is written beside it as a PGM file.
import { readFileSync, writeFileSync } from "node:fs";

const library = `${import.meta.dirname}/../../tests/browser/node_modules/pdfjs-dist`;
const { getDocument } = await import(`${library}/legacy/build/pdf.mjs`);
const [path, intent] = process.argv.slice(2);
const data = new Uint8Array(readFileSync(path));
const pdf = await getDocument({ data, standardFontDataUrl: `${library}/standard_fonts/`, verbosity: 0 }).promise;

for (let number = 1; number <= pdf.numPages; number++) {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: 1 });
  const [width, height] = [viewport.width, viewport.height].map(Math.ceil);
  const { canvas, context } = pdf.canvasFactory.create(width, height);
  await page.render({ canvas, viewport, intent }).promise;
  const green = context.getImageData(0, 0, width, height).data.filter((_, place) => place % 4 === 1);
  writeFileSync(`${path}-${number}.pgm`, Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), Buffer.from(green)]));
}
await pdf.loadingTask.destroy();
