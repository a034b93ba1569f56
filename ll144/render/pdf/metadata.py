"""Builds the PDF's XMP metadata packet.

The packet also holds a summary's figures, since PDF/A-2 does not allow a JSON attachment.
"""

from collections.abc import Mapping, Sequence
from html import escape

from ll144.render.blocks import Document
from ll144.render.characters import metadata_text

NAMESPACE = "urn:ll144:summary:"

_PACKET = """\
<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about=""
 xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:pdf="http://ns.adobe.com/pdf/1.3/"
 xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/"
 xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/"
 xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
 xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#"
 xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
{details}
<xmp:CreatorTool>ll144</xmp:CreatorTool>
<pdf:Producer>ReportLab</pdf:Producer>
<pdfaid:part>2</pdfaid:part>
<pdfaid:conformance>A</pdfaid:conformance>
<pdfuaid:part>1</pdfuaid:part>
<pdfaExtension:schemas><rdf:Bag>{schemas}</rdf:Bag></pdfaExtension:schemas>
</rdf:Description>{carried}
</rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>"""

_SCHEMA = """<rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>{title}</pdfaSchema:schema>
<pdfaSchema:namespaceURI>{namespace}</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>{prefix}</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq>{properties}</rdf:Seq></pdfaSchema:property>
</rdf:li>"""

_PROPERTY = """<rdf:li rdf:parseType="Resource">
<pdfaProperty:name>{name}</pdfaProperty:name>
<pdfaProperty:valueType>{kind}</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>{description}</pdfaProperty:description>
</rdf:li>"""

_EMBEDDED_FIGURES = """
<rdf:Description rdf:about="" xmlns:ll144="{namespace}">
<ll144:figures>{figures}</ll144:figures>
<ll144:pages><rdf:Seq>
{pages}
</rdf:Seq></ll144:pages>
</rdf:Description>"""


def packet(document: Document, pages: Sequence[str]) -> bytes:
    """The XMP packet. `pages` is each page's text, stored only if the document has figures."""
    details = []
    if name := escape(metadata_text(document.author)):
        details.append(f"<dc:creator><rdf:Seq><rdf:li>{name}</rdf:li></rdf:Seq></dc:creator>")
    if document.date:
        # At noon, so that a viewer in New York does not show the evening before.
        details += [
            f"<xmp:{key}>{document.date.isoformat()}T12:00:00Z</xmp:{key}>"
            for key in ("CreateDate", "ModifyDate")
        ]
    part = {"part": ("Integer", "The part of ISO 14289 that the file follows")}
    schemas = _schema("PDF/UA identification", "http://www.aiim.org/pdfua/ns/id/", "pdfuaid", part)
    carried = ""
    if document.figures:
        ours = {
            "figures": ("Text", "The published figures, as JSON"),
            "pages": ("seq Text", "The text of each page, as it was printed"),
        }
        schemas += _schema("ll144 summary", NAMESPACE, "ll144", ours)
        texts = (escape(metadata_text(text, len(text)), quote=False) for text in pages)
        carried = _EMBEDDED_FIGURES.format(
            namespace=NAMESPACE,
            figures=escape(document.figures, quote=False),
            pages="\n".join(f"<rdf:li>{text}</rdf:li>" for text in texts),
        )
    title = escape(metadata_text(document.title))
    return _PACKET.format(
        title=title, details="\n".join(details), schemas=schemas, carried=carried
    ).encode()


def _schema(
    title: str, namespace: str, prefix: str, properties: Mapping[str, tuple[str, str]]
) -> str:
    """An extension schema, which PDF/A requires for every property that it does not define."""
    described = "".join(
        _PROPERTY.format(name=name, kind=kind, description=description)
        for name, (kind, description) in properties.items()
    )
    return _SCHEMA.format(title=title, namespace=namespace, prefix=prefix, properties=described)
