"""The `draw` tool. A model gives links or a formula, and code writes the Mermaid or the MathML."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from pydantic import BaseModel, Field

from ai_prof.deck import Reading
from app_kit.models import Brain, Shape, ask, prompt, quoted

_DIAGRAM = "Sketch a slide's main idea as two to four arrows between short labels, as JSON."
_DIAGRAMS = (
    (
        "Rain\nThe sun evaporates water. Vapour cools into clouds.",
        [("Water", "evaporates", "Vapour"), ("Vapour", "cools", "Clouds")],
    ),
    ("Kinds of rock\nIgneous\nSedimentary", [("Rock", "", "Igneous"), ("Rock", "", "Sedimentary")]),
)
_FORMULA = "Write this equation from a slide in LaTeX, as JSON. Change nothing."
_FORMULAS = (
    ("Area: A = πr2", r"A = \pi r^2"),
    ("speed = distance / time", r"speed = \frac{distance}{time}"),
)
_KEPT_ATTRIBUTES = ("mathvariant", "stretchy", "accent", "linethickness")


class Link(Shape):
    start: str = Field(min_length=1, max_length=40)
    verb: str = Field(max_length=30)
    end: str = Field(min_length=1, max_length=40)


class _Diagram(Shape):
    links: list[Link] = Field(min_length=1, max_length=5)


class _Formula(Shape):
    latex: str = Field(max_length=200)


class MathNode(BaseModel):
    """MathML as data, so that the page never parses markup."""

    tag: str
    attributes: dict[str, str]
    text: str
    children: list["MathNode"]


class Drawing(BaseModel):
    # For a screen reader.
    words: str
    mermaid: str = ""
    latex: str = ""
    math: MathNode | None = None


async def draw(brain: Brain, reading: Reading, wish: str = "") -> Drawing:
    equation = next((line for line in reading.text.splitlines() if "=" in line), None)
    if equation and not wish:
        examples = [(quoted(line), quoted({"latex": latex})) for line, latex in _FORMULAS]
        formula = await ask(brain, prompt(_FORMULA, examples, quoted(equation[:200])), _Formula)
        if drawing := typeset(formula.latex, equation):
            return drawing
    examples = [
        (
            quoted(text),
            quoted({"links": [dict(zip(Link.model_fields, row, strict=True)) for row in rows]}),
        )
        for text, rows in _DIAGRAMS
    ]
    asked = quoted(reading.text[:1_200] or reading.picture) + (
        f"\nThe student asks: {quoted(wish)}" if wish else ""
    )
    return flowchart((await ask(brain, prompt(_DIAGRAM, examples, asked), _Diagram)).links)


def flowchart(links: list[Link]) -> Drawing:
    """Any label renders, since all but letters, digits and spaces are written as entities."""
    nodes: dict[str, str] = {}

    def label(text: str) -> str:
        return (
            '"'
            + re.sub(r"[^A-Za-z0-9 ]|(?<=direction) ", lambda mark: f"#{ord(mark[0])};", text)
            + '"'
        )

    def node(text: str) -> str:
        return f"{nodes.setdefault(text.casefold(), f'n{len(nodes)}')}[{label(text)}]"

    once = dict.fromkeys(links)
    arrows = (
        f"{node(a.start)} -->{f'|{label(a.verb)}|' if a.verb else ''} {node(a.end)}" for a in once
    )
    words = "; ".join(f"{link.start} {link.verb or 'to'} {link.end}" for link in once)
    return Drawing(words=words, mermaid="\n".join(["flowchart TD", *arrows]))


def typeset(latex: str, written: str) -> Drawing | None:
    """Returns nothing for a formula that does not parse, or has a digit that the slide lacks."""
    if "=" not in latex or Counter(re.findall(r"\d", latex)) - Counter(re.findall(r"\d", written)):
        return None
    try:
        return Drawing(
            words=written, latex=latex, math=_tree(convert_to_element(latex, display="block"))
        )
    # The converter's errors have no common class.
    except Exception:
        return None


def _tree(element: Element) -> MathNode:
    return MathNode(
        tag=element.tag,
        attributes={
            name: element.attrib[name] for name in _KEPT_ATTRIBUTES if name in element.attrib
        },
        text=re.sub(r"&#x(\w+);", lambda code: chr(int(code[1], 16)), element.text or ""),
        children=[_tree(child) for child in element],
    )
