"""Reads HTML back with the standard library's parser."""

from html.parser import HTMLParser


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem != "style":
            self.text += data

    def named(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]
