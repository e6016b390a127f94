"""Fill in PDFs as Evince does. It runs on the system's Python, which has Poppler's bindings."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Poppler", "0.18")
from gi.repository import Poppler  # noqa: E402

for path, values, _ in json.loads(Path(sys.argv[1]).read_bytes()):
    pdf = Poppler.Document.new_from_file(Path(path).as_uri())
    ticks = {}
    for page in map(pdf.get_page, range(pdf.get_n_pages())):
        for field in sorted((mapping.field for mapping in page.get_form_field_mapping()), key=lambda f: f.get_id()):
            if not (value := values.get(field.get_name())):
                continue
            if field.get_field_type() == Poppler.FormFieldType.BUTTON:
                ticks.setdefault(field.get_name(), []).append(field)
            elif field.get_field_type() == Poppler.FormFieldType.CHOICE:
                field.choice_set_text(value)
            else:
                field.text_set_text(value)
    for name, fields in ticks.items():
        fields[ord(values[name]) - ord("A")].button_set_state(True)
    pdf.save(Path(path + ".saved").as_uri())
    Path(path + ".saved").replace(path)
