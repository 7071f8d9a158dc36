"""Embeds the definitions of WordNet's nouns, for the map in docs/gallery.md. It writes wordnet.npy and wordnet.csv.

It needs sentence-transformers, and WordNet 3.0 (Princeton University), which is Debian's wordnet-base.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

# WordNet numbers its files of nouns from 3.
KINDS = """top act animal artifact attribute body cognition communication event feeling food group location motive object
person phenomenon plant possession process quantity relation shape state substance time""".split()  # noqa: SIM905

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
options = parser.parse_args()

nouns = []
for line in (options.wordnet / "data.noun").read_text().splitlines():
    if not line.startswith(" "):
        head, gloss = line.split(" | ", 1)
        _, kind, _, _, word, *_ = head.split()
        nouns.append((word.replace("_", " "), KINDS[int(kind) - 3], gloss.split('; "')[0].strip()))

np.save("wordnet.npy", SentenceTransformer(options.model).encode([noun[2] for noun in nouns], batch_size=256))
with open("wordnet.csv", "w", newline="") as table:
    csv.writer(table).writerows([("label", "kind", "definition"), *nouns])
