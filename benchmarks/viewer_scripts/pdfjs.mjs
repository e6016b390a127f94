// Fill in PDFs as Firefox does. The job file lists each as [path, values by field name, whether to type over the page].
import { readFileSync, writeFileSync } from "node:fs";

const library = `${import.meta.dirname}/../../tests/browser/node_modules/pdfjs-dist`;
const standardFontDataUrl = `${library}/standard_fonts/`;
const { getDocument, AnnotationEditorType } = await import(`${library}/legacy/build/pdf.mjs`);

for (const [path, values, typesOver] of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  const loading = getDocument({ data: new Uint8Array(readFileSync(path)), standardFontDataUrl, verbosity: 0 });
  const pdf = await loading.promise;
  for (let pageIndex = 0; pageIndex < pdf.numPages; pageIndex++) {
    for (const field of await (await pdf.getPage(pageIndex + 1)).getAnnotations()) {
      const value = values[field.fieldName];
      const chosen = field.radioButton ? field.buttonValue === value : value;
      if (!value) continue;
      if (!typesOver) {
        pdf.annotationStorage.setValue(field.id, { value: chosen });
      } else if (chosen) {
        const [left, , , top] = field.rect;
        const text = field.radioButton ? "x" : value;
        pdf.annotationStorage.setValue(`pdfjs_internal_editor_${field.id}`, {
          annotationType: AnnotationEditorType.FREETEXT, pageIndex, value: text, fontSize: 8, color: [0, 0, 0], rotation: 0,
          rect: [left - 1, top - 13, left + 4 + 4.5 * text.length, top + 1],
        });
      }
    }
  }
  writeFileSync(path, await pdf.saveDocument());
  await loading.destroy();
}
