import json
from pathlib import Path

MARKUP = "**a** :red[b] $x$ <img src=x> [c](d)"

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
TINY_SETTINGS = {
    "hidden": 24,
    "char_size": 12,
    "epochs": 4,
    "rate": 0.03,
    "dropout": 0,
    "word_dropout": 0,
}

TEXTBOOK = json.loads((Path(__file__).parents[1] / "fixtures" / "textbook.json").read_bytes())
TEXTBOOK_HMMS = [case for case in TEXTBOOK if case["kind"] == "hmm"]
TEXTBOOK_CRFS = [case for case in TEXTBOOK if case["kind"] == "crf"]

FRENCH_CONLLU = """# text = Vu du ciel
1\tVu\t_\tVERB\t_\t_\t_\t_\t_\t_
2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t_
2\tde\t_\tADP\t_\t_\t_\t_\t_\t_
3\tle\t_\tDET\t_\t_\t_\t_\t_\t_
4\tciel\t_\tNOUN\t_\t_\t_\t_\t_\t_

"""

EDGE_CASE_TEXT = (
    '我们图书aB1２.。!?@_:/"」 \t\n\r\u3000\xa0\x00\ud800𠮷👩‍🔬☀️🇨🇳\u0301\u0600\u1100\u1161क्ष'
)
