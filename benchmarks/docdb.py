"""Loading DOCDB into the embedded store: records a second, memory and disk.

python -m benchmarks.docdb [--documents 50000]

The eleven sample records are repeated under new numbers and families, each with a real title and abstract.
They are loaded as a back file, and then a tenth of them as a week's amendments.
"""

import argparse
import html
import json
import re
import resource
import zipfile
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.indexing import DATA, lines, measure

RECORD = re.compile(r"<exch:exchange-document .*?</exch:exchange-document>", re.DOTALL)
TEXTS = re.compile(r"<exch:(abstract|invention-title) .*?</exch:\1>", re.DOTALL)
NUMBER = re.compile(r'(?:(?<=<doc-number>)|(?<=doc-number=")|(?<=family-id="))\d+')


def records(attributes):
    files = sorted((DATA / "offices" / "epo-docdb").glob("*.xml"))
    samples = [TEXTS.sub("", one) for file in files for one in RECORD.findall(file.read_text())]
    patents = [json.loads(line) for line in lines(sorted((DATA / "classes").glob("*.jsonl.xz")))]
    for n, (sample, patent) in enumerate(zip(cycle(samples), cycle(patents))):
        title, abstract = (html.escape(patent.get(name, "")) for name in ("title", "abstract"))
        texts = (
            f'<exch:invention-title lang="en">{title}</exch:invention-title></exch:bibliographic-data>'
            f'<exch:abstract lang="en"><exch:p>{abstract}</exch:p></exch:abstract>'
        )
        record = NUMBER.sub(lambda found, n=n: str(int(found[0]) + n // len(samples) * 10), sample)
        record = re.sub(r'date-of-last-exchange="\d+"', attributes, record)
        yield record.replace("</exch:bibliographic-data>", texts)


def load(work, attributes, count):
    with (
        zipfile.ZipFile(work / "docdb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("docdb.xml", "w", force_zip64=True) as file,
    ):
        size = sum(file.write(record.encode()) for record in islice(records(attributes), count))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = ["-m", "plugin_api", "index", "--no-vectors", "--store", work / "store", work / "docdb.zip"]
    found = measure(command, work / "store", count)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return found | {"patents_per_cpu_second": round(count / seconds), "xml_bytes_per_patent": size // count}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--documents", type=int, default=50_000)
    count = parser.parse_args().documents
    with TemporaryDirectory() as work:
        back_file = load(Path(work), 'date-of-last-exchange="20240218"', count)
        week = load(Path(work), 'date-of-last-exchange="20240225" status="A"', count // 10)
    del week["disk_bytes_per_patent"]
    print(json.dumps({"back_file": back_file, "amendments": week}, indent=2))


if __name__ == "__main__":
    main()
