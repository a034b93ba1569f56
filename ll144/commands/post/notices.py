"""Builds the notices in the forms of 6 RCNY § 5-304(b) and (c), for each tool and for all."""

import re
from collections.abc import Iterator, Sequence
from email.message import EmailMessage
from email.policy import SMTP
from typing import get_args
from urllib.parse import urljoin

from ll144.commands.notice.document import ToolNotice, notice_document, use
from ll144.commands.post.page import Edition, Locate, results_links
from ll144.commands.post.review import ALL_TOOLS
from ll144.commands.post.tools import ReviewedTool
from ll144.config.notice import Audience
from ll144.render import blocks, docx, html
from ll144.render.blocks import Document, plain
from ll144.render.characters import cleaned, metadata_text
from ll144.render.theme import Theme

# Not every ending, since a folder may be called "v1.2" or "example.com".
_PAGE = re.compile(r"(?i)//.*/[^/]*\.([psx]?html?|php\d?|aspx?|jspx?|jsf|cfml?|cgi|pl|do|action)$")


def on_site(url: str) -> Locate:
    """Addresses under `url`, which is that of the public folder or of its page."""
    base = url.partition("#")[0].partition("?")[0]
    if _PAGE.search(base):
        return lambda path: url if path == "index.html" else urljoin(base, path)
    base += "" if not base or base.endswith("/") else "/"
    return lambda path: urljoin(base, path)


def _groups(edition: Edition) -> Iterator[tuple[str, Audience, list[ReviewedTool]]]:
    """The tools of each notice, with its audience and the start of its files' names."""
    in_use = [tool for tool in edition.review.tools if tool.needs_notice]
    for audience in get_args(Audience):
        tools = [tool for tool in in_use if audience in tool.entry.audiences]
        groups = {tool.stem: [tool] for tool in tools} | ({ALL_TOOLS: tools} if tools else {})
        yield from ((f"notices/{stem}-{audience}", audience, x) for stem, x in groups.items())


def notice_files(edition: Edition, theme: Theme) -> Iterator[tuple[str, bytes]]:
    for name, audience, tools in _groups(edition):
        page = _document(edition, tools, audience, lambda path: f"../{path}")
        yield f"public/{edition.named(name, 'html')}", html.render(page, theme).encode()
        text = _for_a_job_posting(edition, name, audience, tools)
        yield edition.named(f"{name}-job-posting", "txt"), text.encode()
        sent = _document(edition, tools, audience, None)
        yield edition.named(f"{name}-email", "eml"), _email(sent, theme)
        if not sent.right_to_left:
            yield edition.named(f"{name}-letter", "docx"), docx.render(sent, theme)


def job_posting_texts(edition: Edition) -> Iterator[tuple[Audience, str]]:
    """For each audience, the text that names all its tools."""
    for name, audience, tools in _groups(edition):
        if name == f"notices/{ALL_TOOLS}-{audience}":
            yield audience, _for_a_job_posting(edition, name, audience, tools)


def _document(
    edition: Edition, tools: Sequence[ReviewedTool], audience: Audience, locate: Locate | None
) -> Document:
    """Without `locate` it is to be sent or printed, and so spells out its addresses."""
    url, notices = edition.review.register.page.url, []
    for tool in tools:
        one = edition.notice(tool, audience)
        summary = tool.summary_for(edition.language)
        if summary and locate:
            one = one._replace(results=results_links(edition, tool, locate)[0])
        elif summary:
            address = on_site(url)(edition.index) if url else summary.entry.url
            one = one._replace(notice=one.notice.model_copy(update={"audit_url": address}))
        notices.append(one)
    synthetic = edition.review.register.employer.synthetic
    day = edition.review.as_of
    return notice_document(edition.employer, notices, edition.words, day=day, synthetic=synthetic)


def _for_a_job_posting(
    edition: Edition, name: str, audience: Audience, tools: Sequence[ReviewedTool]
) -> str:
    """Short, and yet a whole notice under § 20-871(b)(1) and (2) if its link is never followed."""
    words = edition.words
    notices: list[ToolNotice] = [edition.notice(tool, audience) for tool in tools]
    lines = [words("posting.short.title")]
    for one in notices:
        assessed = "; ".join(text.rstrip(".") for text in one.notice.assesses)
        more = [words("posting.short.assesses", text=assessed)]
        if one.notice.alternative:
            more.append(words("notice.accommodation.alternative", text=one.notice.alternative))
        lines.append(plain(use(edition.employer, one, words, *more).text))
    first = notices[0].notice
    lines.append(words("posting.short.accommodation", text=first.accommodation))
    lines.append(words("posting.short.data", text=first.data_requests))
    if url := edition.review.register.page.url:
        lines.append(words("posting.short.more", url=on_site(url)(edition.named(name, "html"))))
    return cleaned("\n\n".join(lines)) + "\n"


def _email(document: Document, theme: Theme) -> bytes:
    """A draft with no sender or recipient, which a mail program opens for editing."""
    message = EmailMessage(SMTP)
    message["Subject"] = metadata_text(document.title)
    message["X-Unsent"] = "1"
    message.set_content(cleaned("\n\n".join(_paragraphs(document))), cte="quoted-printable")
    message.add_alternative(html.render(document, theme), subtype="html", cte="quoted-printable")
    # The default is random, and the same register should give the same files.
    message.set_boundary("=_ll144-notice")
    return message.as_bytes()


def _paragraphs(document: Document) -> Iterator[str]:
    for block in document.blocks:
        match block:
            case blocks.Title():
                yield f"{block.title}\n{block.subtitle}"
            case blocks.Heading() | blocks.Paragraph() | blocks.Note():
                yield plain(block.text)
            case blocks.Bullets():
                yield "\n".join(f"- {plain(one)}" for one in block.items)
            case blocks.Facts():
                yield "\n".join(f"{label}: {plain(value)}" for label, value in block.items)
            case blocks.Callout():
                yield f"{block.title}: " + "\n".join(map(plain, block.paragraphs))
    yield document.footer
