"""The folders that hold what each release offered and stored."""

import json
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("v*_*_*"))

SECRET_KEY = "a-throwaway-key-of-the-recorded-backups"


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def write_json(path, value):
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", "utf-8")
