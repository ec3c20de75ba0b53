from db import sentences

TEXTS = [
    "École élémentaire",
    "Việt Nam ĐẸP",
    "Москва",
    "ΟΔΟΣ",
    "Straße",
    "STRASSE",
    "İzmir",
    "the ofﬁce",
    "我用ＡＢＣ和iPhone",
    "100% a_b (c) [d] e\\f",
]
EXPECTED_INDICES = {
    "éCOLE ÉLÉ": [0],
    "ecole": [],  # an accent is not a letter case
    "VIỆT nam đẹp": [1],
    "мОСКВА": [2],
    "οδος": [3],
    "οδοσ": [3],
    "strasse": [4, 5],
    "STRAßE": [4, 5],
    "izmir": [6],
    "OFFICE": [7],
    "ａｂｃ和IPHONE": [8],
    "我用": [8],
    "% A_B (C) [D] E\\": [9],
    "é.": [],
    "s_r": [],
    "s%e": [],
}


def test_a_search_ignores_the_case_of_every_script(driver, database):
    def search_indices(text):
        return [TEXTS.index(row.text) for row, _correction in driver.search_rows(text=text)]

    sentence_ids = sentences.add_sentences(database, driver.id, TEXTS)
    assert {text: search_indices(text) for text in EXPECTED_INDICES} == EXPECTED_INDICES
    sentences.set_comment(database, sentence_ids[2], "À VÉRIFIER")
    assert search_indices("à vérifier") == [2]
    assert search_indices("Straße " * 280) == []
