"""The standard tag sets: Universal POS tags, and the Penn Treebank tags with web extensions."""

UPOS = tuple(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
PENN = tuple(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH"
    " VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"
    " ADD AFX GW HYPH NFP XX -LRB- -RRB- $ # '' `` , . :".split()
)
