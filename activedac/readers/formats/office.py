"""What XLSX and DOCX share: each is a zip archive of XML files."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from activedac.errors import UserError
from activedac.readers.limits import check_archive, entities_refused

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(LookupError, SyntaxError, ValueError, TypeError, AttributeError),
)


@contextmanager
def opening_archive(path: Path, kind: str) -> Iterator[None]:
    """Check the limits, and report what goes wrong within the block as a damaged file."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_archive(path, archive)
            for member in archive.infolist():
                # Entities are declared before the first element, so that is as far as we parse.
                with archive.open(member) as file, suppress(ParseError):
                    next(ElementTree.iterparse(file, ["start"]))
        yield
    except UserError:
        raise
    except DefusedXmlException as error:
        raise entities_refused(path) from error
    except _DAMAGE as error:
        raise UserError(
            f"{path} is damaged, has a password or is no {kind}. Open it and save it again."
        ) from error
