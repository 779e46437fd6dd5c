import httpx
import pytest

CLAIM = "A kettle comprising: a brass whistle in the spout; and a sapphire window."
TEXT = "The kettle has a brass whistle in its spout."


@pytest.fixture
def post(examples_url):
    return lambda path, **body: httpx.post(
        f"{examples_url}/v1/{path}", json=body, timeout=60, trust_env=False
    )


def test_chart_takes_texts_beside_ids(post):
    texts = [TEXT, {"id": "Manual", "text": TEXT, "published": "2021-05-01"}, " "]
    chart = post("chart", claim=CLAIM, before="2020-01-01", ids=["XX2016000101A1"], texts=texts).json()
    assert [
        (column["id"], column["left_out"], column["cells"][1]["status"]) for column in chart["documents"]
    ] == [
        ("XX2016000101A1", None, "not found"),
        ("Text 1", "undated", "found"),
        ("Manual", "not prior art", "found"),
        ("Text 3", "undated", "not assessed"),
    ]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ({}, "give 1 to 100 documents"),
        ({"texts": [{"id": "A", "text": TEXT}] * 2}, "Two documents are called A"),
    ],
)
def test_chart_needs_documents_with_names_of_their_own(post, documents, message):
    reply = post("chart", claim=CLAIM, **documents)
    assert reply.status_code == 422
    assert message in reply.text


def test_cover_gives_the_cells_that_the_chart_would(post):
    asked = {"patent": "XX9000115B2"}
    covered = post("chart/cover", id="XX2016000101A1", **asked).json()
    chart = post("chart", ids=["XX2016000101A1"], **asked).json()
    assert (covered["elements"], covered["cells"]) == (chart["elements"], chart["documents"][0]["cells"])
    assert "found" in [cell["status"] for cell in covered["cells"]]


def test_export_is_named_for_its_matter_in_plain_letters(post):
    chart = post("chart", claim=CLAIM, texts=[TEXT], heading={"matter": 'Müller "kettle"\r\n'}).json()
    disposition = post("chart/export", chart=chart, format="csv").headers["Content-Disposition"]
    assert disposition == f'attachment; filename="Muller-kettle-claim-chart-{chart["record"]["date"]}.csv"'
