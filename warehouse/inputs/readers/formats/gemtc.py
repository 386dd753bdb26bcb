"""GeMTC's XML."""

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.formats.markup import line_and_attributes, parse_xml
from nmaw.warehouse.inputs.readers.sheets import Sheet, check_size


def gemtc_sheets(data: bytes, file: str) -> list[Sheet]:
    """A table of the measurements, each under its line number."""
    root = parse_xml(data, file)
    descriptions = {each.get("id"): "".join(each.itertext()) for each in root.iter("treatment")}
    measurements = [
        (line, {"study": study.get("id", ""), **attributes})
        for study in root.iter("study")
        for line, attributes in map(line_and_attributes, study.iter("measurement"))
    ]
    if not measurements:
        raise Refusal(f"{file}: the XML has no <measurement> elements. Only GeMTC's XML is read; save others as CSV.")
    header = list(dict.fromkeys(key for _, attributes in measurements for key in attributes))
    check_size(file, len(measurements), len(measurements) * len(header))
    rows = [
        (line, [*map(attributes.get, header), descriptions.get(attributes.get("treatment", ""))])
        for line, attributes in measurements
    ]
    return [Sheet(file, lambda: [(0, [*header, "treatment name"]), *rows])]
