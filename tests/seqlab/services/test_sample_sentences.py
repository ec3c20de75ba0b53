import pytest

from seqlab.services.sample_sentences import SAMPLES_BY_LANGUAGE, import_samples


@pytest.mark.parametrize("database_location", ["sqlite"], indirect=True)
@pytest.mark.parametrize("language", SAMPLES_BY_LANGUAGE)
def test_the_samples_are_imported_only_once(create_driver, database, language):
    driver = create_driver("p", language, "upos")
    import_samples(database, driver.project)
    import_samples(database, driver.project)
    assert driver.list_sentences() == [(text, "new") for text in SAMPLES_BY_LANGUAGE[language]]
