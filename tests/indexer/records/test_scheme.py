"""Loading the title list, and reading the tree."""

import zipfile

import pytest

from indexer.errors import InputError, ReadError, StoreError
from indexer.records.classes import canonical_class, canonical_filter, main_group, office_class
from indexer.records.scheme import open_scheme, scheme_path, titles
from indexer.records.scheme_loading import install_scheme, is_title_list
from tests.fixtures.scheme import SECTIONS, title_list


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("C11D000338", "C11D3/38"),
        ("H01M00106556", "H01M10/6556"),
        ("G06F01730", "G06F17/30"),
        ("A61B201700004", "A61B2017/00004"),
        ("G06T0001200000", "G06T1/20"),
        ("H01M-010/60", "H01M10/60"),
    ],
)
def test_a_packed_class_means_what_it_means(text, code):
    assert canonical_class(text) == office_class(text) == code


def test_digits_with_no_slash_and_no_padding_are_not_guessed_at():
    with pytest.raises(InputError):
        canonical_class("H01M106556")


def test_a_filter_keeps_exact_and_drops_low():
    assert canonical_filter("h01m 10/60/EXACT") == "H01M10/60/exact"
    assert canonical_filter("H01M10/60/low") == "H01M10/60"


def test_titles_lose_their_references_and_braces(scheme):
    found = titles(["H01M", "H01M2004/021", "B29K23/06", "H01M2/10"])
    assert found == {"H01M": "BATTERIES", "H01M2004/021": "Porosity", "B29K23/06": "Polyethylene"}


def test_without_a_scheme_there_are_no_titles_and_nothing_is_written(no_scheme):
    assert titles(["H01M"]) == {}
    assert not scheme_path().parent.exists()


def test_a_title_list_is_known_by_its_content_and_another_zip_is_not(scheme, tmp_path):
    with zipfile.ZipFile(other := tmp_path / "CPCTitleList202402.zip", "w") as archive:
        archive.writestr("week.xml", "<x/>")
    assert is_title_list(scheme.rename(tmp_path / "download"))
    assert not is_title_list(other)


def test_one_section_saved_on_windows_replaces_that_section_alone(scheme, tmp_path):
    text = SECTIONS["H"].replace("Charging", "Laden für Zellen").replace("|", "\t").replace("\n", "\r\n")
    (path := tmp_path / "cpc-section-H_20250101.txt").write_bytes(text.encode("utf-8-sig"))
    assert (is_title_list(path), install_scheme(path)) == (True, 17)
    assert titles(["H01M10/44", "B29"]) == {"H01M10/44": "Laden für Zellen", "B29": "WORKING OF PLASTICS"}


def test_a_bad_line_is_named_and_nothing_is_replaced(scheme):
    scheme.write_bytes(title_list({"B": "B||NEW", "H": "H||ELECTRICITY\nH01M10/60 Heating"}))
    with pytest.raises(ReadError, match="line 2"):
        install_scheme(scheme)
    assert titles(["B"]) == {"B": "PERFORMING OPERATIONS"}


def test_a_damaged_scheme_says_how_to_mend_it(scheme):
    scheme_path().write_bytes(b"no database" * 100)
    with pytest.raises(StoreError, match="Delete it and load it"):
        titles(["H"])


def test_in_the_real_list_every_group_lies_under_the_main_group_that_its_number_names(no_scheme, data):
    assert install_scheme(data / "schemes" / "CPCTitleList202401.zip") == 260_711
    with open_scheme() as scheme:
        subclasses = (
            scheme.children(one) for section in scheme.children(None) for one in scheme.children(section)
        )
        for group in (group for found in subclasses for one in found for group in scheme.children(one)):
            assert set(map(main_group, scheme.codes_from(group))) == {main_group(group.code)}
        parents = scheme.parents(scheme.heading("H01M10/613"))
        assert [parent.code for parent in parents] == [
            "H",
            "H01",
            "H01M",
            "H01M10/00",
            "H01M10/60",
            "H01M10/61",
        ]
