"""An operator's folder of definition files."""

import json

from shared.definitions.library import built_in_folder
from shared.documents import read_document


class Definitions:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def copy(self, tool, into=".", **changes):
        [original] = built_in_folder().glob(f"*/{tool}.yaml")
        return self.write(f"{into}/{tool}.yaml", read_document(original) | changes)
