"""Writes the page that lists every study."""

import sys
from pathlib import Path

from adequa.pipeline.index import write_index

write_index(Path(sys.argv[1]))
