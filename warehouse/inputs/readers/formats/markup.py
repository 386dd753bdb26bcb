"""XML as a tree whose elements know their line."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from nmaw.warehouse.errors import Refusal

_LINE = "<line>"  # No attribute can have this name.


def parse_xml(data: bytes, file: str) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder()

    def refuse_entities(*_: object) -> None:
        raise Refusal(f"{file}, row {parser.CurrentLineNumber}: XML entities are not read. Write their text out.")

    parser.StartElementHandler = lambda tag, given: builder.start(tag, {**given, _LINE: str(parser.CurrentLineNumber)})
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entities
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        raise Refusal(f"{file}, row {error.lineno}: the XML is not valid ({fault}). Mend it there.") from error
    return builder.close()


def line_and_attributes(element: Element) -> tuple[int, dict[str, str]]:
    attributes = dict(element.attrib)
    return int(attributes.pop(_LINE)), attributes
