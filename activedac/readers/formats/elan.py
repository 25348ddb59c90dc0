"""ELAN's annotation format, EAF. It is parsed here because pympi can't refuse XML entities."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from activedac.errors import UserError
from activedac.readers.formats.source import Source, Table
from activedac.readers.formats.tiers import Annotation, Tier, read_tiers
from activedac.readers.limits import entities_refused


def recognises(source: Source) -> bool:
    return source.opening.startswith("<") and "<ANNOTATION_DOCUMENT" in source.opening


def read(source: Source) -> Table:
    try:
        tiers = _tiers(ElementTree.fromstring(source.text.lstrip()))
    except DefusedXmlException as error:
        raise entities_refused(source.path) from error
    except (ParseError, KeyError, ValueError, RecursionError) as error:
        raise UserError(
            f"{source.path} is damaged or no ELAN file ({error}). Save it again from ELAN."
        ) from error
    return read_tiers(tiers, source)


def _tiers(document: Element) -> list[Tier]:
    times, latest = {}, 0.0
    for slot in document.iter("TIME_SLOT"):  # A slot with no value lies after the one before it.
        if "TIME_VALUE" in slot.attrib:
            latest = int(slot.attrib["TIME_VALUE"]) / 1000
        times[slot.attrib["TIME_SLOT_ID"]] = latest
    by_id = {e.attrib["ANNOTATION_ID"]: e for e in document.iterfind("TIER/ANNOTATION/*")}
    parents = {tier.attrib["TIER_ID"]: tier.get("PARENT_REF") for tier in document.iter("TIER")}
    participants = {
        t.get("TIER_ID"): t.get("PARTICIPANT", "").strip() for t in document.iter("TIER")
    }
    coding_kinds = {
        kind.get("LINGUISTIC_TYPE_ID")
        for kind in document.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
    }

    def span(annotation: Element) -> tuple[float, float]:
        if "ANNOTATION_REF" in annotation.attrib:
            return span(by_id[annotation.attrib["ANNOTATION_REF"]])
        start, end = (annotation.attrib[f"TIME_SLOT_REF{n}"] for n in (1, 2))
        return times[start], times[end]

    def topmost(name: str) -> str:
        return topmost(parent) if (parent := parents[name]) else name

    tiers = []
    for tier in document.iter("TIER"):
        name, kind = tier.attrib["TIER_ID"], tier.get("LINGUISTIC_TYPE_REF", "")
        annotations = [
            Annotation(*span(annotation), text)
            for annotation in tier.iterfind("ANNOTATION/*")
            if (text := annotation.findtext("ANNOTATION_VALUE", "").strip())
        ]
        annotations.sort(key=lambda annotation: annotation.start)
        parent = topmost(name) if parents[name] else None
        participant = participants[name] or participants[topmost(name)]
        tiers.append(Tier(name, annotations, participant, kind, parent, kind in coding_kinds))
    return tiers
