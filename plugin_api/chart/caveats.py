"""What limits a chart, in words for the client who reads it."""

from collections.abc import Iterator

from indexer.records.pictures import PICTURE
from plugin_api.search.subject import Subject


def caveats(subject: Subject) -> Iterator[str]:
    patent, cutoff = subject.patent, subject.cutoff
    if not cutoff:
        yield "No date was set, so the documents' dates were not compared with that of the claim."
    elif patent and patent.filed and cutoff.before > patent.filed:
        yield f"{patent.id} was filed on {patent.filed}. What came out since is not prior art against it."
    if patent and not subject.numbered:
        yield f"The claims of {patent.id} were not available, so its abstract was used."
    if any(PICTURE in claim.text for claim in subject.claims):
        yield f"{PICTURE} marks a picture in the claim. What it shows was neither searched nor charted."
    for claim in subject.claims:
        if claim.missing is not None:
            yield f"Claim {claim.number} depends on claim {claim.missing}, whose text was not available."
