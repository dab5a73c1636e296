"""Prints the vectors that sentence-transformers gives some texts, for the tests. Usage: encoder_vectors.py NAME"""

import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = [
    "Where is my card?",
    "it never came in the post",
    "ok",
    "WHY was I charged £12.50 TWICE on 3/4/2025?!",
    "@airline thanks for the 4hr delay 😡 #neveragain https://example.com/a?b=1",
    "  A naïve café owner's résumé,\n\tover two lines.  ",
    (
        "The council met on Tuesday to decide whether the old harbour wall should be repaired or replaced. "
        "Engineers said that the winter's storms had loosened its footing, and the fishermen asked that any work "
        "wait until the season is over. A vote was put off until the cost of both plans is known."
    ),
    "Die Lieferung ist bis heute nicht angekommen, obwohl ich längst bezahlt habe.",
    "Сборная выиграла матч на последней минуте",
    "新款手机的电池很耐用，但是价格太贵了",
    "لم يصل الطرد حتى الآن",
]

if __name__ == "__main__":
    vectors = SentenceTransformer(sys.argv[1], device="cpu").encode(TEXTS, normalize_embeddings=True)
    rows = [
        [text, [round(1e4 * value) for value in vector]] for text, vector in zip(TEXTS, vectors.tolist(), strict=True)
    ]
    print("[\n" + ",\n".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows) + "\n]")
