"""A Word file reads as Word shows it with all changes accepted."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from indexer.claims.layout import without_layout
from indexer.readers.documents.word import read_word
from indexer.records.pictures import PICTURE
from indexer.words import words
from plugin_api.chart.values.ranges import find_values
from tests.fixtures.loading import word, zipped

UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
SYMBOL = '<w:rFonts w:ascii="Symbol"/>'
DELETED_MARK = "<w:rPr><w:del/></w:rPr>"


def read(*blocks, **parts):
    return read_word(BytesIO(word(*blocks, **parts)))


def r(content, look=""):
    content = content if content.startswith("<") else f"<w:t>{content}</w:t>"
    return f"<w:r><w:rPr>{look}</w:rPr>{content}</w:r>"


def p(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(x if x[0] == '<' else r(x) for x in runs)}</w:p>"


def item(*runs, list=1, depth=0, mark=""):
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>'
    return p(*runs, properties=place + mark)


def field(code, result="", look="", form=""):
    begin, separate, end = (
        r(f'<w:fldChar w:fldCharType="{kind}">{form}</w:fldChar>') for kind in ("begin", "separate", "end")
    )
    return (
        begin + r(f"<w:instrText>{code}</w:instrText>") + (separate + r(result, look) if result else "") + end
    )


def level(depth, form, text, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def numbering(*levels, override=""):
    """Lists 1 and 2 share the levels."""
    scheme = '<w:abstractNumId w:val="0"/>'
    return (
        f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
        f'<w:num w:numId="1">{scheme}</w:num><w:num w:numId="2">{scheme}{override}</w:num>'
    )


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def m(tag, *content):
    inner = "".join(x if x[0] == "<" else f"<m:r><m:t>{x}</m:t></m:r>" for x in content)
    return f"<m:{tag}>{inner}</m:{tag}>"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["10", r("<w:noBreakHyphen/>"), "20 n", r("<w:softHyphen/>"), "m"], "10-20 nm"),
        (["10", r("-", UP), r("3", UP), " W m", r("-2", UP)], "10^-3 W m⁻²"),
        (["R", r("1", UP), " is H", r("2", DOWN), "O or SiO", r("x", DOWN)], "R¹ is H₂O or SiOx"),
        (["a 1", r("st", UP), " of 2", r("n", UP), "x at 80", r("o", UP), "C"], "a 1st of 2^n x at 80°C"),
        (["10", r("5", '<w:position w:val="6"/>'), r(" Pa", '<w:position w:val="1"/>')], "10^5 Pa"),
        ([r("10", '<w:position w:val="6"/>'), r("5", '<w:position w:val="6"/>')], "105"),
        (["5 ", r("m", SYMBOL), "m ", r('<w:sym w:font="Symbol" w:char="F0B3"/>'), " \uf061"], "5 μm ≥ α"),
        ([r('<w:sym w:font="Wingdings" w:char="F0FE"/>'), " Yes"], "☑ Yes"),
        (["a lid ", r("of tin", "<w:strike/>"), ", 2 m", r("2.", UP)], "a lid, 2 m²."),
        (["5 ", field(r'SYMBOL 109 \f "Symbol"'), "m"], "5 μm"),
        (["a ", r("tin", "<w:strike/>"), r("8", "<w:dstrike/>"), r("?", "<w:vanish/>"), " lid"], "a lid"),
        (
            ["a ", r("tin", '<w:strike w:val="0"/><w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>')],
            "a tin",
        ),
        (
            [field("FORMCHECKBOX", form="<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), " No"],
            "☒ No",
        ),
        (
            [
                "Title",
                f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{r('Click')}</w:sdtContent></w:sdt>",
            ],
            "Title",
        ),
        (["formula", r("<w:object/>"), "wherein"], f"formula {PICTURE} wherein"),
        ([m("oMath", "2", m("f", m("num", "a+b"), m("den", "c")), "x")], "2 (a+b)/c x"),
        ([m("oMath", m("rad", m("deg"), m("e", m("sSup", m("e", "a"), m("sup", "2")), "+b")))], "√(a²+b)"),
        (
            [
                m(
                    "oMath",
                    m("d", m("e", m("sSub", m("e", "f"), m("sub", "1")), f"<w:del>{m('r', '9')}</w:del>")),
                )
            ],
            "(f₁)",
        ),
    ],
)
def test_paragraph_reads_as_it_is_shown(runs, text):
    assert read(p(*runs)) == [text]


def test_raised_and_lowered_figures_are_found_as_keywords_and_read_as_values():
    [text] = read(
        p("kettles", r("12", UP), " hold H", r("2", DOWN), "O at 2×10", r("3", UP), " kg/m", r("3", UP))
    )
    assert words(text) == words("kettles 12 hold H2O at 2×10^3 kg/m3")
    assert [value.ranges[0].low for value in find_values(text)] == [2000]


def test_look_comes_through_styles_and_a_run_may_undo_it():
    styles = (
        '<w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Aside"><w:basedOn w:val="Gone"/></w:style>'
        f'<w:style w:styleId="Power"><w:rPr>{UP}</w:rPr></w:style>'
    )
    aside = p("Ask. ", r("Kept", '<w:vanish w:val="0"/>'), properties='<w:pStyle w:val="Aside"/>')
    assert read(aside, p("cm", r("2", '<w:rStyle w:val="Power"/>')), styles=styles) == ["Kept", "cm²"]


def test_deleted_moved_and_hidden_claims_give_up_their_numbers_and_references_follow():
    assert read(
        item(f"<w:del>{r('A tin.')}</w:del>", mark=DELETED_MARK),
        item(f"<w:moveFrom>{r('A jug.')}</w:moveFrom>", mark="<w:rPr><w:moveFrom/></w:rPr>"),
        item(r("A cup.", "<w:vanish/>"), mark="<w:rPr><w:vanish/></w:rPr>"),
        item('<w:bookmarkStart w:name="pot"/>', "A pot with", mark=DELETED_MARK),
        p(" a lid."),
        item(r("A struck claim keeps its number.", "<w:strike/>")),
        item(
            "The pot of claim ", field(r"REF pot \r \h", "4"), field(r"REF pot \r", "4", "<w:strike/>"), "."
        ),
    ) == ["1. A pot with a lid.", "3. The pot of claim 1."]


def test_levels_restart_and_a_second_list_may_start_anew():
    lists = numbering(
        level(0, "decimal", "Claim %1."),
        level(1, "lowerLetter", "(%2)"),
        level(2, "upperRoman", "%1.%3", '<w:lvlRestart w:val="0"/>'),
        override='<w:lvlOverride w:ilvl="0"><w:startOverride w:val="21"/></w:lvlOverride>',
    )
    places = [(1, 0), (1, 1), (1, 2), (1, 1), (2, 0), (2, 1), (2, 2), (2, 0)]
    found = read(*(item("x", list=list, depth=depth) for list, depth in places), numbering=lists)
    labels = ["Claim 1.", "(a)", "1.I", "(b)", "Claim 21.", "(a)", "21.II", "Claim 22."]
    assert found == [f"{label} x" for label in labels]


@pytest.mark.parametrize(
    ("form", "text", "label"),
    [
        ("decimalZero", "[00%1]", "[0001]"),
        ('custom" w:format="0001, 0002', "[%1]", "[0001]"),
        ("bullet", "o", "•"),
    ],
)
def test_paragraph_has_the_label_of_its_format(form, text, label):
    assert read(item("A pot."), numbering=numbering(level(0, form, text))) == [f"{label} A pot."]


def test_fields_that_number_claims_are_counted_where_the_file_has_no_result():
    assert read(
        p(field("AUTONUM"), "A pot."),
        p(field("AUTONUM"), "A lid."),
        p(field("SEQ claim", "7"), ". A jug."),
        p("[", field(r'SEQ claim \# "0000"'), "] A cup."),
    ) == ["1. A pot.", "2. A lid.", "7. A jug.", "[0008] A cup."]


def test_form_has_each_cell_on_a_line_and_no_deleted_row():
    rows = [
        row(p("Title", properties=DELETED_MARK), p("Kettle")),
        row(item(), p("A tin."), properties="<w:del/>"),
        row(item(), p("A pot.")),
    ]
    assert read(f"<w:tbl>{''.join(rows)}</w:tbl>") == ["Title", "Kettle", "1. A pot."]


def test_figure_in_a_claims_table_is_not_taken_for_a_page_number():
    table = f"<w:tbl>{row(p('Ni'), p('5'))}{row(p('Cr'), p('18'))}</w:tbl>"
    text = "\n".join(read("1. An alloy having, in percent:", table))
    assert without_layout(text) == "1. An alloy having, in percent:\nNi | 5\nCr | 18"


def test_text_box_is_read_once_and_what_floats_follows_its_paragraph():
    box = f"<w:txbxContent>{p('In the box')}</w:txbxContent>"
    both = (
        f"<mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent>"
    )
    logo = '<w:drawing><anchor xmlns="drawing"><blip/></anchor></w:drawing>'
    assert read(p(r(logo), r(both), "Claims")) == ["Claims", PICTURE, "In the box"]


def test_only_notes_that_the_text_cites_are_read():
    notes = "".join(f'<w:footnote w:id="{n}">{p(text)}</w:footnote>' for n, text in enumerate(["Old", "New"]))
    old, new = (r(f'<w:footnoteReference w:id="{n}"/>') for n in range(2))
    assert read(p("A pot.", f"<w:del>{old}</w:del>", new), footnotes=notes) == ["A pot.", "Note: New"]


def test_strict_form_of_the_format_is_read():
    body = ZipFile(BytesIO(word("A pot."))).read("word/document.xml")
    body = body.replace(
        b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml"
    )
    assert read_word(BytesIO(zipped({"word/document.xml": body}))) == ["A pot."]


def test_underlined_sign_has_its_second_stroke_unless_it_is_amended():
    under = '<w:u w:val="single"/>'
    assert read(p("10 ", r("+", under), " 1 mm at ", r("&gt;", under), " 3 bar")) == ["10 ± 1 mm at ≥ 3 bar"]
    assert read(p("at ", r("&lt;", "<w:strike/>"), r("&gt;", under), " 3 bar")) == ["at > 3 bar"]


def test_citation_mark_does_not_hide_a_short_word_from_keywords():
    assert words(read(p("of PVDF", r("12", UP), " and R", r("1", UP)))[0]) == [
        "of",
        "pvdf",
        "12",
        "and",
        "r1",
    ]
