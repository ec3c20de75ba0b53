from seqcore import charts

ANNOTATIONS = {
    1: [(0, 2, "VERB"), (2, 4, "NOUN")],
    2: [(0, 2, "NOUN"), (2, 4, "NOUN")],
    3: [(0, 3, "NOUN"), (3, 4, "NOUN")],
}


def test_table_has_the_vote_fraction_and_the_model_probability_of_each_boundary(zh):
    table = charts.plot_votes(zh, "研究生命", ANNOTATIONS).table
    boundary_rows = [row[1:] for row in table if row[0] == "cut"]
    assert [row[:2] for row in boundary_rows] == [(1, 0), (2, 2 / 3), (3, 1 / 3)]
    probabilities = [row[2] for row in boundary_rows]
    assert probabilities[1] > 0.1 > probabilities[0]
