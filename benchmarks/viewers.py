"""Fill in and save PDF worksheets with the engines of real viewers. It shares no code with handfit's reader.

Each function takes a list of forms, as a PDF with its values by field name, and returns the saved PDFs.
"""

import ctypes
import io
import json
import subprocess
import tempfile
from pathlib import Path

import pypdfium2
import pypdfium2.raw as raw

SCRIPTS = Path(__file__).parent / "viewer_scripts"
PDFJS = Path(__file__).parents[1] / "tests/browser/node_modules/pdfjs-dist"
SYSTEM_PYTHON = "/usr/bin/python3"


def by_field(assignment, answers):
    """Answers by their labels on the answer sheet, as values by field name."""
    values = {}
    for label, text in answers.items():
        index, step = assignment.place_of(label)
        name = f"{index + 1}-{step}" if len(assignment.exercises) > 1 else step
        if step.startswith("table_"):
            values |= {f"{name}-{row}": cell.strip() for row, cell in enumerate(text.split(";"), 1)}
        else:
            values[name] = text
    return values


def _wide_text(getter, *arguments):
    buffer = (ctypes.c_ushort * 400)()
    length = getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[: length - 2].decode("utf-16-le")


def _in_pdfium(content, values, flags=0, flatten=False):
    with pypdfium2.PdfDocument(content) as pdf:
        pdf.init_forms()
        form = pdf.formenv
        for page in pdf:
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                field, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
                raw.FPDFAnnot_GetRect(field, rect)
                value = values.get(_wide_text(raw.FPDFAnnot_GetFormFieldName, form, field))
                is_tick = raw.FPDFAnnot_GetFormFieldType(form, field) == raw.FPDF_FORMFIELD_RADIOBUTTON
                if value and (not is_tick or value == _wide_text(raw.FPDFAnnot_GetFormFieldExportValue, form, field)):
                    for mouse in (raw.FORM_OnMouseMove, raw.FORM_OnLButtonDown, raw.FORM_OnLButtonUp):
                        mouse(form, page, 0, rect.left + 5, (rect.top + rect.bottom) / 2)
                    for letter in "" if is_tick else value:
                        raw.FORM_OnChar(form, page, ord(letter), 0)
                    raw.FORM_ForceToKillFocus(form)
                raw.FPDFPage_CloseAnnot(field)
            if flatten:
                raw.FPDFPage_Flatten(page, raw.FLAT_PRINT)
        pdf.save(saved := io.BytesIO(), flags=flags)
    return saved.getvalue()


def pdfium(forms):
    """Chrome and Edge, which write the whole file again."""
    return [_in_pdfium(*form) for form in forms]


def pdfium_incremental(forms):
    return [_in_pdfium(*form, flags=raw.FPDF_INCREMENTAL) for form in forms]


def pdfium_flattened(forms):
    return [_in_pdfium(*form, flatten=True) for form in forms]


def _by_script(command, forms, types_over=False):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.pdf") for number in range(len(forms))]
        for path, (content, _) in zip(paths, forms, strict=True):
            path.write_bytes(content)
        jobs = [(str(path), values, types_over) for path, (_, values) in zip(paths, forms, strict=True)]
        Path(folder, "jobs.json").write_text(json.dumps(jobs), encoding="utf-8")
        subprocess.run([*command, Path(folder, "jobs.json")], check=True)
        return [path.read_bytes() for path in paths]


def pdfjs(forms):
    """Firefox, which adds to the end of the file."""
    return _by_script(["node", SCRIPTS / "pdfjs.mjs"], forms)


def pdfjs_typed_over(forms):
    """Firefox's text tool, used in place of the fields."""
    return _by_script(["node", SCRIPTS / "pdfjs.mjs"], forms, types_over=True)


def poppler(forms):
    """Evince."""
    return _by_script([SYSTEM_PYTHON, SCRIPTS / "poppler.py"], forms)


def printed(content, *options):
    """A PDF as Evince prints it to a file, by default shrunk to another paper."""
    command = ["pdftocairo", "-pdf", *(options or ["-paper", "letter"]), "-", "-"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def poppler_printed(forms):
    return [printed(content) for content in poppler(forms)]


def typed_over_and_printed(forms):
    return [printed(content) for content in pdfjs_typed_over(forms)]


VIEWERS = {
    viewer.__name__: viewer
    for viewer in (
        pdfium, pdfium_incremental, pdfium_flattened, pdfjs, pdfjs_typed_over, poppler, poppler_printed,
        typed_over_and_printed,
    )
}  # fmt: skip
