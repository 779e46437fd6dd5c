"""The tools that keep work in a matter. Each docstring is written for the assistant."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from plugin_api.api.findings import Category, Verdict
from plugin_api.api.matters import Changed, Line, LongText
from plugin_api.api.search import ClaimNumber, ClaimRequest, Day, Id, Ids, TypedClaim
from plugin_api.assistant.answers import Answer, Offset, cut, paged, some
from plugin_api.assistant.reach import MatterId, Reach
from plugin_api.assistant.views import matter_view
from plugin_api.matter_calls import MatterCalls
from plugin_api.reports.files import File, write_private


class MatterTools:
    """What they may change is decided below them, in `matters/suggestions.py`."""

    def __init__(self, matters: MatterCalls, reach: Reach, link_start: str, reports: Path) -> None:
        self._matters, self._reach, self._link_start, self._reports = matters, reach, link_start, reports

    def list_matters(self, *, offset: Offset = 0) -> Answer:
        """The matters that you can use: those that the person named, and those that you have started."""
        listed = [
            {"matter": one.matter, "name": one.name, "searches": one.searches, "problem": one.problem}
            for one in self._matters.list(known=self._reach.ids)
            if one.matter in self._reach.ids
        ]
        return paged({"count": len(listed)}, {"matters": listed}, offset)

    def start_matter(
        self,
        *,
        name: Line,
        claim: TypedClaim | None = None,
        patent: Id | None = None,
        claim_number: ClaimNumber | None = None,
        before: Day | None = None,
    ) -> Answer:
        """Starts a matter, which keeps one job's searches, marks and findings for the report.

        Give the `claim` word for word, or a stored `patent`. `before` is the claim's filing date, which a
        patent has already. Ask the person for it, and never guess it. Give them the link.
        """
        asked = ClaimRequest(claim=claim, patent=patent, claim_number=claim_number, before=before)
        facts = {field: str(value) for field, value in asked.model_dump(exclude_defaults=True).items()}
        id = self._matters.start(name, source="patent" if patent else "", **facts).matter
        self._reach.ids.append(id)
        return self._named(id)

    def read_matter(self, *, matter: MatterId, offset: Offset = 0) -> Answer:
        """A matter's claim, date, searches, marks and findings. What is not `suggested` is a person's."""
        id = self._reach.find(matter)
        return matter_view(self._matters.read(id), self._named(id), offset)

    def update_matter(
        self,
        *,
        matter: MatterId,
        summary: LongText | None = None,
        claim: TypedClaim | None = None,
        patent: Id | None = None,
        claim_number: ClaimNumber | None = None,
        before: Day | None = None,
    ) -> Answer:
        """Suggests the `summary` that opens the report: the closest art, what it lacks, and what was not
        searched. It can also set the claim and the date, unless a person has worked on the matter.
        """
        facts = {
            "summary": summary,
            "claim": claim,
            "patent": patent,
            "claim_number": claim_number,
            "before": before,
        }
        given = {name: str(value) for name, value in facts.items() if value is not None}
        return _saved(self._matters.set(self._reach.find(matter), **given))

    def mark(
        self,
        *,
        matter: MatterId,
        ids: Annotated[Ids, Field(max_length=100)],
        mark: Literal["relevant", "seen", "none"] = "relevant",
        category: Category | Literal[""] | None = None,
        comment: LongText | None = None,
    ) -> Answer:
        """Suggests a mark for documents that you have read. Only relevant ones are charted and reported.

        `category`: X alone takes away novelty or inventive step; Y does so with another document; A is
        background; P came out between the priority and filing dates; E was filed earlier and came out
        later. The mark "none", or "" for the others, withdraws your suggestion.
        """
        id = self._reach.find(matter)
        return _saved(self._matters.mark(id, ids, mark=mark, category=category, comment=comment))

    def finding(
        self,
        *,
        matter: MatterId,
        id: Id,
        element: Annotated[Line, Field(description="Its label in the matter's chart, such as 1b.")],
        verdict: Verdict | None = None,
        location: Annotated[str, Field(max_length=200, description="The passage's `at`.")] = "",
        passage: LongText = "",
        comment: LongText | None = None,
        withdraw: Annotated[bool, Field(description="First delete your earlier suggestions here.")] = False,
    ) -> Answer:
        """Suggests a verdict, a citation or a comment on one element in a document marked relevant.

        Each call with a `passage` adds a citation. Quote the stored text word for word, in its own language,
        with … for what you leave out. Any other text is refused. A translation belongs in the comment.
        """
        said = {"verdict": verdict, "location": location, "passage": passage, "comment": comment}
        return _saved(self._matters.finding(self._reach.find(matter), id, element, withdraw=withdraw, **said))

    def report(self, *, matter: MatterId, format: Literal["docx", "html", "xlsx", "csv"] = "docx") -> Answer:
        """Writes the report (docx, html) or the chart (xlsx, csv) to a new file on the person's computer,
        and gives its path. Your suggestions are labelled in it until the person confirms them.
        """
        id = self._reach.find(matter)
        file = self._matters.export(id, format)
        warnings = some([cut(warning, 600) for warning in file.warnings], 12)
        return self._named(id) | {"path": write_private(file, self._new_path(file)), "warnings": warnings}

    def _named(self, id: str) -> Answer:
        return {"matter": id, "link": self._link_start + id}

    def _new_path(self, file: File) -> Path:
        """The assistant has no say in the folder, and no file is replaced."""
        self._reports.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = Path(file.name)
        for number in count(1):
            with suppress(FileExistsError):
                path = self._reports / f"{name.stem}-{number}{name.suffix}"
                path.touch(mode=0o600, exist_ok=False)
                break
        return path


def _saved(changed: Changed) -> Answer:
    """What a person had already said in the same words stays theirs."""
    return {"saved": True, "suggestions": sum(outcome.suggested for outcome in changed.outcomes)}
