"""The commands of docs/corpus.md, run as they stand, against the mock offices."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import ROOT
from tests.fixtures.loading import european, grant, ipcr, jsonl
from tests.fixtures.scheme import title_list
from tests.servers.offices import OPS_KEY, OPS_SECRET, USPTO_KEY

YOURS = {
    "/opt/claimrank/bin": str(Path(sys.executable).parent),
    "your-uspto-key": USPTO_KEY,
    "your-ops-key": OPS_KEY,
    "your-ops-secret": OPS_SECRET,
}
BATTERIES = ipcr("H01M  10/44")


def blocks(heading, language="sh"):
    page = (ROOT / "docs" / "corpus.md").read_text("utf-8")
    for placeholder, value in YOURS.items():
        page = page.replace(placeholder, value)
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def test_a_firm_gets_from_nothing_to_a_current_corpus_and_back_from_its_backup(
    offices, data, tmp_path, command, monkeypatch
):
    def run(script):
        """With no more of an environment than cron gives, apart from the mocks' addresses and the models."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if re.match("CLAIMRANK_(.*URL|CACHE)|HF_|PYTHON", name)
        }
        models = os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
        environment = kept | {"HOME": str(home), "PATH": "/usr/bin:/bin", "HF_HOME": models}
        done = subprocess.run(
            ["sh", "-ec", script], env=environment, cwd=home, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    home = tmp_path / "home"
    for folder in ("bigquery", "docdb", "docdb-weeks"):
        (home / folder).mkdir(parents=True)
    row = {"publication_number": "JP-2003999001-A", "title_localized": [{"text": "Cell", "language": "en"}]}
    (home / "bigquery" / "rows.json").write_bytes(jsonl(row))
    shutil.copy(data / "offices" / "epo-docdb" / "DE-backfile.xml", home / "docdb")
    offices.cpc.pages |= {
        "/": (200, {}, b'<a href="/CPCTitleList202401.zip">'),
        "/CPCTitleList202401.zip": (200, {}, title_list()),
    }
    offices.uspto.publish_week("ipg260106.zip", "2026-01-06", grant(1, front=BATTERIES) + grant(2))
    offices.epo.publish(european(9900001, front=BATTERIES, date="20260107"))

    run(*blocks("Settings"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / ".local" / "share"))
    monkeypatch.delenv("CLAIMRANK_STORE")
    # These need no shell, and start faster without one.
    for line in "".join([*blocks("One field"), *blocks("The world")]).replace("~", str(home)).splitlines():
        done = command(*shlex.split(line)[1:])
        assert done.status == 0, line + done.out + done.err
    run(*blocks("Every week"))

    matter = command("matters", "new", "Kettles").out.strip()
    command("search", "--query", "kettle", "--matter", matter)
    command("matters", "watch", matter, "S1")
    command("users", "add", "Ann")
    offices.uspto.publish_week("ipg260113.zip", "2026-01-13", grant(3, front=BATTERIES))
    offices.epo.publish(european(9900002, front=BATTERIES, date="20260114"))
    shutil.copy(data / "offices" / "epo-docdb" / "WO-2023012807-A1_507242069.xml", home / "docdb-weeks")
    [crontab] = blocks("Every week", "crontab")
    mail = run(crontab.split(maxsplit=5)[5])
    assert set(re.findall(r"\b(?:US|EP)\d+[AB]\d", mail)) == {"US3B2", "EP9900002A1"}

    def everything():
        listings = (["export", "--drawings"], ["matters"], ["users"], ["status", "--format", "json"])
        return [command(*arguments).out for arguments in listings]

    before = everything()
    backup, restore = blocks("Backup and restore")
    run("\n".join([". ~/claimrank.env", backup, "rm -r ~/.local", restore]))
    assert everything() == before
    assert command("fetch", "uspto", "--ipc", "H01M", "--dry-run", "--format", "json").json["files"] == 0

    records = {record["id"]: record for record in map(json.loads, before[0].splitlines())}
    assert {"US1B2", "EP9900001A1", "JP2003999001A", "WO2023012807A1", "US11646472B2"} < records.keys()
    assert (records["EP2400812A1"].keys() >= {"drawings"}, "US2B2" in records) == (True, False)
    assert ("Kettles" in before[1], before[2], json.loads(before[3])["without_vector"]) == (True, "Ann\n", 0)
