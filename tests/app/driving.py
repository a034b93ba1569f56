"""Uses the app through Flask's test client as a browser would: by links, labels and buttons."""

import tomllib
from io import BytesIO
from itertools import takewhile
from unittest.mock import patch
from urllib.parse import quote, urlencode, urljoin, urlsplit

from flask import Flask
from jinja2 import BytecodeCache
from lxml import html
from werkzeug.datastructures import MultiDict
from werkzeug.routing import Rule

from ll144.app.factory import create_app
from ll144.app.state import AppState
from ll144.commands.workspace.folders import Workspace

PORT = 8144
ORIGIN = f"http://127.0.0.1:{PORT}"
"""Only ever a header: the test client opens no socket."""


def text_of(element):
    return " ".join(" ".join(element.itertext()).split())


def _name_of(label):
    """A label's own words, without its hint."""
    return " ".join("".join(label.xpath(".//text()[not(ancestor::small)]")).split())


class _CompiledOnce(BytecodeCache):
    """Each test has an app of its own, and compiling the templates would take most of its time."""

    def __init__(self):
        self.kept = {}

    def load_bytecode(self, bucket):
        bucket.code = self.kept.get(bucket.key)

    def dump_bytecode(self, bucket):
        self.kept[bucket.key] = bucket.code


_TEMPLATES = _CompiledOnce()
_BUILDERS = {}


class _RuleCompiledOnce(Rule):
    """Likewise for the function that werkzeug writes to build each address."""

    def _compile_builder(self, append_unknown=True):
        if (key := (self.rule, append_unknown)) not in _BUILDERS:
            _BUILDERS[key] = super()._compile_builder(append_unknown)
        return _BUILDERS[key]


class App:
    """A running app, and one browser that it has let in."""

    def __init__(self, root):
        self.state = AppState(Workspace.open(root), PORT)
        self.root = self.state.workspace.root
        with patch.object(Flask, "url_rule_class", _RuleCompiledOnce):
            self.flask = create_app(self.state)
        self.flask.jinja_env.bytecode_cache = _TEMPLATES
        self.client = self.flask.test_client()
        self.request("GET", f"/?token={self.state.token}")

    def close(self):
        self.state.stop()

    def request(self, method, address, client=None, **options):
        """One response, whatever it is."""
        client = client or self.client
        response = client.open(address, method=method, base_url=ORIGIN, buffered=True, **options)
        response.request.input_stream.close()  # A large upload is sent from a temporary file.
        return response

    def get(self, address):
        return self._settled(address, self.request("GET", address))

    def post(self, address, data=()):
        data = MultiDict(data)
        data.setdefault("csrf_token", self.state.form_token)
        return self._settled(address, self.request("POST", address, data=data))

    def _settled(self, address, response):
        """The page that a browser ends on, past redirects and pages of progress."""
        for _ in range(40):
            if response.status_code == 202:
                job = html.fromstring(response.text).xpath("//form[@data-job]/@action")[0]
                while not self.request("GET", job).json["finished"]:
                    pass
            elif response.status_code == 303:
                address = urljoin(address, response.location).partition("#")[0]
            else:
                assert response.status_code < 500, address
                return Page(self, address, response)
            response = self.request("GET", address)
        raise AssertionError(f"{address} never settles")

    def start(self, files=None, name="Acme"):
        """A new audit, made on its pages, with `files` dropped in at once."""
        page = self.get("/new-audit").submit("Start", {"Name of the audit": name})
        if files:
            page.submit("Add", {"Drop the files here": files})
        return Audit(self, name)

    def receive(self, settings, files=None, name="Acme"):
        """An audit whose folder someone has put into the workspace."""
        for path, content in {"audit.toml": settings, **(files or {})}.items():
            (target := self.root / name / path).parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(_bytes(content))
        return Audit(self, name)


class Audit:
    def __init__(self, app, name):
        self.app, self.folder = app, app.root / name
        self.config = self.folder / "audit.toml"
        self.address = f"/audits/{quote(name)}/"

    def page(self, path="", **query):
        return self.app.get(f"{self.address}{path}?{urlencode(query)}".removesuffix("?"))

    def add(self, files):
        return self.page("files").submit("Add", {"Drop more files here": files})

    def settings(self):
        return tomllib.loads(self.config.read_text("utf-8"))

    def counts(self, measure=None, segment=None, table="sex"):
        """{category: (selected, applicants)} as the Results page has them, less the empty ones."""
        page = self.page("results")
        wanted = {"Measure": measure, "Segment": segment}
        if wanted := {label: text for label, text in wanted.items() if text}:
            page = page.submit("Show", wanted)
        rows = page.tree.xpath("//tr[.//a[contains(@href, $own)]]", own=f"table={table}&")
        assert rows, page.text
        cells = [[text_of(cell).replace(",", "") for cell in row] for row in rows]
        # Where some applied twice, a column of people comes before the applications.
        counts = {name: list(takewhile(str.isdigit, rest))[-2:] for name, *rest in cells}
        return {name: (int(selected), int(people)) for name, (people, selected) in counts.items()}

    def issue(self):
        return self.page("sign/check").submit("Issue the report")


class Page:
    def __init__(self, app, address, response):
        self.app, self.address, self.response = app, address, response
        self.status, self.content = response.status_code, response.data
        self.is_html = response.mimetype == "text/html"
        self.tree = html.document_fromstring(response.text) if self.is_html else None

    def __repr__(self):
        return f"<{self.status} {self.address}: {self.text if self.is_html else ''}>"

    @property
    def path(self):
        return urlsplit(self.address).path

    @property
    def text(self):
        return text_of(self.tree.find(".//main"))

    @property
    def title(self):
        return text_of(self.tree.find(".//h1"))

    @property
    def alerts(self):
        return " ".join(map(text_of, self.tree.find_class("alert")))

    @property
    def links(self):
        found = self.tree.xpath("//a/@href | //img/@src | //link/@href | //script/@src")
        return [urljoin(self.address, one).partition("#")[0] for one in found]

    def follow(self, words):
        links = [a for a in self.tree.xpath("//main//a") if words in text_of(a)]
        assert links, f"No link “{words}” on {self!r}"
        return self.app.get(urljoin(self.address, links[0].get("href")).partition("#")[0])

    def form(self, button):
        """The form with this button, which is then the one that sends it."""
        buttons = [one for one in self.tree.iter("button") if text_of(one).startswith(button)]
        assert buttons, f"No button “{button}” on {self!r}"
        return Form(self, buttons[0])

    def submit(self, button, answers=None):
        return self.form(button).fill(answers or {}).send()


class Form:
    """A form in an open tab. It keeps what was entered, so it can be sent late or twice."""

    def __init__(self, page, button):
        self.page, self.button, self.files = page, button, {}
        self.element = next(button.iterancestors("form"))

    def fill(self, answers):
        """Answer by label, or by (label, n) for the nth with that label, counting from 0."""
        for label, answer in answers.items():
            control = self._control(*(label if isinstance(label, tuple) else (label,)))
            if control.tag == "fieldset":
                self._tick(control, [answer] if isinstance(answer, str) else answer)
            elif control.tag == "select":
                self._choose(control, answer)
            elif control.tag == "textarea":
                control.text = f"\n{answer}"
            elif control.type == "checkbox":
                control.checked = answer
            elif control.type == "file":
                self.files[control.name] = answer
            else:
                control.set("value", answer)
        return self

    def value(self, label, nth=0):
        """What a control shows."""
        control = self._control(label, nth)
        if control.tag == "fieldset":
            return [_name_of(one.getparent()) for one in control.xpath(".//input[@checked]")]
        return text_of(_selected(control)) if control.tag == "select" else _sent(control)

    def _control(self, name, nth=0):
        labels = [one for one in self.element.iter("label", "legend") if _name_of(one) == name]
        assert labels[nth:], f"No field “{name}” on {self.page!r}"
        if (label := labels[nth]).tag == "legend":
            return label.getparent()
        if label.get("for"):
            return self.element.get_element_by_id(label.get("for"))
        return label.find("input")

    def _tick(self, group, names):
        boxes = {_name_of(label): label.find("input") for label in group.iter("label")}
        chosen = [_closest(boxes, name) for name in names]
        for box in boxes.values():
            box.checked = box in chosen

    def _choose(self, select, name):
        options = {text_of(option): option for option in select.iter("option")}
        for option in select.iter("option"):
            option.attrib.pop("selected", None)
        _closest(options, name).set("selected", "")

    def data(self):
        controls = self.element.xpath(".//input[@name] | .//select[@name] | .//textarea[@name]")
        data = [(one.name, value) for one in controls if (value := _sent(one)) is not None]
        if self.button.get("name"):
            data.append((self.button.get("name"), self.button.get("value", "")))
        for field, files in self.files.items():
            data += ((field, (BytesIO(_bytes(content)), name)) for name, content in files.items())
        return data

    @property
    def action(self):
        return urljoin(self.page.address, self.element.get("action", "")).partition("#")[0]

    def send(self):
        if self.element.method == "GET":
            return self.page.app.get(f"{urlsplit(self.action).path}?{urlencode(self.data())}")
        return self.page.app.post(self.action, self.data())

    def send_only(self):
        """Send it, and go to no page afterward."""
        response = self.page.app.request("POST", self.action, data=MultiDict(self.data()))
        assert response.status_code < 500, self.action
        return response

    def autosave(self):
        """Send it as the page's script does, and take in the reply likewise."""
        reply = self.page.app.post(self.action, [*self.data(), ("autosave", "1")]).response.json
        for name, field in reply["fields"].items():
            if field["own"]:
                self.element.xpath(".//*[@name=$was]", was=f"was:{name}")[0].value = field["was"]
        return reply


def _closest(named, name):
    found = [named[name]] if name in named else [named[x] for x in named if x.startswith(name)]
    assert found, f"“{name}” is not among {list(named)}"
    return found[0]


def _selected(select):
    return (select.xpath(".//option[@selected]") or select.xpath(".//option"))[0]


def _sent(control):
    """What a browser sends for a control, or None."""
    if control.tag == "select":
        return _selected(control).get("value")
    if control.tag == "textarea":
        return (control.text or "").removeprefix("\n").replace("\n", "\r\n")
    if control.type == "file" or (control.checkable and not control.checked):
        return None
    value = control.get("value", "")
    return value if control.type == "hidden" else value.replace("\n", "")


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def crawl(app, each_value_of=None):
    """Every page that links lead to. Of addresses that differ only in their values, the first."""
    waiting, seen = ["/"], {("/", "")}
    while waiting:
        yield (page := app.get(waiting.pop(0)))
        for link in page.links if page.is_html and not page.path.startswith("/help") else ():
            parts = urlsplit(link)
            assert not parts.netloc, link
            kind = parts.path, *(pair.partition("=")[0] for pair in parts.query.split("&"))
            if (kind := link if each_value_of in kind else kind) not in seen:
                seen.add(kind)
                waiting.append(link)
