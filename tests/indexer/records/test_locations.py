from indexer.records.locations import locate
from indexer.records.patent import Patent
from tests.fixtures.loading import read_path


def test_paragraph_is_cited_by_number_page_or_count_from_its_heading():
    paragraphs = ["It boils.", "BACKGROUND", "Lids rattle.", "Summary of the Invention", "A lid.", "A pot."]
    patent = Patent(id="x", description=[*paragraphs, "[0042] A pan.", {"text": "A cup.", "page": 3}])
    assert [locate(patent, index) for index in (0, 1, 2, 5, 6, 7)] == [
        "Description, paragraph 1",
        "BACKGROUND, paragraph 1",
        "BACKGROUND, paragraph 1",
        "Summary of the Invention, paragraph 2",
        "[0042]",
        "page 3",
    ]


def test_last_paragraph_of_a_real_us_grant_is_under_its_detailed_description(data):
    [patent] = read_path(data / "formats" / "uspto-grant-v4" / "US06859910.xml")
    assert locate(patent, len(patent.description) - 1).startswith("DETAILED DESCRIPTION")
