"""Playing an utterance: where it is in a recording, and that recording's bytes."""

from dataclasses import dataclass

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response

from activedac.errors import UserError
from activedac.project import Project
from activedac.web.guard import AUDIO_COOKIE, audio_pass
from activedac.web.recordings import MEDIA_TYPES, Recordings, time_in, titles_of
from activedac.web.routes.fields import Index, Text


@dataclass(frozen=True)
class Stretch:
    """Seconds in a recording. With no `end`, the utterance is the recording's last."""

    recording: str
    start: float
    end: float | None


def routes(project: Project, token: str | None) -> APIRouter:
    """Without the project's `audio`, there are no such calls."""
    router = APIRouter()
    if project.audio is None:
        return router
    recordings = Recordings(project.audio)

    @router.get("/stretch")
    def stretch(row: Index, reply: Response) -> Stretch:
        item, cells = project.item(row), project.cells(row)
        titles = titles_of(item.dialogue, item.speaker, cells.get("file", ""))
        recording = recordings.find(titles, project.dialogues())
        start, end = time_in(cells, "start"), time_in(cells, "end")
        if start is None:
            raise UserError("This utterance has no start time, so it can't be played.")
        if end is None or end <= start:
            # Many transcripts give only the start of each turn.
            starts = (time_in(project.cells(turn.row), "start") for turn in item.conversation)
            end = min((other for other in starts if other and other > start), default=None)
        if token:
            # With no path, the cookie goes only to this server's /api/, also behind a proxy.
            cookie = audio_pass(token)
            reply.set_cookie(AUDIO_COOKIE, cookie, path=None, httponly=True, samesite="strict")
        return Stretch(recording, start, end)

    @router.get("/audio")
    def audio(recording: Text) -> FileResponse:
        if (path := recordings.path(recording)) is None:
            raise HTTPException(404, "There is no such recording.")
        return FileResponse(path, media_type=MEDIA_TYPES[path.suffix.lower()])

    return router
