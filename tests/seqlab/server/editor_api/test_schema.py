from seqlab.server.editor_api.schema import build_schema


def test_the_schema_has_a_distinct_request_model_for_each_action():
    actions = build_schema()["properties"]
    request_models = {action["properties"]["request"]["$ref"] for action in actions.values()}
    assert {"open", "save", "answer"} <= actions.keys()
    assert len(request_models) == len(actions)


def test_the_keys_that_browsers_store_are_unchanged():
    models = build_schema()["$defs"]
    save_keys = "project sentence uid parent words shown proposed edited"
    word_keys = "start end tag form confidence ranking fixed stored"
    assert list(models["SaveRequest"]["properties"]) == save_keys.split()
    assert list(models["Word"]["properties"]) == word_keys.split()
