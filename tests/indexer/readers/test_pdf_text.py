"""A PDF's text is what a reader of the page sees."""

import pytest

from indexer.claims.pasting import pasted_claims
from indexer.errors import InputError
from indexer.readers.documents.pdf import read_pdf
from indexer.records.pictures import PICTURE
from plugin_api.typed_files import claim_text
from tests.fixtures.pdfs import SCAN, at, column, drawn, picture, rule

LEFT = [
    f"the {name} tile goes into the hot"
    for name in ["red", "tan", "old", "new", "big", "dry", "wet", "raw", "top", "end"]
]
RIGHT = [line.replace("tile", "slab") for line in LEFT]


def text(*pages, **entries):
    return " ".join(" ".join(read_pdf(drawn(*pages, **entries)).pages).split())


def test_running_heads_and_page_numbers_are_left_out():
    pages = [
        [at(70, 70, f"Kiln Journal 12, {100 + n}"), *column(70, 100, lines), at(290, 730, f"- {n} -")]
        for n, lines in enumerate([LEFT, RIGHT], 1)
    ]
    assert text(*pages) == " ".join(LEFT + RIGHT)


def test_values_that_open_each_page_alike_stay():
    pages = [[at(70, 70, f"Thickness {value} mm"), *column(70, 110, LEFT)] for value in (5, 20)]
    assert text(*pages).count("Thickness") == 2


def test_header_of_a_single_page_is_left_out_of_a_claim_and_named():
    page = [at(70, 40, "Roe LLP, draft"), *column(70, 90, ["1. A pot.", "2. A lid."])]
    assert claim_text(drawn(page), "a.pdf") == (
        "1. A pot.\n2. A lid.",
        ["left out as a header or footer: Roe LLP, draft"],
    )


def test_claims_that_start_their_pages_alike_are_no_running_head():
    pages = [column(70, 40, [f"{n}. The pot of claim 1, wherein", "it is tin."], pitch=30) for n in (2, 3)]
    assert text(*pages).count("The pot of claim 1") == 2


@pytest.mark.parametrize(("x", "every"), [(40, 5), (300, 5), (40, 1)], ids=["left", "right", "each line"])
def test_line_numbers_are_left_out_and_a_value_that_opens_a_line_stays(x, every):
    lines = [*LEFT[:4], "5 minutes later it goes to the", *LEFT[5:]]
    numbers = [at(x, 88 + 12 * n, str(n)) for n in range(every, 11, every)]
    assert text([*column(70, 100, lines), *numbers]) == " ".join(lines)


def test_table_whose_first_column_counts_in_fives_keeps_it():
    rows = [[at(70, 100 + 60 * n, str(5 * n)), *column(150, 100 + 60 * n, LEFT[:4])] for n in (1, 2, 3)]
    read = text([at(70, 100, "Minutes"), *(part for row in rows for part in row)])
    assert [word for word in read.split() if word.isdecimal()] == ["5", "10", "15"]


@pytest.mark.parametrize("order", ["down", "across", "right first"])
def test_columns_come_in_order_however_they_are_drawn(order):
    left, right = column(70, 100, LEFT), column(320, 100, RIGHT)
    across = [line for pair in zip(left, right, strict=True) for line in pair]
    body = {"down": left + right, "across": across, "right first": right + left}[order]
    assert text([*body, at(285, 148, "5"), at(282, 208, "10")]) == " ".join(LEFT + RIGHT)


def test_form_keeps_each_label_apart_from_its_answer():
    page = [at(70, 100, "Title"), at(230, 100, "Gutter cover"), at(70, 112, "Description")]
    page += column(230, 112, ["The cover is tied to a float by a", "wire."])
    assert claim_text(drawn(page), "a.pdf").text.split("\n") == [
        "Title",
        "Gutter cover",
        "Description",
        "The cover is tied to a float by a wire.",
    ]


def test_answer_typed_into_a_field_is_read_in_its_place():
    field = "<</Subtype/Widget/FT/Tx/T(a)/V(A hinged mesh.)/DA(/Helv 10 Tf 0 g)/F 4/Rect[200 690 400 712]>>"
    page = [at(70, 100, "Invention"), at(70, 150, "Signature")]
    entries = {
        "page_entries": f"/Annots[{field}]",
        "catalog_entries": "/AcroForm<</Fields[]/NeedAppearances true>>",
    }
    assert text(page, **entries) == "Invention A hinged mesh. Signature"


@pytest.mark.parametrize(
    ("first", "second", "read"),
    [
        ("lithium-", "ion", "lithium-ion"),
        ("sepa-", "rator", "separator"),
        ("car-", "bon", "carbon"),
        ("aptamer-", "based", "aptamer-based"),
        ("cross-", "linked", "cross-linked"),
        ("anti-", "TFPI", "anti-TFPI"),
        ("ELE-", "MENT", "ELEMENT"),
        ("heat-", "sealable", "heat-sealable"),
        ("10-", "20", "10-20"),
        ("heat-", "and", "heat- and"),
        ("a watercooled, water-", "cooled", "a watercooled, watercooled"),
    ],
)
def test_hyphen_at_a_lines_end_stays_only_if_it_is_the_words_own(first, second, read):
    assert text(column(70, 100, [f"It has {first}", f"{second} parts."])) == f"It has {read} parts."


def test_word_parted_by_the_end_of_a_page_is_whole():
    assert read_pdf(drawn([at(70, 700, "A sepa-")], [at(70, 100, "rator, thin.")])).pages == [
        "A separator,",
        "thin.",
    ]


def test_raised_and_lowered_figures_and_symbols_keep_their_meaning():
    page = [
        at(70, 100, "10"),
        at(82, 96, "3", 7),
        at(92, 100, "of H"),
        at(116, 102, "2", 7),
        at(120, 100, "O at 5"),
    ]
    page += [at(162, 100, "m", font="S"), at(168, 100, "m")]
    assert text(page).replace("µ", "μ") == "10^3 of H₂O at 5 μm"


def test_struck_letters_go_but_not_those_that_are_underlined_or_crossed_by_a_long_line():
    page = [at(70, 100, "A lid of 1020 mm"), rule(124, 136, 97), rule(136, 148, 102)]
    page += [at(70, 112, "on a pot."), rule(20, 500, 109)]
    assert text(page) == "A lid of 20 mm on a pot."


@pytest.mark.parametrize(
    "shape", [picture(100, 160, 40), "100 640 m 130 680 l 160 640 l S"], ids=["image", "strokes"]
)
def test_picture_leaves_a_mark_where_it_stands(shape):
    page = [at(70, 100, "A dye of the formula"), at(70, 180, "wherein R is tin."), shape]
    assert text(page) == f"A dye of the formula {PICTURE} wherein R is tin."


def test_turned_page_is_read_and_a_slanting_watermark_is_not():
    turned = [
        "q 0 1 -1 0 800 0 cm",
        *column(70, 300, LEFT),
        "Q",
        "BT /F 50 Tf .7 .7 -.7 .7 99 99 Tm (DRAFT) Tj ET",
    ]
    assert text(turned, page_entries="/Rotate 90") == " ".join(LEFT)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Kettle", "1. A pot."),
        ("1. A pot.", "2. A lid."),
        ("1. A pot.", ""),
        ("We made a pot.", "It is tin."),
    ],
)
def test_picture_page_beside_whole_claims_gives_a_warning(before, after):
    read = claim_text(drawn([at(70, 100, before)], [SCAN], [at(70, 100, after)]), "a.pdf")
    assert read == (f"{before}\n{after}".strip(), ["pages that are a picture or a scan were not read: 2"])


@pytest.mark.parametrize(
    ("before", "after"),
    [("1. A pot with", ""), ("1. A pot.", "4. A lid."), ("1. A pot.", "a lid."), ("Claims", "3. A lid.")],
)
def test_picture_page_within_the_claims_is_refused(before, after):
    with pytest.raises(InputError, match="page 2 is only a picture"):
        claim_text(drawn([at(70, 100, before)], [SCAN], [at(70, 100, after)]), "a.pdf")


def test_too_many_pages_are_refused():
    with pytest.raises(InputError, match="limit of 10,000 pages"):
        claim_text(drawn(*[[]] * 10_001), "a.pdf")


def test_figures_of_a_table_stay_in_a_claim():
    rows = [("resin", "60"), ("filler", "25"), ("pigment", "3")]
    table = [
        at(x, 112 + 12 * n, cell)
        for n, row in enumerate(rows)
        for x, cell in zip((70, 200), row, strict=True)
    ]
    read = claim_text(drawn([at(70, 100, "1. A paste comprising:"), *table]), "a.pdf").text
    assert pasted_claims(read) == ["1. A paste comprising:\nresin | 60\nfiller | 25\npigment | 3"]


def test_cell_that_is_set_a_little_lower_is_no_index():
    assert text([at(70, 100, "Dropout voltage"), at(300, 101.5, "250")]) == "Dropout voltage 250"


def test_header_above_double_spaced_claims_is_left_out():
    header = column(70, 47, ["Roe LLP", "Second draft"], pitch=14)
    assert text(*([*header, *column(70, 88, lines, pitch=27)] for lines in (LEFT, RIGHT))) == " ".join(
        LEFT + RIGHT
    )


def test_fraction_keeps_its_bar_and_an_underline_is_none():
    fraction = [at(70, 100, "wherein 0.5 <"), at(152, 94, "a+b"), rule(151, 171, 97), at(158, 107, "c")]
    underlined = [at(70, 140, "of"), at(88, 140, "tin"), rule(88, 106, 141), at(70, 152, "or lead")]
    assert text([*fraction, at(175, 100, "< 2"), *underlined]) == "wherein 0.5 < (a+b)/c < 2 of tin or lead"


def test_fonts_own_raised_figure_is_a_power():
    font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 7 0 R"
    font += "/Encoding<</Differences[51/threesuperior]>>"
    named_as_plain = ["1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <33> <0033> endbfchar"]
    page = [at(70, 100, "at 103 or 104 Pa")]
    assert (
        text(page, named_as_plain, page_entries=f"/Resources<</Font<</F<<{font}>>>>>>") == "at 10^3 or 104 Pa"
    )


def test_boxes_that_are_drawn_first_stand_before_their_words():
    assert text([at(70, 100, "_"), at(106, 100, "x"), at(82, 100, "Yes"), at(118, 100, "No")]) == "_ Yes x No"
