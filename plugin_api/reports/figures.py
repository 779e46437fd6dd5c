"""The drawing sheets that a chart's findings cite, made ready for printing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from io import BytesIO

from indexer.errors import IndexerError, ReadError
from indexer.stores.reading import StoreReader
from plugin_api.api.chart import Chart
from plugin_api.api.findings import CitedPassage
from plugin_api.records import look_up_sheet
from plugin_api.reports.table import Figure, Picture


def cited_figures(chart: Chart, open_store: Callable[[], StoreReader]) -> Iterator[Figure]:
    """Each sheet once, however many findings cite it."""
    citing = defaultdict[tuple[str, int], list[tuple[str, CitedPassage]]](list)
    for document, element, cited in chart.citations:
        if cited.sheet:
            citing[document, cited.sheet].append((element, cited))
    for (document, number), citations in sorted(citing.items()):
        places = (f"{element} ({one.location})" if one.location else element for element, one in citations)
        title, note = f"{document} · drawing sheet {number}", f"Cited for {', '.join(dict.fromkeys(places))}."
        try:
            png = look_up_sheet(document, number, open_store()).picture()
        except IndexerError as error:
            why = "it cannot be rendered" if isinstance(error, ReadError) else "the store no longer gives it"
            yield Figure(document, title, f"{note} The sheet is not printed, since {why}.", None)
        else:
            turn = next((cited.turn for _, cited in citations if cited.turn), 0)
            yield Figure(document, title, note, _picture(png, turn))


def _picture(png: bytes, turn: int) -> Picture:
    """Without its white margins, so that it is printed larger. The running head stays, as its proof."""
    from PIL import Image  # slow to import

    from indexer.drawings.ink import inked_box

    sheet = Image.open(BytesIO(png))
    image = sheet.crop(inked_box(sheet)).rotate(-turn, expand=True)
    image.save(printed := BytesIO(), "PNG")
    return Picture(printed.getvalue(), image.width, image.height)
